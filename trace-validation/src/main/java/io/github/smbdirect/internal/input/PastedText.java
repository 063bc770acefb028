package io.github.smbdirect.internal.input;

import java.io.IOException;
import java.io.Reader;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a text without colour codes, mail quoting, quoted-printable, subjects and patches.
 */
public final class PastedText {
  public static final int LONGEST_LINE = 1 << 20;

  private static final int NARROWEST_TERMINAL = 40;
  static final Pattern COLOUR =
      Pattern.compile("(?:\\e|\\^\\[|#033|\\\\033|\\\\x1b)\\[[\\d;?]{0,30}+[A-Za-z]|\\e\\(B");
  static final Pattern BLANKS =
      Pattern.compile("[\\h\\p{Cc}\\p{Cf}]{2,}+|[\\h\\p{Cc}\\p{Cf}&&[^ ]]");
  private static final Pattern QUOTING = Pattern.compile(" ?(?:[A-Z]\\w{0,11}>)?[>| ]*+");
  private static final Pattern ESCAPE = Pattern.compile("=([0-9A-F]{2})");
  private static final Pattern KERNELS =
      Pattern.compile("\\d\\.\\d{6}[\\]:]|(?:kernel|ksmbd|CIFS|smbdirect): ");
  private static final Pattern HUNK =
      Pattern.compile("@@ -\\d++(?:,(\\d{1,6}))? \\+\\d++(?:,(\\d{1,6}))? @@");

  /**
   * A line.
   *
   * @param depth how deeply it was quoted
   * @param mayBeCut whether its last word may go on in the next line, or have lost its end
   * @param patch whether it belongs to a patch
   */
  public record Line(long number, String text, int depth, boolean mayBeCut, boolean patch) {}

  private final Reader reader;

  private final Set<Integer> widths;
  private final char[] buffer = new char[1 << 14];
  private int position;
  private int limit;
  private long number;
  private boolean afterReturn;
  private boolean unfinished;
  private boolean inSubject;
  private boolean declared;
  private boolean quotedPrintable;
  private int hunkOld;
  private int hunkNew;
  private int hunkDepth;
  private long overlong;
  private @Nullable IOException damage;

  public PastedText(Source source) throws IOException {

    List<String> lines = source.previewText().lines().map(PastedText::uncoloured).toList();
    // A log may be cut at one width and pasted into a mail of another.
    widths =
        new HashSet<>(
            List.of(
                width(lines),
                width(lines.stream().filter(line -> KERNELS.matcher(line).find()).toList())));
    reader = source.text();
  }

  /** Tells whether a file is no text at all. */
  public static boolean isBinary(Source source) {
    String start = source.previewText();
    long strange =
        start
            .chars()
            .filter(c -> c == '\uFFFD' || (c < ' ' && "\t\n\r\f\033".indexOf(c) < 0))
            .count();
    // A crash leaves zeros in a file, and a serial console noise, so known words outweigh such
    // bytes.
    return strange > start.length() / 5
        && Stream.of("ksmbd: ", "CIFS: ", "kernel: ", "smbdirect-recording(")
            .noneMatch(start::contains);
  }

  /** Lines of the greatest length that end in different words were wrapped or cut there. */
  private static int width(List<String> lines) {
    int longest = lines.stream().mapToInt(String::length).max().orElse(0);
    long shapes =
        lines.stream()
            .filter(line -> line.length() == longest)
            .map(line -> line.substring(Math.max(longest - 16, 0)).replaceAll("[\\d\\s]", ""))
            .distinct()
            .count();
    return shapes > 1 && longest >= NARROWEST_TERMINAL ? longest : -1;
  }

  /** Returns how many lines lost what they had beyond {@link #LONGEST_LINE}. */
  public long overlong() {
    return overlong;
  }

  /** Returns what ended the text early, if anything did. */
  public @Nullable IOException damage() {
    return damage;
  }

  public long number() {
    return number;
  }

