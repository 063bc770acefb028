package io.github.smbdirect.internal.pages;

import static io.github.smbdirect.internal.pages.Html.plain;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.text;

import io.github.smbdirect.internal.compare.Comparison;
import io.github.smbdirect.internal.compare.ComparisonReport;
import io.github.smbdirect.internal.compare.Topic;
import io.github.smbdirect.internal.report.Summary;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Timeline;
import io.github.smbdirect.internal.timeline.Timelines;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;

/**
 * The report of {@code compare} as a page: how each run ended, what may explain that, and both
 * runs.
 */
public final class ComparisonPage {
  private static final int MOST_OTHERS = 5;

  private final Comparison comparison;
  private final Viewer viewer;

  private ComparisonPage(Comparison comparison, Rulebook rulebook) {
    this.comparison = comparison;
    viewer = new Viewer(rulebook);
  }

  /** Returns the page. To keep it small enough, it may thin the reports' timelines. */
  public static Page of(Comparison comparison, Rulebook rulebook) {
    return new ComparisonPage(comparison, rulebook).build();
  }

  private Page build() {
    Comparison.Column a = comparison.a();
    Comparison.Column b = comparison.b();
    List<String> names = shortNames(a.name(), b.name());
    Page page =
        new Page(
            "A %s, B %s: %s"
                .formatted(
                    a.report().outcome(), b.report().outcome(), String.join(" and ", names)));
    page.with(
        h1(
            text("A "),
            Html.badge(a.report().outcome()),
            text(" B "),
            Html.badge(b.report().outcome())),
        div(column(0, "A", names.get(0), a), column(1, "B", names.get(1), b)).withClass("columns"),
        h2("How they differ"),
        differences(),
        each(comparison.remarks(), remark -> p(plain(remark)).withClass("muted")),
        folded("Rules that healthy Linux breaks too", differing(Topic.USUAL_FINDING)),
        folded("Figures in which any two runs differ", differing(Topic.TRAFFIC)),
        folded("Observations", differing(Topic.TROUBLE, Topic.REMARK)),
        folded("Shown by one only", comparison.inOneOnly()),
        folded("The same in both", comparison.same()));
    viewer.addTo(page, "Step by step", true);
    return page.with(Cards.glossary());
  }

  /** Returns the files' own names, after the first directory in which they differ if need be. */
  static List<String> shortNames(String a, String b) {
    List<List<String>> paths = List.of(List.of(a.split("/+")), List.of(b.split("/+")));
    int shortest = Math.min(paths.get(0).size(), paths.get(1).size());
    if (shortest == 0) {
      return List.of(a, b);
    }
    boolean alike = paths.get(0).getLast().equals(paths.get(1).getLast()) && !a.equals(b);
    int common = 0;
    while (common < shortest - 1 && paths.get(0).get(common).equals(paths.get(1).get(common))) {
      common++;
    }
    int from = common;
    return paths.stream()
        .map(path ->
            !alike || path.size() == from + 1
                ? path.getLast()
                : path.get(from) + (path.size() > from + 2 ? "/\u2026/" : "/") + path.getLast())
        .toList();
  }

  private DomContent column(int subject, String letter, String name, Comparison.Column column) {
    Report report = column.report();
    Optional<ConnectionReport> compared = Comparison.compared(report);
    compared.ifPresent(connection -> {
      List<Timeline> timeline = connection.timelines().stream().limit(1).toList();
      Timelines.fit(timeline, ValidationPage.MOST_STEPS / 3);
      viewer.add(subject, letter, letter + ": " + name, connection, report, timeline);
    });
    Optional<Cards> cards =
        compared.map(connection -> new Cards(viewer, viewer.links(subject), connection, report));
    return section(
        h2(plain(letter + ": " + name)).withTitle(Text.printable(column.name())),
        p(
            plain(
                Html.asSentence(Summary.of(report))
                    + " Its verdict is \""
                    + report.verdict()
                    + "\".")),
        Cards.generalTroubles(report),
        each(cards.stream().map(own -> each(own.troubles("What went wrong"), own.faults()))),
        elsewhere(report, compared),
        Html.folded(
            "More about " + letter,
            each(
                cards.stream()
                    .map(own ->
                        each(p(plain(own.connection().title())).withClass("muted"), own.rest()))),
            Cards.generalRest(report)));
  }

  private DomContent elsewhere(Report report, Optional<ConnectionReport> drawn) {
    List<ConnectionReport> troubled =
        report.connections().stream()
            .filter(other -> !drawn.equals(Optional.of(other)))
            .filter(ConnectionReport::hasTrouble)
            .toList();
    return each(
        each(
            troubled.stream()
                .limit(MOST_OTHERS)
                .map(other ->
                    new Cards(viewer, Links.NONE, other, report)
                        .troubles("On another connection: " + other.title()))),
        troubled.size() <= MOST_OTHERS
            ? text("")
            : p(
                Text.count(troubled.size() - (long) MOST_OTHERS, "more connection")
                    + " went wrong; validate lists them."));
  }

  /** Returns the differences that can explain an outcome, the likeliest first. */
  private DomContent differences() {
    if (differing(Topic.SETTING, Topic.FINDING, Topic.STARVATION).isEmpty()) {
      return p(
          shared(Topic.SETTING)
              ? "They agree in every setting that both show"
                  + (shared(Topic.STARVATION) ? ", and in their time without credit." : ".")
              : "There is no setting that both show, so their set-up cannot be compared.");
    }
    return div(
            topic("How they were set up", Topic.SETTING),
            topic("How often they broke a rule", Topic.FINDING),
            topic("Going without credit", Topic.STARVATION))
        .withClass("differences");
  }

  private boolean shared(Topic topic) {
    return comparison.same().stream().anyMatch(row -> row.topic() == topic);
  }

  private List<Comparison.Row> differing(Topic... topics) {
    return comparison.differences().stream()
        .filter(row -> List.of(topics).contains(row.topic()))
        .toList();
  }

  private DomContent topic(String heading, Topic topic) {
    List<Comparison.Row> rows = differing(topic);
    return rows.isEmpty() ? text("") : div(h3(heading).withClass("group"), grid(rows));
  }

  private static DomContent folded(String heading, List<Comparison.Row> rows) {
    return rows.isEmpty() ? text("") : Html.folded(heading + " (" + rows.size() + ")", grid(rows));
  }

  private static DomContent grid(List<Comparison.Row> rows) {
    return Html.grid(ComparisonReport.table("subject", rows));
  }
}
