package io.github.smbdirect.internal.pages;

import static io.github.smbdirect.internal.pages.Html.plain;
import static j2html.TagCreator.code;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import io.github.smbdirect.internal.diagnosis.LinuxDepartures;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Moment;
import io.github.smbdirect.internal.tla.source.Rule;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A broken rule on a page: who broke it and where, and the rule with the values that it read. */
record FindingCard(Finding finding, ConnectionReport connection, Report report, Links links) {
  private static final int MOST_LATER_CASES = 5;

  /** Returns on whose authority a rule stands. */
  static String authority(Rule rule) {
    return switch (rule.level()) {
      case MUST, SHOULD -> "A " + rule.level() + " of MS-SMBD " + rule.section() + ".";
      case POLICY -> "A rule of the Reference policy, which this trace claims, and not of MS-SMBD.";
      case TRACE -> "A rule for traces: this one contradicts itself or its peer's.";
    };
  }

  static String inWords(Map<String, String> values) {
    return values.entrySet().stream()
        .map(value -> value.getKey() + " = " + value.getValue())
        .collect(Collectors.joining(", "));
  }

  DomContent card(Viewer viewer) {
    Rule rule = finding.rule();
    Optional<String> usual = LinuxDepartures.remark(connection, finding);
    boolean allowed = report.allowed().contains(rule.name());
    boolean prominent = Standing.of(finding, connection, report) == Standing.FAULT;
    DomContent explanation =
        each(
            p(plain(rule.text()), span(" " + authority(rule)).withClass("muted")),
            finding.values().isEmpty() ? text("") : p(code(plain(inWords(finding.values())))),
            links.drawn() ? text("") : Html.grid(finding.context()));
    return div(
            p(
                strong(plain("The %s breaks %s".formatted(finding.side(), rule.name()))),
                places(),
                text(allowed ? " It is allowed, and so kept out of the verdict. " : " "),
                span(usual.orElse("")).withClass("muted")),
            prominent ? explanation : text(""),
            details(
                summary(prominent ? "The rule in TLA+" : "The rule, with its values"),
                prominent ? text("") : explanation,
                viewer.filledRule(finding)))
        .withClasses("card", "finding", prominent ? "bad" : "usual");
  }

  private DomContent places() {
    List<Place> later = laterCases();
    return each(
        text(finding.count() == 1 ? " at " : " " + Text.number(finding.count()) + " times, at "),
        link(finding.first()),
        plain(report.files().size() > 1 ? " of " + finding.first().file() : ""),
        each(later, place -> each(text(", "), link(place))),
        text(finding.count() > later.size() + 1L ? " and later." : "."));
  }

  private List<Place> laterCases() {
    Place first = finding.first();
    return connection.timelines().stream()
        .filter(_ -> links.drawn())
        .flatMap(timeline -> timeline.spans().stream())
        .filter(span ->
            span instanceof Moment moment
                && moment.cases().stream().anyMatch(broken -> Standing.isCase(broken, finding)))
        .map(span -> new Place(first.file(), first.unit(), ((Moment) span).place(), ""))
        .filter(place -> place.number() > first.number())
        .distinct()
        .limit(Math.min(MOST_LATER_CASES, finding.count() - 1))
        .toList();
  }

  private DomContent link(Place place) {
    return links.to(place, finding.side(), finding.rule().name());
  }
}
