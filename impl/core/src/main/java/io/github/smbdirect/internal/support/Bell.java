package io.github.smbdirect.internal.support;

import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a link's owner, once and on the link's loop, that the link is ready. Thread-safe. */
public final class Bell {
  private final Executor loop;
  private volatile @Nullable Runnable listener;
  private boolean rung;

  public Bell(Executor loop) {
    this.loop = loop;
  }

  public synchronized void listen(Runnable ready) {
    listener = ready;
    if (rung) {
      ring();
    }
  }

  public boolean hasListener() {
    return listener != null;
  }

  /** Tells the listener, or else the next one. */
  public synchronized void ring() {
    Runnable ready = dropListener();
    rung = ready == null;
    if (ready != null) {
      loop.execute(ready);
    }
  }

  /** For the loop itself: runs the listener now, and tells whether there was one. */
  public boolean ringHere() {
    Runnable ready = dropListener();
    if (ready != null) {
      ready.run();
    }
    return ready != null;
  }

  public synchronized @Nullable Runnable dropListener() {
    Runnable ready = listener;
    listener = null;
    return ready;
  }

  /** Has {@code listening} set a listener, and waits for that. An interrupt ends the wait. */
  public void await(Consumer<Runnable> listening, long nanos) {
    var heard = new Semaphore(0);
    listening.accept(heard::release);
    try {
      var _ = heard.tryAcquire(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      dropListener();
    }
  }
}
