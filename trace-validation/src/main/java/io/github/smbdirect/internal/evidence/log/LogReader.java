package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.evidence.log.LineForm.Where;
import io.github.smbdirect.internal.evidence.log.LogLine.Stamp;
import io.github.smbdirect.internal.input.PastedText;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.KernelCodes;
import io.github.smbdirect.internal.protocol.Side;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the kernel's lines in pasted text. Line breaks mean little, since mail wraps and joins, so
 * the text is cut into entries at each time stamp and each of the kernel's prefixes.
 */
final class LogReader {
  private static final int LONGEST_ENTRY = 4096;
  private static final int REMEMBERED = 100_000;

  /** How far from its start the first colon of a prefix or a time can be. */
  private static final int LONGEST_PREFIX = 17;

  private static final Pattern START =
      Pattern.compile(
          "\\[[ >]{0,9}+(?:(?<time>\\d{1,10}\\.\\d{6})\\d{0,3}(?: ?< ?[\\d.]{8,20}>)?"
              + "|(?:< ?|\\+)(?<delta>\\d{1,10}\\.\\d{6})>?|(?<thread>[TC]\\d{1,8})"
              // A coarser time cannot tell a repeated line from a new one.
              + "|\\d{1,10}\\.\\d{1,5}"
              + "|[A-Z][a-z]{2}[\\w ]{2,12} \\d\\d:\\d\\d[\\d: ]{0,8})\\]"
              + "|(?<![\\w.:])(?:(?<traced>\\d{1,10}\\.\\d{6}):|kernel:"
              + "|(?<prefix>ksmbd:|smb_direct:|smbdirect:|CIFS:|CIFS VFS:))(?= |$)");
  private static final Pattern PREFIX =
      Pattern.compile(
          ("(?:(?<server>ksmbd:|smb_direct:)|smbdirect:|(?<client>CIFS:? VFS:)"
                  + " (?:\\\\\\\\(?<peer>\\S{1,255}+) )?(?:\\w{1,80}+:\\d{1,6}+(?=\\s))?) ")
              .replace(" ", LineForm.BLANK));

  /** Words of a sentence, and then a quotation mark. A key of JSON ends in a colon. */
  private static final Pattern MENTION = Pattern.compile("[\\w,(] ?[\"'`\u2018\u201c]$");

  private static final Pattern DIGITS = Pattern.compile("\\d++");
  private static final Pattern VALUE_AT_END = Pattern.compile("[=:](?:0x\\p{XDigit}++|\\d++)$");
  private static final Pattern WORD = Pattern.compile("[a-fA-F]*+[g-wyzG-Z_]");
  private static final Set<String> HOLLOW = Set.of("", "ksmbd:");
  private static final Set<String> NUMERIC_TYPES = Set.of("n", "x", "c", "v");
  private static final Set<Meaning> AT_BOOT = EnumSet.of(Meaning.LISTENER, Meaning.LIMITS);

  /** What a sentence may quote from a log. None of these can convict. */
  private static final Set<Meaning> QUOTABLE =
      EnumSet.of(
          Meaning.ATTEMPT,
          Meaning.BACKLOG,
          Meaning.COMPLETION,
          Meaning.DISCONNECT,
          Meaning.FAILURE,
          Meaning.MOUNT,
          Meaning.SGES);

  private record Match(
      LineForm form, MatchResult result, @Nullable Side side, @Nullable String peer) {
    /** Returns where it starts in its entry, with its prefix. */
    int start() {
      return form.where == Where.BARE ? result.start() : 0;
    }
  }

  final UnreadLines unread;
  final Splats splats;
  final LoggedKernels kernels;

  private final String file;
  private final Consumer<LogLine> sink;
  private final StringBuilder entry = new StringBuilder();

  /** The line from which the entry comes, by the offset at which that line's part starts. */
  private final NavigableMap<Integer, PastedText.Line> parts = new TreeMap<>();

