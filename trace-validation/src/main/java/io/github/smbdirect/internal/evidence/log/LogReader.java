package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.input.PastedText;
import io.github.smbdirect.internal.input.Place;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Consumer;

/** Shows each entry of a pasted log to all that read it, and hands on the lines of a known form. */
final class LogReader {
  private static final int REMEMBERED = 100_000;
  private static final Set<Meaning> AT_BOOT = EnumSet.of(Meaning.LISTENER, Meaning.LIMITS);

  final UnreadLines unread;
  final Splats splats;
  final LoggedKernels kernels;
  private final String file;
  private final Consumer<LogLine> sink;
  private final EntrySplitter entries = new EntrySplitter(this::read);
  private final SequencedSet<String> seen = new LinkedHashSet<>();

  /** Whether the log has come to a connection, and so is past the drivers' start. */
  private boolean started;

  private long excerpt;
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

  void take(PastedText.Line line) {
    lines += line.text().isEmpty() ? 0 : 1;
    entries.take(line);
  }

  /** No more lines follow. */
  void end() {
    entries.finishEntry();
  }

  private void read(LogEntry entry) {
    excerpt += entry.afterBreak ? 1 : 0;
    kernels.read(entry, excerpt);
    int done = 0;
    for (FormMatch match : FormMatch.in(entry)) {
      if (match.result().start() >= done) {
        unread.take(entry, done, match.start(), started);
        pass(match);
        done = match.result().end();
      }
    }
    unread.take(entry, done, entry.length(), started);
    if (!entry.mentioned) {
      long before = splats.lines();
      splats.read(entry);
      if (splats.lines() > before) {
        kernels.troubled();
      }
    }
    // A whole line of something else, such as prose or a shell's prompt, is a break too.
    excerpt += entry.lastWholeLine() > lastKnown ? 1 : 0;
  }

  private void pass(FormMatch match) {
    LogEntry entry = match.entry();
    Meaning meaning = match.form().meaning;
    for (PastedText.Line line : entry.linesIn(match.start(), match.result().end())) {
      known += line.number() > lastKnown ? 1 : 0;
      lastKnown = line.number();
    }
    String text = match.result().group();
    Map<String, String> values = match.values();
    if (isRepeat(entry, text, values.containsKey("socket"))) {
      repeated++;
      return;
    }
    excerpt += meaning == Meaning.LOST ? 1 : 0;
    PastedText.Line first = entry.lineAt(match.start());
    started |= !match.shared() && !AT_BOOT.contains(meaning);
    kernels.printed(match.side(), excerpt);
    kernels.take(meaning, match.side(), entry.text(), first.number());
    sink.accept(
        new LogLine(
            match.form(),
            Place.line(
                file,
                first.number(),
                entry.text().substring(match.start(), match.result().end()).replace('\n', ' ')),
            match.side(),
            match.shared(),
            text.replace('\n', ' '),
            values,
            match.lastNumber(),
            entry.stamp.dated(first.text()),
            excerpt));
  }

  /** A time since the line before does not tell lines apart, unless they name their socket too. */
  private boolean isRepeat(LogEntry entry, String text, boolean namesSocket) {
    if (!entry.stamp.absolute() && !(namesSocket && !entry.time.isEmpty())) {
      return false;
    }
    if (seen.size() == REMEMBERED) {
      seen.removeFirst();
    }
    return !seen.add(entry.time + entry.stamp.thread() + LogEntry.unspaced(text));
  }
}
