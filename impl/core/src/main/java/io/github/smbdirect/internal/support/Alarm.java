package io.github.smbdirect.internal.support;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs a short action no later than it was asked to. It is never put off, so a deadline that moves
 * with each message costs nothing: its owner is woken early, and asks again.
 */
public final class Alarm {
  private static final long LONGEST_NANOS = Duration.ofDays(1).toNanos();
  private static final ScheduledThreadPoolExecutor CLOCK =
      new ScheduledThreadPoolExecutor(1, Workers.named("timers"));

  static {
    CLOCK.setRemoveOnCancelPolicy(true);
    CLOCK.setKeepAliveTime(Workers.IDLE_MILLIS, TimeUnit.MILLISECONDS);
    CLOCK.allowCoreThreadTimeOut(true);
  }

  private final Runnable action;
  private @Nullable Future<?> pending;
  private long ringsAt;

  public Alarm(Runnable action) {
    this.action = action;
  }

  /** Has the action run in so many nanoseconds, unless it is to run earlier anyway. */
  public synchronized void within(long nanos) {
    long delay = Math.clamp(nanos, 0, LONGEST_NANOS);
    long at = System.nanoTime() + delay;
    if (pending == null || at - ringsAt < 0) {
      cancel();
      ringsAt = at;
      pending = CLOCK.schedule(this::ring, delay, TimeUnit.NANOSECONDS);
    }
  }

  public synchronized void cancel() {
    if (pending != null) {
      pending.cancel(false);
      pending = null;
    }
  }

  private void ring() {
    cancel();
    action.run();
  }
}
