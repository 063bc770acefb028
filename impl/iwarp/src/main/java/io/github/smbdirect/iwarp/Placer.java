package io.github.smbdirect.iwarp;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.CompletionStatus;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * Checks each arriving DDP segment, and only then puts its payload in place. It does no I/O.
 *
 * <p>TCP keeps order, so a message's segments must follow one another without gaps.
 */
final class Placer {
  private final QueuePair queues;
  private final RegionTable registry;
  private int nextSend = 1;
  private int nextRead = 1;
  private int readyToReceive;
  private boolean inTaggedMessage;
  private boolean inSend;

  /** {@code readyToReceive} is the empty message that the peer was told to begin with, or 0. */
  Placer(QueuePair queues, RegionTable registry, int readyToReceive) {
    this.queues = queues;
    this.registry = registry;
    this.readyToReceive = readyToReceive;
  }

  boolean inMessage() {
    return inSend || inTaggedMessage;
  }

  /** Deals with the FPDU at {@code start}, whose payload may be {@code inPlace} already. */
  void place(SocketBuffer from, int start, boolean inPlace) throws Termination {
    ByteBuffer input = from.bytes;
    int length = payloadLength(input, start);
    boolean last = isLast(input, start);
    switch (Fpdu.opcode(input, start)) {
      case Fpdu.WRITE, Fpdu.READ_RESPONSE -> tagged(from, start, inPlace);
      case Fpdu.READ_REQUEST -> readRequest(input, start, length, last);
      case Fpdu.SEND, Fpdu.SEND_SOLICITED -> send(from, start, length, false);
      case Fpdu.SEND_INVALIDATE, Fpdu.SEND_SOLICITED_INVALIDATE -> send(from, start, length, true);
      case Fpdu.TERMINATE ->
          throw new Termination(
              length < 2 ? 0 : input.getChar(start + Fpdu.UNTAGGED_PAYLOAD), false);
      default -> throw TerminateCode.UNEXPECTED_OPCODE.raised();
    }
    readyToReceive = 0;
  }

  /** Checks a tagged segment by its header, and returns where its payload belongs. */
  MemorySegment sinkOf(ByteBuffer input, int start) throws Termination {
    int length = payloadLength(input, start);
    return Fpdu.opcode(input, start) == Fpdu.WRITE
        ? writeSink(input, start, length)
        : readSink(input, start, length);
  }

  /** Makes the checks that all segments share. */
  private static int payloadLength(ByteBuffer input, int start) throws Termination {
    int end = start + Fpdu.LENGTH_SIZE + input.getChar(start);
    if (end < start + Fpdu.TAGGED_PAYLOAD) {
      throw TerminateCode.SHORT_SEGMENT.raised();
    }
    int ddp = input.get(start + Fpdu.DDP_CONTROL);
    int rdmap = input.get(start + Fpdu.RDMAP_CONTROL);
    boolean tagged = Fpdu.isTagged(input, start);
    int length = end - start - Fpdu.payloadOffset(tagged);
    require(
        (ddp & Fpdu.DDP_VERSION_MASK) == Fpdu.DDP_VERSION,
        tagged ? TerminateCode.TAGGED_VERSION : TerminateCode.UNTAGGED_VERSION);
    require(length >= 0, TerminateCode.SHORT_SEGMENT);
    require((rdmap & Fpdu.RDMAP_VERSION_MASK) == Fpdu.RDMAP_VERSION, TerminateCode.RDMAP_VERSION);

    require(
        tagged == Fpdu.mustBeTagged(Fpdu.opcode(input, start)), TerminateCode.UNEXPECTED_OPCODE);
    return length;
  }

  private static boolean isLast(ByteBuffer input, int start) {
    return (input.get(start + Fpdu.DDP_CONTROL) & Fpdu.LAST) != 0;
  }

  private void tagged(SocketBuffer from, int start, boolean inPlace) throws Termination {
    MemorySegment sink = sinkOf(from.bytes, start);
    if (!inPlace) {
      MemorySegment.copy(from.segment, start + Fpdu.TAGGED_PAYLOAD, sink, 0, sink.byteSize());
    }
    inTaggedMessage = !isLast(from.bytes, start);
    if (Fpdu.opcode(from.bytes, start) == Fpdu.WRITE) {
      return;
    }
    if (queues.emptyReadUnderWay) {
      queues.emptyReadUnderWay = inTaggedMessage;
      return;
    }
    queues.reads.element().moved += (int) sink.byteSize();
    if (!inTaggedMessage) {
      queues.reads.remove().status = CompletionStatus.SUCCESS;
    }
  }

  private void send(SocketBuffer from, int start, int length, boolean invalidates)
      throws Termination {
    ByteBuffer input = from.bytes;
    boolean last = isLast(input, start);
    untagged(input, start, Fpdu.SEND_QUEUE, nextSend);
    if (readyToReceive == MpaFrame.RTR_SEND && length == 0 && last && !invalidates) {
      nextSend++;
      return;
    }
    Work receive = queues.receives.current();
    if (receive == null) {
      throw TerminateCode.NO_BUFFER.raised();
    }
    require(
        input.getInt(start + Fpdu.MESSAGE_OFFSET) == receive.moved, TerminateCode.MESSAGE_OFFSET);
    if (length > receive.length - receive.moved) {
      receive.status = CompletionStatus.LOCAL_LENGTH_ERROR;
      throw TerminateCode.TOO_LONG.raised();
    }
    IwarpRegion doomed = invalidates ? invalidatable(input.getInt(start + Fpdu.STAG)) : null;
    require(receive.mayTouchMemory(), TerminateCode.LOCAL_CATASTROPHE);
    MemorySegment.copy(
        from.segment,
        start + Fpdu.UNTAGGED_PAYLOAD,
        receive.memory().bytes,
        receive.offset + receive.moved,
        length);
    receive.moved += length;
    inSend = !last;
    if (last) {
      if (doomed != null) {
        doomed.valid = false;
        receive.token = Integer.toUnsignedLong(doomed.token());
      }
      receive.status = CompletionStatus.SUCCESS;
      queues.receives.advance();
      nextSend++;
    }
  }

