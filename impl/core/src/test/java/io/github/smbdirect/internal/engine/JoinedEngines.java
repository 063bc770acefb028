package io.github.smbdirect.internal.engine;

import static io.github.smbdirect.fabric.CompletionStatus.SUCCESS;
import static io.github.smbdirect.fabric.Link.NO_TOKEN;

import io.github.smbdirect.fabric.Region;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.stream.Stream;

/** Two engines with nothing between them. */
final class JoinedEngines {
  private static final int SLOTS = 8;
  private static final int MIB = 1 << 20;
  private static final Policy POLICY =
      new Policy(
          SLOTS - 1, SLOTS - 1, 1364, 1364, MIB, MIB, SLOTS, 1, MIB, 4 * MIB, MIB, MIB, 1, 1, 1, 1,
          false);

  private final End initiator = new End(Role.INITIATOR);
  private final End listener = new End(Role.LISTENER);
  private final ByteBuffer message = ByteBuffer.allocate(3000);
  private final ByteBuffer received = ByteBuffer.allocate(3000);

  /** Carries one message of three fragments, and returns how many have been carried. */
  long carry() {
    initiator.engine.sender().queue(message.clear(), NO_TOKEN);
    while (!listener.engine.receiver().hasMessage()) {
      assertMoves(initiator.sendTo(listener) + listener.sendTo(initiator));
    }
    listener.engine.receiver().consume(received.clear());
    return listener.engine.receiver().delivered();
  }

  private static void assertMoves(int sends) {
    if (sends == 0) {
      throw new AssertionError("both ends are mute");
    }
  }

  /** An engine on a fabric that allocates nothing itself. Receives are used in turn, from -1. */
  private static final class End implements Commands {
    private final MemorySegment[] sends = buffers();
    private final MemorySegment[] receives = buffers();
    private final int[] lengths = new int[SLOTS + 1];
    private final Engine engine;
    private final int[] posted = new int[SLOTS + 1];
    private int pending;
    private int nextReceive = NEGOTIATE_SLOT;

    End(Role role) {
      engine = new Engine(role, POLICY, this, StepSink.NONE);
      engine.start(1, 1);
      engine.established(1);
    }

    int sendTo(End peer) {
      engine.advance(0);
      int moved = pending;
      for (int i = 0; i < moved; i++, nextReceive = (nextReceive + 1) % SLOTS) {
        peer.receiveBuffer(nextReceive).copyFrom(sendBuffer(posted[i]));
        peer.engine.completions().receive(nextReceive, SUCCESS, lengths[i], NO_TOKEN, 0);
        engine.completions().send(posted[i], SUCCESS, 0);
      }
      pending = 0;
      return moved;
    }

    private static MemorySegment[] buffers() {
      return Stream.generate(() -> MemorySegment.ofArray(new byte[1364]))
          .limit(SLOTS + 1)
          .toArray(MemorySegment[]::new);
    }

    @Override
    public MemorySegment sendBuffer(int slot) {
      return sends[slot + 1];
    }

    @Override
    public MemorySegment receiveBuffer(int slot) {
      return receives[slot + 1];
    }

    @Override
    public void postSend(int slot, int length, long invalidateToken) {
      posted[pending] = slot;
      lengths[pending++] = length;
    }

    @Override
    public void createQueues(int sendDepth, int receiveDepth) {}

    @Override
    public void handshake() {}

    @Override
    public void reject() {}

    @Override
    public void createBuffers(int sendCount, int sendSize, int receiveCount, int receiveSize) {}

    @Override
    public void postReceive(int slot) {}

    @Override
    public void postRdma(
        boolean read, Region local, long at, int length, long address, int token) {}

    @Override
    public void disconnect() {}

    @Override
    public void drain() {}

    @Override
    public void destroy() {}
  }
}
