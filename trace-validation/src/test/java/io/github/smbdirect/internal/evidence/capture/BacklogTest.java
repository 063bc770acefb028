package io.github.smbdirect.internal.evidence.capture;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.smbdirect.internal.evidence.capture.flow.Backlog;
import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BacklogTest {
  private int released;

  /** The payloads share a ring, which wraps round and grows many times here. */
  @ParameterizedTest
  @CsvSource({"0, 100", "3000, 2000", "20000, 40", "20000, 9000", "100000, 5000", "900000, 30000"})
  void aPayloadStaysAsItWasUntilItsPacketIsReleased(int window, int largest) {
    var random = new Random(window + largest);
    var backlog = new Backlog(window);
    int held = 0;
    for (int i = 1; i <= 2000; i++) {
      byte[] payload = new byte[random.nextInt(1 + Math.min(largest, i * largest / 500))];
      random.nextBytes(payload);
      Bytes kept = backlog.keep(Bytes.of(payload));
      // The others stand for retransmissions.
      if (random.nextInt(4) > 0) {
        held++;
        backlog.hold(packet(payload, kept));
      }
      if (random.nextInt(4) > 0) {
        backlog.trim();
      }
    }
    backlog.drain();
    assertEquals(held, released);
  }

  private Backlog.Held packet(byte[] payload, Bytes kept) {
    return new Backlog.Held() {
      @Override
      public int payloadBytes() {
        return payload.length;
      }

      @Override
      public void release() {
        assertArrayEquals(payload, kept.copy(0, Integer.MAX_VALUE));
        released++;
      }
    };
  }
}
