package io.github.smbdirect;

import io.github.smbdirect.internal.support.Alarm;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Saves a busy connection the cost of waking threads. The session's lock guards it, but a timer
 * ends a rest without that lock.
 *
 * <p>Falling asleep and waking costs more than a short wait. So a caller whose last wait was short
 * serves the connection itself while it waits. Each arrival would then wake the event loop in vain,
 * so the loop <i>rests</i>: for a while it does not watch the link.
 */
final class ShortWaits {
  private static final long SHORT_NANOS = 100_000;

  /** After a wait that was not short, none is tried for so many times what it took. */
  private static final int BACK_OFF = 10;

  /** A wait counts for no more than the time slice that it may have lost. */
  private static final long TIME_SLICE_NANOS = Duration.ofMillis(10).toNanos();

  private static final long REST_NANOS = Duration.ofMillis(2).toNanos();

  private final BooleanSupplier idle;
  private final Alarm restOver;
  private final AtomicBoolean resting = new AtomicBoolean();
  private boolean lastWasShort;
  private long notBefore;
  private boolean callerHasServed;

  /**
   * Starts with no rest.
   *
   * @param idle tells whether nothing waits for the link's next event
   * @param afterRest is run, on the timers' thread, when a rest has lasted its time
   */
  ShortWaits(BooleanSupplier idle, Runnable afterRest) {
    this.idle = idle;
    restOver =
        new Alarm(() -> {
          if (resting.getAndSet(false)) {
            afterRest.run();
          }
        });
  }

  /** Tells whether a caller that begins to wait should serve. */
  boolean mayBegin(long now) {
    return lastWasShort && now >= notBefore;
  }

  /** Tells whether a caller that has served since {@code start} should go on. */
  boolean mayGoOn(long start, long waited) {
    if (waited < SHORT_NANOS) {
      return true;
    }
    notBefore = start + waited + BACK_OFF * Math.min(waited, TIME_SLICE_NANOS);
    return false;
  }

  void callerServes() {
    callerHasServed = true;
  }

  void ended(long waited) {
    lastWasShort = waited < SHORT_NANOS;
  }

  /** Begins a rest if a caller has served since the last call, and tells whether it did. */
  boolean beginRest() {
    boolean rests = callerHasServed && idle.getAsBoolean();
    callerHasServed = false;
    if (rests) {
      resting.set(true);
      restOver.within(REST_NANOS);
    }
    return rests;
  }

  /** Ends a rest early if something now waits for an event, and tells whether it did. */
  boolean cutRestShort() {
    return resting.get() && !idle.getAsBoolean() && resting.getAndSet(false);
  }
}
