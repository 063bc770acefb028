package io.github.smbdirect.iwarp;

import io.github.smbdirect.fabric.CompletionStatus;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Cuts posted work and Read responses into FPDUs, as far as the output buffer has room. It does no
 * I/O.
 *
 * <p>The two queues take turns between messages, never inside one: siw keeps a single context for
 * all tagged messages.
 */
final class Framer {
  private static final int SEGMENT_LENGTH_VALID = 0x8000;
  private static final int DDP_HEADER_INCLUDED = 0x4000;
  private static final int RDMAP_HEADER_INCLUDED = 0x2000;
  private static final int TERMINATE_CONTROL_SIZE = 4;
  private static final int LARGEST_TERMINATE = 128;

  /** Names no memory, but is not 0, which adapters keep for the kernel. */
  private static final int EMPTY_TOKEN = 1;

  private final QueuePair queues;
  private final Output output;
  private final LinkCapture tap;
  private final Crc crc;
  private final int largestFpdu;

  /** Sends and Writes whose last byte is in the buffer. */
  private final ArrayDeque<Work> framed = new ArrayDeque<>();

  private @Nullable Work current;
  private boolean responseWasLast;
  private int nextSend = 1;
  private int nextRead = 1;

  Framer(QueuePair queues, Output output, LinkCapture tap, boolean crc, int largestFpdu) {
    this.queues = queues;
    this.output = output;
    this.tap = tap;
    this.crc = new Crc(crc);
    this.largestFpdu = largestFpdu;
  }

  /** Tells whether {@link #fill} has anything to frame. */
  boolean hasWork() {
    return queues.responses.current() != null || ownWork() != null;
  }

  /** Frames what can be sent now. The output must be written before the memory may change. */
  void fill() throws Termination {
    while (output.room() >= largestFpdu + LARGEST_TERMINATE) {
      Work work = current == null ? next() : current;
      if (work == null) {
        return;
      }
      current = segment(work) ? null : work;
    }
  }

  /** TCP has taken all that was framed, which on iWARP completes a Send or a Write. */
  void sent() {
    for (Work work = framed.poll(); work != null; work = framed.poll()) {
      work.status = CompletionStatus.SUCCESS;
    }
  }

  /** Forgets the work, which is being flushed. */
  void abandon() {
    framed.clear();
    current = null;
  }

  /**
   * Frames an RDMA Write without bytes, which every peer ignores, unless a message is under way.
   */
  void emptyWrite() {
    if (current == null && output.isEmpty()) {
      begin(Fpdu.WRITE, true, 0).putInt(EMPTY_TOKEN).putLong(0);
      finish(0);
    }
  }

  /** Frames an RDMA Read without bytes, as the first message. */
  void emptyRead() {
    int start = output.bytes().position();
    beginRead().putInt(EMPTY_TOKEN).putLong(0).putInt(0).putInt(EMPTY_TOKEN).putLong(0);
    finish(start);
    queues.emptyReadUnderWay = true;
  }

  /** Frames a Terminate, with the headers of the offending FPDU if there is one. */
  void terminate(int code, @Nullable ByteBuffer offender) {
    int quoted = offender == null ? 0 : headersOf(offender);
    int flags =
        (quoted > 0 ? SEGMENT_LENGTH_VALID | DDP_HEADER_INCLUDED : 0)
            | (quoted > Fpdu.UNTAGGED_PAYLOAD ? RDMAP_HEADER_INCLUDED : 0);
    int start = output.bytes().position();
    begin(Fpdu.TERMINATE, true, TERMINATE_CONTROL_SIZE + quoted)
        .putInt(0)
        .putInt(Fpdu.TERMINATE_QUEUE)
        .putInt(1)
        .putInt(0)
        .putShort((short) code)
        .putShort((short) flags);
    if (offender != null) {
      output.bytes().put(offender.slice(0, quoted));
    }
    finish(start);
  }

  private static int headersOf(ByteBuffer fpdu) {
    boolean tagged = Fpdu.isTagged(fpdu, 0);
    boolean read = Fpdu.opcode(fpdu, 0) == Fpdu.READ_REQUEST;
    int size =
        tagged ? Fpdu.TAGGED_PAYLOAD : Fpdu.UNTAGGED_PAYLOAD + (read ? Fpdu.READ_REQUEST_SIZE : 0);
    return size <= Fpdu.LENGTH_SIZE + fpdu.getChar(0) ? size : 0;
  }

  private @Nullable Work next() {
    Work response = queues.responses.current();
    Work own = ownWork();
    responseWasLast = response != null && (own == null || !responseWasLast);
    return responseWasLast ? response : own;
  }