  private final SequencedSet<String> seen = new LinkedHashSet<>();
  private Stamp stamp = Stamp.NONE;
  private String stampText = "";
  private boolean stampIsFresh;
  private boolean mentioned;
  private boolean started;
  private long clock;
  private long excerpt;
  private int depth;
  private long lastStarted;
  private long lastKnown;
  private long lines;
  private long known;
  private long repeated;

  LogReader(String file, Consumer<LogLine> sink) {
    this.file = file;
    this.sink = sink;
    unread = new UnreadLines(file);
    kernels = new LoggedKernels(file);
    splats = new Splats(file, splat -> kernels.printed(splat.end().orElse(null), -1));
  }

  /** Returns how many lines, blank ones apart, were of no known form. */
  long skipped() {
    return Math.max(lines - known - splats.lines(), 0);
  }

  /** Returns how many of the kernel's lines were there a second time. */
  long repeated() {
    return repeated;
  }

  void read(PastedText text) {
    for (PastedText.Line line = text.next(); line != null; line = text.next()) {
      lines += line.text().isEmpty() ? 0 : 1;
      boolean nothing = line.text().isEmpty() || line.patch();
      // Mail programs leave the quote marks off the second half of a line that they wrap.
      if (nothing || (line.depth() != depth && START.matcher(line.text()).find())) {
        finishEntry();
        excerpt++;
        depth = line.depth();
      }
      if (!nothing) {
        split(line);
      }
    }
    finishEntry();
  }

  private void split(PastedText.Line line) {
    String text = line.text();
    Matcher start = START.matcher(text).useTransparentBounds(true);
    int done = 0;
    boolean whole = true;
    int subject = text.indexOf("PATCH");
    for (int from = 0; findStart(start, text, from); from = start.end()) {
      append(line, text.substring(done, start.start()), false);
      finishEntry();
      whole = false;
      lastStarted = line.number();
      if (start.group("prefix") == null) {
        stamp(start);
        done = start.end();
      } else {
        done = start.start();
        mentioned |= MENTION.matcher(text).region(Math.max(done - 3, 0), done).find();
        mentioned |= subject >= 0 && subject < done;
      }
    }
    if (entry.length() > LONGEST_ENTRY) {
      finishEntry();
    }
    append(line, text.substring(done), whole);
  }

  /**
   * Tries the pattern only where it can begin, which is several times as quick as its own search.
   */
  private static boolean findStart(Matcher start, String text, int from) {
    int colon = text.indexOf(':', from);
    for (int at = from; at < text.length(); at++) {
      char c = text.charAt(at);
      colon = colon == at ? text.indexOf(':', at + 1) : colon;
      boolean word =
          at < colon
              && colon - at <= LONGEST_PREFIX
              && (c == 'k' || c == 's' || c == 'C' || (c >= '0' && c <= '9'))
              && (at == 0
                  || !Character.isLetterOrDigit(text.charAt(at - 1))
                  || text.charAt(at - 1) > '~');
      if ((c == '[' || word) && start.region(at, text.length()).lookingAt()) {
        return true;
      }
    }
    return false;
  }

  private void append(PastedText.Line line, String part, boolean wholeLine) {
    String words = part.strip();
    if (words.isEmpty()) {
      return;
    }
    if (!entry.isEmpty()) {
      if (!(wholeLine && continuesWord(words))) {
        entry.append('\n');
      }
    }
    parts.put(entry.length(), line);
    entry.append(words);
  }

  /** Tells whether the line break before these words is in the middle of a word or a number. */
  private boolean continuesWord(String words) {
    if (Character.isDigit(entry.charAt(entry.length() - 1)) && DIGITS.matcher(words).matches()) {
      return true;
    }
    // Wrapping between words can reach the full width too, and no word goes on from a value.
    boolean afterValue =
        VALUE_AT_END.matcher(entry).region(Math.max(entry.length() - 24, 0), entry.length()).find();
    return parts.lastEntry().getValue().mayBeCut()
        && !(afterValue && WORD.matcher(words).lookingAt());
  }

