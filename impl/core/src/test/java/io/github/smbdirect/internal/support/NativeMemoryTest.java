package io.github.smbdirect.internal.support;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class NativeMemoryTest {
  private final BlockPool keeping = new BlockPool(Duration.ofMinutes(1));

  @ParameterizedTest
  @CsvSource({"1, 1024", "32, 512", "2088960, 2097152", "340000, 347820"})
  void whatIsGivenBackIsLentAgainWiped(int first, int second) {
    MemorySegment used;
    try (var memory = new NativeMemory(keeping)) {
      used = memory.allocate(first).fill((byte) 7);
    }
    try (var memory = new NativeMemory(keeping)) {
      MemorySegment again = memory.allocate(second);
      assertThat(again.address()).isEqualTo(used.address());
      assertThat(again.toArray(JAVA_BYTE)).isEqualTo(new byte[second]);
    }
  }

  @Test
  void closingTwiceLendsNothingTwice() {
    var memory = new NativeMemory(keeping);
    memory.allocate(100);
    memory.close();
    memory.close();
    assertThatIllegalStateException().isThrownBy(() -> memory.allocate(100));
    try (var next = new NativeMemory(keeping)) {
      assertThat(next.allocate(100).address()).isNotEqualTo(next.allocate(100).address());
    }
  }

  @Test
  void spareMemoryIsFreedAndLentMemoryIsNot() throws InterruptedException {
    var hasty = new BlockPool(Duration.ofMillis(10));
    try (var held = new NativeMemory(hasty)) {
      MemorySegment lent = held.allocate(100);
      // In later rounds the pool's thread may have ended, and must then come back.
      for (int round = 0; round < 3; round++) {
        MemorySegment spare;
        try (var memory = new NativeMemory(hasty)) {
          spare = memory.allocate(100);
        }
        while (spare.scope().isAlive()) {
          Thread.sleep(10);
        }
      }
      assertThat(lent.scope().isAlive()).isTrue();
    }
  }

  @Test
  void ownersNeverShareWhileBlocksAreFreedAroundThem() {
    var hasty = new BlockPool(Duration.ofNanos(50_000));
    IntStream.rangeClosed(1, 8)
        .parallel()
        .forEach(owner -> {
          var random = new SplittableRandom(owner);
          for (int round = 0; round < 300; round++) {
            try (var memory = new NativeMemory(hasty)) {
              MemorySegment own = memory.allocate(random.nextInt(1, 5000));
              assertThat(own.toArray(JAVA_BYTE)).containsOnly(0);
              own.fill((byte) owner);
              Thread.yield();
              assertThat(own.toArray(JAVA_BYTE)).containsOnly(owner);
            }
          }
        });
  }
}
