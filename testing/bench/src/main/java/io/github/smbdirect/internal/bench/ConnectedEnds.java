package io.github.smbdirect.internal.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.smbdirect.BufferDescriptor;
import io.github.smbdirect.Connection;
import io.github.smbdirect.Listener;
import io.github.smbdirect.PinnedMemory;
import io.github.smbdirect.Registration;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.Transfer;
import io.github.smbdirect.fabric.Access;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** Both ends of one SMB Direct connection, in this process. */
record ConnectedEnds(Connection initiator, Connection listener) implements AutoCloseable {
  static final int MIB = 1 << 20;

  /** Each transfer starts this much further on, so that it leaves a mark of its own. */
  private static final long STRIDE = 64;

  private static final int UNDER_WAY = 16;

  static ConnectedEnds of(SmbDirect transport, InetAddress address)
      throws IOException, InterruptedException {
    try (Listener door = transport.listen(new InetSocketAddress(address, 0))) {
      return new ConnectedEnds(transport.connect(door.localAddress()), door.accept());
    }
  }

  /** Moves a MiB so many times, several at once, and returns the MB a second. */
  double transfer(boolean read, int times) throws IOException, InterruptedException {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment source = arena.allocate(MIB + 2 * STRIDE * times).fill((byte) 1);
      MemorySegment sink = arena.allocate(MIB + STRIDE * times);
      for (int i = 0; i < times; i++) {
        source.set(JAVA_INT, 2 * STRIDE * i, i + 1);
      }
      long nanos = read ? move(true, sink, source, times) : move(false, source, sink, times);
      for (int i = 0; i < times; i++) {
        TimedRun.require(sink.get(JAVA_INT, STRIDE * i) == i + 1, "a transfer did not arrive");
      }
      long last = STRIDE * (times - 1);
      TimedRun.require(
          sink.asSlice(last, MIB).mismatch(source.asSlice(2 * last, MIB)) < 0,
          "the last transfer did not arrive whole");
      return 1000.0 * MIB * times / nanos;
    }
  }

  private long move(boolean read, MemorySegment local, MemorySegment remote, int times)
      throws IOException, InterruptedException {
    try (Registration exposed =
            initiator.register(remote, read ? Access.REMOTE_READ : Access.REMOTE_WRITE);
        PinnedMemory _ = listener.pinTrustingPeer(local)) {
      List<BufferDescriptor> there = exposed.descriptors();
      Queue<Transfer> started = new ArrayDeque<>();
      long start = System.nanoTime();
      for (long at = 0; at < STRIDE * times; at += STRIDE) {
        if (started.size() == UNDER_WAY) {
          started.remove().await();
        }
        started.add(
            read
                ? listener.startRead(local.asSlice(at, MIB), there, 2 * at)
                : listener.startWrite(local.asSlice(2 * at, MIB), there, at));
      }
      for (Transfer transfer : started) {
        transfer.await();
      }
      // A Write is known to have landed when the message behind it arrives.
      listener.send(ByteBuffer.allocate(1));
      initiator.receive();
      return System.nanoTime() - start;
    }
  }

  @Override
  public void close() throws IOException {
    try (listener) {
      initiator.close();
    }
  }
}