  private IwarpRegion invalidatable(int token) throws Termination {
    IwarpRegion memory = registry.find(token);
    if (memory == null) {
      throw TerminateCode.CANNOT_INVALIDATE.raised();
    }
    require(memory.allows(Access.REMOTE_INVALIDATE), TerminateCode.MAY_NOT_INVALIDATE);
    return memory;
  }

  /** A segment without bytes is not checked (RFC 5041, 5.2). */
  private MemorySegment writeSink(ByteBuffer input, int start, int length) throws Termination {
    if (length == 0) {
      return MemorySegment.NULL;
    }
    IwarpRegion sink = registry.find(input.getInt(start + Fpdu.STAG));
    if (sink == null) {
      throw TerminateCode.INVALID_SINK.raised();
    }
    long address = input.getLong(start + Fpdu.TAGGED_OFFSET);
    require(sink.allows(Access.REMOTE_WRITE), TerminateCode.ACCESS_RIGHTS);
    require(!wraps(address, length), TerminateCode.SINK_WRAP);
    require(sink.covers(address - sink.address(), length), TerminateCode.SINK_BOUNDS);
    return sink.bytes.asSlice(address - sink.address(), length);
  }

  /** A response may fill the range that its Read named, and nothing else of that region. */
  private MemorySegment readSink(ByteBuffer input, int start, int length) throws Termination {
    if (queues.emptyReadUnderWay) {
      require(length == 0, TerminateCode.SINK_BOUNDS);
      return MemorySegment.NULL;
    }
    Work read = queues.reads.peek();
    if (read == null) {
      throw TerminateCode.UNEXPECTED_OPCODE.raised();
    }
    if (length > 0) {
      require(input.getInt(start + Fpdu.STAG) == read.memory().token(), TerminateCode.INVALID_SINK);
      long expected = read.memory().address() + read.offset + read.moved;
      require(
          input.getLong(start + Fpdu.TAGGED_OFFSET) == expected
              && length <= read.length - read.moved,
          TerminateCode.SINK_BOUNDS);
    }
    require(!isLast(input, start) || length == read.length - read.moved, TerminateCode.MALFORMED);
    require(read.mayTouchMemory(), TerminateCode.LOCAL_CATASTROPHE);
    return read.memory().bytes.asSlice(read.offset + read.moved, length);
  }

  private void readRequest(ByteBuffer input, int start, int length, boolean last)
      throws Termination {
    untagged(input, start, Fpdu.READ_QUEUE, nextRead);
    require(input.getInt(start + Fpdu.MESSAGE_OFFSET) == 0, TerminateCode.MESSAGE_OFFSET);
    require(length == Fpdu.READ_REQUEST_SIZE && last, TerminateCode.MALFORMED);
    long size = Integer.toUnsignedLong(input.getInt(start + Fpdu.READ_SIZE));
    require(queues.responses.size() < queues.inboundReads, TerminateCode.NO_BUFFER);
    long address = input.getLong(start + Fpdu.SOURCE_OFFSET);
    IwarpRegion source =
        size == 0 ? null : readable(input.getInt(start + Fpdu.SOURCE_STAG), address, size);
    Work response =
        queues.responses.add(
            0,
            Fpdu.READ_RESPONSE,
            source,
            source == null ? 0 : address - source.address(),
            (int) size);
    response.token = Integer.toUnsignedLong(input.getInt(start + Fpdu.SINK_STAG));
    response.address = input.getLong(start + Fpdu.SINK_OFFSET);
    nextRead++;
  }

  private IwarpRegion readable(int token, long address, long size) throws Termination {
    IwarpRegion source = registry.find(token);
    if (source == null) {
      throw TerminateCode.INVALID_SOURCE.raised();
    }
    require(source.allows(Access.REMOTE_READ), TerminateCode.ACCESS_RIGHTS);
    require(!wraps(address, size), TerminateCode.SOURCE_WRAP);
    require(
        size <= IwarpFabric.DEVICE.maxTransferSize()
            && source.covers(address - source.address(), size),
        TerminateCode.SOURCE_BOUNDS);
    return source;
  }

  private static void untagged(ByteBuffer input, int start, int queue, int expectedNumber)
      throws Termination {
    require(input.getInt(start + Fpdu.QUEUE) == queue, TerminateCode.INVALID_QUEUE);
    require(
        input.getInt(start + Fpdu.MESSAGE_NUMBER) == expectedNumber, TerminateCode.MESSAGE_NUMBER);
  }

  private static boolean wraps(long address, long length) {
    return Long.compareUnsigned(address + length - 1, address) < 0;
  }

  private static void require(boolean condition, TerminateCode otherwise) throws Termination {
    if (!condition) {
      throw otherwise.raised();
    }
  }
}
