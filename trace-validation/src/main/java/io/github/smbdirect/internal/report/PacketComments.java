package io.github.smbdirect.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.smbdirect.internal.input.Position;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Balance;
import io.github.smbdirect.internal.timeline.Moment;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What there is to say of each frame of a capture. Steps are not judged in the order of their
 * frames, and there may be millions, so the comments wait in temporary files.
 */
public final class PacketComments implements Closeable {
  private static final int MOST_FOR_A_FRAME = 256;
  private static final int PAGES_HELD = 1024;
  private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

  /** For each frame, where its latest comment is in {@link #texts}, or 0. */
  private final PagedFile index = new PagedFile(PAGES_HELD);

  /** Each comment follows the place of its frame's previous one, and its own length. */
  private final PagedFile texts = new PagedFile(PAGES_HELD);

  private long end = 1;
  private @Nullable IOException failure;

  public PacketComments() throws IOException {}

  /** Notes a step of the capture. */
  public void add(Moment step) {
    if (step.kind() == Moment.Kind.SENT) {
      add(
          step.place(),
          "credits: initiator "
              + credits(step.initiator())
              + ", listener "
              + credits(step.listener()));
    }
    for (Moment.Case broken : step.cases()) {
      var rule = broken.breach().rule();
      add(
          step.place(),
          "finding: %s, broken by the %s (MS-SMBD %s). %s"
              .formatted(rule.name(), broken.side(), rule.section(), rule.text()));
    }
  }

  private static String credits(Balance balance) {
    return balance.credits() == Balance.UNKNOWN ? "?" : Integer.toString(balance.credits());
  }

  /** Notes the verdict, and each observation at the frames that it names. */
  public void add(Report report) throws IOException {
    add(1, "outcome: %s; verdict: %s".formatted(report.outcome(), report.verdict()));
    for (Observation observation : report.allObservations()) {
      List<Position> places = observation.statement().all(Position.class).toList();
      places.stream()
          .filter(place -> place.unit() == Position.Unit.FRAME)
          .map(place -> Math.max(place.number(), 1))
          .distinct()
          .forEach(frame -> add(frame, words(observation)));
      if (places.isEmpty() && observation.inconclusive()) {
        add(1, words(observation));
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private static String words(Observation observation) {
    return Text.printable(observation.name() + ": " + observation.text());
  }

  private void add(long frame, String comment) {
    byte[] text = comment.getBytes(UTF_8);
    ByteBuffer entry = ByteBuffer.allocate(HEADER_BYTES + text.length);
    try {
      entry.putLong(latest(frame)).putInt(text.length).put(text);
      texts.write(end, entry.array());
      index.write(frame * Long.BYTES, ByteBuffer.allocate(Long.BYTES).putLong(end).array());
      end += entry.limit();
    } catch (IOException e) {
      // The judging goes on, and the copy is refused afterwards.
      failure = e;
    }
  }

  /** Returns a frame's comments in the order in which they were added. */
  public List<String> of(long frame) {
    List<String> comments = new ArrayList<>();
    try {
      for (long at = latest(frame); at != 0 && comments.size() < MOST_FOR_A_FRAME; ) {
        ByteBuffer header = texts.read(at, HEADER_BYTES);
        comments.add(
            new String(texts.read(at + HEADER_BYTES, header.getInt(Long.BYTES)).array(), UTF_8));
        at = header.getLong(0);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return comments.reversed();
  }

  private long latest(long frame) throws IOException {
    return index.read(frame * Long.BYTES, Long.BYTES).getLong(0);
  }

  @Override
  public void close() throws IOException {
    try (index) {
      texts.close();
    }
  }
}
