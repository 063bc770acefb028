package io.github.smbdirect.internal.compare;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.smbdirect.internal.report.JsonArrays;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The two printed forms of a comparison. Scripts rely on the JSON keys: add, but never change. */
public final class ComparisonReport {
  private ComparisonReport() {}

  public static List<String> lines(Comparison comparison) {
    List<String> lines = new ArrayList<>();
    lines.add(Text.printable("A: " + comparison.a().name()));
    lines.add(Text.printable("B: " + comparison.b().name()));
    if (comparison.differences().isEmpty()) {
      lines.addAll(List.of("", "No differences in what both show."));
    }
    section(lines, "differences", comparison.differences());
    section(lines, "shown by one only", comparison.inOneOnly());
    if (!comparison.same().isEmpty()) {
      lines.add("");
      lines.addAll(
          Table.of(
                  List.of("the same", "both"),
                  comparison.same().stream()
                      .map(row -> List.of(row.subject(), row.a().orElse("")))
                      .toList())
              .lines());
    }
    for (String remark : comparison.remarks()) {
      lines.add("");
      lines.addAll(Text.wrap(0, remark));
    }
    return lines;
  }

  private static void section(List<String> lines, String heading, List<Comparison.Row> rows) {
    if (!rows.isEmpty()) {
      lines.add("");
      lines.addAll(
          Table.of(
                  List.of(heading, "A", "B"),
                  rows.stream()
                      .map(row -> List.of(row.subject(), row.a().orElse("-"), row.b().orElse("-")))
                      .toList())
              .lines());
    }
  }

  public static void write(Comparison comparison, JsonGenerator json) throws IOException {
    json.writeStartObject();
    column("a", comparison.a(), json);
    column("b", comparison.b(), json);
    rows("differences", comparison.differences(), json);
    rows("inOneOnly", comparison.inOneOnly(), json);
    rows("same", comparison.same(), json);
    JsonArrays.strings("remarks", comparison.remarks(), json);
    json.writeEndObject();
  }

  private static void column(String key, Comparison.Column column, JsonGenerator json)
      throws IOException {
    json.writeObjectFieldStart(key);
    json.writeStringField("name", column.name());
    json.writeStringField("verdict", column.verdict().toString());
    json.writeEndObject();
  }

  private static void rows(String key, List<Comparison.Row> rows, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart(key);
    for (Comparison.Row row : rows) {
      json.writeStartObject();
      json.writeStringField("subject", row.subject());
      json.writeStringField("a", row.a().orElse(null));
      json.writeStringField("b", row.b().orElse(null));
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
