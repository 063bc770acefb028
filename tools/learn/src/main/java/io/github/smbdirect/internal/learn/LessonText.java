package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;

/** The lessons as plain text. */
public final class LessonText {
  private static final int WIDTH = 78;
  private static final int INDENT = 4;

  private LessonText() {}

  /** Returns the list of lessons. */
  public static List<String> contents() {
    List<String> lines = new ArrayList<>(paragraph(Prose.index().lead()));
    lines.add("");
    lines.addAll(
        Table.of(
                List.of("", "name", "lesson"),
                Stream.of(Lesson.values())
                    .map(one -> List.of("" + one.number(), one.id(), one.outline().title()))
                    .toList())
            .lines());
    return lines;
  }

  /** Runs a lesson, and returns all of it but the question. */
  public static List<String> of(Lesson lesson, LessonTools tools)
      throws IOException, InterruptedException {
    tools.check(lesson.outline().models());
    Results results = lesson.run(tools);
    Prose prose = lesson.prose(results);
    List<String> lines = new ArrayList<>(heading(lesson.number() + ". " + prose.title(), "="));
    lines.add("");
    lines.addAll(paragraph(prose.lead()));
    for (Prose.Part part : prose.parts()) {
      List<String> block =
          switch (part) {
            case Prose.Passage(Node words) -> words(words);
            case Prose.Figure figure -> figure(figure, tools.exhibit(figure, results));
          };
      if (!block.isEmpty()) {
        lines.add("");
        lines.addAll(block);
      }
    }
    return lines;
  }

  public static List<String> of(Question question) {
    List<String> lines = new ArrayList<>(heading("Question", "-"));
    lines.add("");
    lines.addAll(paragraph(question.text()));
    for (int i = 0; i < question.choices().size(); i++) {
      lines.addAll(Text.wrap(2, 5, WIDTH, Question.letter(i) + ") " + question.choices().get(i)));
    }
    return lines;
  }

  public static List<String> paragraph(String words) {
    return Text.wrap(0, 0, WIDTH, words);
  }

  private static List<String> heading(String words, String rule) {
    return List.of(words, rule.repeat(words.length()));
  }

  private static List<String> words(Node block) {
    return switch (block) {
      // A terminal has no playground to point into.
      case BlockQuote _ -> List.of();
      case Heading _ -> heading(Prose.text(block), "-");
      case FencedCodeBlock code -> code.getLiteral().indent(INDENT).lines().toList();
      case ListBlock _ ->
          Prose.children(block).stream()
              .flatMap(item -> Text.wrap(0, 2, WIDTH, "- " + Prose.text(item)).stream())
              .toList();
      default -> paragraph(Prose.text(block));
    };
  }

  private static List<String> figure(Prose.Figure figure, Exhibit exhibit) {
    List<String> lines = new ArrayList<>();
    if (!figure.caption().isEmpty()) {
      lines.addAll(Text.wrap(2, 2, WIDTH, figure.caption() + ":"));
    }
    lines(exhibit).forEach(line -> lines.add((" ".repeat(INDENT) + line).stripTrailing()));
    return lines;
  }

  static List<String> lines(Exhibit exhibit) {
    return switch (exhibit) {
      case Exhibit.Grid(Table table) -> table.lines();
      case Exhibit.Listing(List<String> lines) -> lines;
      case Exhibit.Words(List<String> statements) ->
          statements.stream().flatMap(LessonText::statement).toList();
      case Exhibit.Remarked(Exhibit shown, String remark) ->
          Stream.concat(lines(shown).stream(), statement(remark)).toList();
      case Exhibit.Explorable explorable -> lines(explorable.shown());
      case Exhibit.Header(List<Exhibit.Filled> fields) ->
          fields.stream().flatMap(LessonText::field).toList();
      case Exhibit.Sequence sequence -> sequence(sequence);
    };
  }

  private static Stream<String> statement(String words) {
    return Text.wrap(0, 2, WIDTH - INDENT, words).stream();
  }

  private static Stream<String> field(Exhibit.Filled filled) {
    String bytes = "%-12s ".formatted(filled.bytes());
    return Stream.of(
        bytes + filled.field().title() + " = " + filled.shown(),
        " ".repeat(bytes.length() + 2) + filled.field().meaning());
  }

  /** Each step has one cell, in which the listener's stand to the right. */
  private static List<String> sequence(Exhibit.Sequence sequence) {
    int width =
        Math.max(
            30, sequence.rows().stream().mapToInt(row -> row.words().length() + 5).max().orElse(0));
    List<List<String>> rows = new ArrayList<>();
    String ends = "initiator" + " ".repeat(width - "initiatorlistener".length()) + "listener";
    rows.add(cells("time", sequence.gauges(), ends, sequence.gauges()));
    for (Exhibit.Row row : sequence.rows()) {
      String fill = (row.travels() ? "-" : " ").repeat(width - row.words().length() - 2);
      String cell =
          row.side() == Side.INITIATOR
              ? row.words() + " " + fill + (row.travels() ? ">" : " ")
              : (row.travels() ? "<" : " ") + fill + " " + row.words();
      rows.add(cells(row.time(), row.initiator(), cell, row.listener()));
    }
    return new Table(
            rows.stream().map(row -> row.subList(sequence.timed() ? 0 : 1, row.size())).toList())
        .lines();
  }

  private static List<String> cells(String time, List<?> left, String step, List<?> right) {
    return Stream.of(List.of(time), left, List.of(step), right)
        .flatMap(List::stream)
        .map(Object::toString)
        .toList();
  }
}
