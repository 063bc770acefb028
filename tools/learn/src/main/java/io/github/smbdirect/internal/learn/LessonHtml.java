package io.github.smbdirect.internal.learn;

import static j2html.TagCreator.button;
import static j2html.TagCreator.code;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.fieldset;
import static j2html.TagCreator.form;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.legend;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import io.github.smbdirect.internal.pages.Html;
import io.github.smbdirect.internal.text.Table;
import j2html.tags.DomContent;
import java.util.List;
import java.util.stream.IntStream;
import org.commonmark.renderer.html.HtmlRenderer;

/** The parts of a lesson as markup. */
final class LessonHtml {
  private static final HtmlRenderer MARKDOWN = HtmlRenderer.builder().escapeHtml(true).build();

  private LessonHtml() {}

  static DomContent passage(Prose.Passage passage) {
    return rawHtml(MARKDOWN.render(passage.block()));
  }

  static DomContent exhibit(Exhibit exhibit) {
    return switch (exhibit) {
      case Exhibit.Grid(Table table) -> Html.grid(table);
      case Exhibit.Listing(List<String> lines) -> pre(String.join("\n", lines));
      case Exhibit.Words(List<String> statements) ->
          div(each(statements, statement -> p(statement))).withClass("card");
      case Exhibit.Remarked(Exhibit shown, String remark) ->
          each(exhibit(shown), p(remark).withClass("muted"));
      case Exhibit.Explorable explorable -> exhibit(explorable.shown());
      case Exhibit.Header(List<Exhibit.Filled> fields) ->
          table(tbody(each(fields, LessonHtml::field))).withClass("bytes");
      case Exhibit.Sequence sequence -> sequence(sequence);
    };
  }

  private static DomContent field(Exhibit.Filled filled) {
    return tr(
        td(code(filled.bytes())),
        td(
            strong(filled.field().title()),
            text(" = " + filled.shown()),
            div(filled.field().meaning()).withClass("muted")));
  }

  private static DomContent sequence(Exhibit.Sequence sequence) {
    DomContent heading =
        tr(
            sequence.timed() ? th("time") : text(""),
            each(sequence.gauges(), gauge -> th(gauge).withClass("initiator")),
            th(div(
                    span("initiator").withClass("initiator"),
                    span("listener").withClass("listener")))
                .withClass("ends"),
            each(sequence.gauges(), gauge -> th(gauge).withClass("listener")));
    DomContent steps = tbody(each(sequence.rows(), row -> step(row, sequence.timed())));
    return table(thead(heading), steps).withClass("ladder");
  }

  private static DomContent step(Exhibit.Row row, boolean timed) {
    return tr(
        timed ? td(row.time()).withClass("muted") : text(""),
        each(row.initiator(), counter -> td("" + counter).withClass("initiator")),
        td(span(row.side() + ": ").withClass("spoken"), text(row.words()))
            .withClasses("step", "by-" + row.side(), row.travels() ? "travels" : "muted"),
        each(row.listener(), counter -> td("" + counter).withClass("listener")));
  }

  static DomContent question(Question question) {
    DomContent reply =
        question.choices().isEmpty()
            ? label(
                text("Your answer "),
                input().withName("reply").withSize("12").attr("autocomplete", "off"))
            : each(
                IntStream.range(0, question.choices().size()).mapToObj(i -> choice(question, i)));
    return form(
            h2("Question"),
            fieldset(legend(question.text()), reply, button("Check")),
            p().attr("role", "status"),
            details(
                summary("Show the answer"),
                p(strong(question.answer() + ". "), text(question.explanation()))))
        .withClass("question")
        .attr("data-number", Question.NUMBER.pattern());
  }

  private static DomContent choice(Question question, int index) {
    String letter = Question.letter(index);
    return label(
            input().withType("radio").withName("reply").withValue(letter),
            text(" " + letter + ") " + question.choices().get(index)))
        .withClass("choice");
  }
}
