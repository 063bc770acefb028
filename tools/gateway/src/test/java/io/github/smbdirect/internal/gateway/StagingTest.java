package io.github.smbdirect.internal.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.github.smbdirect.BufferDescriptor;
import io.github.smbdirect.Connection;
import io.github.smbdirect.Listener;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.sim.Fault;
import io.github.smbdirect.sim.SimFabric;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StagingTest {
  @Test
  void messagesShareTheRingButNoByteOfIt() throws Exception {
    var random = new Random(1);
    Deque<MemorySegment> held = new ArrayDeque<>();
    int most = 0;
    try (var staging = new Staging()) {
      for (int i = 0; i < 20_000; i++) {
        MemorySegment place = staging.add(1 + random.nextInt((1 << random.nextInt(1, 25)) - 1));
        if (place != null) {
          assertThat(held).noneMatch(other -> other.asOverlappingSlice(place).isPresent());
          held.add(place);
          most = Math.max(most, held.size());
        }
        assertThat(held.stream().mapToLong(MemorySegment::byteSize).sum()).isBetween(1L, 16L << 20);
        if (place == null || random.nextInt(3) == 0) {
          assertThat(staging.removeOldest()).isSameAs(held.remove());
        }
      }
    }
    assertThat(most).isEqualTo(32);
  }

  /** A failure of the earlier transfer shows, without a race, that the retry waits for it. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Timeout(60)
  void aRefusedTransferIsTriedAgainOnceTheEarlierOnesHaveSucceeded(boolean succeeds)
      throws Exception {
    var fabric = new SimFabric();
    try (Listener door = SmbDirect.on(fabric).listen(new InetSocketAddress("127.0.0.1", 0));
        Connection client = SmbDirect.on(fabric).connect(door.localAddress());
        Connection gateway = door.accept();
        var staging = new Staging()) {
      MemorySegment data = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, Smb2.noise(100));
      List<BufferDescriptor> readable = client.register(data, Access.REMOTE_READ).descriptors();
      List<BufferDescriptor> unreadable = client.register(data, Access.REMOTE_WRITE).descriptors();
      MemorySegment earlier = staging.add(100);
      staging.start(() -> gateway.startRead(earlier, succeeds ? readable : unreadable, 0));
      MemorySegment later = staging.add(100);
      var attempts = new AtomicInteger();
      Staging.Start refusedOnce =
          () -> {
            attempts.incrementAndGet();
            return gateway.startRead(later, readable, 0);
          };
      fabric.inject(Fault.FAILING_REGISTRATION, 0);

      if (succeeds) {
        staging.start(refusedOnce);
        assertThat(staging.removeOldest().mismatch(data)).isEqualTo(-1);
        assertThat(staging.removeOldest().mismatch(data)).isEqualTo(-1);
      } else {
        assertThatIOException().isThrownBy(() -> staging.start(refusedOnce));
      }
      assertThat(attempts).hasValue(succeeds ? 2 : 1);
    }
  }
}
