package io.github.smbdirect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.sim.SimFabric;
import java.io.EOFException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Whoever holds the lock serves the connection: whatever a caller does next, it goes on. */
@Timeout(60)
public class OwnershipTest extends ConnectionFixture {
  @Override
  protected Fabric fabric() {
    return new SimFabric(1);
  }

  /** Leaves this thread as the last to have served the initiator, and the loop resting. */
  @BeforeEach
  protected void converse() throws Exception {
    SmbDirect smb = SmbDirect.on(fabric()).with(settings().credits(2).build());
    connect(smb, smb);
    Future<?> echo =
        inThread(() -> {
          for (int i = 0; i < 200; i++) {
            listener.send(next(listener));
          }
        });
    for (int i = 0; i < 200; i++) {
      initiator.send(noise(i, 100));
      assertThat(next(initiator)).isEqualTo(noise(i, 100));
    }
    join(echo);
  }

  @Test
  protected void aTrainLeavesThoughItsSenderNeverCallsAgain() throws Exception {
    initiator.send(noise(1, 100_000));

    assertThat(next(listener)).isEqualTo(noise(1, 100_000));
  }

  @Test
  protected void creditsAreGrantedThoughTheReaderNeverCallsAgain() throws Exception {
    listener.send(noise(1, 100_000));
    listener.flush(patience());

    assertThat(initiator.receive(patience()).payload()).isEqualTo(noise(1, 100_000));
  }

  @Test
  protected void startedTransfersFinishThoughNobodyCallsAgain() throws Exception {
    MemorySegment source = nativeNoise(1, 8 * MIB);
    MemorySegment sink = nativeNoise(2, 8 * MIB);
    initiator.startRead(sink, listener.register(source, Access.REMOTE_READ).descriptors(), 0);

    eventually("the data", () -> sink.mismatch(source) == -1);
  }

  @Test
  protected void manyThreadsOfBothKindsShareOneConnection() throws Exception {
    List<Future<?>> tasks = new ArrayList<>();
    var sum = new AtomicLong();
    for (int thread = 0; thread < 8; thread++) {
      Thread.Builder kind = thread % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
      tasks.add(
          inThread(
              kind,
              () -> {
                for (int i = 0; i < 500; i++) {
                  initiator.send(ByteBuffer.allocate(4).putInt(0, i));
                  sum.addAndGet(next(initiator).getInt());
                }
              }));
      tasks.add(
          inThread(
              kind,
              () -> {
                for (int i = 0; i < 500; i++) {
                  listener.send(next(listener));
                }
              }));
    }
    for (Future<?> task : tasks) {
      join(task);
    }

    assertThat(sum).hasValue(8 * 499 * 500 / 2);
  }

  @Test
  protected void callersThatQueueForTheLockDoNotKeepEventsOut() throws Exception {
    List<Future<?>> pollers = new ArrayList<>();
    var begun = new CountDownLatch(8);
    long end = System.nanoTime() + patience().toNanos();
    for (int i = 0; i < 8; i++) {
      pollers.add(
          inThread(() -> {
            begun.countDown();
            while (listener.counters().messagesUnread() < 100) {
              assertThat(System.nanoTime()).isLessThan(end);
            }
          }));
    }
    begun.await();
    for (int i = 0; i < 100; i++) {
      initiator.send(noise(i, 10_000));
    }

    for (Future<?> poller : pollers) {
      join(poller);
    }
  }

  @Test
  protected void aTraceThatBlocksHoldsUpNoOtherConnection() throws Exception {
    var blocking = new Semaphore(Integer.MAX_VALUE);
    var slow =
        new OutputStream() {
          @Override
          public void write(int unused) {
            blocking.acquireUninterruptibly();
          }
        };
    SmbDirect smb = SmbDirect.on(fabric()).with(settings().build());
    List<Connection> peers = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      connect(smb, smb.tracing(_ -> slow));
      peers.add(initiator);
    }
    connect(smb, smb);
    blocking.drainPermits();
    try {
      for (Connection peer : peers) {
        peer.send(noise(1, 10));
      }
      while (blocking.getQueueLength() < peers.size()) {
        initiator.send(noise(2, 10));
        assertThat(next(listener)).isEqualTo(noise(2, 10));
        Thread.sleep(1);
      }
      initiator.send(noise(3, 100_000));
      assertThat(next(listener)).isEqualTo(noise(3, 100_000));
    } finally {
      blocking.release(Integer.MAX_VALUE / 2);
    }
  }

  @Test
  protected void idleConnectionsTakeNoThreads() throws Exception {
    SmbDirect smb = SmbDirect.on(fabric()).with(settings().credits(2).build());
    for (int i = 0; i < 100; i++) {
      connect(smb, smb);
    }

    eventually("at most 12 threads", () -> libraryThreads() <= 12);
    initiator.send(noise(1, 10));
    assertThat(next(listener)).isEqualTo(noise(1, 10));
  }

  private static long libraryThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("smbdirect"))
        .count();
  }

  @Test
  protected void anInterruptEndsTheWaitAndNotTheConnection() throws Exception {
    Thread self = Thread.currentThread();
    inThread(self::interrupt);

    assertThatThrownBy(
            () -> {
              while (true) {
                next(initiator);
              }
            })
        .isInstanceOf(InterruptedException.class);
    listener.send(noise(2, 10));
    assertThat(next(initiator)).isEqualTo(noise(2, 10));
  }

  @Test
  protected void anotherThreadCanCloseUnderIt() throws Exception {
    Future<?> closing = inThread(initiator::close);

    assertThatIOException().isThrownBy(() -> next(initiator)).withMessageContaining("closed");
    join(closing);
    assertThatThrownBy(() -> next(listener)).isInstanceOf(EOFException.class);
  }
}
