package io.github.smbdirect.internal.limits;

import io.github.smbdirect.internal.limits.Limits.Result;
import io.github.smbdirect.internal.limits.Limits.Warning;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints limits as text or as JSON. */
public final class LimitsReport {
  private LimitsReport() {}

  public static List<String> lines(Limits limits) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Linux %s: %s%s"
            .formatted(
                limits.generation.versions(),
                Text.count(limits.warnings.size(), "warning"),
                limits.complete() ? "" : "; not everything could be checked"));
    for (Warning warning : limits.warnings) {
      String bug = warning.bug() == null ? "" : " See the known bug " + warning.bug().named() + ".";
      lines.addAll(Text.wrap(2, warning.kind() + ": " + warning.text() + bug));
    }
    if (!limits.missing.isEmpty()) {
      String names =
          limits.missing.stream()
              .map(input -> input.key() + " (" + input.flag() + ")")
              .collect(Collectors.joining(", "));
      lines.addAll(Text.wrap(2, "missing: " + names));
    }
    List<List<String>> figures = new ArrayList<>();
    for (Result figure : limits.figures) {
      Amount amount = figure.amount();
      figures.add(List.of(figure.name(), amount.known() ? Long.toString(amount.value()) : "?"));
    }
    List<List<String>> inputs = new ArrayList<>();
    limits.inputs.given.forEach((input, given) ->
        inputs.add(List.of(input.key(), Long.toString(given.value()), given.from())));
    lines.add("");
    lines.addAll(Table.of(List.of("figure", "value"), figures).lines());
    lines.add("");
    lines.addAll(Table.of(List.of("input", "value", "from"), inputs).lines());
    for (String note : limits.inputs.notes) {
      lines.add("");
      lines.addAll(Text.wrap(0, note));
    }
    return lines;
  }

  private record WarningJson(String kind, @Nullable String bug, String text) {}

  private record Json(
      String kernel,
      boolean complete,
      Map<String, Optional<Long>> figures,
      List<WarningJson> warnings,
      List<String> missing,
      Map<String, Inputs.Given> inputs,
      List<String> notes) {}

  public static Record json(Limits limits) {
    Map<String, Optional<Long>> figures = new LinkedHashMap<>();
    limits.figures.forEach(f ->
        figures.put(f.key(), Optional.of(f.amount()).filter(Amount::known).map(Amount::value)));
    Map<String, Inputs.Given> inputs = new LinkedHashMap<>();
    limits.inputs.given.forEach((input, given) -> inputs.put(input.key(), given));
    return new Json(
        limits.generation.versions(),
        limits.complete(),
        figures,
        limits.warnings.stream()
            .map(w -> new WarningJson(w.kind(), w.bug() == null ? null : w.bug().name(), w.text()))
            .toList(),
        limits.missing.stream().map(Input::key).toList(),
        inputs,
        limits.inputs.notes);
  }
}
