package io.github.smbdirect.internal.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.BufferDescriptor;
import io.github.smbdirect.internal.gateway.smb2.CannotCarryException;
import io.github.smbdirect.internal.gateway.smb2.Delivery;
import io.github.smbdirect.internal.gateway.smb2.Frame;
import io.github.smbdirect.internal.gateway.smb2.Translator;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Damages well-formed exchanges. Whatever is then carried must still be safe to carry. */
class TranslatorFuzzTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 10_000);
  private static final int[] EDGES = {
    0, 1, 2, 3, 8, 16, 63, 64, 80, 111, 112, 0xFFFF, -1, -8, 1 << 31
  };

  private final Random random = new Random(1);
  private int pulls;
  private int pushes;
  private int refusals;
  private int ended;

  @Test
  void damageIsRefusedOrCarriedSafely() {
    for (int round = 0; round < ROUNDS; round++) {
      var translator = new Translator(TranslatorTest.client(16), false, _ -> refusals++);
      int parts = 1 + random.nextInt(4);
      int[] commands = random.ints(parts, Smb2.READ, Smb2.WRITE + 2).toArray();
      try {
        translator.fromServer(Smb2.negotiated(0x0311));
        ByteBuffer request = damaged(parts, id -> request(commands[(int) id], id));
        check(request, translator.fromClient(request));
        ByteBuffer response = damaged(parts, id -> response(commands[(int) id], id));
        check(response, translator.fromServer(response));
      } catch (CannotCarryException _) {
        ended++;
      }
    }
    assertThat(List.of(pulls, pushes, refusals, ended)).allMatch(count -> count > ROUNDS / 50);
  }

  private void check(ByteBuffer request, Frame frame) {
    assertThat(frame.length()).isLessThanOrEqualTo(0xFFFFFF);
    for (Frame.Piece piece : frame.pieces()) {
      if (piece instanceof Frame.Pull(var source, int length)) {
        pulls++;
        assertThat((long) length).isBetween(1L, room(source));
      }
    }
    ByteBuffer forwarded = TranslatorTest.assembled(frame);
    if (request.getInt(0) != 0x424D53FE) {
      assertThat(forwarded).isEqualTo(request);
      return;
    }
    List<ByteBuffer> before = Smb2.parts(request);
    List<ByteBuffer> after = Smb2.parts(forwarded);
    assertThat(after).hasSameSizeAs(before);
    for (int i = 0; i < after.size(); i++) {
      assertThat(channel(after.get(i))).isZero();
      assertThat(after.get(i).getLong(24)).isEqualTo(before.get(i).getLong(24));
      if (channel(before.get(i)) == 0) {
        assertThat(after.get(i)).isEqualTo(before.get(i));
      }
    }
  }

  private void check(ByteBuffer response, Delivery delivery) {
    for (Delivery.Push push : delivery.pushes()) {
      pushes++;
      assertThat((long) push.data().remaining()).isBetween(1L, room(push.target()));
    }
    if (response.getInt(0) != 0x424D53FE) {
      return;
    }
    List<ByteBuffer> before = Smb2.parts(response);
    List<ByteBuffer> after = new ArrayList<>();
    for (Delivery.Send send : delivery.sends()) {
      assertThat(send.message().remaining()).isBetween(64, TranslatorTest.LARGEST);
      after.addAll(Smb2.parts(send.message()));
    }
    assertThat(after).hasSameSizeAs(before);
    for (int i = 0; i < after.size(); i++) {
      assertThat(after.get(i).getLong(24)).isEqualTo(before.get(i).getLong(24));
      if ((before.get(i).getInt(16) & 8) != 0) {
        assertThat(after.get(i)).as("a signed response").isEqualTo(before.get(i));
      }
    }
  }

  private static int channel(ByteBuffer pdu) {
    int command = pdu.getShort(12);
    if (pdu.remaining() < 112 || (command != Smb2.READ && command != Smb2.WRITE)) {
      return 0;
    }
    return pdu.getInt(command == Smb2.READ ? 100 : 96);
  }

  private static long room(List<BufferDescriptor> descriptors) {
    long described = descriptors.stream().mapToLong(d -> Integer.toUnsignedLong(d.length())).sum();
    return Math.min(described, TranslatorTest.MAX_READ_WRITE);
  }

  private ByteBuffer request(int command, long id) {
    List<BufferDescriptor> memory =
        random.ints(1 + random.nextInt(3)).mapToObj(t -> new BufferDescriptor(0, t, 50)).toList();
    return switch (command) {
      case Smb2.READ -> Smb2.read(id, 0, 50, random.nextInt(3), memory);
      case Smb2.WRITE -> Smb2.write(id, 0, 1 + random.nextInt(50), random.nextInt(3), memory);
      default -> Smb2.signed(Smb2.echo(id));
    };
  }

  private ByteBuffer response(int command, long id) {
    return switch (command) {
      case Smb2.READ ->
          Smb2.readResponse(id, new byte[random.nextInt(50) == 0 ? 140_000 : random.nextInt(51)]);
      case Smb2.WRITE -> Smb2.writeResponse(id, 1);
      default -> Smb2.signed(Smb2.echo(id));
    };
  }

  private ByteBuffer damaged(int parts, LongFunction<ByteBuffer> part) {
    ByteBuffer message =
        Smb2.compound(LongStream.range(0, parts).mapToObj(part).toArray(ByteBuffer[]::new));
    for (int blows = random.nextInt(4); blows > 0 && message.limit() > 8; blows--) {
      int place = random.nextInt(message.limit() - 4);
      int edge = EDGES[random.nextInt(EDGES.length)];
      switch (random.nextInt(8)) {
        case 0 -> message.limit(place + 4);
        case 1, 2 -> message.put(place, (byte) random.nextInt());
        case 3, 4 -> message.putShort(place & -2, (short) edge);
        default -> message.putInt(place & -4, edge);
      }
    }
    return Smb2.little(message.asReadOnlyBuffer());
  }
}
