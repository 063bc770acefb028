package io.github.smbdirect.internal.evidence.capture;

import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.Unpacked;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts capture files into captures: the pieces of a ring buffer are one. */
public final class Pieces {
  /** The time stamps of one recording can step back a little, when it has several queues. */
  private static final long LONGEST_STEP_BACK = Duration.ofMillis(10).toNanos();

  /** A recorder that was stopped and started again would have paused for longer. */
  private static final long LONGEST_CHANGE = Duration.ofMillis(500).toNanos();

  /** While SMB is idle, a piece may have only other traffic, and little of that. */
  private static final long LONGEST_LULL = Duration.ofSeconds(30).toNanos();

  /** The names of {@code tcpdump -C}, and those of dumpcap and editcap. */
  private static final Pattern RING =
      Pattern.compile(
          "(.*?)(?:\\.p?cap(\\d{0,9})|_(\\d{5})_\\d{14}(?:\\.\\w+)?)(?:"
              + Source.COMPRESSED
              + ")?");

  private final List<Outline> outlines = new ArrayList<>();

  private Pieces(Outline first) {
    outlines.add(first);
  }

  /** Returns the captures among some files. Two or more files are read through for this. */
  public static List<Capture> join(Unpacked evidence) throws IOException {
    List<Source> files = evidence.files().stream().filter(CaptureReader::recognises).toList();
    if (files.size() < 2) {
      return files.stream().map(Capture::of).toList();
    }
    List<Outline> all = new ArrayList<>();
    for (Source file : files) {
      all.add(new Outline(evidence.rereadable(file)));
    }
    all.sort(
        Comparator.comparing((Outline one) -> one.frames == 0)
            .thenComparingLong(one -> one.firstNanos)
            .thenComparingLong(one -> one.lastNanos)
            .thenComparingInt(one -> one.source.name().length())
            .thenComparing(one -> one.source.name()));
    List<Pieces> captures = new ArrayList<>();
    for (Outline next : all) {
      captures.stream()
          .filter(capture -> capture.takes(next))
          .max(
              Comparator.comparing((Pieces capture) -> capture.isNamedLike(next))
                  .thenComparingLong(capture -> capture.whole().lastNanos))
          .ifPresentOrElse(capture -> capture.add(next), () -> captures.add(new Pieces(next)));
    }
    return captures.stream().map(Pieces::capture).toList();
  }

  private Outline whole() {
    return outlines.getFirst();
  }

  private boolean takes(Outline next) {
    if (!next.usable || whole().frames == 0) {
      return false;
    }
    boolean counted = counterStep(outlines.getLast(), next) == 1;
    if (next.frames == 0) {
      // A recorder that starts a new file by the clock leaves empty ones while nothing is sent.
      return counted || (outlines.size() > 1 && isNamedLike(next));
    }
    long pause = next.firstNanos - whole().lastNanos;
    return pause > -LONGEST_STEP_BACK
        && next.linkType == whole().linkType
        && !whole().isRepeatedBy(next)
        && (counted
            || pause < (next.lacksSmb() || whole().lacksSmb() ? LONGEST_LULL : LONGEST_CHANGE)
            || whole().goesOnIn(next));
  }

  private void add(Outline next) {
    outlines.add(next);
    if (next.frames > 0) {
      whole().extend(next);
    }
  }

  private boolean isNamedLike(Outline other) {
    return withoutDigits(whole()).equals(withoutDigits(other));
  }

  private static String withoutDigits(Outline file) {
    return file.source.name().replaceAll("\\d|" + Source.COMPRESSED + "$", "");
  }

  /** Returns how far the counter in a ring's names goes up, or 0 if they are not of one ring. */
  private static long counterStep(Outline earlier, Outline later) {
    Matcher one = RING.matcher(earlier.source.name());
    Matcher other = RING.matcher(later.source.name());
    return one.matches() && other.matches() && one.group(1).equals(other.group(1))
        ? counter(other) - counter(one)
        : 0;
  }

  private static long counter(Matcher name) {
    return Long.parseLong("0" + name.group(name.group(2) != null ? 2 : 3));
  }

  private Capture capture() {
    List<Capture.Piece> pieces = new ArrayList<>();
    long empty = outlines.stream().filter(one -> one.frames == 0).count();
    long before = 0;
    for (int i = 0; i < outlines.size(); i++) {
      Outline piece = outlines.get(i);
      long skipped = i == 0 ? 0 : counterStep(outlines.get(i - 1), piece) - 1;
      pieces.add(new Capture.Piece(piece.source, before, piece.frames > 0 && skipped > empty));
      before += piece.frames;
    }
    return new Capture(pieces);
  }
}
