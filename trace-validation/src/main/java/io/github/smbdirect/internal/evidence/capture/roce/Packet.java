package io.github.smbdirect.internal.evidence.capture.roce;

import io.github.smbdirect.internal.evidence.capture.flow.Backlog;
import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import io.github.smbdirect.internal.evidence.capture.net.Datagram;
import io.github.smbdirect.internal.input.Frame;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A packet of a reliable connection. Only a Send's payload is kept. */
final class Packet implements Backlog.Held {
  static final int BTH_BYTES = 12;
  static final int PSN_MASK = 0xffffff;
  private static final int ICRC_BYTES = 4;
  private static final int SEQUENCE_ERROR = 0x60;

  final Frame frame;
  final Opcode opcode;
  final int queuePair;
  final int psn;
  final int payloadSize;

  /** Valid while it is being accepted, and while it waits. */
  Bytes payload;

  // The first 16 bytes of the extension headers, with zeros for those that are not there.
  private final long extensionStart;
  private final long extensionEnd;
  private final int extensionRecorded;
  private @Nullable Consumer<Packet> delivery;

  /** The sequence number, unwrapped; for a response, that of the last request that it needs. */
  long position;

  /** Where it belongs in the order of the capture. */
  Frame place;

  /** Whether another copy of it says something else. */
  boolean disputed;

  /** Whether it is still to be delivered. */
  boolean waiting = true;

  private Packet(Datagram datagram, Opcode opcode, int payloadSize) {
    this.opcode = opcode;
    this.payloadSize = payloadSize;
    frame = datagram.frame();
    place = frame;
    queuePair = datagram.captured().getInt(4) & PSN_MASK;
    psn = datagram.captured().getInt(8) & PSN_MASK;
    int extensionBytes = opcode.extensionBytes();
    Bytes extension = datagram.captured().part(BTH_BYTES, extensionBytes);
    extensionRecorded = extension.limit();
    extensionStart = padded(extension, 0);
    extensionEnd = padded(extension, Long.BYTES);
    payload =
        opcode.kind() == Opcode.Kind.SEND
            ? datagram.captured().part(BTH_BYTES + extensionBytes, payloadSize)
            : Bytes.EMPTY;
  }

  private static long padded(Bytes bytes, int from) {
    long value = 0;
    for (int i = from; i < Math.min(bytes.limit(), from + Long.BYTES); i++) {
      value |= (bytes.get(i) & 255L) << (8 * (from + 7 - i));
    }
    return value;
  }

  /** Returns null unless this is a well-formed packet of a reliable connection. */
  static @Nullable Packet parse(Datagram datagram) {
    Bytes bytes = datagram.captured();
    Opcode opcode = bytes.limit() < BTH_BYTES ? null : Opcode.of(bytes.get(0) & 255);
    if (opcode == null || (bytes.get(1) & 15) != 0) {
      return null;
    }
    int pad = (bytes.get(1) >> 4) & 3;
    int size = datagram.length() - BTH_BYTES - opcode.extensionBytes() - pad - ICRC_BYTES;
    return size < 0 ? null : new Packet(datagram, opcode, size);
  }

  /** Returns how far {@code psn} is ahead of {@code base}, going the shorter way round. */
  static int ahead(int psn, int base) {
    return ((psn - base) << 8) >> 8;
  }

  void waitIn(Backlog backlog, Consumer<Packet> then) {
    delivery = then;
    payload = payload.limit() == 0 ? Bytes.EMPTY : backlog.keep(payload);
    backlog.hold(this);
  }

  @Override
  public int payloadBytes() {
    return payload.limit();
  }

  @Override
  public void release() {
    Objects.requireNonNull(delivery).accept(this);
    // Some packets are remembered, and must not keep the backlog's old buffer in memory.
    payload = Bytes.EMPTY;
  }

  void placeNoLaterThan(Frame other) {
    place =
        new Frame(Math.min(place.number(), other.number()), Math.min(place.nanos(), other.nanos()));
  }

  /** Tells whether a copy of a Send differs in what both have recorded. */
  boolean contradicts(Packet copy) {
    return opcode.kind() == Opcode.Kind.SEND
        && !(opcode.equals(copy.opcode)
            && payloadSize == copy.payloadSize
            && payload.difference(copy.payload) < 0);
  }

  boolean isCut() {
    return extensionRecorded < opcode.extensionBytes();
  }

  long address() {
    return extensionStart;
  }

  int token() {
    return (int) ((opcode.invalidates() ? extensionStart : extensionEnd) >> 32);
  }

  long accessLength() {
    return Integer.toUnsignedLong((int) extensionEnd);
  }

  /** Returns the first byte of an acknowledgement's header: 0 to 31 mean success. */
  int syndrome() {
    if (opcode.kind() != Opcode.Kind.ACKNOWLEDGE) {
      return 0;
    }
    // If it was cut off, assume the one that acknowledges least and shows no error.
    return extensionRecorded == 0 ? SEQUENCE_ERROR : (int) (extensionStart >> 56) & 0x7f;
  }

  /** Such a response names the packet that it wants next, and acknowledges those before. */
  boolean asksForResend() {
    return syndrome() == SEQUENCE_ERROR;
  }

  /** Returns whether the packet that it names arrived and was not accepted. */
  boolean refuses() {
    return syndrome() > 31 && !asksForResend();
  }

  boolean saysNotReady() {
    return syndrome() >> 5 == 1;
  }

  /** Returns how many messages a plain ACK says were completed on the connection, or else -1. */
  int completedMessages() {
    return opcode.kind() == Opcode.Kind.ACKNOWLEDGE && syndrome() <= 31 && !isCut()
        ? (int) (extensionStart >> 32) & PSN_MASK
        : -1;
  }
}
