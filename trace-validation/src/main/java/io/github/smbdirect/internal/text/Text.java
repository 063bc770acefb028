package io.github.smbdirect.internal.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Small helpers for output that people read. */
public final class Text {
  private static final int WIDTH = 100;
  private static final int LONGEST_QUOTE = 60;

  private Text() {}

  /** Escapes whatever could steer a terminal, so that text from a file stays text. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    text.codePoints()
        .forEach(c -> {
          switch (Character.getType(c)) {
            case Character.CONTROL,
                Character.FORMAT,
                Character.LINE_SEPARATOR,
                Character.PARAGRAPH_SEPARATOR ->
                safe.append("\\u%04x".formatted(c));
            default -> safe.appendCodePoint(c);
          }
        });
    return safe.toString();
  }

  /** Puts a piece of input in quotes, cut short if it is long. */
  public static String quote(String text) {
    return '"'
        + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text)
        + '"';
  }

  /** Writes a constant as users see it: {@code LAST_CREDIT} is "last-credit". */
  public static String id(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Writes a number with commas between the thousands. */
  public static String number(long value) {
    // Even the root locale's symbols take milliseconds to load.
    return String.format((Locale) null, "%,d", value);
  }

  /** Writes "1 message" or "2 messages". */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  /** Writes a time in the unit that suits it. */
  public static String duration(long nanos) {
    if (Math.abs(nanos) < 1_000_000) {
      return nanos / 1000 + " us";
    }
    return Math.abs(nanos) < 1_000_000_000
        ? String.format(Locale.ROOT, "%.1f ms", nanos / 1e6)
        : String.format(Locale.ROOT, "%,.1f s", nanos / 1e9);
  }

  /** Breaks a paragraph into printable lines. Those after the first hang by two spaces. */
  public static List<String> wrap(int indent, String paragraph) {
    return wrap(indent, indent + 2, WIDTH, paragraph);
  }

  /**
   * Breaks a paragraph into printable lines, with one indent for the first and one for the rest.
   */
  public static List<String> wrap(int indent, int laterIndent, int width, String paragraph) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder(" ".repeat(indent));
    boolean fresh = true;
    for (String word : printable(paragraph).split(" ", -1)) {
      if (!fresh && line.length() + 1 + word.length() > width) {
        lines.add(line.toString());
        line = new StringBuilder(" ".repeat(laterIndent));
        fresh = true;
      }
      line.append(fresh ? "" : " ").append(word);
      fresh = false;
    }
    lines.add(line.toString());
    return lines;
  }
}
