package io.github.smbdirect.internal.check;

import io.github.smbdirect.internal.tla.data.FieldType;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.data.Shape;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A value as TLC prints it. The mutation runs store these, so they are serializable. */
public sealed interface TlcValue extends Serializable {
  /** A number, a truth value, or a string without its quotes. */
  record Atom(String text) implements TlcValue {}

  /** A set or a sequence. */
  record Items(boolean set, List<TlcValue> items) implements TlcValue {}

  /** A record. */
  record Struct(Map<String, TlcValue> fields) implements TlcValue {}

  /** Reads one value. */
  static TlcValue parse(String text) {
    return new TlcValueParser(text).value();
  }

  /** Follows a path of field names, and gives an empty atom where there is no such field. */
  default TlcValue at(String... path) {
    TlcValue value = this;
    for (String name : path) {
      value =
          value instanceof Struct struct
              ? struct.fields().getOrDefault(name, new Atom(""))
              : new Atom("");
    }
    return value;
  }

  /** Shows the value at a path of field names. */
  default String text(String... path) {
    return at(path).show();
  }

  default int number(String... path) {
    return Integer.parseInt(text(path));
  }

  default boolean truth(String... path) {
    return text(path).equals("TRUE");
  }

  /** Returns the members of a set or sequence, and none for another value. */
  default List<TlcValue> members() {
    return this instanceof Items items ? items.items() : List.of();
  }

  /**
   * Returns a record for the rules to judge. A field that it lacks, or has with another type, is
   * unknown.
   */
  default Fields as(Shape shape) {
    Shape.Builder builder = shape.builder();
    shape
        .types()
        .forEach((name, type) -> {
          String value = text(name);
          if (type.isNumber()) {
            if (value.matches("-?\\d{1,10}")) {
              builder.set(name, Long.parseLong(value));
            }
          } else if (type == FieldType.BOOLEAN) {
            if (value.matches("TRUE|FALSE")) {
              builder.set(name, value.equals("TRUE"));
            }
          } else if (!value.isEmpty()) {
            builder.set(name, value);
          }
        });
    return builder.build();
  }

  /** Returns the value on one line, with sets in braces and sequences in parentheses. */
  default String show() {
    return switch (this) {
      case Atom atom -> atom.text();
      case Items(boolean set, List<TlcValue> items) ->
          items.stream()
              .map(TlcValue::show)
              .collect(Collectors.joining(set ? ", " : " ", set ? "{" : "(", set ? "}" : ")"));
      case Struct struct ->
          struct.fields().entrySet().stream()
              .map(field -> field.getKey() + "=" + field.getValue().show())
              .collect(Collectors.joining(" ", "[", "]"));
    };
  }
}
