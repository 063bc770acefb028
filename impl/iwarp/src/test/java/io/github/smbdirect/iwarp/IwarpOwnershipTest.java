package io.github.smbdirect.iwarp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.github.smbdirect.Connection;
import io.github.smbdirect.Listener;
import io.github.smbdirect.MessageParts;
import io.github.smbdirect.OwnershipTest;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.Transfer;
import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Fabric;
import java.io.EOFException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IwarpOwnershipTest extends OwnershipTest {
  private static final int MESSAGES = 5000;

  private final MessageParts parts = new MessageParts();
  private final ByteBuffer header = noise(1, 64);
  private final MemorySegment body = nativeNoise(2, 3000);
  private final ByteBuffer into = ByteBuffer.allocate(4096);

  @Override
  protected Fabric fabric() {
    return IwarpFabric.create();
  }

  @Test
  void aCallerAllocatesNothingForEachMessage() throws Exception {
    connect(SmbDirect.on(fabric()), SmbDirect.on(fabric()));
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    exchange();

    long before = threads.getCurrentThreadAllocatedBytes();
    exchange();
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;

    // The smallest object has 16 bytes. A timer, or a wait for the lock, takes one now and then.
    assertThat(allocated).as("bytes for %d messages", MESSAGES).isLessThan(16 * MESSAGES);
    assertThat(listener.counters().bytesReceived()).isEqualTo(2L * MESSAGES * 3064);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void memoryFreedUnderATransferEndsBothEndsWithItsCause(boolean read) throws Exception {
    SmbDirect smb = SmbDirect.on(fabric());
    MemorySegment remote = Arena.ofAuto().allocate(MIB);
    int failures = 0;
    for (int round = 0; round < 10; round++) {
      try (Listener door = smb.listen(anyPort());
          Connection near = smb.connect(door.localAddress());
          Connection far = door.accept()) {
        var there = far.register(remote, Access.REMOTE_READ, Access.REMOTE_WRITE).descriptors();
        Arena arena = Arena.ofShared();
        MemorySegment local = arena.allocate(64 * MIB);
        there = Collections.nCopies(64, there.getFirst());
        Transfer last = read ? near.startRead(local, there, 0) : near.startWrite(local, there, 0);
        closeOnceNoSocketCallHoldsIt(arena);

        try {
          last.await(patience());
        } catch (SocketException e) {
          failures++;
          assertThat(e).hasMessageNotContaining("internal error");
          assertThatThrownBy(() -> next(far))
              .isInstanceOfAny(SocketException.class, EOFException.class);
        }
      }
    }
    assertThat(failures).isPositive();
  }

  private static void closeOnceNoSocketCallHoldsIt(Arena arena) {
    while (arena.scope().isAlive()) {
      try {
        arena.close();
      } catch (IllegalStateException _) {
        Thread.onSpinWait();
      }
    }
  }

  private void exchange() throws Exception {
    for (int i = 0; i < MESSAGES; i++) {
      initiator.send(parts.clear().add(header).add(body));
      listener.receiveInto(into.clear());
    }
  }
}
