package io.github.smbdirect;

import static io.github.smbdirect.fabric.Access.REMOTE_INVALIDATE;
import static io.github.smbdirect.fabric.Access.REMOTE_READ;
import static io.github.smbdirect.fabric.Access.REMOTE_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.fabric.Access;
import java.io.EOFException;
import java.lang.foreign.MemorySegment;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole transfers through the public API, which must work alike on every fabric. */
public abstract class TransferContract extends ConnectionFixture {
  private static final int RDMA_BYTES = 8 * MIB;

  /** Returns the directory under which each scenario leaves its two traces, in a directory each. */
  protected Path traceDirectory() {
    return Path.of("target", "traces", getClass().getSimpleName());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 255})
  protected void messagesOfEverySizeCross(int credits) throws Exception {
    connect("messages-" + credits + "-credits", settings().credits(credits).build());
    int full = initiator.parameters().maxSendSize() - 24;
    int largest = initiator.parameters().maxFragmentedSendSize();
    int[] sizes = {1, 2, 500, full - 1, full, full + 1, 2 * full, 65_536, largest, 1};

    var forth = inThread(() -> sendAll(initiator, 100, sizes));
    var back = inThread(() -> sendAll(listener, 200, sizes));
    for (int i = 0; i < sizes.length; i++) {
      assertSame(next(listener), noise(100 + i, sizes[i]));
      assertSame(next(initiator), noise(200 + i, sizes[i]));
    }
    join(forth);
    join(back);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 17, 31})
  protected void readsOverDescriptors(int count) throws Exception {
    connect("read-" + count + "-descriptors", settings().build());
    MemorySegment source = nativeNoise(1, RDMA_BYTES);
    MemorySegment sink = nativeNoise(2, RDMA_BYTES);

    listener.read(sink, offer(source, count, REMOTE_READ), 0, patience());

    assertThat(sink.mismatch(source)).as("first difference").isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 17, 31})
  protected void writesOverDescriptors(int count) throws Exception {
    connect("write-" + count + "-descriptors", settings().build());
    MemorySegment source = nativeNoise(1, RDMA_BYTES);
    MemorySegment sink = nativeNoise(2, RDMA_BYTES);

    listener.write(source, offer(sink, count, REMOTE_WRITE), 0, patience());
    listener.send(noise(3, 1));
    next(initiator);

    assertThat(sink.mismatch(source)).as("first difference").isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"unpinned", "pinned", "trusting"})
  protected void startedTransfersOverlapAndAreCutToTheLimit(String memory) throws Exception {
    connect("started-" + memory, settings().maxReadWriteSize(10_000).build());
    int part = 25_001;
    int parts = 40;
    MemorySegment source = nativeNoise(1, part * parts);
    MemorySegment sink = nativeNoise(2, part * parts);
    MemorySegment local = nativeNoise(3, part * parts + 7).asSlice(7);
    List<BufferDescriptor> from = offer(source, 3, REMOTE_READ);
    List<BufferDescriptor> to = offer(sink, 5, REMOTE_WRITE);
    if (!memory.equals("unpinned")) {
      closeLater(memory.equals("pinned") ? listener.pin(local) : listener.pinTrustingPeer(local));
    }

    List<Transfer> reads = new ArrayList<>();
    for (long at = 0; at < local.byteSize(); at += part) {
      reads.add(listener.startRead(local.asSlice(at, part), from, at));
    }
    reads.getLast().await(patience());
    assertThat(reads).allMatch(Transfer::isDone);
    for (long at = 0; at < local.byteSize(); at += part) {
      listener.startWrite(local.asSlice(at, part), to, at);
    }
    // More Writes than the send queue takes, and nobody waits for them: the message must.
    listener.send(noise(3, 1), patience());
    next(initiator);

    assertThat(sink.mismatch(source)).as("first difference").isEqualTo(-1);
    listener.flush(patience());
    assertThat(listener.counters().rdmaBytesWritten()).isEqualTo(sink.byteSize());
  }

  @Test
  protected void sendInvalidatesWhereTheDeviceCan() throws Exception {
    connect("invalidate", settings().build());
    MemorySegment memory = nativeNoise(1, 4096);
    if (!initiator.device().invalidation()) {
      assertThatIOException()
          .isThrownBy(() -> initiator.register(memory, REMOTE_READ, REMOTE_INVALIDATE));
      return;
    }
    List<BufferDescriptor> remote = offer(memory, 1, REMOTE_READ, REMOTE_INVALIDATE);
    MemorySegment sink = nativeNoise(2, 4096);
    listener.read(sink, remote, 0, patience());
    listener.sendInvalidating(noise(3, 5000), remote.getFirst().token());
    listener.send(noise(4, 1));

    Message message = initiator.receive(patience());
    assertSame(message.payload(), noise(3, 5000));
    assertThat(message.invalidatedToken()).hasValue(remote.getFirst().token());
    assertThat(initiator.receive(patience()).invalidatedToken()).isEmpty();
    listener.flush(patience());
    assertThatThrownBy(() -> listener.read(sink, remote, 0, patience()))
        .isInstanceOf(SocketException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"initiator", "listener"})
  protected void whatIsSentBeforeClosingArrives(String closer) throws Exception {
    connect("send-then-close-" + closer, settings().credits(10).build());
    Connection from = closer.equals("initiator") ? initiator : listener;
    Connection to = closer.equals("initiator") ? listener : initiator;
    int[] sizes = {100_000, 1, 30_000};
    for (int i = 0; i < sizes.length; i++) {
      from.send(noise(i, sizes[i]));
    }
    from.close();

    for (int i = 0; i < sizes.length; i++) {
      assertSame(next(to), noise(i, sizes[i]));
    }
    assertThatThrownBy(() -> next(to)).isInstanceOf(EOFException.class);
  }

  private void connect(String scenario, Settings settings) throws Exception {
    SmbDirect smb =
        SmbDirect.on(fabric())
            .with(settings)
            .tracing(TraceSink.directory(traceDirectory().resolve(scenario)));
    connect(smb, smb);
  }

  private void sendAll(Connection connection, int seed, int[] sizes) throws Exception {
    for (int i = 0; i < sizes.length; i++) {
      connection.send(noise(seed + i, sizes[i]), patience());
    }
    connection.flush(patience());
  }

  /** The initiator registers the memory in pieces, and sends the listener their descriptors. */
  private List<BufferDescriptor> offer(MemorySegment memory, int pieces, Access... access)
      throws Exception {
    ByteBuffer message = ByteBuffer.allocate(65_536);
    for (int i = 0; i < pieces; i++) {
      long start = memory.byteSize() * i / pieces;
      long end = memory.byteSize() * (i + 1) / pieces;
      Registration piece = initiator.register(memory.asSlice(start, end - start), access);
      closeLater(piece).descriptors().forEach(descriptor -> descriptor.encode(message));
    }
    initiator.send(message.flip());

    List<BufferDescriptor> descriptors = new ArrayList<>();
    for (ByteBuffer received = next(listener); received.hasRemaining(); ) {
      descriptors.add(BufferDescriptor.decode(received));
    }
    assertThat(descriptors).hasSizeGreaterThanOrEqualTo(pieces);
    return descriptors;
  }

  private static void assertSame(ByteBuffer actual, ByteBuffer expected) {
    assertThat(actual.mismatch(expected))
        .as("first difference in %d bytes", expected.remaining())
        .isEqualTo(-1);
  }
}
