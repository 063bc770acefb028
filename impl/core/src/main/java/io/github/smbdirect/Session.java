package io.github.smbdirect;

import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.internal.driver.Driver;
import io.github.smbdirect.internal.driver.TraceWriter;
import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.Role;
import io.github.smbdirect.internal.support.Alarm;
import io.github.smbdirect.internal.support.Guard;
import io.github.smbdirect.internal.support.Workers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Gives a driver its clock and its lock. It has no thread.
 *
 * <p>There is one rule of ownership: <b>whoever holds the lock serves the connection</b>. A caller
 * posts its own work and takes the events that it finds. When the link is ready, the fabric's event
 * loop serves it if the lock is free, and otherwise leaves that to the holder.
 *
 * <p>A loop must not block. So setting up, a traced connection's events, and a device's timers and
 * teardown go to a worker. Teardown starts only when the link was ready, so the link is never
 * closed under a waiter.
 */
final class Session {

  private static final long TRACE_DELAY_NANOS = Duration.ofMillis(10).toNanos();

  /** Bounds the polls of one turn, so that a busy connection does not keep the thread. */
  private static final int ROUNDS = 16;

  final Driver driver;
  final Engine engine;
  final RdmaCalls rdma;
  final Device device;
  final InetSocketAddress localAddress;
  final InetSocketAddress remoteAddress;

  private final Link link;
  private final TraceWriter trace;
  private final long origin = System.nanoTime();
  private final ReentrantLock lock = new ReentrantLock();
  private final Guard guard = this::leave;
  private final Runnable ready = this::ready;
  private final AtomicBoolean due = new AtomicBoolean();
  private final ShortWaits shortWaits = new ShortWaits(this::isIdle, ready);
  private final Waiters waiters = new Waiters();
  private final Alarm alarm;
  private @Nullable Consumer<Session> negotiationOver;

  private boolean watched;
  private boolean over;
  private @Nullable Throwable crash;

  Session(Role role, Link link, Settings settings, TraceWriter trace) throws IOException {
    this.link = link;
    this.trace = trace;
    device = link.device();
    localAddress = link.localAddress();
    remoteAddress = link.remoteAddress();
    driver = new Driver(role, link, settings, trace);
    engine = driver.engine();
    rdma = new RdmaCalls(this);
    alarm = new Alarm(link::wake);
  }

  /**
   * Connects or accepts. Tells {@code told} once, without the lock, when negotiation has succeeded
   * or the connection is destroyed.
   */
  void start(Consumer<Session> told) {
    try (var _ = enter()) {
      negotiationOver = told;
      driver.start();
    } catch (RuntimeException | Error e) {
      crash = e;
    }
    handOver();
  }

  /** Turns the request down and frees the link, on the caller's thread. */
  void reject(String why) {
    engine.reject(why);
    while (!engine.destroyed()) {
      driver.at(now());
      driver.turn();
    }
    over = true;
  }

  Guard enter() {
    lock.lock();
    driver.at(now());
    return guard;
  }

  Guard enterInterruptibly() throws InterruptedException {
    lock.lockInterruptibly();
    driver.at(now());
    return guard;
  }

  long now() {
    return System.nanoTime() - origin;
  }

  /** Posts what the caller has made possible, and wakes the callers that can now go on. */
  void advance() {
    if (!over) {
      engine.advance(now());
      if (driver.hasPosted()) {
        serve();
      } else {
        plan(!engine.open());
      }
    }
  }

  /** Waits until {@code done}, or else until the connection is over. */
  void await(Duration timeout, String what, BooleanSupplier done)
      throws SocketTimeoutException, InterruptedException {
    if (over || done.getAsBoolean()) {
      return;
    }
    long patience = Timeouts.nanos(timeout);
    long start = now();
    long waited = 0;
    boolean brief = shortWaits.mayBegin(start);
    try {
      do {
        if (waited >= patience) {
          throw Timeouts.passed(what, patience);
        }
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        if (brief && engine.open()) {
          serveBriefly();
        } else {
          sleep(done, patience - waited);
        }
        waited = now() - start;
        brief = brief && shortWaits.mayGoOn(start, waited);
      } while (!over && !done.getAsBoolean());
    } finally {
      shortWaits.ended(waited);
    }
  }

  /** Wakes the callers that can now go on. */
  void wakeWaiters() {
    waiters.wake(over);
  }

  /** Ends the connection without lingering. */
  void abort(String why) {
    engine.abandon(why);
    advance();
  }

