package io.github.smbdirect.internal.modeltext;

import io.github.smbdirect.internal.check.CheckReport;
import io.github.smbdirect.internal.check.Outcome;
import io.github.smbdirect.internal.check.TlcValue;
import io.github.smbdirect.internal.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A {@link CheckReport} as text. */
public final class CheckText {
  /** The label of the particular that gives a model's size. */
  public static final String BOUNDS = "bounds";

  private CheckText() {}

  /** Returns the report. With {@code inFull} it has the expected counterexamples too. */
  public static List<String> lines(CheckReport report, boolean inFull) {
    List<String> lines = new ArrayList<>();
    for (Outcome outcome : report.outcomes()) {
      lines.addAll(describe(outcome, inFull || !outcome.asExpected()));
    }
    if (!report.stepsSought().isEmpty()) {
      lines.add("");
    }
    totals(report).forEach(total -> lines.addAll(Text.wrap(0, total)));
    return lines;
  }

  /** Returns what is said of all models together. */
  public static List<String> totals(CheckReport report) {
    List<Outcome> outcomes = report.outcomes();
    List<String> lines = new ArrayList<>();
    if (!report.stepsSought().isEmpty()) {
      lines.add(
          report.stepsNotTaken().isEmpty()
              ? "Reference takes each of its "
                  + report.stepsSought().size()
                  + " actions in some model."
              : "UNEXPECTED: no model of Reference takes "
                  + String.join(", ", report.stepsNotTaken())
                  + ".");
    }
    if (outcomes.size() > 1) {
      lines.add(
          "%d of %s came out as expected: %s in %s."
              .formatted(
                  outcomes.stream().filter(Outcome::asExpected).count(),
                  Text.count(outcomes.size(), "model"),
                  Text.count(outcomes.stream().mapToLong(Outcome::states).sum(), "state"),
                  seconds(report.time())));
    }
    return lines;
  }

  /** Returns one line for an outcome. */
  public static String headline(Outcome outcome) {
    String result =
        outcome
            .counterexample()
            .map(run -> "breaks " + run.property())
            .orElse(outcome.result().toString());
    String remark =
        !outcome.asExpected() ? ", UNEXPECTED" : outcome.model().mustFail() ? ", as it must" : "";
    return Text.printable(
        "%s: %s%s (%s, %s)"
            .formatted(
                outcome.model().name(),
                result,
                remark,
                Text.count(outcome.states(), "state"),
                seconds(outcome.time())));
  }

  private static List<String> describe(Outcome outcome, boolean inFull) {
    List<String> lines = new ArrayList<>(List.of(headline(outcome)));
    if (inFull || !outcome.model().mustFail()) {
      lines.addAll(Text.wrap(2, outcome.model().summary()));
    }
    particulars(outcome, inFull)
        .forEach((label, text) -> lines.addAll(Text.wrap(2, label + ": " + text)));
    outcome.error().lines().forEach(line -> lines.add("  " + Text.printable(line)));
    if (inFull) {
      outcome
          .counterexample()
          .map(MessageChart::draw)
          .orElse(List.of())
          .forEach(line -> lines.add("  " + Text.printable(line)));
    }
    return lines;
  }

  /** Returns what else there is to say of an outcome, each under a label. */
  public static Map<String, String> particulars(Outcome outcome, boolean inFull) {
    Map<String, String> particulars = new LinkedHashMap<>();
    boolean mustFail = outcome.model().mustFail();
    outcome
        .model()
        .bug()
        .filter(_ -> inFull)
        .ifPresent(bug -> {
          particulars.put("bug", bug.name().isEmpty() ? "" : bug.id() + " (" + bug.name() + ")");
          // The story is that of the expected counterexample, so any other outcome goes without.
          particulars.put("story", outcome.asExpected() ? bug.story() : "");
          particulars.put("affects", bug.affects());
          particulars.put("fix", bug.fix());
        });
    if (inFull || !mustFail) {
      particulars.put(BOUNDS, String.join("; ", bounds(outcome)));
    }
    if (inFull && !mustFail) {
      particulars.put("checked", String.join("; ", outcome.model().properties()));
      particulars.put("reached", String.join("; ", outcome.reached()));
    }
    particulars.put("NOT REACHED", String.join("; ", outcome.missedWitnesses()));
    particulars.values().removeIf(String::isEmpty);
    return particulars;
  }

  /** Returns the bounds that restrict anything, as "name value". */
  private static List<String> bounds(Outcome outcome) {
    if (!(outcome.bounds() instanceof TlcValue.Struct(Map<String, TlcValue> fields))) {
      return List.of();
    }
    return fields.entrySet().stream()
        .filter(field -> !field.getKey().equals(Outcome.WITNESSES) && restricts(field.getValue()))
        .map(field -> field.getKey() + " " + field.getValue().show())
        .toList();
  }

  private static boolean restricts(TlcValue bound) {
    return bound instanceof TlcValue.Atom(String text)
        ? !List.of("", "0", "FALSE").contains(text)
        : hasContent(bound);
  }

  private static boolean hasContent(TlcValue value) {
    return !(value instanceof TlcValue.Items items)
        || items.members().stream().anyMatch(CheckText::hasContent);
  }

  private static String seconds(Duration time) {
    return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
  }
}
