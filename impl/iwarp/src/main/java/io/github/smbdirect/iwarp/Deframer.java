package io.github.smbdirect.iwarp;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * Finds the FPDUs in what arrives, checks their CRCs, and has them placed.
 *
 * <p>An FPDU is gathered whole before any of it is placed. But a large payload goes straight from
 * the socket to its place if its header alone decides that it belongs there. That is so without
 * CRCs, and for a Read's response, which can land only in the memory of a Read that fails with it.
 */
final class Deframer {
  /** A trailer, and the header that follows it. */
  private static final int BETWEEN_PAYLOADS =
      Fpdu.ALIGNMENT - 1 + Fpdu.CRC_SIZE + Fpdu.TAGGED_PAYLOAD;

  private static final int NOT_DIRECT = -1;

  private final BufferedSocket wire;
  private final QueuePair queues;
  private final Placer placer;
  private final LinkCapture tap;
  private final Crc crc;

  /** The payload bytes of the input's first FPDU that are in place, and cut out of the input. */
  private int placed = NOT_DIRECT;

  private boolean lastWasLarge;
  private boolean lostFraming;
  private boolean paused;
  private boolean heard;

  Deframer(BufferedSocket wire, QueuePair queues, Placer placer, LinkCapture tap, boolean crc) {
    this.wire = wire;
    this.queues = queues;
    this.placer = placer;
    this.tap = tap;
    this.crc = new Crc(crc);
  }

  boolean heard() {
    return heard;
  }

  /** Tells whether input waits because the next receive's memory holds a message not yet taken. */
  boolean paused() {
    return paused;
  }

  boolean inMessage() {
    return wire.input().bytes.hasRemaining() || placer.inMessage();
  }

  /** Reads once, and tells whether there may be more at once. {@link #take} must follow. */
  boolean read() throws Termination {
    ByteBuffer input = wire.input().bytes;
    int missing = placed == NOT_DIRECT ? 0 : Fpdu.taggedLength(input, input.position()) - placed;
    if (missing == 0 || queues.broken) {
      // After one large payload the next is likely, and should not land in the input.
      boolean headerOnly = lastWasLarge && input.remaining() < Fpdu.TAGGED_PAYLOAD;
      return headerOnly ? wire.read(null, Fpdu.TAGGED_PAYLOAD) : wire.read();
    }
    // The region may have been closed since the last piece, so the checks are made each time.
    ByteBuffer sink = sinkOf(input.position()).asSlice(placed).asByteBuffer();
    boolean more = wire.read(sink, Fpdu.TAGGED_PAYLOAD + BETWEEN_PAYLOADS);
    placed += sink.position();
    crc.add(sink.flip());
    return more;
  }

  /** Deals with what has been read. After a failure, call it again to pass over the rest. */
  void take() throws Termination {
    ByteBuffer input = wire.input().bytes;
    lostFraming |= queues.broken && placed != NOT_DIRECT;
    paused = false;
    if (lostFraming) {
      placed = NOT_DIRECT;
      input.position(input.limit());
    }
    while (input.remaining() >= Fpdu.LENGTH_SIZE) {
      int start = input.position();
      int size = Fpdu.size(input.getChar(start)) - Math.max(0, placed);
      if (input.remaining() < size) {
        beginDirect(input, start);
        return;
      }
      paused = queues.receives.currentIsOccupied();
      if (paused) {
        return;
      }
      heard = true;
      tap.received(input, start, size);
      input.position(start + size);
      if (!queues.broken) {
        place(start, size);
      }
    }
  }

  private void place(int start, int size) throws Termination {
    SocketBuffer input = wire.input();
    boolean direct = placed != NOT_DIRECT;
    placed = NOT_DIRECT;
    lastWasLarge = mayGoDirect(input.bytes, start);
    int end = start + size - Fpdu.CRC_SIZE;
    if (crc.inUse()) {
      if (!direct) {
        crc.reset();
      }
      crc.add(input.window(direct ? start + Fpdu.TAGGED_PAYLOAD : start, end));
      if (crc.trailer() != input.bytes.getInt(end)) {
        throw TerminateCode.CRC.raised();
      }
    }
    try {
      placer.place(input, start, direct);
    } catch (Termination cause) {
      throw cause.quoting(input.bytes.slice(start, size));
    }
  }

  /** Moves the part of the payload that has come, if the rest may follow it straight. */
  private void beginDirect(ByteBuffer input, int start) throws Termination {
    int payload = start + Fpdu.TAGGED_PAYLOAD;
    int come = input.limit() - payload;
    if (placed != NOT_DIRECT
        || queues.broken
        || come < 0
        || !mayGoDirect(input, start)
        || come >= Fpdu.taggedLength(input, start)) {
      lastWasLarge &= come < 0;
      return;
    }
    MemorySegment sink = sinkOf(start);
    // The socket would report a mapped file that has shrunk as it does a reset.
    if (sink.isMapped()) {
      lastWasLarge = false;
      return;
    }
    MemorySegment.copy(wire.input().segment, payload, sink, 0, come);
    crc.reset();
    crc.add(wire.input().window(start, input.limit()));
    input.limit(payload);
    placed = come;
  }

  private boolean mayGoDirect(ByteBuffer input, int start) {
    return Fpdu.taggedLength(input, start) >= Fpdu.WORTH_NO_COPY
        && Fpdu.isTagged(input, start)
        && (!crc.inUse() || Fpdu.opcode(input, start) == Fpdu.READ_RESPONSE)
        && !tap.isRecording();
  }

  private MemorySegment sinkOf(int start) throws Termination {
    try {
      return placer.sinkOf(wire.input().bytes, start);
    } catch (Termination cause) {
      throw cause.quoting(wire.input().bytes.slice(start, Fpdu.TAGGED_PAYLOAD));
    }
  }
}
