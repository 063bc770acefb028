package io.github.smbdirect;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The threads that sleep in a connection's calls, each with what it waits for. Unlike a lock's
 * condition, it wakes only those that can go on, and allocates nothing. The session's lock guards
 * all but {@link #sleep}.
 */
final class Waiters {
  private final List<Thread> threads = new ArrayList<>();
  private final List<BooleanSupplier> wishes = new ArrayList<>();

  /** Another lock may use up a thread's permit on its way to sleep, so wakings are counted too. */
  private volatile long wakings;

  /** Adds the calling thread, and returns what it must give to {@link #sleep}. */
  long add(BooleanSupplier wish) {
    threads.add(Thread.currentThread());
    wishes.add(wish);
    return wakings;
  }

  /** May return early for no reason. */
  void sleep(long ticket, long nanos) {
    if (wakings == ticket) {
      LockSupport.parkNanos(this, nanos);
    }
  }

  boolean isEmpty() {
    return threads.isEmpty();
  }

  void remove() {
    int index = threads.indexOf(Thread.currentThread());
    threads.remove(index);
    wishes.remove(index);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the lock's holder writes.
  void wake(boolean all) {
    for (int i = 0; i < threads.size(); i++) {
      if (all || wishes.get(i).getAsBoolean()) {
        wakings++;
        LockSupport.unpark(threads.get(i));
      }
    }
  }
}
