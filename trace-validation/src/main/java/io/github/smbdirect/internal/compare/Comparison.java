package io.github.smbdirect.internal.compare;

import io.github.smbdirect.internal.diagnosis.LinuxDepartures;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Fact;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two reports side by side. Facts are those of one connection in each report; findings and
 * observations are those of all its connections.
 *
 * @param remarks what a reader must know to read the figures properly
 */
public record Comparison(Column a, Column b, List<String> remarks) {
  /** One piece of evidence. */
  public record Column(String name, Report report) {
    public Verdict verdict() {
      return report.verdict();
    }

    private Optional<String> count(String observation) {
      return Optional.of(
          Long.toString(
              report.allObservations().stream().filter(o -> o.name().equals(observation)).count()));
    }

    /** No finding is a count of 0 only where the rule could be judged. */
    private Optional<String> count(Broken rule) {
      long count =
          report.findings().stream()
              .filter(f -> Broken.of(f).equals(rule))
              .mapToLong(Finding::count)
              .sum();
      boolean open =
          report.messages() == 0
              || report.connections().stream().anyMatch(c -> c.notJudged().contains(rule.name()));
      return Optional.of(count == 0 && open ? "not judged" : Long.toString(count));
    }

    private Stream<Broken> unusual() {
      return report.connections().stream()
          .flatMap(connection ->
              connection.findings().stream()
                  .filter(finding -> LinuxDepartures.remark(connection, finding).isEmpty()))
          .map(Broken::of);
    }

    private Map<Fact, Fact.Value> facts() {
      return compared(report).map(ConnectionReport::facts).orElse(Map.of());
    }
  }

  private record Broken(String name, Side side) {
    static Broken of(Finding finding) {
      return new Broken(finding.rule().name(), finding.side());
    }
  }

  /** One subject. A value is absent if that evidence does not tell. */
  public record Row(Topic topic, String subject, Optional<String> a, Optional<String> b) {
    public boolean inBoth() {
      return a.isPresent() && b.isPresent();
    }
  }

  /**
   * Returns the busiest connection that went wrong, or else the busiest of all: a hang is often
   * followed by a new connection, which may carry more. One without messages comes last.
   */
  public static Optional<ConnectionReport> compared(Report report) {
    return report.connections().stream()
        .max(
            Comparator.comparing((ConnectionReport c) -> c.messageCount() > 0)
                .thenComparing(c -> c.outcome() == Outcome.FAILED)
                .thenComparing(ConnectionReport::hasTrouble)
                .thenComparingLong(ConnectionReport::messageCount)
                .thenComparingInt(c -> c.facts().size()));
  }

  public static Comparison of(
      String nameA, Report a, String nameB, Report b, List<String> remarks) {
    List<String> all = new ArrayList<>(remarks);
    for (int i = 0; i < 2; i++) {
      Report report = i == 0 ? a : b;
      if (report.connections().size() > 1) {
        ConnectionReport compared = compared(report).orElseThrow();
        all.add(
            "%s has %d connections; its figures are those of the busiest%s, %s."
                .formatted(
                    i == 0 ? "A" : "B",
                    report.connections().size(),
                    compared.hasTrouble() ? " that went wrong" : "",
                    compared.title()));
      }
    }
    return new Comparison(new Column(nameA, a), new Column(nameB, b), all);
  }

  /** Returns every subject, in the order of the topics. */
  public List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    rows.add(
        row(Topic.RESULT, "outcome", column -> Optional.of(column.report().outcome().toString())));
    rows.add(row(Topic.RESULT, "verdict", column -> Optional.of(column.verdict().toString())));
    Set<String> troubles =
        inEither(column ->
                column.report().allObservations().stream()
                    .filter(Observation::isTrouble)
                    .map(Observation::name))
            .collect(Collectors.toSet());
    inEither(column -> column.report().allObservations().stream().map(Observation::name))
        .forEach(name ->
            rows.add(
                row(
                    troubles.contains(name) ? Topic.TROUBLE : Topic.REMARK,
                    "observation " + name,
                    column -> column.count(name))));
    Set<Broken> unusual = inEither(Column::unusual).collect(Collectors.toSet());
    inEither(column -> column.report().findings().stream().map(Broken::of))
        .forEach(rule ->
            rows.add(
                row(
                    unusual.contains(rule) ? Topic.FINDING : Topic.USUAL_FINDING,
                    "finding %s (%s)".formatted(rule.name(), rule.side()),
                    column -> column.count(rule))));
    inEither(column -> column.facts().keySet().stream())
        .sorted(Comparator.comparing(Fact::quantity))
        .forEach(fact ->
            rows.add(
                row(
                    Topic.of(fact.quantity()),
                    fact.toString(),
                    column -> Optional.ofNullable(column.facts().get(fact)).map(fact::show))));
    rows.sort(Comparator.comparing(Row::topic));
    return rows;
  }

  private <T> Stream<T> inEither(Function<Column, Stream<T>> subjects) {
    return Stream.of(a, b).flatMap(subjects).distinct();
  }

  private Row row(Topic topic, String subject, Function<Column, Optional<String>> value) {
    return new Row(topic, subject, value.apply(a), value.apply(b));
  }

  public List<Row> differences() {
    return rows().stream().filter(row -> row.inBoth() && !row.a().equals(row.b())).toList();
  }

  public List<Row> same() {
    return rows().stream().filter(row -> row.inBoth() && row.a().equals(row.b())).toList();
  }

  public List<Row> inOneOnly() {
    return rows().stream().filter(row -> !row.inBoth()).toList();
  }
}
