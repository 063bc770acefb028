package io.github.smbdirect.iwarp;

import java.nio.ByteBuffer;

/**
 * The layout of an FPDU: MPA's frame (RFC 5044) around one DDP segment (RFC 5041) of an RDMAP
 * message (RFC 5040). All is big-endian but the CRC.
 *
 * <pre>
 * length:2  DDP control:1  RDMAP control:1  ...  payload  padding to 4  CRC:4
 *   tagged:    STag:4  offset:8
 *   untagged:  STag to invalidate:4  queue:4  message number:4  message offset:4
 * Read Request's payload:  sink STag:4  sink offset:8  size:4  source STag:4  source offset:8
 * </pre>
 */
final class Fpdu {
  static final int LENGTH_SIZE = 2;
  static final int CRC_SIZE = 4;
  static final int ALIGNMENT = 4;

  static final int DDP_CONTROL = 2;
  static final int RDMAP_CONTROL = 3;
  static final int STAG = 4;
  static final int TAGGED_OFFSET = 8;
  static final int TAGGED_PAYLOAD = 16;
  static final int QUEUE = 8;
  static final int MESSAGE_NUMBER = 12;
  static final int MESSAGE_OFFSET = 16;
  static final int UNTAGGED_PAYLOAD = 20;

  static final int SINK_STAG = 20;
  static final int SINK_OFFSET = 24;
  static final int READ_SIZE = 32;
  static final int SOURCE_STAG = 36;
  static final int SOURCE_OFFSET = 40;
  static final int READ_REQUEST_SIZE = 28;

  static final int TAGGED = 0x80;
  static final int LAST = 0x40;
  static final int DDP_VERSION_MASK = 0x03;
  static final int DDP_VERSION = 0x01;
  static final int RDMAP_VERSION_MASK = 0xC0;
  static final int RDMAP_VERSION = 0x40;
  static final int OPCODE_MASK = 0x0F;

  static final int WRITE = 0;
  static final int READ_REQUEST = 1;
  static final int READ_RESPONSE = 2;
  static final int SEND = 3;
  static final int SEND_INVALIDATE = 4;
  static final int SEND_SOLICITED = 5;
  static final int SEND_SOLICITED_INVALIDATE = 6;
  static final int TERMINATE = 7;

  static final int SEND_QUEUE = 0;
  static final int READ_QUEUE = 1;
  static final int TERMINATE_QUEUE = 2;

  /** Holds just under MPA's largest ULPDU of 64,768 bytes. */
  static final int LARGEST_SENT = 64_772;

  /** From this size on, a payload costs more to copy than to hand to the socket by itself. */
  static final int WORTH_NO_COPY = 16 * 1024;

  private Fpdu() {}

  /** Returns the size on the wire of the FPDU whose length field is {@code length}. */
  static int size(int length) {
    return ((LENGTH_SIZE + length + ALIGNMENT - 1) & -ALIGNMENT) + CRC_SIZE;
  }

  /** Tells whether the FPDU at {@code start} says that it is tagged. */
  static boolean isTagged(ByteBuffer bytes, int start) {
    return (bytes.get(start + DDP_CONTROL) & TAGGED) != 0;
  }

  static boolean mustBeTagged(int opcode) {
    return opcode == WRITE || opcode == READ_RESPONSE;
  }

  static int payloadOffset(boolean tagged) {
    return tagged ? TAGGED_PAYLOAD : UNTAGGED_PAYLOAD;
  }

  static int opcode(ByteBuffer bytes, int start) {
    return bytes.get(start + RDMAP_CONTROL) & OPCODE_MASK;
  }

  /** Returns the payload's length, if the FPDU at {@code start} is tagged. */
  static int taggedLength(ByteBuffer bytes, int start) {
    return LENGTH_SIZE + bytes.getChar(start) - TAGGED_PAYLOAD;
  }
}