  private @Nullable Work ownWork() {
    Work own = queues.sends.current();
    return own != null && own.opcode == Fpdu.READ_REQUEST && !queues.mayRead() ? null : own;
  }

  /** Frames one segment, and tells whether it was the message's last. */
  private boolean segment(Work work) throws Termination {
    boolean response = work.opcode == Fpdu.READ_RESPONSE;
    if (work.memory != null && !work.mayTouchMemory()) {
      throw (response ? TerminateCode.INVALID_SOURCE : TerminateCode.LOCAL_CATASTROPHE).raised();
    }
    if (work.opcode == Fpdu.READ_REQUEST) {
      readRequest(work);
      return true;
    }
    boolean tagged = Fpdu.mustBeTagged(work.opcode);
    int start = output.bytes().position();
    int room = largestFpdu - Fpdu.CRC_SIZE - Fpdu.payloadOffset(tagged);
    int length = Math.min(room, work.length - work.moved);
    boolean last = work.moved + length == work.length;
    ByteBuffer header = begin(work.opcode, last, length);
    if (tagged) {
      header.putInt((int) work.token).putLong(work.address + work.moved);
    } else {
      header
          .putInt(work.opcode == Fpdu.SEND ? 0 : (int) work.token)
          .putInt(Fpdu.SEND_QUEUE)
          .putInt(nextSend)
          .putInt(work.moved);
      nextSend += last ? 1 : 0;
    }
    if (tagged && length >= Fpdu.WORTH_NO_COPY && staysPut(work)) {
      finish(start, work.memory().bytes.asSlice(work.offset + work.moved, length).asByteBuffer());
    } else {
      copyPayload(work, length);
      finish(start);
    }
    work.moved += length;
    if (last && response) {
      queues.responded();
    } else if (last) {
      queues.sends.advance();
      framed.add(work);
    }
    return last;
  }

  /**
   * Tells whether a payload can be sent from where it is. A CRC would be wrong if it changed
   * meanwhile, as memory that the peer reads rightly may. A mapped file may even shrink.
   */
  private boolean staysPut(Work work) {
    return !tap.isRecording()
        && !work.memory().bytes.isMapped()
        && (!crc.inUse() || work.opcode == Fpdu.WRITE);
  }

  private void copyPayload(Work work, int length) {
    if (length > 0) {
      SocketBuffer to = output.buffer();
      int at = to.bytes.position();
      MemorySegment.copy(work.memory().bytes, work.offset + work.moved, to.segment, at, length);
      to.bytes.position(at + length);
    }
  }

  private void readRequest(Work read) {
    int start = output.bytes().position();
    beginRead()
        .putInt(read.memory().token())
        .putLong(read.memory().address() + read.offset)
        .putInt(read.length)
        .putInt((int) read.token)
        .putLong(read.address);
    finish(start);
    queues.sends.advance();
    queues.reads.add(read);
  }

  private ByteBuffer beginRead() {
    return begin(Fpdu.READ_REQUEST, true, Fpdu.READ_REQUEST_SIZE)
        .putInt(0)
        .putInt(Fpdu.READ_QUEUE)
        .putInt(nextRead++)
        .putInt(0);
  }

  private ByteBuffer begin(int opcode, boolean last, int payload) {
    boolean tagged = Fpdu.mustBeTagged(opcode);
    int header = Fpdu.payloadOffset(tagged) - Fpdu.LENGTH_SIZE;
    return output
        .bytes()
        .putShort((short) (header + payload))
        .put((byte) ((tagged ? Fpdu.TAGGED : 0) | (last ? Fpdu.LAST : 0) | Fpdu.DDP_VERSION))
        .put((byte) (Fpdu.RDMAP_VERSION | opcode));
  }

  private void finish(int start) {
    finish(start, Output.NOTHING);
  }

  /**
   * Ends the FPDU that is in the output from {@code start}, but for an {@code attached} payload.
   */
  private void finish(int start, ByteBuffer attached) {
    SocketBuffer buffer = output.buffer();
    ByteBuffer bytes = buffer.bytes;
    int size = Fpdu.size(bytes.getChar(start)) - attached.remaining();
    int summed = start;
    crc.reset();
    if (attached.hasRemaining()) {
      summed = bytes.position();
      crc.add(buffer.window(start, summed));
      crc.add(attached.duplicate());
      output.attach(attached);
    }
    while (bytes.position() < start + size - Fpdu.CRC_SIZE) {
      bytes.put((byte) 0);
    }
    crc.add(buffer.window(summed, bytes.position()));
    bytes.putInt(crc.trailer());
    tap.sentFpdu(bytes, start, size);
  }
}