  /** Waits out a teardown that has begun, which the reply time-out bounds. */
  void awaitOver() {
    advance();
    boolean interrupted = false;
    while (!over) {
      interrupted |= Thread.interrupted();
      sleep(() -> false, Long.MAX_VALUE);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Tells whether the link is gone, so that the device touches no memory. */
  boolean isOver() {
    return over;
  }

  /** Returns a new exception that says why the connection ends. */
  IOException failure() {
    return Endings.exception(engine, remoteAddress, crash);
  }

  @SuppressWarnings("ThreadPriorityCheck") // Nothing depends on the yield but speed.
  private void serveBriefly() {
    leave();
    // The peer may need this processor. On a busy machine that can lose a whole time slice.
    Thread.yield();
    var _ = enter();
    shortWaits.callerServes();
    serve();
  }

  private void sleep(BooleanSupplier until, long nanos) {
    long ticket = waiters.add(until);
    leave();
    waiters.sleep(ticket, nanos);
    var _ = enter();
    waiters.remove();
  }

  private void ready() {
    due.set(true);
    serveIfDue();
  }

  private boolean isIdle() {
    return engine.open() && waiters.isEmpty() && !engine.sender().hasUnsent() && rdma.isIdle();
  }

  private void leave() {
    if (shortWaits.cutRestShort()) {
      due.set(true);
    }
    lock.unlock();
    serveIfDue();
  }

  /** A thread that holds the lock comes here when it leaves. */
  private void serveIfDue() {
    while (due.get() && lock.tryLock()) {
      boolean blocking;
      try {
        blocking = due.getAndSet(false) && !serveRoutine();
      } finally {
        lock.unlock();
      }
      if (blocking) {
        handOver();
      }
    }
  }

  /** Serves and watches the link, unless that might block. Tells whether it did. */
  private boolean serveRoutine() {
    driver.at(now());
    boolean timerOrTeardown = !engine.open() || now() >= engine.deadline();
    if (negotiationOver != null
        || crash != null
        || trace.isOpen()
        || (timerOrTeardown && !link.isSoftware())) {
      return false;
    }
    try {
      if (timerOrTeardown) {
        turn();
        return true;
      }
      // After a rest no event is known to wait, so the link is only watched again.
      if (watched) {
        serve();
      }
      watch();
      return true;
    } catch (RuntimeException | Error e) {
      crash = e;
      return false;
    }
  }

  private void handOver() {
    try {
      Workers.execute(this::work);
    } catch (OutOfMemoryError noThread) {
      work();
    }
  }

  /** Handles the link's events, but lets no timer expire and never closes the link. */
  private void serve() {
    if (over || crash != null) {
      return;
    }
    try {
      boolean busy = true;
      for (int round = 0; busy && round < ROUNDS; round++) {
        busy = driver.serve();
      }
      plan(busy || !engine.open());
    } catch (RuntimeException | Error e) {
      crash = e;
      link.wake();
    }
  }

  /** Does all that is due, which may block and may close the link. */
  private void work() {
    Consumer<Session> told = null;
    try (var _ = enter()) {
      try {
        if (crash == null) {
          turn();
        } else {
          crashed(crash);
        }
      } catch (RuntimeException | Error e) {
        crashed(e);
      }
      if (over || engine.agreement() != null) {
        told = negotiationOver;
        negotiationOver = null;
      }
    }
    if (told != null) {
      told.accept(this);
    }
  }

  private void turn() {
    boolean busy = true;
    for (int round = 0; busy && round < ROUNDS; round++) {
      driver.at(now());
      busy = driver.turn() || (driver.hasPosted() && !engine.destroyed());
    }
    if (engine.destroyed()) {
      end();
    } else {
      plan(busy);
      watch();
    }
  }

  /** Tells the callers what has happened, and sees to it that what is left gets done. */
  private void plan(boolean wakeNow) {
    boolean released = rdma.releaseFinished();
    wakeWaiters();
    long nanos = engine.deadline() - now();
    if (wakeNow || !released || nanos <= 0) {
      link.wake();
    } else {
      alarm.within(trace.holdsLines() ? Math.min(nanos, TRACE_DELAY_NANOS) : nanos);
    }
  }

  private void watch() {
    watched = !shortWaits.beginRest();
    if (watched && !link.whenReady(ready)) {
      Workers.execute(this::awaitLink);
    }
  }

  private void awaitLink() {
    try {
      link.await(Long.MAX_VALUE);
    } catch (IOException e) {
      try (var _ = enter()) {
        engine.fabricBroke("waiting for events failed: " + e.getMessage());
      }
    } catch (RuntimeException | Error e) {
      try (var _ = enter()) {
        crash = e;
      }
    }
    work();
  }

  private void crashed(Throwable cause) {
    crash = cause;
    try {
      driver.crash(cause);
    } catch (RuntimeException | Error e) {
      LoggerFactory.getLogger(Connection.class).warn("a connection could not be freed", e);
    }
    end();
  }

  private void end() {
    over = true;
    alarm.cancel();
    rdma.releaseFinished();
    wakeWaiters();
  }
}
