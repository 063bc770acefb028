package io.github.smbdirect.internal.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import org.junit.jupiter.api.Test;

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
}
