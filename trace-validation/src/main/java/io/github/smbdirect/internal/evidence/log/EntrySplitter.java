package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.evidence.log.LogLine.Stamp;
import io.github.smbdirect.internal.input.PastedText.Line;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts pasted text into entries at each time stamp and each of the kernel's prefixes. Line breaks
 * mean little, since mail wraps and joins.
 */
final class EntrySplitter {
  private static final int LONGEST_ENTRY = 4096;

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

  /** Words of a sentence, and then a quotation mark. A key of JSON ends in a colon. */
  private static final Pattern MENTION = Pattern.compile("[\\w,(] ?[\"'`\u2018\u201c]$");

  /** The tag of a patch's subject, and not a part of a host's name. */
  private static final Pattern PATCH = Pattern.compile("\\[[^\\[\\]]{0,40}PATCH|\\bPATCH[ :]");

  private final Consumer<LogEntry> sink;
  private LogEntry entry = new LogEntry();
  private long clock;
  private int depth;

  EntrySplitter(Consumer<LogEntry> sink) {
    this.sink = sink;
  }

  void take(Line line) {
    boolean nothing = line.text().isEmpty() || line.patch();
    // Mail programs leave the quote marks off the second half of a line that they wrap.
    if (nothing || (line.depth() != depth && START.matcher(line.text()).find())) {
      finishEntry();
      entry.afterBreak = true;
      depth = line.depth();
    }
    if (!nothing) {
      split(line);
    }
  }

  /** Hands on the entry that is being read, if it has anything. */
  void finishEntry() {
    if (!entry.clearIfEmpty()) {
      sink.accept(entry);
      entry = new LogEntry();
    }
  }

  private void split(Line line) {
    String text = line.text();
    Matcher start = START.matcher(text).useTransparentBounds(true);
    int done = 0;
    boolean whole = true;
    int subject = text.contains("PATCH") ? startOfSubject(text) : -1;
    for (int from = 0; findStart(start, text, from); from = start.end()) {
      entry.append(line, text.substring(done, start.start()), false);
      finishEntry();
      whole = false;
      if (start.group("prefix") == null) {
        stamp(start);
        done = start.end();
      } else {
        done = start.start();
        entry.mentioned |= MENTION.matcher(text).region(Math.max(done - 3, 0), done).find();
        entry.mentioned |= subject >= 0 && subject < done;
      }
    }
    if (entry.length() > LONGEST_ENTRY) {
      finishEntry();
    }
    entry.append(line, text.substring(done), whole);
  }

  private static int startOfSubject(String text) {
    Matcher tag = PATCH.matcher(text);
    return tag.find() ? tag.start() : -1;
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

  private void stamp(Matcher start) {
    Stamp before = entry.stamp;
    entry.stamped = true;
    String time = start.group("time") != null ? start.group("time") : start.group("traced");
    String given = time != null ? time : start.group("delta");
    if (given != null) {
      long micros = Long.parseLong(given.replace(".", ""));
      entry.afterBreak |= time != null && micros < clock;
      clock = time != null ? micros : clock + micros;
      entry.stamp = new Stamp(clock, time != null, before.thread(), -1);
      entry.time = given;
    } else if (start.group("thread") != null) {
      entry.stamp = new Stamp(before.micros(), before.absolute(), start.group("thread"), -1);
    }
  }
}
