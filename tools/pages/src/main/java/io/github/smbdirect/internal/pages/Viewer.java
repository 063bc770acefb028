package io.github.smbdirect.internal.pages;

import static j2html.TagCreator.div;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.kbd;
import static j2html.TagCreator.noscript;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.text;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Moment;
import io.github.smbdirect.internal.timeline.Timeline;
import io.github.smbdirect.internal.tla.Judgement;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.source.Rule;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what the page's scripts draw: timelines, and the rules that were broken on them. */
final class Viewer {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";
  private static final List<String> SCRIPTS =
      List.of(
          "elements",
          "sentences",
          "run",
          "align",
          "chart",
          "plots",
          "sequence",
          "story",
          "detail",
          "pane",
          "start");

  private final Rulebook rulebook;
  private final Map<Rule, RuleText> rules = new LinkedHashMap<>();
  private final List<CaseData> findings = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();

  /**
   * A timeline to show.
   *
   * @param subject the number by which links name its connection or model
   * @param letter "A" or "B" in a comparison, and otherwise empty
   * @param standing how the report takes each broken rule
   * @param story what only a counterexample has
   */
  record Run(
      int subject,
      String letter,
      String title,
      Timeline timeline,
      Function<Moment.Case, Standing> standing,
      List<Cited> cited,
      ModelRun.@Nullable Story story) {}

  /** A step at which the report places some trouble. */
  record Cited(long place, @Nullable Side side, String headline) {}

  Viewer(Rulebook rulebook) {
    this.rulebook = rulebook;
  }

  void add(Run run) {
    runs.add(run);
  }

  /** Adds some of a connection's timelines. */
  void add(
      int subject,
      String letter,
      String title,
      ConnectionReport connection,
      Report report,
      List<Timeline> timelines) {
    for (Timeline timeline : timelines) {
      String view =
          connection.timelines().size() > 1 ? "; the " + timeline.viewpoint() + "'s view" : "";
      add(
          new Run(
              subject,
              letter,
              title + view,
              timeline,
              broken -> Standing.of(broken, connection, report),
              cited(connection),
              null));
    }
  }

  private static List<Cited> cited(ConnectionReport connection) {
    return connection.observations().stream()
        .filter(Observation::isTrouble)
        .flatMap(one ->
            one.place().stream()
                .map(at ->
                    new Cited(
                        at.number(), one.side(), Text.printable(Html.asSentence(one.headline())))))
        .distinct()
        .toList();
  }

  Links links(int subject) {
    return new Links(subject, runs.stream().anyMatch(run -> run.subject() == subject));
  }

  /** Returns the place where a script puts a rule's text with the values filled in. */
  DomContent filledRule(Finding finding) {
    findings.add(caseOf(finding.side(), finding.rule(), Standing.FAULT, "", finding.arguments()));
    return div().attr("data-finding", findings.size() - 1);
  }

  /** Adds the viewer to a page. {@code aligned} shows two runs together, and not one at a time. */
  void addTo(Page page, String heading, boolean aligned) {
    page.withStyle(Viewer.class, "report.css");
    if (!runs.isEmpty()) {
      page.withStyle(Viewer.class, UPLOT + "dist/uPlot.min.css")
          .withStyle(Viewer.class, "viewer.css")
          .withLicence(Viewer.class, UPLOT + "LICENSE")
          .withScript(Viewer.class, UPLOT + "dist/uPlot.iife.min.js");
      page.with(
          section(
                  h2(heading),
                  noscript(p("The charts need JavaScript.")),
                  div().withClasses("panes", aligned ? "aligned" : "single"),
                  help(aligned))
              .withId("steps"));
    }
    SCRIPTS.forEach(name -> page.withScript(Viewer.class, name + ".js"));
    page.withData("page-data", data(aligned));
  }

