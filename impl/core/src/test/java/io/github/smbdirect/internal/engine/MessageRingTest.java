package io.github.smbdirect.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MessageRingTest {
  private static final int LARGEST = 10_000;

  private record Entry(byte[] payload, long token) {}

  @Property(tries = 100, seed = "1")
  void behavesAsAQueueAndKeepsWithinItsCapacity(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    var ring = new MessageRing(3000, LARGEST);
    Queue<Entry> model = new ArrayDeque<>();
    for (int step = 0; step < 200; step++) {
      byte[] payload = new byte[1 + random.nextInt(random.nextBoolean() ? 10 : 2000)];
      random.nextBytes(payload);
      boolean fits = ring.used() + payload.length + MessageRing.OVERHEAD <= LARGEST;
      int cut = random.nextInt(payload.length);
      if (fits) {
        ring.append(ByteBuffer.wrap(payload), 0, cut);
      }
      while (!model.isEmpty() && random.nextBoolean()) {
        assertNext(ring, model.remove(), random);
      }
      if (fits) {
        ring.append(MemorySegment.ofArray(payload), cut, payload.length - cut);
        var entry = new Entry(payload, random.nextLong());
        ring.finish(entry.token());
        model.add(entry);
      }
      assertThat(ring.hasMessage()).isEqualTo(!model.isEmpty());
      assertThat(ring.used())
          .isEqualTo(model.stream().mapToInt(e -> e.payload().length + MessageRing.OVERHEAD).sum());
      assertThat(ring.capacity()).isLessThanOrEqualTo(LARGEST);
    }
  }

  @Test
  void givesUpAnUnusuallyLargeArrayOnceEmpty() {
    var ring = new MessageRing(3000, 3000);
    ring.append(ByteBuffer.allocate(50_000), 0, 50_000);
    ring.finish(0);
    assertThat(ring.capacity()).isEqualTo(50_000 + MessageRing.OVERHEAD);

    ring.open();
    ring.skip(50_000);
    assertThat(ring.capacity()).isLessThanOrEqualTo(3000);
  }

  private static void assertNext(MessageRing ring, Entry expected, SplittableRandom random) {
    assertThat(ring.nextToken()).isEqualTo(expected.token());
    byte[] payload = new byte[ring.nextLength()];
    int cut = random.nextInt(payload.length);
    ring.open();
    ring.take(MemorySegment.ofArray(payload), 0, cut);
    ring.take(MemorySegment.ofArray(payload), cut, payload.length - cut);
    assertThat(payload).isEqualTo(expected.payload());
  }
}
