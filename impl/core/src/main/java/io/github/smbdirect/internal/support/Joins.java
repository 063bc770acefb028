package io.github.smbdirect.internal.support;

import org.jspecify.annotations.Nullable;

/** Waits for threads. */
public final class Joins {
  private Joins() {}

  /** Waits for another thread that is sure to end, and keeps an interrupt for later. */
  public static void awaitEnd(@Nullable Thread thread) {
    boolean interrupted = false;
    while (thread != null && thread.isAlive() && !thread.equals(Thread.currentThread())) {
      try {
        thread.join();
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
