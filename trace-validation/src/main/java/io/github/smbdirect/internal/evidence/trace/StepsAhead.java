package io.github.smbdirect.internal.evidence.trace;

import io.github.smbdirect.internal.input.Background;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads a long trace's next steps on another thread, while those before them are judged. */
final class StepsAhead {
  static final int BATCH = 2048;

  /** One that is not full is the last, and {@code damage} is then what ended it, if anything. */
  private record Batch(List<TraceStep> steps, @Nullable DamagedTrace damage) {}

  private final TraceReader reader;
  private Iterator<TraceStep> steps = Collections.emptyIterator();
  private @Nullable DamagedTrace damage;
  private @Nullable CompletableFuture<Batch> following;
  private boolean ended;

  StepsAhead(TraceReader reader) {
    this.reader = reader;
  }

  /** Like {@link TraceReader#next}. The reader's place is right once the trace has ended. */
  @Nullable TraceStep next() throws DamagedTrace {
    // A writer that fills two pipes could be waiting for us to read the other.
    if (!reader.isFile()) {
      return reader.next();
    }
    if (!steps.hasNext() && !ended) {
      Batch batch = following == null ? read() : Background.await(following);
      steps = batch.steps.iterator();
      damage = batch.damage;
      ended = batch.steps.size() < BATCH;
      following = ended ? null : CompletableFuture.supplyAsync(this::read);
    }
    if (!steps.hasNext() && damage != null) {
      throw damage;
    }
    return steps.hasNext() ? steps.next() : null;
  }

  private Batch read() {
    List<TraceStep> read = new ArrayList<>();
    try {
      for (TraceStep step; read.size() < BATCH && (step = reader.next()) != null; ) {
        read.add(step);
      }
      return new Batch(read, null);
    } catch (DamagedTrace e) {
      return new Batch(read, e);
    }
  }
}
