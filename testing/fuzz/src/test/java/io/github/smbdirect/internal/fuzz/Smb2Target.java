package io.github.smbdirect.internal.fuzz;

import static io.github.smbdirect.internal.fuzz.Target.require;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.github.smbdirect.BufferDescriptor;
import io.github.smbdirect.Parameters;
import io.github.smbdirect.internal.gateway.smb2.CannotCarryException;
import io.github.smbdirect.internal.gateway.smb2.Delivery;
import io.github.smbdirect.internal.gateway.smb2.Frame;
import io.github.smbdirect.internal.gateway.smb2.Translator;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A server's and a client's messages in turn, into the gateway's translator. It may touch only the
 * memory that the client described, and must keep to both sides' sizes.
 */
final class Smb2Target implements Target {
  private static final int LARGEST_MESSAGE = 400;
  private static final int LARGEST_TRANSFER = 1 << 20;
  private static final Parameters CLIENT =
      new Parameters(1364, 1364, LARGEST_MESSAGE, 1 << 20, LARGEST_TRANSFER, 16, Duration.ZERO);
  private static final int READ = 8;
  private static final int WRITE = 9;
  private static final int ECHO = 13;

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (int channel = 1; channel <= 2; channel++) {
      ByteBuffer negotiated = response(0, 0, 65, 64).putShort(68, (short) 0x0311);
      ByteBuffer read = offloaded(READ, 1, 100, channel).putInt(68, 40);
      ByteBuffer pending = response(READ, 1, 9, 16).putInt(8, 0x103).putInt(16, 3);
      ByteBuffer write = offloaded(WRITE, 2, 96, channel).putInt(100, 40);
      ByteBuffer data = response(READ, 1, 17, 56).put(66, (byte) 80).putInt(68, 40);
      ByteBuffer written = response(WRITE, 2, 17, 16).putInt(68, 40);
      ByteBuffer signed = request(ECHO, 3, 4, 8).putInt(16, 8);
      seeds.add(join(negotiated, read, pending, write, data, signed, written));
      seeds.add(join(negotiated, compound(read, write), compound(data, written)));
    }
    return seeds;
  }

  @Override
  public boolean run(byte[] input) {
    var translator = new Translator(CLIENT, false, _ -> {});
    List<byte[]> requests = new ArrayList<>();
    int transfers = 0;
    boolean fromServer = true;
    try {
      for (byte[] piece : Pieces.split(input)) {
        // Read-only, since the translator promises to change nothing.
        ByteBuffer message = ByteBuffer.wrap(piece).asReadOnlyBuffer();
        if (fromServer) {
          transfers += check(translator.fromServer(message), requests);
        } else {
          requests.add(piece);
          transfers += check(translator.fromClient(message), List.of(piece));
        }
        fromServer = !fromServer;
      }
    } catch (CannotCarryException e) {
      Evidence.requirePrintable(e.getMessage());
    }
    return transfers > 1;
  }

  private static int check(Frame frame, List<byte[]> requests) {
    require(frame.length() > 0 && frame.length() <= Frame.LARGEST, "a request fits its frame");
    int pulls = 0;
    for (Frame.Piece piece : frame.pieces()) {
      if (piece instanceof Frame.Pull(var source, int length)) {
        requireOffered(source, length, requests);
        pulls++;
      }
    }
    return pulls;
  }

  private static int check(Delivery delivery, List<byte[]> requests) {
    for (Delivery.Push push : delivery.pushes()) {
      requireOffered(push.target(), push.data().remaining(), requests);
    }
    for (Delivery.Send send : delivery.sends()) {
      int length = send.message().remaining();
      require(length > 0 && length <= LARGEST_MESSAGE, "the client can take each message");
      send.token()
          .ifPresent(token ->
              require(
                  occurs(little(4).putInt(0, token), requests),
                  "only the client's own tokens are invalidated"));
    }
    return delivery.pushes().size();
  }

  private static void requireOffered(List<BufferDescriptor> memory, int length, List<byte[]> in) {
    long room = 0;
    for (BufferDescriptor descriptor : memory) {
      ByteBuffer encoded = little(16);
      descriptor.encode(encoded);
      require(occurs(encoded.flip(), in), "only memory that the client described is touched");
      room += Integer.toUnsignedLong(descriptor.length());
    }
    require(length > 0 && length <= Math.min(room, LARGEST_TRANSFER), "a transfer fits its memory");
  }

  private static boolean occurs(ByteBuffer wanted, List<byte[]> messages) {
    for (byte[] message : messages) {
      for (int at = 0; at + wanted.remaining() <= message.length; at++) {
        if (ByteBuffer.wrap(message, at, wanted.remaining()).equals(wanted)) {
          return true;
        }
      }
    }
    return false;
  }

  private static ByteBuffer offloaded(int command, long id, int channelField, int channel) {
    ByteBuffer pdu = request(command, id, 49, 48 + 32).putInt(channelField, channel);
    pdu.putShort(channelField + 8, (short) 112).putShort(channelField + 10, (short) 32);
    new BufferDescriptor(0x1000, 0x7001, 30).encode(pdu.position(112));
    new BufferDescriptor(0x9000, 0x7002, 30).encode(pdu);
    return pdu;
  }

  private static ByteBuffer request(int command, long id, int structureSize, int bodyBytes) {
    return little(64 + bodyBytes)
        .putInt(0, 0x424D53FE)
        .putShort(4, (short) 64)
        .putShort(12, (short) command)
        .putLong(24, id)
        .putShort(64, (short) structureSize);
  }

  private static ByteBuffer response(int command, long id, int structureSize, int bodyBytes) {
    return request(command, id, structureSize, bodyBytes).putInt(16, 1);
  }

  private static ByteBuffer compound(ByteBuffer first, ByteBuffer second) {
    return little(first.capacity() + second.capacity())
        .put(first.array())
        .put(second.array())
        .putInt(20, first.capacity());
  }

  private static ByteBuffer little(int size) {
    return ByteBuffer.allocate(size).order(LITTLE_ENDIAN);
  }

  private static byte[] join(ByteBuffer... messages) {
    return Pieces.join(List.of(messages).stream().map(ByteBuffer::array).toList());
  }
}
