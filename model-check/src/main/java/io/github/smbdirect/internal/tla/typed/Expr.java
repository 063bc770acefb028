package io.github.smbdirect.internal.tla.typed;

import io.github.smbdirect.internal.tla.data.Datum;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * SANY's tree as a small typed form. It has integers, booleans, strings and records, and no
 * quantifier, recursion or unbounded collection; the Endpoint layer keeps to it.
 */
public sealed interface Expr {
  /** A number, a string or a truth value. */
  record Literal(Datum value) implements Expr {}

  /** The enclosing definition's parameter at this position. */
  record Parameter(int index) implements Expr {}

  /** {@code record.name}. */
  record Field(Expr record, String name) implements Expr {}

  /** {@code [name |-> value, ...]}. */
  record NewRecord(Map<String, Expr> fields) implements Expr {}

  /** {@code [record EXCEPT !.name = value, ...]}, with each {@code @} written out. */
  record Except(Expr record, Map<String, Expr> changes) implements Expr {}

  /** IF, or one arm of a CASE. */
  record If(Expr condition, Expr then, Expr otherwise) implements Expr {}

  /** What a CASE without OTHER gives when no arm fits. */
  record Undefined() implements Expr {}

  /** A conjunction, evaluated from the left. Disjunction and implication are written with it. */
  record And(List<Expr> conjuncts) implements Expr {}

  /** Negation. */
  record Not(Expr operand) implements Expr {}

  /** Arithmetic or a comparison. */
  record Binary(Operator operator, Expr left, Expr right) implements Expr {}

  /** The use of a definition. */
  record Call(String name, Expr body, List<Expr> arguments) implements Expr {}

  /** Returns an expression's operands, without the body of a definition that it uses. */
  static List<Expr> parts(Expr expr) {
    return switch (expr) {
      case Literal _, Parameter _, Undefined _ -> List.of();
      case Field field -> List.of(field.record());
      case NewRecord record -> List.copyOf(record.fields().values());
      case Except except ->
          Stream.concat(Stream.of(except.record()), except.changes().values().stream()).toList();
      case If choice -> List.of(choice.condition(), choice.then(), choice.otherwise());
      case And and -> and.conjuncts();
      case Not not -> List.of(not.operand());
      case Binary binary -> List.of(binary.left(), binary.right());
      case Call call -> call.arguments();
    };
  }

  /** Returns an expression, its parts, their parts and so on. */
  static Stream<Expr> within(Expr expr) {
    return Stream.concat(Stream.of(expr), parts(expr).stream().flatMap(Expr::within));
  }

  /** The binary operators that remain. The other comparisons are written with these. */
  enum Operator {
    EQUAL,
    LESS,
    PLUS,
    MINUS,
    TIMES,
    DIVIDE,
    MODULO
  }
}
