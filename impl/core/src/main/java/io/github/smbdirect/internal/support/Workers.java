package io.github.smbdirect.internal.support;

import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Threads for work that may block, and so must stay off the event loops. They are platform threads,
 * since a device's call would pin the carrier of a virtual one, and they end when idle.
 */
public final class Workers {
  static final long IDLE_MILLIS = 500;

  private static final Executor POOL =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_MILLIS,
          TimeUnit.MILLISECONDS,
          new SynchronousQueue<>(),
          named("worker"));

  private Workers() {}

  /** Starts {@code task} at once. */
  public static void execute(Runnable task) {
    POOL.execute(task);
  }

  /** Makes threads that keep no program alive, and hold nothing of the thread that starts them. */
  static ThreadFactory named(String job) {
    return Thread.ofPlatform()
        .daemon()
        .inheritInheritableThreadLocals(false)
        .name("smbdirect " + job)
        .factory();
  }
}
