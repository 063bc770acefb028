package io.github.smbdirect.internal.pages;

import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Small pieces of markup. Every string that passes through here stays text. */
public final class Html {
  private Html() {}

  /** How something stands. Each has a sign as well as a colour. */
  public enum Tone {
    GOOD("\u2713"),
    DOUBT("?"),
    BAD("\u2717");

    private final String sign;

    Tone(String sign) {
      this.sign = sign;
    }

    static Tone of(Outcome outcome) {
      return switch (outcome) {
        case WORKED -> GOOD;
        case UNKNOWN -> DOUBT;
        case FAILED -> BAD;
      };
    }

    /** Returns its class in the style sheet. */
    public String style() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Shows control and direction characters as escapes, as the terminal's report does. */
  public static DomContent plain(String words) {
    return text(Text.printable(words));
  }

  public static DomContent badge(Tone tone, String words) {
    return span(plain(tone.sign + " " + words)).withClasses("badge", tone.style());
  }

  static DomContent badge(Outcome outcome) {
    return badge(Tone.of(outcome), outcome.toString());
  }

  static DomContent folded(String heading, DomContent... content) {
    return details(summary(heading), each(content)).withClass("more");
  }

  static String capital(String words) {
    return Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }

  static String asSentence(String headline) {
    return capital(headline) + ".";
  }

  /** Returns a table that scrolls by itself if it is wider than the page. */
  public static DomContent grid(Table cells) {
    List<List<String>> rows = cells.rows();
    if (rows.isEmpty()) {
      return text("");
    }
    return div(table(
            thead(row(cells, rows.getFirst(), true)),
            tbody(each(rows.subList(1, rows.size()), row -> row(cells, row, false)))))
        .withClass("scrolls")
        .withTabindex(0);
  }

  private static DomContent row(Table cells, List<String> row, boolean heading) {
    return tr(
        each(
            IntStream.range(0, row.size())
                .mapToObj(column ->
                    (heading ? th(plain(row.get(column))) : td(plain(row.get(column))))
                        .condAttr(cells.isNumeric(column), "class", "number"))));
  }

  /** Returns named values as a table. */
  static DomContent grid(String names, String values, Map<String, String> entries) {
    return grid(
        Table.of(
            List.of(names, values),
            entries.entrySet().stream().map(e -> List.of(e.getKey(), e.getValue())).toList()));
  }
}
