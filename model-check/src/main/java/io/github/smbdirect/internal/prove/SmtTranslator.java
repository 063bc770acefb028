package io.github.smbdirect.internal.prove;

import io.github.smbdirect.internal.prove.Term.Sort;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Datum;
import io.github.smbdirect.internal.tla.data.FieldType;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.source.SpecException;
import io.github.smbdirect.internal.tla.typed.Expr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Translates the typed form into SMT terms, working out at once whatever literals decide. */
final class SmtTranslator {
  private static final String ONLY_THE_NAME =
      "of a step outside StepFields the prover can read only the name, e.step";

  final SmtScript script = new SmtScript();

  /** Stands for the fields of a private step. No field in TLA+ text has this name. */
  private static final String OTHER_FIELDS = "...";

  private final Specification spec;
  private final UnaryOperator<String> places;
  private final Set<Term> privateNames = new HashSet<>();

  /** {@code places} says where a definition stands. */
  SmtTranslator(Specification spec, UnaryOperator<String> places) {
    this.spec = spec;
    this.places = places;
  }

  /** Applies a definition of the specification. */
  Term call(String definition, Term... arguments) {
    return call(definition, spec.typedForm(definition), List.of(arguments));
  }

  /** Declares a step with any name outside {@code StepFields}. Only that name can be read. */
  Term declarePrivateStep(String variable) {
    Term name = script.declare(variable + "." + Fields.STEP, Sort.TEXT);
    privateNames.add(name);
    Term unknown = new Term.Undefined(ONLY_THE_NAME);
    return new Term.Struct(
        List.of(Fields.STEP, OTHER_FIELDS), field -> field.equals(Fields.STEP) ? name : unknown);
  }

  private Term translate(Expr expr, List<Term> arguments) {
    return switch (expr) {
      case Expr.Literal literal -> new Term.Known(literal.value());
      case Expr.Parameter parameter -> arguments.get(parameter.index());
      case Expr.Field field -> translate(field.record(), arguments).select(field.name());
      case Expr.Not not -> not(translate(not.operand(), arguments));
      case Expr.And and ->
          and(and.conjuncts().stream().map(conjunct -> translate(conjunct, arguments)));
      case Expr.Binary binary ->
          binary(
              binary.operator(),
              translate(binary.left(), arguments),
              translate(binary.right(), arguments));
      case Expr.If choice -> {
        Term condition = expect(Sort.BOOL, translate(choice.condition(), arguments));
        yield condition instanceof Term.Known
            ? translate(
                condition.equals(Term.of(true)) ? choice.then() : choice.otherwise(), arguments)
            : choose(
                condition,
                translate(choice.then(), arguments),
                translate(choice.otherwise(), arguments));
      }
      case Expr.Call call ->
          call(
              call.name(),
              call.body(),
              call.arguments().stream().map(argument -> translate(argument, arguments)).toList());
      case Expr.NewRecord(Map<String, Expr> fields) ->
          Term.Struct.lazy(
              fields.keySet(),
              name -> translate(Objects.requireNonNull(fields.get(name)), arguments));
      case Expr.Except except -> except(except, arguments);
      case Expr.Undefined _ ->
          new Term.Undefined("a CASE may have no arm that fits; give it an OTHER");
    };
  }

  /** A fault gets the place of the innermost definition, which makes it the cause of another. */
  Term call(String definition, Expr body, List<Term> arguments) {
    try {
      return translate(body, arguments);
    } catch (SpecException e) {
      throw e.getCause() != null
          ? e
          : new SpecException(places.apply(definition) + ": " + e.getMessage(), e);
    }
  }

  private Term except(Expr.Except except, List<Term> arguments) {
    if (!(translate(except.record(), arguments) instanceof Term.Struct base)
        || !base.names().containsAll(except.changes().keySet())) {
      throw new SpecException("EXCEPT needs a record with the fields " + except.changes().keySet());
    }
    return Term.Struct.lazy(
        base.names(),
        name -> {
          Expr change = except.changes().get(name);
          return change == null ? base.select(name) : translate(change, arguments);
        });
  }

  Term not(Term operand) {
    return expect(Sort.BOOL, operand) instanceof Term.Known
        ? Term.of(operand.equals(Term.of(false)))
        : script.apply("not", Sort.BOOL, List.of(operand));
  }

  /** Like TLC, does not look beyond a conjunct that is plainly false. */
  Term and(Stream<Term> conjuncts) {
    List<Term> open = new ArrayList<>();
    for (Iterator<Term> each = conjuncts.iterator(); each.hasNext(); ) {
      Term conjunct = expect(Sort.BOOL, each.next());
      if (conjunct.equals(Term.of(false))) {
        return conjunct;
      }
      if (!conjunct.equals(Term.of(true))) {
        open.add(conjunct);
      }
    }
    return open.isEmpty()
        ? Term.of(true)
        : open.size() == 1 ? open.getFirst() : script.apply("and", Sort.BOOL, open);
  }

