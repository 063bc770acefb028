package io.github.smbdirect.smbj;

import io.github.smbdirect.BufferDescriptor;
import io.github.smbdirect.Connection;
import io.github.smbdirect.Listener;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Just enough SMB2 for one client to write and read one file over SMB Direct. */
final class OneFileServer implements AutoCloseable {
  static final int END_OF_FILE = 0xC0000011;

  /** A READ or WRITE. */
  record Io(ByteBuffer bytes) {
    boolean isRead() {
      return bytes.getShort(12) == 8;
    }

    boolean isSigned() {
      return (bytes.getInt(16) & 8) != 0;
    }

    int channel() {
      return bytes.getInt(isRead() ? 100 : 96);
    }

    int length() {
      return bytes.getInt(isRead() || channel() == 0 ? 68 : 100);
    }

    int offset() {
      return (int) bytes.getLong(72);
    }

    List<BufferDescriptor> descriptors() {
      int info = isRead() ? 108 : 104;
      ByteBuffer array = bytes.slice(bytes.getShort(info), bytes.getShort(info + 2));
      List<BufferDescriptor> descriptors = new ArrayList<>();
      while (array.hasRemaining()) {
        descriptors.add(BufferDescriptor.decode(array));
      }
      return descriptors;
    }
  }

  /** How a READ or WRITE is answered. */
  interface Conduct {
    void answer(Connection client, Io request) throws IOException, InterruptedException;
  }

  private final Listener listener;
  private final Thread thread;

  final List<Io> requests = new CopyOnWriteArrayList<>();
  volatile Conduct conduct = this::answerRightly;
  volatile int dialect = 0x0302;
  volatile int maxWriteSize = 8 << 20;
  volatile boolean guest = true;
  volatile int shareType = 1;
  volatile byte[] file = new byte[0];

  OneFileServer(Listener listener) {
    this.listener = listener;
    thread = Thread.ofPlatform().daemon().start(this::serve);
  }

  InetSocketAddress address() {
    return listener.localAddress();
  }

  /** Tells whether the client's connection has ended, waiting for that if need be. */
  boolean awaitEnd() throws InterruptedException {
    thread.join(60_000);
    return !thread.isAlive();
  }

  @Override
  public void close() {
    listener.close();
    thread.interrupt();
  }

  void answerRightly(Connection client, Io request) throws IOException, InterruptedException {
    ByteBuffer response = carryOut(client, request);
    if (request.channel() == 2) {
      client.sendInvalidating(response, request.descriptors().getFirst().token());
    } else {
      client.send(response);
    }
  }

  ByteBuffer carryOut(Connection client, Io request) throws IOException, InterruptedException {
    if (!request.isRead()) {
      return write(client, request);
    }
    int count = Math.min(request.length(), file.length - request.offset());
    if (count <= 0) {
      return error(request, END_OF_FILE);
    }
    if (request.channel() == 0) {
      return inline(request, count);
    }
    MemorySegment data = Arena.ofAuto().allocate(count);
    data.asByteBuffer().put(file, request.offset(), count);
    client.write(data, request.descriptors(), 0);
    return placed(request, count);
  }

  ByteBuffer inline(Io read, int count) {
    return response(read.bytes(), 17, 16 + count)
        .put(66, (byte) 80)
        .putInt(68, count)
        .put(80, file, read.offset(), count);
  }

  static ByteBuffer placed(Io read, int count) {
    return response(read.bytes(), 17, 16).put(66, (byte) 80).putInt(72, count);
  }

  static ByteBuffer written(Io write, int count) {
    return response(write.bytes(), 17, 16).putInt(68, count);
  }

  static ByteBuffer error(Io request, int status) {
    return response(request.bytes(), 9, 9).putInt(8, status);
  }

  private void serve() {
    try (Connection client = listener.accept()) {
      long nextId = 0;
      while (true) {
        ByteBuffer request = client.receive().payload().order(ByteOrder.LITTLE_ENDIAN);
        int command = request.getShort(12);
        if (command == 12) {
          continue;
        }
        int charge = Math.max(1, request.getShort(6));
        require(request.getLong(24) == nextId, "the MessageIds have a gap");
        nextId += charge;
        if (command == 8 || command == 9) {
          var io = new Io(request);
          require(io.length() <= charge * 65_536, "the CreditCharge is too low");
          requests.add(io);
          conduct.answer(client, io);
        } else {
          client.send(answer(request));
        }
      }
    } catch (IOException | InterruptedException _) {
      // The client left, or the test is over.
    }
  }

  private ByteBuffer answer(ByteBuffer request) {
    return switch (request.getShort(12)) {
      case 0 ->
          response(request, 65, 64)
              .putShort(68, (short) dialect)
              .putInt(88, 4) // LARGE_MTU
              .putInt(92, 8 << 20)
              .putInt(96, 8 << 20)
              .putInt(100, maxWriteSize);
      case 1 -> response(request, 9, 8).putLong(40, 1).putShort(66, (short) (guest ? 1 : 0));
      case 3 -> response(request, 16, 16).put(66, (byte) shareType);
      case 5 -> response(request, 89, 88).putInt(68, 1);
      case 6 -> response(request, 60, 60);
      default -> response(request, 4, 4);
    };
  }

  private ByteBuffer write(Connection client, Io request) throws IOException, InterruptedException {
    int count = request.length();
    ByteBuffer bytes = request.bytes();
    byte[] grown = Arrays.copyOf(file, Math.max(file.length, request.offset() + count));
    if (request.channel() == 0) {
      bytes.get(bytes.getShort(66), grown, request.offset(), count);
    } else {
      require(bytes.getShort(66) == 0 && bytes.getInt(68) == 0, "DataOffset or Length is not 0");
      MemorySegment data = Arena.ofAuto().allocate(count);
      client.read(data, request.descriptors(), 0);
      data.asByteBuffer().get(grown, request.offset(), count);
    }
    file = grown;
    return written(request, count);
  }

  private static ByteBuffer response(ByteBuffer request, int structureSize, int bodyBytes) {
    return ByteBuffer.allocate(64 + bodyBytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(0, request, 0, 48)
        .putInt(8, 0)
        .putShort(14, (short) 1000)
        .putInt(16, 1)
        .putShort(64, (short) structureSize);
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalStateException(otherwise);
    }
  }
}
