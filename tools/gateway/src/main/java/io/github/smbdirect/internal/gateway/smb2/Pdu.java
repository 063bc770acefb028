package io.github.smbdirect.internal.gateway.smb2;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * One request or response: a header (2.2.1) and everything up to the next header, which is also
 * what a signature covers. Offsets count from the header's start.
 */
final class Pdu {
  static final int HEADER = 64;
  static final int NEGOTIATE = 0;
  static final int SESSION_SETUP = 1;
  static final int READ = 8;
  static final int WRITE = 9;
  static final int CANCEL = 12;

  private static final int STATUS = 8;
  private static final int COMMAND = 12;
  private static final int FLAGS = 16;
  private static final int NEXT_COMMAND = 20;
  private static final int MESSAGE_ID = 24;
  private static final int SIGNATURE = 48;
  private static final int SERVER_TO_REDIR = 1;
  private static final int ASYNC_COMMAND = 2;
  private static final int SIGNED = 8;
  private static final int ERROR_STRUCTURE_SIZE = 9;
  private static final int ALIGNMENT = 8;

  private final ByteBuffer bytes;

  private Pdu(ByteBuffer bytes) {
    this.bytes = bytes.order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Follows NextCommand through a message. The results share its memory. */
  static List<Pdu> split(ByteBuffer message, String sender) throws CannotCarryException {
    List<Pdu> pdus = new ArrayList<>();
    var rest = new Pdu(message.slice());
    while (true) {
      if (rest.size() < HEADER || rest.bytes.getInt(0) != MessageKind.SMB2_PROTOCOL_ID) {
        throw new CannotCarryException(
            "the %s sent a message of %d bytes with no whole SMB2 header at offset %d"
                .formatted(sender, message.remaining(), message.remaining() - rest.size()));
      }
      long next = rest.u32(NEXT_COMMAND);
      if (next == 0) {
        pdus.add(rest);
        return pdus;
      }
      if (next < HEADER || next % ALIGNMENT != 0 || next > rest.size()) {
        throw new CannotCarryException(
            "the %s sent a NextCommand of %d with %d bytes left"
                .formatted(sender, next, rest.size()));
      }
      pdus.add(new Pdu(rest.slice(0, (int) next)));
      rest = new Pdu(rest.slice((int) next, rest.size() - (int) next));
    }
  }

  static int aligned(int size) {
    return (size + ALIGNMENT - 1) & -ALIGNMENT;
  }

  /** Makes one message of neighbours. The last must be unsigned, or have been last before. */
  static ByteBuffer join(List<Pdu> pdus) {
    if (pdus.size() == 1 && pdus.getFirst().isLast()) {
      return pdus.getFirst().bytes();
    }
    ByteBuffer message = ByteBuffer.allocate(pdus.stream().mapToInt(Pdu::size).sum());
    pdus.forEach(pdu -> message.put(pdu.bytes()));
    return message.putInt(message.limit() - pdus.getLast().size() + NEXT_COMMAND, 0).flip();
  }

  /**
   * Copies the first {@code kept} bytes into a PDU of {@code size} bytes, padded and chained if
   * another follows.
   */
  Pdu resized(int kept, int size) {
    Pdu copy = head(kept, isLast() ? size : aligned(size));
    return copy.chainedAt(copy.size());
  }

  /** Copies the first {@code kept} bytes into a new buffer of {@code size} bytes. */
  Pdu head(int kept, int size) {
    return new Pdu(ByteBuffer.allocate(size).put(0, bytes, 0, kept));
  }

  /** Points NextCommand at {@code offset}, unless nothing follows. */
  Pdu chainedAt(int offset) {
    return isLast() ? this : put32(NEXT_COMMAND, offset);
  }

  /** Returns an unsigned error response (2.2.2) with this header, to stand alone. */
  Pdu asError(int status) {
    return head(SIGNATURE, HEADER + ERROR_STRUCTURE_SIZE)
        .put32(STATUS, status)
        .put32(FLAGS, SERVER_TO_REDIR | (bytes.getInt(FLAGS) & ASYNC_COMMAND))
        .put32(NEXT_COMMAND, 0)
        .put16(HEADER, ERROR_STRUCTURE_SIZE);
  }

  int size() {
    return bytes.limit();
  }

  int command() {
    return u16(COMMAND);
  }

  int status() {
    return bytes.getInt(STATUS);
  }

  long messageId() {
    return bytes.getLong(MESSAGE_ID);
  }

  boolean isSigned() {
    return (bytes.getInt(FLAGS) & SIGNED) != 0;
  }

  boolean isInterim() {
    return status() == Status.PENDING && (bytes.getInt(FLAGS) & ASYNC_COMMAND) != 0;
  }

  boolean isLast() {
    return u32(NEXT_COMMAND) == 0;
  }

  ByteBuffer bytes() {
    return bytes.duplicate();
  }

  ByteBuffer slice(int offset, int length) {
    return bytes.slice(offset, length);
  }

  int u8(int offset) {
    return Byte.toUnsignedInt(bytes.get(offset));
  }

  int u16(int offset) {
    return Short.toUnsignedInt(bytes.getShort(offset));
  }

  long u32(int offset) {
    return Integer.toUnsignedLong(bytes.getInt(offset));
  }

  Pdu put8(int offset, int value) {
    bytes.put(offset, (byte) value);
    return this;
  }

  Pdu put16(int offset, int value) {
    bytes.putShort(offset, (short) value);
    return this;
  }

  Pdu put32(int offset, int value) {
    bytes.putInt(offset, value);
    return this;
  }

  @Override
  public String toString() {
    String name =
        switch (command()) {
          case READ -> "READ";
          case WRITE -> "WRITE";
          default -> "command " + command();
        };
    return name + " (MessageId " + Long.toUnsignedString(messageId()) + ")";
  }
}
