package io.github.smbdirect;

import static io.github.smbdirect.fabric.Access.REMOTE_INVALIDATE;
import static io.github.smbdirect.fabric.Access.REMOTE_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Sending from pieces, and receiving into the caller's buffer. */
class CallersBuffersTest extends SimFixture {
  private final MessageParts parts = new MessageParts();

  @BeforeEach
  void connect() throws Exception {
    connect(settings());
  }

  @Test
  void piecesOfEveryKindArriveAsOneMessageAtThePosition() throws Exception {
    var random = new SplittableRandom(7);
    ByteBuffer into = ByteBuffer.allocateDirect(6000);
    for (int round = 0; round < 200; round++) {
      int length = random.nextInt(1, 5000);
      ByteBuffer whole = noise(round, length);
      parts.clear();
      for (int at = 0, size; at < length; at += size) {
        size = random.nextInt(length - at + 1);
        if (random.nextBoolean()) {
          parts.add(whole.duplicate().limit(at + size).position(at));
        } else {
          parts.add(nativeNoise(round, length), at, size);
        }
      }
      initiator.send(parts);

      assertThat(listener.receiveInto(into.clear().position(round), patience())).isEqualTo(length);
      assertThat(into.flip().position(round)).isEqualTo(whole);
    }
  }

  @Test
  void aMessageThatCannotBeTakenStaysUnread() throws Exception {
    initiator.send(noise(1, 100));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> listener.receiveInto(ByteBuffer.allocate(99), patience()))
        .withMessageContaining("100 bytes does not fit the 99");
    assertThatThrownBy(() -> listener.receiveInto(ByteBuffer.allocate(100).asReadOnlyBuffer()))
        .isInstanceOf(ReadOnlyBufferException.class);
    assertThat(next(listener)).isEqualTo(noise(1, 100));
  }

  @Test
  void aMessageWithAnUnreadablePieceSendsNothing() throws Exception {
    MemorySegment freed;
    try (Arena arena = Arena.ofConfined()) {
      freed = arena.allocate(10);
    }

    assertThatIllegalArgumentException().isThrownBy(() -> initiator.send(parts));
    assertThatIllegalStateException()
        .isThrownBy(() -> initiator.send(parts.add(noise(1, 10)).add(freed)));
    initiator.send(noise(2, 10));
    assertThat(next(listener)).isEqualTo(noise(2, 10));
  }

  @Test
  void aRegistrationTellsOfItsInvalidationOnceTheMessageIsTaken() throws Exception {
    Registration named = listener.register(nativeNoise(1, 10), REMOTE_READ, REMOTE_INVALIDATE);
    Registration other = listener.register(nativeNoise(1, 10), REMOTE_READ, REMOTE_INVALIDATE);
    initiator.send(parts.add(noise(1, 10)).invalidating(named.descriptors().getFirst().token()));
    initiator.send(parts.clear().add(noise(2, 10)));
    initiator.flush(patience());

    assertThat(named.isInvalidated()).isFalse();
    listener.receiveInto(ByteBuffer.allocate(10), patience());
    assertThat(named.isInvalidated()).isTrue();
    assertThat(listener.receive(patience()).invalidatedToken()).isEmpty();
    assertThat(other.isInvalidated()).isFalse();
  }
}
