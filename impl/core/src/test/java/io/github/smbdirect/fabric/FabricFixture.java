package io.github.smbdirect.fabric;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;

/** What every test on a fabric needs: an address, bounded waits, and tidying up afterwards. */
public abstract class FabricFixture {
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  /** Work for another thread. */
  protected interface Task {
    void run() throws Exception;
  }

  /** Returns the fabric for one test. */
  protected abstract Fabric fabric() throws Exception;

  /** Returns how long to wait for something that must happen. */
  protected abstract Duration patience();

  /** Returns an address of this machine that the fabric can listen at and connect to. */
  protected InetAddress address() throws Exception {
    return InetAddress.getLoopbackAddress();
  }

  protected InetSocketAddress anyPort() throws Exception {
    return new InetSocketAddress(address(), 0);
  }

  protected <T extends AutoCloseable> T closeLater(T resource) {
    opened.push(resource);
    return resource;
  }

  @AfterEach
  protected void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  protected static Future<?> inThread(Thread.Builder kind, Task task) {
    var future =
        new FutureTask<>(() -> {
          task.run();
          return true;
        });
    kind.start(future);
    return future;
  }

  protected static Future<?> inThread(Task task) {
    return inThread(Thread.ofPlatform().daemon(), task);
  }

  protected void join(Future<?> task) throws Exception {
    task.get(patience().toNanos(), NANOSECONDS);
  }

  /** Waits until {@code condition} holds, and fails the test if that takes too long. */
  protected void eventually(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + patience().toNanos();
    for (int millis = 1; !condition.call(); millis = Math.min(millis + 1, 10)) {
      assertThat(deadline - System.nanoTime()).as("time left to see %s", what).isPositive();
      Thread.sleep(millis);
    }
  }
}