  Term and(Term... conjuncts) {
    return and(Stream.of(conjuncts));
  }

  Term or(Stream<Term> disjuncts) {
    return not(and(disjuncts.map(this::not)));
  }

  Term less(Term left, Term right) {
    return left.equals(right) ? Term.of(false) : binary(Expr.Operator.LESS, left, right);
  }

  Term implies(Term premise, Term conclusion) {
    return not(and(Stream.of(premise, not(conclusion))));
  }

  /** Returns that a number lies in the range of its type. */
  Term fits(Term number, FieldType type) {
    long low = type == FieldType.U32 ? Integer.MIN_VALUE : 0;
    long high = Math.min(type.max(), Integer.MAX_VALUE);
    return script.apply("<=", Sort.BOOL, List.of(Term.of(low), number, Term.of(high)));
  }

  Term choose(Term condition, Term then, Term otherwise) {
    if (then instanceof Term.Struct a && otherwise instanceof Term.Struct b && sameNames(a, b)) {
      return Term.Struct.lazy(a.names(), name -> choose(condition, a.select(name), b.select(name)));
    }
    Sort sort = SmtScript.sort(then);
    return then.equals(expect(sort, otherwise))
        ? then
        : script.apply("ite", sort, List.of(condition, then, otherwise));
  }

  Term binary(Expr.Operator operator, Term left, Term right) {
    if (operator == Expr.Operator.EQUAL) {
      return equal(left, right);
    }
    List<Term> operands = List.of(expect(Sort.INT, left), expect(Sort.INT, right));
    if (left instanceof Term.Known(Datum.Int(long a))
        && right instanceof Term.Known(Datum.Int(long b))
        && (operator == Expr.Operator.PLUS || operator == Expr.Operator.MINUS)) {
      return Term.of(operator == Expr.Operator.PLUS ? a + b : a - b);
    }
    boolean divides = operator == Expr.Operator.DIVIDE || operator == Expr.Operator.MODULO;
    // Only then do SMT-LIB and TLA+ mean the same.
    if (divides && !(right instanceof Term.Known(Datum.Int(long divisor)) && divisor > 0)) {
      throw new SpecException("the prover can divide only by a positive literal");
    }
    return switch (operator) {
      case LESS -> script.apply("<", Sort.BOOL, operands);
      case PLUS -> script.apply("+", Sort.INT, operands);
      case MINUS -> script.apply("-", Sort.INT, operands);
      case TIMES -> script.apply("*", Sort.INT, operands);
      case DIVIDE -> script.apply("div", Sort.INT, operands);
      case MODULO -> script.apply("mod", Sort.INT, operands);
      case EQUAL -> throw new AssertionError();
    };
  }

  Term equal(Term left, Term right) {
    if (left instanceof Term.Struct a && right instanceof Term.Struct b) {
      return sameNames(a, b)
          ? and(a.names().stream().map(name -> equal(a.select(name), b.select(name))))
          : unlike(a, b);
    }
    if (isPrivateAndPublic(left, right) || isPrivateAndPublic(right, left)) {
      return Term.of(false);
    }
    boolean same = left.equals(expect(SmtScript.sort(left), right));
    return same || (left instanceof Term.Known && right instanceof Term.Known)
        ? Term.of(same)
        : script.apply("=", Sort.BOOL, List.of(left, right));
  }

  private boolean isPrivateAndPublic(Term one, Term other) {
    return privateNames.contains(one)
        && other instanceof Term.Known(Datum.Text(String name))
        && spec.steps().containsKey(name);
  }

  /**
   * Records with different fields differ. But a policy could propose a step with just those other
   * fields, and the proof would pass over it.
   */
  private Term unlike(Term.Struct a, Term.Struct b) {
    if (a.names().contains(Fields.STEP)
        && b.names().contains(Fields.STEP)
        && !equal(a.select(Fields.STEP), b.select(Fields.STEP)).equals(Term.of(false))) {
      throw new SpecException(
          a.names().contains(OTHER_FIELDS) || b.names().contains(OTHER_FIELDS)
              ? ONLY_THE_NAME
              : "a step is compared with one that has other fields than StepFields gives it");
    }
    return Term.of(false);
  }

  private static boolean sameNames(Term.Struct a, Term.Struct b) {
    return Set.copyOf(a.names()).equals(Set.copyOf(b.names()));
  }

  private static Term expect(Sort sort, Term term) {
    if (SmtScript.sort(term) != sort) {
      throw new SpecException(
          "a value of type "
              + SmtScript.sort(term)
              + " stands where one of type "
              + sort
              + " belongs");
    }
    return term;
  }
}