  private void stamp(Matcher start) {
    if (!stampIsFresh) {
      stamp = Stamp.NONE;
      stampText = "";
      stampIsFresh = true;
    }
    String time = start.group("time") != null ? start.group("time") : start.group("traced");
    String given = time != null ? time : start.group("delta");
    if (given != null) {
      long micros = Long.parseLong(given.replace(".", ""));
      if (time != null && micros < clock) {
        excerpt++;
      }
      clock = time != null ? micros : clock + micros;
      stamp = new Stamp(clock, time != null, stamp.thread(), -1);
      stampText = given;
    } else if (start.group("thread") != null) {
      stamp = new Stamp(stamp.micros(), stamp.absolute(), start.group("thread"), -1);
    }
  }

  private void finishEntry() {
    String text = entry.toString();
    // "ksmbd:" may be only the first half of a prefix, and a joined line has stray quote marks.
    boolean hollow = text.length() < 16 && HOLLOW.contains(unspaced(text));
    if (!hollow) {
      if (!stampIsFresh) {
        stamp = Stamp.NONE;
        stampText = "";
      }
      kernels.read(
          text, stampIsFresh, excerpt, offset -> parts.floorEntry(offset).getValue().number());
      int done = 0;
      for (Match match : matches(text)) {
        if (match.result().start() >= done) {
          noteUnread(text, done, match.start());
          take(match);
          done = match.result().end();
        }
      }
      noteUnread(text, done, text.length());
      if (!mentioned) {
        long before = splats.lines();
        splats.read(text, stampIsFresh, offset -> parts.floorEntry(offset).getValue().number());
        if (splats.lines() > before) {
          kernels.troubled();
        }
      }
      // Whole lines of something else: prose, "...", a shell's prompt.
      if (parts.values().stream()
          .anyMatch(line ->
              line.number() > lastKnown
                  && line.number() > lastStarted
                  && !START.matcher(line.text()).find())) {
        excerpt++;
      }
      stampIsFresh = false;
      mentioned = false;
    }
    entry.setLength(0);
    parts.clear();
  }

  /** Hands on the lines that lie wholly between two offsets of the entry. */
  private void noteUnread(String text, int from, int to) {
    if (mentioned || from >= to) {
      return;
    }
    parts
        .subMap(from, to)
        .forEach((start, line) -> {
          Integer next = parts.higherKey(start);
          int end = next == null ? text.length() : next;
          if (end <= to) {
            unread.take(
                line.number(), text.substring(start, end).strip(), text.substring(start), started);
          }
        });
  }

  private List<Match> matches(String text) {
    List<LineForm> likely = LineForm.KEYWORDS.in(text);
    if (likely.isEmpty()) {
      return List.of();
    }
    List<Match> matches = new ArrayList<>();
    Matcher prefix = PREFIX.matcher(text);
    int rest = 0;
    if (prefix.lookingAt()) {
      Side side = prefix.group("server") != null ? Side.LISTENER : null;
      side = prefix.group("client") != null ? Side.INITIATOR : side;
      for (LineForm form : likely) {
        if (follows(form.where, side)) {
          Matcher matcher = form.pattern().matcher(text).region(prefix.end(), text.length());
          if (matcher.lookingAt()) {
            if (!mentioned || isCopied(form, text.substring(0, matcher.end()))) {
              matches.add(new Match(form, matcher.toMatchResult(), side, prefix.group("peer")));
            }
            rest = matcher.end();
            break;
          }
        }
      }
    }
    for (LineForm form : likely) {
      if (form.where == Where.BARE && text.indexOf(form.keyword, rest) >= 0) {
        form.pattern()
            .matcher(text)
            .region(rest, text.length())
            .results()
            .forEach(result -> matches.add(new Match(form, result, null, null)));
      }
    }
    matches.sort(Comparator.comparingInt(match -> match.result().start()));
    return matches;
  }

  /** A line in quotation marks is an event if it has a number, which a mere mention lacks. */
  private static boolean isCopied(LineForm form, String line) {
    return form.meaning == Meaning.UNUSED
        || (QUOTABLE.contains(form.meaning) && DIGITS.matcher(line).find());
  }

