package io.github.smbdirect.internal.evidence.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.smbdirect.internal.protocol.KernelCodes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row of {@code line-forms.txt}. */
final class LineForm {
  /** A blank may have become a line break with quote marks, or have been lost at one. */
  static final String BLANK = "(?:\\s[\\s>]{0,24}+)?";

  /** A value is whole unless more of it follows, or a pager's mark for a line cut short. */
  private static final String END = "(?!(?<=\\w)(?:[\\w>$%\u2026]|[-:.]\\d|\\.\\.))";

  private static final String PAIR =
      "[a-zA-Z][\\w.>-]{0,60}[=:](?:0x\\p{XDigit}{1,16}+|\\d{1,19}+)" + END;
  private static final String MORE_PAIRS = "(?:" + BLANK + PAIR + "){0,32}+";
  private static final Pattern VALUE = Pattern.compile("<([a-z]+)(?::(\\w+))?>");

  static final List<LineForm> ALL = rows("line-forms.txt").map(LineForm::new).toList();
  static final Keywords<LineForm> KEYWORDS = new Keywords<>(ALL, form -> form.keyword);

  /** The prefix that a form follows. */
  enum Where {
    SERVER,
    CLIENT,
    EITHER,
    BARE
  }

  /** A value that a form reads. The n-th is the pattern's n-th group. */
  record Slot(String type, String field) {
    /** Gives a number in decimal, and an event by its name. */
    String read(String value) {
      return switch (type) {
        case "x" -> Long.toString(Long.parseUnsignedLong(value.replace("0x", ""), 16));
        case "xerr" -> Integer.toString(Integer.parseUnsignedInt(value, 16));
        case "c" -> value.startsWith("0x") ? Long.decode(value).toString() : value;
        case "event" -> KernelCodes.named(KernelCodes.EVENTS, value);
        default -> value;
      };
    }
  }

  private record Compiled(Pattern pattern, List<Slot> slots) {}

  final Where where;

  /** Whether a machine that uses no RDMA prints such a line too. */
  final boolean shared;

  final Meaning meaning;
  final String argument;
  final String wording;
  private volatile @Nullable Compiled compiled;

  /** The longest word of the wording, which is quicker to look for than the pattern. */
  final String keyword;

  LineForm(String row) {
    List<String> cells = Stream.of(row.split("\\|", 3)).map(String::strip).toList();
    String[] meant = cells.get(1).split(" ", 2);
    shared = cells.get(0).endsWith(" shared");
    where = Where.valueOf(cells.get(0).replace(" shared", "").toUpperCase(Locale.ROOT));
    meaning = Meaning.valueOf(meant[0].toUpperCase(Locale.ROOT));
    argument = meant.length > 1 ? meant[1] : "";
    wording = cells.get(2);
    keyword = keyword(wording);
  }

  private static String keyword(String wording) {
    String longest = "";
    for (String word : VALUE.matcher(wording).replaceAll(" ").split(" ", -1)) {
      longest = word.length() > longest.length() ? word : longest;
    }
    return longest;
  }

  private Compiled compile() {
    List<Slot> slots = new ArrayList<>();
    StringBuilder regex = new StringBuilder("(?<!\\w)");
    int done = 0;
    for (Matcher value = VALUE.matcher(wording); value.find(); done = value.end()) {
      regex.append(literal(wording.substring(done, value.start())));
      regex.append(value.group(2) == null ? "(?:" : "(").append(type(value.group(1))).append(')');
      if (value.group(2) != null) {
        slots.add(new Slot(value.group(1), value.group(2)));
      }
    }
    return new Compiled(Pattern.compile(regex + literal(wording.substring(done)) + END), slots);
  }

  /** A log uses few of the forms, and compiling them all would double a short run. */
  private Compiled compiled() {
    Compiled known = compiled;
    if (known == null) {
      known = compile();
      compiled = known;
    }
    return known;
  }

  Pattern pattern() {
    return compiled().pattern;
  }

  List<Slot> slots() {
    return compiled().slots;
  }

  /** Every repetition is bounded, so no line can make a match slow. */
  private static String type(String name) {
    return switch (name) {
      case "n" -> "-?\\d{1,10}+";
      case "x" -> "(?:0x)?+\\p{XDigit}{1,16}+";
      // Decimal, or hexadecimal after 0x.
      case "c" -> "0x\\p{XDigit}{1,8}+|\\d{1,10}+";
      // In the base that DebugData's heading gives.
      case "v" -> "\\p{XDigit}{1,10}+";
      case "p" -> "(?:0x)?+(?:\\p{XDigit}{16}|\\p{XDigit}{8}|\\(_*+ptrval_*+\\))";
      case "err" -> "-E[A-Z0-9]{1,20}+|-?\\d{1,10}+|\\(null\\)";
      // An errno that was printed in hexadecimal.
      case "xerr" -> "ffff\\p{XDigit}{4}";
      case "name" -> "[A-Za-z_][\\w.]{0,79}+";
      case "word" -> "[^\\s%]{1,100}";
      case "words" -> "[\\w ]{1,40}";
      case "text" -> "[^\\n%]{0,120}+";
      case "pairs" -> PAIR + MORE_PAIRS;
      case "limits" -> "(?=" + anyOf(LoggedFacts.keys()) + "[=:])" + PAIR + MORE_PAIRS;
      case "status" -> anyOf(KernelCodes.STATUSES);
      case "event" -> anyOf(KernelCodes.EVENTS) + "|\\d{1,2}+";
      case "wc" ->
          anyOf(KernelCodes.COMPLETIONS) + "|" + literal("invalid request error") + "|\\d{1,3}+";
      case "fault" -> anyOf(KernelCodes.FAULTS);
      case "post" -> "\\w{0,40}post_(?:send|recv)\\w{0,8}+";
      case "ours" -> KernelCodes.OUR_FUNCTION.pattern();
      default -> throw new IllegalArgumentException("line-forms.txt has no type <" + name + ">");
    };
  }

  private static String anyOf(List<String> words) {
    return words.stream().map(LineForm::literal).collect(Collectors.joining("|", "(?:", ")"));
  }

  /** A lone ">" cannot be told from a quote mark, so it counts as part of the blank. */
  private static String literal(String text) {
    return Stream.of(text.replace(" > ", " ").split(" ", -1))
        .map(word -> word.isEmpty() ? "" : Pattern.quote(word))
        .collect(Collectors.joining(BLANK));
  }

  /** Returns the rows of a table that lies beside this class. */
  static Stream<String> rows(String name) {
    try (InputStream table = LineForm.class.getResourceAsStream(name)) {
      return new String(Objects.requireNonNull(table).readAllBytes(), UTF_8)
          .lines()
          .filter(row -> !row.isBlank() && !row.startsWith("#"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