  /** Returns the next line, or null at the end. */
  public @Nullable Line next() {
    String raw = read();
    if (raw == null) {
      return null;
    }
    long first = number;
    raw = uncoloured(decoded(raw));
    // A single line that ends the file was typed. One of many may have been cut with the file.
    boolean mayBeCut =
        widths.contains(raw.length()) || (unfinished && (number > 1 || overlong > 0));
    String text = withSingleBlanks(raw);
    Matcher quoting = QUOTING.matcher(text);
    int start = quoting.lookingAt() ? quoting.end() : 0;
    int depth =
        start == 0 ? 0 : (int) text.chars().limit(start).filter(c -> c == '>' || c == '|').count();
    text = text.substring(start).stripTrailing();
    // A reply repeats the subject, whatever has become of the fault that it names.
    inSubject =
        text.startsWith("Subject:")
            || text.startsWith("Thread-Topic:")
            || (inSubject
                && start == 1
                && depth == 0
                && !text.isEmpty()
                && !KERNELS.matcher(text).find());
    text = inSubject ? "" : text;
    return new Line(first, text, depth, mayBeCut && !raw.endsWith(" "), inPatch(text, depth));
  }

  /** Few lines have a colour code, and searching for one is slow. */
  static String uncoloured(String line) {
    boolean possible =
        line.indexOf('\033') >= 0
            || line.contains("^[")
            || line.contains("#033")
            || line.indexOf('\\') >= 0;
    return possible ? COLOUR.matcher(line).replaceAll("") : line;
  }

  /** Plain ASCII, which nearly all lines are, needs no search either. */
  static String withSingleBlanks(String line) {
    char[] chars = line.toCharArray();
    int kept = 0;
    for (char c : chars) {
      if (c < ' ' || c > '~') {
        return BLANKS.matcher(line).replaceAll(" ");
      }
      if (c != ' ' || kept == 0 || chars[kept - 1] != ' ') {
        chars[kept++] = c;
      }
    }
    return new String(chars, 0, kept);
  }

  /** A mail may have been decoded already, and then "length=20" means what it says. */
  private String decoded(String line) {
    if (line.startsWith("From ") || line.startsWith("Content-Transfer-Encoding:")) {
      quotedPrintable = false;
      declared = line.toLowerCase(Locale.ROOT).contains("quoted-printable");
    }
    quotedPrintable |= line.contains("=3D") || (declared && line.endsWith("="));
    if (!quotedPrintable) {
      return line;
    }
    StringBuilder whole = new StringBuilder(line);
    while (!whole.isEmpty()
        && whole.charAt(whole.length() - 1) == '='
        && whole.length() < LONGEST_LINE) {
      String rest = read();
      if (rest == null) {
        unfinished = true;
      }
      whole.deleteCharAt(whole.length() - 1).append(rest == null ? "" : rest);
    }
    return ESCAPE
        .matcher(whole)
        .replaceAll(escape -> {
          int code = Integer.parseInt(escape.group(1), 16);
          return code < 0x80 ? Matcher.quoteReplacement(Character.toString(code)) : " ";
        });
  }

  private boolean inPatch(String text, int depth) {
    Matcher hunk = HUNK.matcher(text);
    if (hunk.lookingAt()) {
      hunkOld = hunk.group(1) == null ? 1 : Integer.parseInt(hunk.group(1));
      hunkNew = hunk.group(2) == null ? 1 : Integer.parseInt(hunk.group(2));
      hunkDepth = depth;
      return true;
    }
    if (depth != hunkDepth || (hunkOld <= 0 && hunkNew <= 0)) {
      hunkOld = 0;
      hunkNew = 0;
      return false;
    }
    hunkOld -= text.startsWith("+") ? 0 : 1;
    hunkNew -= text.startsWith("-") ? 0 : 1;
    return true;
  }

  private @Nullable String read() {
    if (afterReturn && fill() && buffer[position] == '\n') {
      position++;
    }
    if (!fill()) {
      return null;
    }
    StringBuilder line = new StringBuilder();
    boolean tooLong = false;
    boolean ended = false;
    while (!ended && fill()) {
      int end = position;
      while (end < limit && buffer[end] != '\n' && buffer[end] != '\r') {
        end++;
      }
      int kept = Math.min(end - position, LONGEST_LINE - line.length());
      line.append(buffer, position, kept);
      tooLong |= kept < end - position;
      ended = end < limit;
      afterReturn = ended && buffer[end] == '\r';
      position = ended ? end + 1 : end;
    }
    unfinished = !ended || tooLong;
    overlong += tooLong ? 1 : 0;
    number++;
    return line.toString();
  }

  /** Tells whether the buffer has a character, after reading more if it had none. */
  private boolean fill() {
    if (position == limit) {
      position = 0;
      try {
        limit = damage == null ? Math.max(reader.read(buffer), 0) : 0;
      } catch (IOException e) {
        damage = e;
        limit = 0;
      }
    }
    return position < limit;
  }
}
