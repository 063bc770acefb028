package io.github.smbdirect.internal.tla.typed;

import io.github.smbdirect.internal.tla.data.FieldType;
import io.github.smbdirect.internal.tla.data.Shape;
import io.github.smbdirect.internal.tla.source.Rule;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;

/** Definitions that are read from SANY's tree as they are asked for. */
public final class ParsedDefinitions implements Definitions {
  public final LoadedModule tlc;

  private final SanyTranslator translator = new SanyTranslator();
  private final List<Rule> rules;
  private final Map<String, Shape> steps = new LinkedHashMap<>();
  private final Map<String, Shape> shapes = new HashMap<>();

  public ParsedDefinitions(SpecFiles files, String module) {
    tlc = LoadedModule.load(files, module);
    rules = Rule.readAll(files);
    for (ExprOrOpArgNode pair : SanyTranslator.parts(tlc.definition("StepFields").getBody())) {
      String step = SanyTranslator.text(SanyTranslator.parts(pair)[0]);
      steps.put(step, read(SanyTranslator.parts(pair)[1], step));
    }
  }

  @Override
  public List<Rule> rules() {
    return rules;
  }

  @Override
  public Map<String, Shape> steps() {
    return steps;
  }

  @Override
  public Shape shape(String name) {
    return shapes.computeIfAbsent(name, _ -> read(tlc.definition(name).getBody(), ""));
  }

  @Override
  public Definition definition(String name) {
    OpDefNode node = tlc.definition(name);
    return new Definition(
        Stream.of(node.getParams()).map(parameter -> parameter.getName().toString()).toList(),
        translator.body(node));
  }

  /** Reads a set of records, or the empty set for a record without fields. */
  private static Shape read(SemanticNode set, String step) {
    if (!(set instanceof OpApplNode node)) {
      throw SanyTranslator.unsupported(set, "this set of records");
    }
    if (node.getOperator() instanceof OpDefNode definition && definition.getBody() != null) {
      return read(definition.getBody(), step);
    }
    Map<String, FieldType> types = new LinkedHashMap<>();
    for (ExprOrOpArgNode pair : node.getArgs()) {
      if (!SanyTranslator.operator(node).equals("$SetOfRcds")) {
        throw SanyTranslator.unsupported(set, "this set of records");
      }
      ExprOrOpArgNode[] field = SanyTranslator.parts(pair);
      types.put(SanyTranslator.text(field[0]), type(field[1]));
    }
    return new Shape(types, step);
  }

  private static FieldType type(SemanticNode set) {
    return switch (set instanceof OpApplNode node ? SanyTranslator.operator(node) : "") {
      case "U16" -> FieldType.U16;
      case "U32" -> FieldType.U32;
      case "Count" -> FieldType.COUNT;
      case "BOOLEAN" -> FieldType.BOOLEAN;
      case "STRING", "Status", "LinuxStatus", "$SetEnumerate" -> FieldType.STRING;
      default -> throw SanyTranslator.unsupported(set, "this type");
    };
  }
}
