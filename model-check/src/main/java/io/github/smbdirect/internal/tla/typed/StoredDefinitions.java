package io.github.smbdirect.internal.tla.typed;

import io.github.smbdirect.internal.tla.data.Datum;
import io.github.smbdirect.internal.tla.data.FieldType;
import io.github.smbdirect.internal.tla.data.Shape;
import io.github.smbdirect.internal.tla.source.Rule;
import io.github.smbdirect.internal.tla.source.SpecException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The built-in specification's typed form, as the build stored it. Parsing the text instead would
 * take most of a second at each start. The file is no format: only the same build reads it.
 */
public final class StoredDefinitions implements Definitions {
  static final String RESOURCE = "Trace.typed";

  /** Stands for an expression that has been read before. */
  static final String SEEN = "Seen";

  private final ByteBuffer in;
  private final List<String> strings = new ArrayList<>();
  private final List<Expr> seen = new ArrayList<>();
  private final List<Rule> rules = new ArrayList<>();
  private final Map<String, Shape> steps = new LinkedHashMap<>();
  private final Map<String, Shape> shapes = new HashMap<>();
  private final Map<String, Definition> definitions = new HashMap<>();

  public StoredDefinitions() {
    try (InputStream stream = StoredDefinitions.class.getResourceAsStream(RESOURCE)) {
      if (stream == null) {
        throw new SpecException("the build has not stored the specification; build with Maven");
      }
      in = ByteBuffer.wrap(stream.readAllBytes());
    } catch (IOException e) {
      throw new SpecException("cannot read the built-in specification: " + e.getMessage(), e);
    }
    for (int n = in.getInt(); n > 0; n--) {
      rules.add(
          new Rule(
              string(),
              Rule.Level.valueOf(string()),
              string(),
              string(),
              string(),
              string(),
              in.getInt()));
    }
    readShapes(steps, true);
    readShapes(shapes, false);
    for (int n = in.getInt(); n > 0; n--) {
      String name = string();
      List<String> parameters = new ArrayList<>();
      for (int p = in.getInt(); p > 0; p--) {
        parameters.add(string());
      }
      definitions.put(name, new Definition(parameters, expr()));
    }
  }

  @Override
  public List<Rule> rules() {
    return Collections.unmodifiableList(rules);
  }

  @Override
  public Map<String, Shape> steps() {
    return steps;
  }

  @Override
  public Shape shape(String name) {
    return found(shapes.get(name), name);
  }

  @Override
  public Definition definition(String name) {
    return found(definitions.get(name), name);
  }

  private static <T> T found(@Nullable T value, String name) {
    if (value == null) {
      throw new SpecException("the specification does not define " + name);
    }
    return value;
  }

  private void readShapes(Map<String, Shape> into, boolean ofSteps) {
    for (int n = in.getInt(); n > 0; n--) {
      String name = string();
      Map<String, FieldType> types = new LinkedHashMap<>();
      for (int f = in.getInt(); f > 0; f--) {
        types.put(string(), FieldType.valueOf(string()));
      }
      into.put(name, new Shape(types, ofSteps ? name : ""));
    }
  }

  private Expr expr() {
    String kind = string();
    if (kind.equals(SEEN)) {
      return seen.get(in.getInt());
    }
    Expr expr =
        switch (kind) {
          case "Literal" -> new Expr.Literal(literal());
          case "Parameter" -> new Expr.Parameter(in.getInt());
          case "Field" -> new Expr.Field(expr(), string());
          case "NewRecord" -> new Expr.NewRecord(named());
          case "Except" -> new Expr.Except(expr(), named());
          case "If" -> new Expr.If(expr(), expr(), expr());
          case "Undefined" -> new Expr.Undefined();
          case "And" -> new Expr.And(list());
          case "Not" -> new Expr.Not(expr());
          case "Binary" -> new Expr.Binary(Expr.Operator.valueOf(string()), expr(), expr());
          case "Call" -> new Expr.Call(string(), expr(), list());
          default -> throw new SpecException("the built-in specification is damaged");
        };
    seen.add(expr);
    return expr;
  }

  private Datum literal() {
    return switch (string()) {
      case "Int" -> new Datum.Int(in.getInt());
      case "Bool" -> Datum.of(in.getInt() != 0);
      default -> new Datum.Text(string());
    };
  }

  private List<Expr> list() {
    List<Expr> list = new ArrayList<>();
    for (int n = in.getInt(); n > 0; n--) {
      list.add(expr());
    }
    return list;
  }

  private Map<String, Expr> named() {
    Map<String, Expr> named = new LinkedHashMap<>();
    for (int n = in.getInt(); n > 0; n--) {
      named.put(string(), expr());
    }
    return named;
  }

  private String string() {
    int number = in.getInt();
    if (number == strings.size()) {
      byte[] bytes = new byte[in.getInt()];
      in.get(bytes);
      strings.add(new String(bytes, StandardCharsets.UTF_8).intern());
    }
    return strings.get(number);
  }
}
