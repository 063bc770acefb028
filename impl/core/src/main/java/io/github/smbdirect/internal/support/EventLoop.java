package io.github.smbdirect.internal.support;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One thread that waits for many links of a fabric. It ends when the last of them leaves. */
public abstract class EventLoop implements Executor {
  /** Keeps a failure that lasts from becoming a spin. */
  private static final long PAUSE_NANOS = Duration.ofMillis(10).toNanos();

  /** Makes a loop that has not started. */
  public interface Opener<L> {
    L open() throws IOException;
  }

  /** A fabric's loops: one for each processor, up to eight. */
  public static final class Group<L extends EventLoop> {
    private static final int MOST = Math.min(8, Runtime.getRuntime().availableProcessors());

    private final String fabric;
    private final Opener<L> opener;
    private final List<L> loops = new ArrayList<>();

    public Group(String fabric, Opener<L> opener) {
      this.fabric = fabric;
      this.opener = opener;
    }

    /** Returns the loop with the fewest links, for one more. */
    public synchronized L join() throws IOException {
      if (loops.size() < MOST) {
        L loop = opener.open();
        ((EventLoop) loop).start(fabric);
        loops.add(loop);
      }
      L loop = loops.stream().min(Comparator.comparingInt(EventLoop::links)).orElseThrow();
      ((EventLoop) loop).links++;
      return loop;
    }

    /** Tells whether that was the loop's last link. */
    public synchronized boolean leave(EventLoop loop) {
      if (--loop.links > 0) {
        return false;
      }
      loops.removeIf(loop::equals);
      loop.execute(() -> loop.ended = true);
      return true;
    }
  }

  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private @Nullable Thread thread;
  private int links;
  private boolean ended;

  /** Runs the handlers of the links that are ready, after waiting for one if so told. */
  protected abstract void select(boolean wait) throws IOException;

  /** Ends the current wait in {@link #select}, or else the next one. Any thread may call it. */
  protected abstract void wakeUp();

  protected abstract void close();

  /** Runs {@code task} on the loop, after a select that begins later than this call. */
  @Override
  public final void execute(Runnable task) {
    synchronized (tasks) {
      tasks.add(task);
    }
    lookAgain();
  }

  /** Has a change in what is waited for take effect. */
  public final void lookAgain() {
    if (!Thread.currentThread().equals(thread)) {
      wakeUp();
    }
  }

  /** Waits until a loop without links has freed its descriptors, unless this is that loop. */
  public final void awaitEnd() {
    Joins.awaitEnd(requireNonNull(thread));
  }

  private int links() {
    return links;
  }

  private void start(String fabric) throws IOException {
    try {
      thread = Workers.named(fabric + " loop").newThread(this::run);
      thread.start();
    } catch (OutOfMemoryError e) {
      close();
      throw new IOException("no thread for an event loop", e);
    }
  }

  private void run() {
    while (!ended) {
      try {
        // A stray interrupt must not turn every later wait into a spin.
        var _ = Thread.interrupted();
        turn();
      } catch (IOException | RuntimeException | Error e) {
        LoggerFactory.getLogger(EventLoop.class).warn("an event loop failed, and goes on", e);
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
    close();
  }

  private void turn() throws IOException {
    int count;
    synchronized (tasks) {
      count = tasks.size();
    }
    select(count == 0);
    for (; count > 0; count--) {
      Runnable task;
      synchronized (tasks) {
        task = tasks.remove();
      }
      task.run();
    }
  }
}
