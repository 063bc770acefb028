package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.diagnosis.Splat;
import io.github.smbdirect.internal.diagnosis.Splat.Frame;
import io.github.smbdirect.internal.diagnosis.SplatTally;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.results.Observation;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the kernel's reports on itself. It picks headings and frames out of whatever surrounds
 * them, so prefixes and wrapping do not matter, and other lines in between are left to their
 * readers.
 */
final class Splats {
  /** A splat has ended if this many lines have nothing of it. A dump of registers is shorter. */
  private static final int LONGEST_PAUSE = 80;

  private static final Pattern DRIVERS_OWN =
      Pattern.compile("(?:ksmbd|smb_?direct|CIFS(?: VFS)?): ");

  /** A level, a time, the key of the journal's JSON, or the name of what prints a heading. */
  private static final Pattern OTHER_PREFIX =
      Pattern.compile(
          "(?:<\\d>|\\d[.,]\\d{6}|\\d:\\d\\d:\\d\\d[.,+]|\"MESSAGE\" ?:|\\b(?:watchdog|rcu): )\\S*+ ?$");

  private static final String SOURCE = "[\\w./-]{1,160}\\.[chS]:\\d++";

  /**
   * As the kernel prints a frame, as syzbot does, and as decode_stacktrace.sh does. LoongArch gives
   * the return address, "ra", before the place of the fault.
   */
  private static final String FRAME =
      "(?<doubt>\\? |\\bra: \\p{XDigit}{8,16}+ |\\(\\[<\\p{XDigit}++>\\] )?(?<at>\\bat(?: \\(\\d++\\))?: (?:\\[<\\p{XDigit}++>\\] )?)?"
          + "(?<![\\w./=])(?<function>[A-Za-z_]\\w{0,127}+)(?:\\.\\w{1,24}+){0,6}+"
          + ("(?:\\+0x\\p{XDigit}++(?:/0x\\p{XDigit}++)?(?: " + SOURCE + ")?")
          + ("| " + SOURCE + "(?<inline> \\[inline\\])")
          + ("|(?<!\\bat) \\((?:"
              + SOURCE
              + "(?: \\(discriminator \\d++\\))? ?){1,12}+\\)(?: (?<bare>cifs|ksmbd|smbdirect)\\b(?!:))?)")
          + "(?: \\[(?<module>\\w{1,60}+)(?: \\p{XDigit}++)?\\])?(?<unreliable> \\(unreliable\\))?";

  private static final Pattern LONE_FRAME =
      Pattern.compile(
          "(?m)(?:^|[] >])\\w[\\w.]{0,160}+\\+0x\\p{XDigit}++/0x\\p{XDigit}++(?: \\[\\w++])?\\s*+$");

  private final String file;
  private final Consumer<Splat> listener;
  private final SplatTally tally = new SplatTally();
  private @Nullable Pattern frame;
  private @Nullable SplatDraft draft;
  private long stampedLine;
  private long lastLine;
  private long lastCounted;
  private long lines;

  Splats(String file, Consumer<Splat> listener) {
    this.file = file;
    this.listener = listener;
  }

  /** Returns how many lines lay within splats. */
  long lines() {
    return lines;
  }

  void read(LogEntry entry) {
    String lined = entry.text();
    stampedLine = entry.stamped ? entry.lineAt(0).number() : -1;
    int from = DRIVERS_OWN.matcher(lined).lookingAt() ? lined.indexOf('\n') : 0;
    if (from < 0) {
      return;
    }
    boolean underWay = draft != null && isUnderWay(entry.lineAt(from).number());
    boolean bare =
        from == 0
            && lined.contains(SplatSign.BARE_STACK.keyword)
            && (draft == null || !isNear(entry.lineAt(0).number()))
            && LONE_FRAME.matcher(lined).find();
    if (!underWay && !bare && SplatSign.OPENING_WORDS.in(lined).isEmpty()) {
      return;
    }
    String text = lined.replace('\n', ' ');
    SortedMap<Integer, Runnable> steps = new TreeMap<>();
    findSigns(SplatSign.OPENING_WORDS, text, from, entry, steps);
    if (!underWay && steps.isEmpty()) {
      if (!bare) {
        return;
      }
      finish();
      take(SplatSign.BARE_STACK, false, "", entry.placeAt(file, 0));
      underWay = true;
    }
    int start = from == 0 ? 0 : from + 1;
    long first = entry.lineAt(underWay ? start : steps.firstKey()).number();
    findSigns(SplatSign.INNER_WORDS, text, from, entry, steps);
    frame = frame != null ? frame : Pattern.compile(FRAME);
    for (Matcher found = frame.matcher(text).region(from, text.length()); found.find(); ) {
      MatchResult result = found.toMatchResult();
      steps.putIfAbsent(
          result.start("function"), () -> take(result, entry.lineAt(result.start()).number()));
    }
    steps.values().forEach(Runnable::run);
    long last = entry.lineAt(text.length() - 1).number();
    lines += Math.max(last - Math.max(first - 1, lastCounted), 0);
    lastCounted = last;
  }

  private void findSigns(
      Keywords<SplatSign> signs,
      String text,
      int from,
      LogEntry entry,
      SortedMap<Integer, Runnable> steps) {
    for (SplatSign sign : signs.in(text)) {
      for (MatchResult found : sign.in(text, from)) {
        String named = found.groupCount() > 0 ? Objects.toString(found.group(1), "") : "";
        long line = entry.lineAt(found.start()).number();
        int at = found.start();
        boolean prefixed =
            line == stampedLine
                || OTHER_PREFIX.matcher(text).region(Math.max(at - 60, 0), at).find();
        steps.putIfAbsent(at, () -> take(sign, prefixed, named, entry.placeAt(file, at)));
      }
    }
  }

  private boolean isNear(long line) {
    return line - lastLine <= LONGEST_PAUSE;
  }

  private boolean isUnderWay(long line) {
    return draft != null && !draft.hasEnded() && isNear(line);
  }

  private void take(SplatSign sign, boolean prefixed, String named, Place place) {
    long line = place.number();
    if (SplatSign.INNER.contains(sign) && !isUnderWay(line)) {
      return;
    }
    if (draft == null || !isNear(line) || !draft.goesOnWith(sign)) {
      finish();
      draft = new SplatDraft(sign, place);
    }
    draft.take(sign, named, prefixed, place);
    lastLine = line;
  }

  private void take(MatchResult found, long line) {
    if (draft == null || !isUnderWay(line)) {
      return;
    }
    lastLine = line;
    if (found.group("doubt") == null && found.group("unreliable") == null) {
      String module =
          Objects.toString(found.group("module"), Objects.toString(found.group("bare"), ""));
      draft.take(
          new Frame(found.group("function"), module),
          found.group("inline") != null,
          found.group("at") != null);
    }
  }

  private void finish() {
    if (draft != null) {
      Splat splat = draft.finish();
      tally.add(splat);
      listener.accept(splat);
      draft = null;
    }
  }

  /** Call it when the log has ended. */
  List<Observation> observations() {
    finish();
    return tally.observations();
  }
}