  private static boolean follows(Where where, @Nullable Side side) {
    return switch (where) {
      case SERVER -> side == Side.LISTENER;
      case CLIENT -> side == Side.INITIATOR;
      case EITHER, BARE -> true;
    };
  }

  private void take(Match match) {
    MatchResult result = match.result();
    int start = match.start();
    for (PastedText.Line line : parts.subMap(parts.floorKey(start), result.end()).values()) {
      known += line.number() > lastKnown ? 1 : 0;
      lastKnown = line.number();
    }
    Map<String, String> values = values(match);
    if (isRepeat(result.group(), values.containsKey("socket"))) {
      repeated++;
      return;
    }
    if (match.form().meaning == Meaning.LOST) {
      excerpt++;
    }
    PastedText.Line first = parts.floorEntry(start).getValue();
    boolean shared =
        match.form().shared && (match.side() == null || entry.indexOf("smb_direct:") != 0);
    started |= !shared && !AT_BOOT.contains(match.form().meaning);
    kernels.printed(match.side(), excerpt);
    kernels.take(match.form().meaning, match.side(), entry.toString(), first.number());
    sink.accept(
        new LogLine(
            match.form(),
            Place.line(file, first.number()),
            match.side(),
            shared,
            result.group().replace('\n', ' '),
            values,
            lastNumber(match),
            stamp.dated(first.text()),
            excerpt));
  }

  /** Returns the field of a number after which the line has nothing, or else the empty string. */
  private String lastNumber(Match match) {
    MatchResult result = match.result();
    List<LineForm.Slot> slots = match.form().slots();
    return !slots.isEmpty()
            && slots.getLast().type().equals("n")
            && result.end(slots.size()) == result.end()
            && (result.end() == entry.length() || entry.charAt(result.end()) == '\n')
        ? slots.getLast().field()
        : "";
  }

  private Map<String, String> values(Match match) {
    MatchResult result = match.result();
    boolean cut = result.end() == entry.length() && parts.lastEntry().getValue().mayBeCut();
    Map<String, String> values = new HashMap<>();
    if (match.peer() != null) {
      values.put("peer", match.peer());
    }
    for (int i = 0; i < match.form().slots().size(); i++) {
      LineForm.Slot slot = match.form().slots().get(i);
      String value = result.group(i + 1);
      boolean mayBeShort =
          (cut || endsCutLine(result.end()))
              && result.end(i + 1) == result.end()
              && NUMERIC_TYPES.contains(slot.type());
      if (!mayBeShort) {
        values.put(
            slot.field(),
            switch (slot.type()) {
              case "x" -> Long.toString(Long.parseUnsignedLong(value.replace("0x", ""), 16));
              case "xerr" -> Integer.toString(Integer.parseUnsignedInt(value, 16));
              case "c" -> value.startsWith("0x") ? Long.decode(value).toString() : value;
              case "event" -> KernelCodes.named(KernelCodes.EVENTS, value);
              default -> value;
            });
      }
    }
    return values;
  }

  /** Tells whether a line that may be cut ends here, and the next is not the rest of it. */
  private boolean endsCutLine(int offset) {
    return parts.containsKey(offset + 1) && parts.floorEntry(offset - 1).getValue().mayBeCut();
  }

  /** Leaves out white space and quote marks. */
  private static String unspaced(String text) {
    char[] chars = text.toCharArray();
    int kept = 0;
    for (char c : chars) {
      if (c != ' ' && c != '>' && (c < '\t' || c > '\r')) {
        chars[kept++] = c;
      }
    }
    return new String(chars, 0, kept);
  }

  /** A time since the line before is too weak a mark, unless the line names its socket too. */
  private boolean isRepeat(String text, boolean namesSocket) {
    if (!stamp.absolute() && !(namesSocket && !stampText.isEmpty())) {
      return false;
    }
    if (seen.size() == REMEMBERED) {
      seen.removeFirst();
    }
    return !seen.add(stampText + stamp.thread() + unspaced(text));
  }
}
