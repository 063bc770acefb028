package io.github.smbdirect.iwarp;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.github.smbdirect.MessageParts;
import io.github.smbdirect.OwnershipTest;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.fabric.Fabric;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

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

  private void exchange() throws Exception {
    for (int i = 0; i < MESSAGES; i++) {
      initiator.send(parts.clear().add(header).add(body));
      listener.receiveInto(into.clear());
    }
  }
}
