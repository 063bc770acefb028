package io.github.smbdirect.internal.prove;

import io.github.smbdirect.internal.tla.source.SpecException;
import io.github.smbdirect.internal.tla.typed.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A list of measures such that each due step lowers one and raises none before it. It is built from
 * the front: a measure that no step raises is next, and the steps that lower it need no other.
 */
final class Rank {
  /** A measure may be negative, but counts as falling only above this. */
  private static final Term FLOOR = Term.of(-(1L << 40));

  private static final String OWN = "ChosenRank";

  private final Transitions system;
  private final SmtTranslator smt;
  private final List<Formula> standard = new ArrayList<>();
  private final List<Formula> unused = new ArrayList<>();
  private final List<Formula> chosen = new ArrayList<>();

  Rank(Transitions system, List<Formula> guesses) {
    this.system = system;
    this.smt = system.smt;
    standard.addAll(parts(new Formula("", w -> smt.call("Measures", w))));
    unused.addAll(standard);
    system
        .policy
        .find(OWN)
        .ifPresent(own -> {
          Formula rank =
              new Formula(
                  OWN,
                  w -> Term.Struct.lazy(List.of(OWN), _ -> smt.call(OWN, own.body(), List.of(w))));
          if (own.parameters().size() != 1
              || parts(rank).stream()
                  .anyMatch(part -> SmtScript.sort(part.in(system.world.own())) != Term.Sort.INT)) {
            throw new SpecException(
                system.policy.placeOf(OWN)
                    + ": it must take one world w, and give a number or a record of numbers");
          }
          unused.addAll(parts(rank));
        });
    unused.addAll(guesses);
  }

  private List<Formula> parts(Formula record) {
    return record.in(system.world.own()).leaves().keySet().stream().map(record::part).toList();
  }

  List<String> names() {
    return chosen.stream().map(Formula::text).toList();
  }

  /** Returns that the move is due and taken, and leaves the connection open. */
  Term comes(Move move) {
    return smt.and(move.due(), move.taken(), move.running());
  }

  /** Looks for a rank of the moves, in the worlds where the invariant holds. */
  void find(Term invariant) {
    List<Move> open = new ArrayList<>(system.moves.values());
    try (Solver solver = system.solver()) {
      solver.assume(invariant);
      open.removeIf(move -> solver.check(stillOpen(move)) == Solver.Status.UNSAT);
      int tried = 0;
      while (!open.isEmpty() && tried < unused.size()) {
        Formula measure = unused.get(tried++);
        List<Move> touching =
            open.stream().filter(move -> !same(measure, move).equals(Term.of(true))).toList();
        if (touching.stream()
                .allMatch(move ->
                    never(
                        solver,
                        move,
                        smt.and(smt.not(same(measure, move)), smt.not(falls(measure, move)))))
            && !touching.stream().allMatch(move -> never(solver, move, falls(measure, move)))) {
          chosen.add(measure);
          unused.remove(measure);
          open.removeIf(move -> touching.contains(move) && never(solver, move, Term.of(true)));
          tried = 0;
        }
      }
    }
    if (!open.isEmpty()) {
      // With the usual measures the obligations fail where the usual argument does, and only there.
      standard.stream().filter(unused::contains).forEach(chosen::add);
    }
  }

  private boolean never(Solver solver, Move move, Term claim) {
    return solver.check(smt.and(stillOpen(move), claim)) == Solver.Status.UNSAT;
  }

  private Term stillOpen(Move move) {
    return smt.and(
        Stream.concat(Stream.of(comes(move)), chosen.stream().map(measure -> same(measure, move))));
  }

  /** Returns that the move lowers the rank. */
  Term isLoweredBy(Move move) {
    Term lowered = Term.of(false);
    for (Formula measure : chosen.reversed()) {
      lowered = smt.or(Stream.of(falls(measure, move), smt.and(same(measure, move), lowered)));
    }
    return lowered;
  }

  private Term same(Formula measure, Move move) {
    return smt.equal(total(measure, move.after()), total(measure, system.world));
  }

  private Term falls(Formula measure, Move move) {
    Term before = total(measure, system.world);
    return smt.and(smt.less(total(measure, move.after()), before), smt.less(FLOOR, before));
  }

  private Term total(Formula measure, World world) {
    return smt.binary(Expr.Operator.PLUS, measure.in(world.own()), measure.in(world.flipped()));
  }
}
