package io.github.smbdirect.internal.tla.mutation;

import io.github.smbdirect.internal.tla.data.Datum;
import io.github.smbdirect.internal.tla.typed.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One definition with one change. The typed form writes disjunction, implication and membership as
 * conjunctions, so dropping a conjunct also drops a disjunct, a premise or a member of a set.
 */
record Mutant(String definition, String change, Expr body) {
  private static final Expr TRUE = new Expr.Literal(Datum.TRUE);

  /** Returns all mutants of a definition's own text, without those of what it calls. */
  static List<Mutant> of(String definition, Expr expr) {
    List<Mutant> mutants = new ArrayList<>();
    changesAtTop(expr).forEach((change, to) -> mutants.add(new Mutant(definition, change, to)));
    List<Expr> parts = Expr.parts(expr);
    for (int i = 0; i < parts.size(); i++) {
      for (Mutant inner : of(definition, parts.get(i))) {
        List<Expr> changed = new ArrayList<>(parts);
        changed.set(i, inner.body);
        mutants.add(new Mutant(definition, inner.change, withParts(expr, changed)));
      }
    }
    return mutants;
  }

  private static Map<String, Expr> changesAtTop(Expr expr) {
    Map<String, Expr> changes = new LinkedHashMap<>();
    switch (expr) {
      case Expr.And(List<Expr> conjuncts) -> {
        for (int i = 0; i < conjuncts.size(); i++) {
          List<Expr> rest = new ArrayList<>(conjuncts);
          changes.put("without " + shown(rest.remove(i)), new Expr.And(rest));
        }
      }
      case Expr.If(Expr condition, Expr then, Expr otherwise) -> {
        changes.put("never " + shown(condition), otherwise);
        // The last arm of a CASE has nothing after it to drop.
        if (!(otherwise instanceof Expr.Undefined)) {
          changes.put("always " + shown(condition), then);
        }
        if (isCondition(then)) {
          changes.put("TRUE if " + shown(condition), new Expr.If(condition, TRUE, otherwise));
        }
        if (isCondition(otherwise)) {
          changes.put("TRUE unless " + shown(condition), new Expr.If(condition, then, TRUE));
        }
      }
      // A size or a limit. The largest integer has no neighbour above it.
      case Expr.Literal(Datum.Int(long n)) when n > 9 && n < Integer.MAX_VALUE ->
          Stream.of(n - 1, n + 1)
              .forEach(m -> changes.put(m + " for " + n, new Expr.Literal(new Datum.Int(m))));
      default -> {}
    }
    return changes;
  }

  private static boolean isCondition(Expr expr) {
    return switch (expr) {
      case Expr.And _, Expr.Not _ -> true;
      case Expr.Binary binary ->
          binary.operator() == Expr.Operator.EQUAL || binary.operator() == Expr.Operator.LESS;
      case Expr.Call call -> isCondition(call.body());
      case Expr.If choice -> isCondition(choice.then()) || isCondition(choice.otherwise());
      default -> false;
    };
  }

  /** Returns a call of this mutant's specification, in place of one of the real one. */
  Expr.Call in(Expr.Call call) {
    return (Expr.Call) replaced(call, new HashMap<>(Map.of(definition, body)));
  }

  private static Expr replaced(Expr expr, Map<String, Expr> bodies) {
    List<Expr> parts = Expr.parts(expr).stream().map(part -> replaced(part, bodies)).toList();
    if (!(expr instanceof Expr.Call call)) {
      return withParts(expr, parts);
    }
    if (!bodies.containsKey(call.name())) {
      bodies.put(call.name(), replaced(call.body(), bodies));
    }
    return new Expr.Call(call.name(), bodies.get(call.name()), parts);
  }

  private static Expr withParts(Expr expr, List<Expr> parts) {
    Iterator<Expr> x = parts.iterator();
    return switch (expr) {
      case Expr.Literal _, Expr.Parameter _, Expr.Undefined _ -> expr;
      case Expr.Field field -> new Expr.Field(x.next(), field.name());
      case Expr.NewRecord record -> new Expr.NewRecord(withValues(record.fields(), x));
      case Expr.Except except -> new Expr.Except(x.next(), withValues(except.changes(), x));
      case Expr.If _ -> new Expr.If(x.next(), x.next(), x.next());
      case Expr.And _ -> new Expr.And(parts);
      case Expr.Not _ -> new Expr.Not(x.next());
      case Expr.Binary binary -> new Expr.Binary(binary.operator(), x.next(), x.next());
      case Expr.Call call -> new Expr.Call(call.name(), call.body(), parts);
    };
  }

  private static Map<String, Expr> withValues(Map<String, Expr> fields, Iterator<Expr> values) {
    Map<String, Expr> changed = new LinkedHashMap<>();
    fields.keySet().forEach(name -> changed.put(name, values.next()));
    return changed;
  }

  /** Names an expression by the fields, values and definitions in it, to find it in the text. */
  private static String shown(Expr expr) {
    return words(expr).distinct().collect(Collectors.joining(" "));
  }

  private static Stream<String> words(Expr expr) {
    return switch (expr) {
      case Expr.Field field -> Stream.of(field.name());
      case Expr.Call call -> Stream.of(call.name());
      case Expr.Parameter parameter -> Stream.of("#" + (parameter.index() + 1));
      case Expr.Literal(Datum.Text(String word)) -> Stream.of(word);
      case Expr.Literal(Datum.Int(long number)) -> Stream.of(Long.toString(number));
      default -> Expr.parts(expr).stream().flatMap(Mutant::words);
    };
  }

  @Override
  public String toString() {
    return definition + ": " + change;
  }
}
