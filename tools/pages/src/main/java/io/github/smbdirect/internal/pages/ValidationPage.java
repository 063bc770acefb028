package io.github.smbdirect.internal.pages;

import static io.github.smbdirect.internal.pages.Html.plain;
import static j2html.TagCreator.details;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import io.github.smbdirect.internal.report.Summary;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Timelines;
import j2html.tags.DomContent;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The report of {@code validate} as a page. */
public final class ValidationPage {
  /** Leaves room under 10 MB, which most mail servers accept. */
  static final int MOST_BYTES = 9_500_000;

  static final int MOST_STEPS = 60_000;
  private static final int MOST_CONNECTIONS = 1000;
  private static final int LISTED_AT_ONCE = 10;

  private final Report report;
  private final Viewer viewer;

  private ValidationPage(Report report, Rulebook rulebook) {
    this.report = report;
    viewer = new Viewer(rulebook);
  }

  /** Returns the page. To keep it small enough, it may thin the report's timelines. */
  public static Page of(Report report, Rulebook rulebook) {
    return of(report, rulebook, MOST_BYTES);
  }

  static Page of(Report report, Rulebook rulebook, int mostBytes) {
    int steps = MOST_STEPS;
    for (int connections = MOST_CONNECTIONS; ; connections = connections * 2 / 3) {
      Page page = new ValidationPage(report, rulebook).build(connections, steps);
      if (connections == 1 || page.render().getBytes(StandardCharsets.UTF_8).length <= mostBytes) {
        return page;
      }
      steps = steps * 2 / 3;
    }
  }

  private Page build(int mostConnections, int steps) {
    List<ConnectionReport> all = report.connections();
    List<Integer> shown =
        IntStream.range(0, all.size())
            .boxed()
            .sorted(Comparator.comparingInt(i -> rank(all.get(i))))
            .limit(mostConnections)
            .toList();
    Timelines.fit(shown.stream().flatMap(i -> all.get(i).timelines().stream()).toList(), steps);
    shown.forEach(i -> viewer.add(i, "", title(i), all.get(i), report, all.get(i).timelines()));

    Page page = new Page(report.outcome() + ": " + name());
    page.with(
        h1(Html.badge(report.outcome()), text(" "), plain(name())),
        each(Summary.reason(report).stream().map(why -> p(strong(plain(Html.asSentence(why)))))),
        p(extent() + "The verdict is \"" + report.verdict() + "\": " + meaning())
            .withClass("muted"),
        Cards.generalTroubles(report));
    if (all.size() == 1) {
      page.with(h2(plain(title(0).replaceFirst("^the ", "The "))), cards(0));
    } else if (!all.isEmpty()) {
      page.with(list(shown));
    }
    page.with(Cards.generalRest(report));
    viewer.addTo(page, "Step by step", false);
    if (all.size() == 1 && !all.getFirst().facts().isEmpty()) {
      page.with(
          Html.folded(
              "Negotiated values and figures",
              Html.grid("subject", "value", all.getFirst().shownFacts())));
    }
    return page.with(Cards.glossary());
  }

  private DomContent cards(int index) {
    return new Cards(viewer, viewer.links(index), report.connections().get(index), report).all();
  }

  /** A log has no messages to count, and its lines may be of any number of connections. */
  private String extent() {
    return report.messages() == 0
        ? ""
        : "%s, %s. "
            .formatted(
                Text.count(report.connections().size(), "connection"),
                Text.count(report.messages(), "message"));
  }

  /** Directories only push the verdict's line down. */
  private String name() {
    return Report.nameOf(
        report.files().stream().map(file -> file.substring(file.lastIndexOf('/') + 1)).toList());
  }

  private String meaning() {
    return switch (report.verdict()) {
      case CONFORMS -> "as far as the evidence goes, it has no gap and breaks no rule that counts.";
      case INCONCLUSIVE ->
          "no rule that counts is broken, but something went wrong or the evidence is not whole.";
      case VIOLATES ->
          report.outcome() == Outcome.WORKED
              ? "at least one rule is broken, though the traffic got through."
              : "at least one rule is broken, which need not be what stopped a connection.";
    };
  }

  /** Trouble comes first, and what healthy Linux does too must not bury it. */
  private int rank(ConnectionReport connection) {
    if (connection.outcome() == Outcome.FAILED) {
      return -1;
    }
    if (connection.findings().stream()
        .anyMatch(finding -> Standing.of(finding, connection, report) == Standing.FAULT)) {
      return 0;
    }
    if (connection.hasTrouble()) {
      return 1;
    }
    return switch (connection.verdict(report.allowed())) {
      case VIOLATES -> 2;
      case INCONCLUSIVE -> 3;
      case CONFORMS -> 4;
    };
  }

  private String title(int index) {
    return (report.connections().size() > 1 ? (index + 1) + ". " : "")
        + report.connections().get(index).title();
  }

  private DomContent list(List<Integer> shown) {
    List<DomContent> entries =
        shown.stream().map(i -> entry(i, i.equals(shown.getFirst()))).toList();
    int left = report.connections().size() - shown.size();
    return each(
        h2("Connections, the worst first"),
        each(entries.stream().limit(LISTED_AT_ONCE)),
        entries.size() <= LISTED_AT_ONCE
            ? text("")
            : Html.folded(
                Text.count((long) entries.size() - LISTED_AT_ONCE, "more connection"),
                each(entries.stream().skip(LISTED_AT_ONCE))),
        left == 0
            ? text("")
            : p(
                "To keep this file small, it leaves out %s, none worse than these. The text and JSON reports have them all."
                    .formatted(Text.count(left, "connection"))));
  }

  private DomContent entry(int index, boolean open) {
    ConnectionReport connection = report.connections().get(index);
    String causes =
        Stream.concat(
                connection.observations().stream()
                    .filter(Observation::matters)
                    .map(Observation::name),
                connection.findings().stream().map(finding -> finding.rule().name()))
            .distinct()
            .collect(Collectors.joining(", "));
    return details(
            summary(
                Html.badge(connection.outcome()),
                text(" "),
                plain(title(index)),
                text(" "),
                span(plain(
                        connection.verdict(report.allowed())
                            + (causes.isEmpty() ? "" : ": " + causes)))
                    .withClass("muted")),
            cards(index))
        .withClass("entry")
        .condAttr(open, "open", null);
  }
}