  private DomContent help(boolean aligned) {
    Stream<String> caveats = runs.stream().map(run -> caveat(run.timeline())).distinct();
    return p(
            text("Drag across a chart to zoom, and click to choose a step. Keys: "),
            kbd("\u2191 \u2193"),
            text(" step, "),
            kbd("n p"),
            text(" next and previous broken rule, "),
            kbd("+ - 0"),
            text(" zoom, "),
            kbd("\u2190 \u2192"),
            text(" pan. "),
            text(
                aligned
                    ? "Move in either run, and the other goes to the same SMB2 request: the third WRITE to the third WRITE. "
                    : ""),
            text(caveats.collect(Collectors.joining(" "))))
        .withClasses("muted", "help");
  }

  private static String caveat(Timeline timeline) {
    return switch (timeline.origin()) {
      case CAPTURE ->
          "A capture counts a grant from when it was recorded, which may be before its receiver knew.";
      case ONE_TRACE, RECORDING ->
          "A single trace or recording is one end's view, in which the peer's credits follow from the messages.";
      case TWO_TRACES ->
          "Each trace has its own lines and its own clock, so the order of the two ends' steps is only one of those possible.";
      case MODEL ->
          "Each step is also put to the protocol's rules, even one that the model waives.";
    };
  }

  private record Data(
      boolean aligned,
      List<RunData> runs,
      List<StepData> steps,
      List<String> names,
      List<CaseData> findings,
      Map<String, RuleData> rules) {}

  private record RunData(
      int subject,
      @Nullable String letter,
      String title,
      Timeline.Origin origin,
      long length,
      List<List<@Nullable Object>> rows,
      List<Cited> cited,
      ModelRun.@Nullable Story story) {}

  /**
   * A case of a broken rule.
   *
   * @param excuse why it is no fault; or empty
   * @param read what the rule read and expected, in words; or empty
   * @param values those that its text refers to
   */
  record CaseData(String rule, int side, String excuse, String read, List<String> values) {}

  private record StepData(String name, Set<String> fields, List<HeaderField> header) {}

  private record RuleData(
      String authority, String text, String file, List<String> parts, List<String> references) {}

  private Data data(boolean aligned) {
    Specification spec = rulebook.spec();
    var rows = new RunRows(spec, this);
    List<RunData> drawn = new ArrayList<>();
    for (Run run : runs) {
      Timeline timeline = run.timeline();
      drawn.add(
          new RunData(
              run.subject(),
              run.letter().isEmpty() ? null : run.letter(),
              Text.printable(run.title()),
              timeline.origin(),
              timeline.length(),
              rows.of(run),
              run.cited(),
              run.story()));
    }
    List<StepData> steps = new ArrayList<>();
    spec.steps()
        .forEach((name, shape) ->
            steps.add(new StepData(name, shape.types().keySet(), HeaderField.of(spec, name))));
    // The rows have added the rules that they break.
    Map<String, RuleData> broken = new LinkedHashMap<>();
    rules.forEach((rule, text) ->
        broken.put(
            rule.name(),
            new RuleData(
                FindingCard.authority(rule),
                rule.text(),
                rule.file(),
                text.parts(),
                text.references().stream().map(RuleText.Reference::text).toList())));
    return new Data(aligned, drawn, steps, rows.names(), findings, broken);
  }

  /** A policy's rule mostly compares with a definition, whose value its text does not show. */
  CaseData caseOf(Moment.Case broken, Standing standing) {
    Judgement.Breach breach = broken.breach();
    String read =
        breach.rule().level() == Rule.Level.MUST ? "" : FindingCard.inWords(breach.values().get());
    return caseOf(broken.side(), breach.rule(), standing, read, breach.arguments().get());
  }

  private CaseData caseOf(
      Side side, Rule rule, Standing standing, String read, List<Fields> arguments) {
    RuleText text = rules.computeIfAbsent(rule, _ -> RuleText.of(rulebook.files(), rule));
    return new CaseData(
        rule.name(),
        side.index(),
        standing.excuse(),
        Text.printable(read),
        text.values(arguments, rulebook.spec().unsignedFields()));
  }
}
