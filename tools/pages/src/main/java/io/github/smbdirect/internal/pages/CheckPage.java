package io.github.smbdirect.internal.pages;

import static io.github.smbdirect.internal.pages.Html.plain;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import io.github.smbdirect.internal.bugs.BugFiles;
import io.github.smbdirect.internal.check.CheckReport;
import io.github.smbdirect.internal.check.Counterexample;
import io.github.smbdirect.internal.check.Model;
import io.github.smbdirect.internal.check.Outcome;
import io.github.smbdirect.internal.modeltext.CheckText;
import io.github.smbdirect.internal.modeltext.MessageChart;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.source.Excerpt;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The report of {@code check} as a page, on which a counterexample can be stepped through. */
public final class CheckPage {
  private final Rulebook rulebook;
  private final Viewer viewer;

  private CheckPage(Rulebook rulebook) {
    this.rulebook = rulebook;
    viewer = new Viewer(rulebook);
  }

  public static Page of(CheckReport report, Rulebook rulebook) {
    return new CheckPage(rulebook).build(report);
  }

  private Page build(CheckReport report) {
    List<Outcome> outcomes =
        report.outcomes().stream().sorted(Comparator.comparing(Outcome::asExpected)).toList();
    String name =
        outcomes.size() == 1
            ? titleOf(outcomes.getFirst().model())
            : Text.count(outcomes.size(), "model");
    Page page = new Page(name + ": " + verdict(report.asExpected()));
    page.with(
        h1(badge(report.asExpected()), text(" "), plain(name)),
        each(CheckText.totals(report), line -> p(plain(line)).withClass("muted")));
    for (int i = 0; i < outcomes.size(); i++) {
      page.with(entry(i, outcomes.get(i), outcomes.size()));
    }
    viewer.addTo(page, "The counterexample, step by step", false);
    return page;
  }

  private static String titleOf(Model model) {
    return "The model "
        + model.name()
        + model
            .bug()
            .filter(bug -> !bug.name().isEmpty())
            .map(bug -> (bug.id().equals(model.name()) ? ": " : ", on ") + bug.name())
            .orElse("");
  }

  private static String verdict(boolean asExpected) {
    return asExpected ? "as expected" : "unexpected";
  }

  private static DomContent badge(boolean asExpected) {
    return Html.badge(asExpected ? Html.Tone.GOOD : Html.Tone.BAD, verdict(asExpected));
  }

  private DomContent entry(int subject, Outcome outcome, int among) {
    Map<String, String> particulars = CheckText.particulars(outcome, true);
    String bounds = particulars.remove(CheckText.BOUNDS);
    return details(
            summary(
                among == 1 ? text("") : badge(outcome.asExpected()),
                text(" "),
                plain(CheckText.headline(outcome)),
                each(
                    outcome.model().bug().filter(_ -> among > 1).stream()
                        .map(bug -> span(plain(" " + bug.name())).withClass("muted")))),
            p(plain(outcome.model().summary())),
            outcome
                .counterexample()
                .map(run -> counterexample(subject, outcome.model(), run))
                .orElse(text("")),
            dl(
                each(
                    particulars.entrySet(),
                    one -> each(dt(Html.capital(one.getKey())), dd(plain(one.getValue()))))),
            bounds == null ? text("") : Html.folded("The model's bounds", p(plain(bounds))),
            outcome.error().isEmpty()
                ? text("")
                : pre(outcome
                        .error()
                        .lines()
                        .map(Text::printable)
                        .collect(Collectors.joining("\n")))
                    .withTabindex(0))
        .withClass("entry")
        .condAttr(among <= 2 || !outcome.asExpected(), "open", null);
  }

  private DomContent counterexample(int subject, Model model, Counterexample run) {
    Optional<Excerpt> property =
        Excerpt.find(rulebook.files(), model.module() + ".tla", run.property());
    List<String> ending = new ArrayList<>();
    property
        .map(Excerpt::comment)
        .filter(comment -> !comment.isEmpty())
        .ifPresent(comment -> ending.add("The specification says of it: \"" + comment + "\""));
    ending.addAll(MessageChart.standing(run));
    DomContent explanation =
        each(
            p(plain(String.join(" ", ending))),
            each(
                property.stream()
                    .map(found ->
                        details(
                            summary(plain(found.name() + " in spec/" + found.file())),
                            pre(found.text()).withTabindex(0)))));
    if (run.states().isEmpty()) {
      return explanation;
    }
    var steps = new ModelRun(rulebook.spec(), run);
    ending.addFirst(
        run.property()
            + (steps.loop().isPresent()
                ? " is broken, since this run never ends."
                : " is now broken."));
    viewer.add(steps.shown(subject, model.name(), ending.stream().map(Text::printable).toList()));
    int last = run.states().size() - 1;
    Links links = viewer.links(subject);
    return div(
            p(
                strong(
                    plain(
                        "A run of "
                            + Text.count(last, "step")
                            + " breaks "
                            + run.property()
                            + "."))),
            explanation,
            each(steps.findings(), finding -> broken(finding, links)),
            p(
                plain(
                    BugFiles.withNames(
                        rulebook.files(), String.join(" ", MessageChart.setting(run))))),
            p(
                links.toStep("Step through it", 0),
                each(
                    steps.loop().stream()
                        .mapToObj(
                            first -> each(text(", "), links.toStep("go to its loop", first)))),
                text(", or "),
                links.toStep("go to its last step", last),
                text(".")))
        .withClasses("card", "bad");
  }

  private static DomContent broken(Finding finding, Links links) {
    int step = (int) finding.first().number();
    return p(
        plain("The %s breaks the rule %s at ".formatted(finding.side(), finding.rule().name())),
        links.toStep("step " + step, step),
        plain(": \"" + finding.rule().text() + "\""));
  }
}
