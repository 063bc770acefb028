package io.github.smbdirect.sim;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.LinkEvents;
import io.github.smbdirect.internal.support.Workers;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one link has to tell its owner, in an order that the seed picks, and the wait for it. */
final class Events {
  private final Network network;
  private final BooleanSupplier cableIsBusy;
  private final Condition changed;
  private final Queue<Consumer<LinkEvents>> ofConnection = new ArrayDeque<>();
  private @Nullable QueuePair queues;
  private @Nullable Runnable ready;
  private boolean woken;

  Events(Network network, BooleanSupplier cableIsBusy) {
    this.network = network;
    this.cableIsBusy = cableIsBusy;
    changed = network.newCondition();
  }

  void includeCompletionsOf(QueuePair pair) {
    queues = pair;
  }

  void add(Consumer<LinkEvents> event) {
    ofConnection.add(event);
    signal();
  }

  boolean any() {
    return !ofConnection.isEmpty()
        || (queues != null && (queues.sends.hasCompletion() || queues.receives.hasCompletion()));
  }

  @Nullable Consumer<LinkEvents> take() {
    while (any()) {
      int source = network.random.nextInt(3);
      if (source == 0 && !ofConnection.isEmpty()) {
        return ofConnection.remove();
      }
      if (source > 0 && queues != null) {
        WorkQueue queue = source == 1 ? queues.sends : queues.receives;
        if (queue.hasCompletion()) {
          Work work = queue.takeCompletion();
          long token = work.kind == Work.Kind.RECEIVE ? work.token : Link.NO_TOKEN;
          return to -> to.completed(work.id, requireNonNull(work.status), work.length, token);
        }
      }
    }
    return null;
  }

  void await(long timeoutNanos) throws InterruptedException {
    long nanos = timeoutNanos;
    while (!isReady() && nanos > 0) {
      nanos = changed.awaitNanos(nanos);
    }
    woken = false;
  }

  /** Has {@code then} run once the link is ready. Null ends such a wait. */
  void whenReady(@Nullable Runnable then) {
    ready = then;
    signal();
  }

  void wake() {
    woken = true;
    signal();
  }

  /** Ends the owner's wait if the link has become ready. */
  void signal() {
    changed.signalAll();
    Runnable then = ready;
    if (then != null && isReady()) {
      ready = null;
      woken = false;
      Workers.execute(then);
    }
  }

  private boolean isReady() {
    return woken || any() || cableIsBusy.getAsBoolean();
  }
}
