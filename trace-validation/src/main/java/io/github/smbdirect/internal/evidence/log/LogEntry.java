package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.evidence.log.LogLine.Stamp;
import io.github.smbdirect.internal.input.PastedText.Line;
import io.github.smbdirect.internal.input.Place;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text from one time stamp or kernel prefix to the next. It may span several pasted lines. */
final class LogEntry {
  private static final Pattern DIGITS = Pattern.compile("\\d++");
  private static final Pattern VALUE_AT_END = Pattern.compile("[=:](?:0x\\p{XDigit}++|\\d++)$");
  private static final Pattern WORD = Pattern.compile("[a-fA-F]*+[g-wyzG-Z_]");

  /** "ksmbd:" may be only the first half of a prefix. */
  private static final Set<String> NO_CONTENT = Set.of("", "ksmbd:");

  /** Whether a time stamp, a caller's id or syslog's "kernel:" came before it. */
  boolean stamped;

  Stamp stamp = Stamp.NONE;

  /** The digits of its exact time, or empty. */
  String time = "";

  /** Whether a sentence quotes it, or it is a patch's subject. */
  boolean mentioned;

  /** Whether something before it suggests that lines are missing or out of order there. */
  boolean afterBreak;

  private final StringBuilder builder = new StringBuilder();

  /** The pasted lines, by the offset at which each one's part starts. */
  private final NavigableMap<Integer, Line> parts = new TreeMap<>();

  private @Nullable String text;
  private long lastWholeLine;

  /** Adds a line, or the part of one that lies between two stamps or prefixes. */
  void append(Line line, String part, boolean wholeLine) {
    String words = part.strip();
    if (words.isEmpty()) {
      return;
    }
    if (!builder.isEmpty() && !(wholeLine && continuesWord(words))) {
      builder.append('\n');
    }
    parts.put(builder.length(), line);
    builder.append(words);
    text = null;
    lastWholeLine = wholeLine ? line.number() : lastWholeLine;
  }

  /** Tells whether the line break before these words is in the middle of a word or a number. */
  private boolean continuesWord(String words) {
    if (Character.isDigit(builder.charAt(builder.length() - 1))
        && DIGITS.matcher(words).matches()) {
      return true;
    }
    // Wrapping between words can reach the full width too, and no word goes on from a value.
    boolean afterValue =
        VALUE_AT_END
            .matcher(builder)
            .region(Math.max(builder.length() - 24, 0), builder.length())
            .find();
    return parts.lastEntry().getValue().mayBeCut()
        && !(afterValue && WORD.matcher(words).lookingAt());
  }

  /** Drops the text if it says nothing, and tells whether it did. The stamp stays. */
  boolean clearIfEmpty() {
    if (length() >= 16 || !NO_CONTENT.contains(unspaced(text()))) {
      return false;
    }
    builder.setLength(0);
    parts.clear();
    text = null;
    lastWholeLine = 0;
    return true;
  }

  String text() {
    if (text == null) {
      text = builder.toString();
    }
    return text;
  }

  int length() {
    return builder.length();
  }

  Line lineAt(int offset) {
    return parts.floorEntry(offset).getValue();
  }

  /** Returns the line at an offset, quoting its part of this entry. */
  Place placeAt(String file, int offset) {
    int start = parts.floorKey(offset);
    return Place.line(
        file, lineAt(offset).number(), text().substring(start, endOfPart(start)).strip());
  }

  /** Returns the lines that have some of a range of the text. */
  Collection<Line> linesIn(int from, int to) {
    return parts.subMap(parts.floorKey(from), to).values();
  }

  /** Returns the offsets in a range at which a line's part starts. */
  Set<Integer> partsIn(int from, int to) {
    return parts.subMap(from, to).keySet();
  }

  int endOfPart(int start) {
    return Objects.requireNonNullElse(parts.higherKey(start), length());
  }

  /** Returns the number of its last line that has no stamp and no prefix, or 0. */
  long lastWholeLine() {
    return lastWholeLine;
  }

  /** Tells whether a line that may be cut ends at an offset, and the next is not the rest of it. */
  boolean mayBeCutAt(int offset) {
    return (offset == length() || parts.containsKey(offset + 1)) && lineAt(offset - 1).mayBeCut();
  }

  /** Leaves out white space and quote marks. */
  static String unspaced(String text) {
    char[] chars = text.toCharArray();
    int kept = 0;
    for (char c : chars) {
      if (c != ' ' && c != '>' && (c < '\t' || c > '\r')) {
        chars[kept++] = c;
      }
    }
    return new String(chars, 0, kept);
  }
}
