package io.github.smbdirect.internal.report;

import io.github.smbdirect.internal.diagnosis.LinuxDepartures;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.source.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The report as plain text that survives a mailing list: why it stopped, then who broke what. */
public final class TextReport {
  private final Report report;
  private final boolean verbose;
  private final List<String> lines = new ArrayList<>();

  private TextReport(Report report, boolean verbose) {
    this.report = report;
    this.verbose = verbose;
  }

  public static List<String> lines(Report report) {
    return lines(report, false);
  }

  /** A {@code verbose} report also lists the rules that were not judged. */
  public static List<String> lines(Report report, boolean verbose) {
    TextReport text = new TextReport(report, verbose);
    text.write();
    return text.lines;
  }

  private void write() {

    lines.add(
        Text.printable(
            "%s: %s (%s; %s, %s)"
                .formatted(
                    report.name(),
                    Summary.of(report),
                    report.verdict(),
                    Text.count(report.connections().size(), "connection"),
                    Text.count(report.messages(), "message"))));
    // What leads the first line must not stand below a thousand connections that worked.
    Map<Boolean, List<Observation>> byLeading =
        report.observations().stream()
            .collect(Collectors.partitioningBy(one -> one.outcome() == Outcome.FAILED));
    general(byLeading.getOrDefault(true, List.of()));
    report.connections().stream()
        .sorted(Comparator.comparing(connection -> connection.outcome() != Outcome.FAILED))
        .forEach(this::connection);
    general(byLeading.getOrDefault(false, List.of()));
  }

  private void general(List<Observation> observations) {
    if (!observations.isEmpty()) {
      lines.add("");
      observations.forEach(observation -> observation(0, observation));
    }
  }

  private void connection(ConnectionReport connection) {
    lines.add("");
    lines.add(
        Text.printable(
            connection.title()
                + (report.connections().size() > 1
                    ? ": %s (%s)"
                        .formatted(connection.outcome(), connection.verdict(report.allowed()))
                    : "")));
    List<Finding> unusual =
        connection.findings().stream()
            .filter(finding -> LinuxDepartures.remark(connection, finding).isEmpty())
            .toList();
    // The first finding has its table, so the same steps need none above it.
    List<String> tabled = unusual.isEmpty() ? List.of() : places(unusual.getFirst().context());
    connection.observations().stream()
        .filter(Observation::matters)
        .forEach(
            o -> observation(2, places(o.context()).equals(tabled) ? o.showing(Table.EMPTY) : o));
    findings(unusual);
    for (Finding finding : connection.findings()) {
      LinuxDepartures.remark(connection, finding)
          .ifPresent(remark -> lines.addAll(Text.wrap(2, headline(finding) + " " + remark)));
    }
    connection.observations().stream().filter(o -> !o.matters()).forEach(o -> observation(2, o));
    if (verbose && !connection.notJudged().isEmpty()) {
      lines.addAll(Text.wrap(2, "not judged: " + String.join(", ", connection.notJudged()) + "."));
    }
    actions(connection.actions());
  }

  private static List<String> places(Table steps) {
    return steps.rows().stream().map(List::getFirst).toList();
  }

  private void observation(int indent, Observation observation) {
    List<String> paragraphs = observation.paragraphs();
    lines.addAll(Text.wrap(indent, observation.name() + ": " + paragraphs.getFirst()));
    paragraphs.stream().skip(1).forEach(more -> lines.addAll(Text.wrap(indent + 2, more)));
    table(observation.context());
  }

  /** Once a trace's own books are out, what breaks later may be a mere consequence. */
  private void findings(List<Finding> findings) {
    Place booksOut = null;
    StringJoiner later =
        new StringJoiner(", ", "later, perhaps in consequence: ", ".").setEmptyValue("");
    for (Finding finding : findings) {
      if (booksOut == null || finding.first().equals(booksOut)) {
        finding(finding, finding.equals(findings.getFirst()));
        booksOut = finding.rule().level() == Rule.Level.TRACE ? finding.first() : booksOut;
      } else {
        later.add(finding.rule().name() + " (" + finding.side() + ", " + finding.first() + ")");
      }
    }
    if (later.length() > 0) {
      lines.addAll(Text.wrap(2, later.toString()));
    }
  }

  private String headline(Finding finding) {
    return "%s: broken by the %s %s %s%s (MS-SMBD %s)%s."
        .formatted(
            finding.rule().name(),
            finding.side(),
            finding.count() == 1 ? "at" : Text.number(finding.count()) + " times, first at",
            finding.first(),
            report.files().size() > 1 ? " of " + finding.first().file() : "",
            finding.rule().section(),
            report.allowed().contains(finding.rule().name()) ? "; allowed" : "");
  }

  private void finding(Finding finding, boolean inFull) {
    Rule rule = finding.rule();
    lines.addAll(Text.wrap(2, headline(finding)));
    lines.addAll(
        Text.wrap(
            4,
            "Rule: " + rule.text() + " (" + rule.definition() + " in spec/" + rule.file() + ")"));
    if (!finding.values().isEmpty()) {
      lines.addAll(
          Text.wrap(
              4,
              finding.values().entrySet().stream()
                  .map(v -> v.getKey() + "=" + v.getValue())
                  .collect(Collectors.joining(", ", "Values: ", ""))));
    }
    if (inFull) {
      table(finding.context());
    }
  }

  private void table(Table table) {
    table.lines().forEach(line -> lines.add("    " + line));
  }

  private void actions(Map<String, Long> actions) {
    if (actions.isEmpty()) {
      return;
    }
    List<String> taken =
        actions.keySet().stream().filter(name -> actions.getOrDefault(name, 0L) > 0).toList();
    lines.addAll(
        Text.wrap(
            2,
            "exercised %d of %d actions: %s."
                .formatted(
                    taken.size(),
                    actions.size(),
                    taken.isEmpty() ? "none" : String.join(", ", taken))));
  }
}
