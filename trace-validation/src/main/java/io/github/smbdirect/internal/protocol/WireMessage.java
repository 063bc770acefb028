package io.github.smbdirect.internal.protocol;

import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;

/** The three messages of MS-SMBD 2.2, read from the bytes of a Send. */
public enum WireMessage {
  REQUEST(
      "Request",
      "minVersion",
      "maxVersion",
      "reserved",
      "creditsRequested",
      "preferredSendSize",
      "maxReceiveSize",
      "maxFragmentedSize"),
  RESPONSE(
      "Response",
      "minVersion",
      "maxVersion",
      "negotiatedVersion",
      "reserved",
      "creditsRequested",
      "creditsGranted",
      "status",
      "maxReadWriteSize",
      "preferredSendSize",
      "maxReceiveSize",
      "maxFragmentedSize"),
  DATA(
      "Data",
      "creditsRequested",
      "creditsGranted",
      "flags",
      "reserved",
      "remainingDataLength",
      "dataOffset",
      "dataLength");

  private static final int SHORTEST = 20;
  private static final int VERSION = 0x0100;
  public static final int USUAL_OFFSET = 24;

  private final String sendStep;
  private final String receiveStep;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> fields;

  WireMessage(String noun, String... fields) {
    sendStep = "Send" + noun;
    receiveStep = "Receive" + noun;
    this.fields = List.of(fields);
  }

  /** Returns the negotiate message that a side sends. */
  public static WireMessage firstOf(Side side) {
    return side == Side.INITIATOR ? REQUEST : RESPONSE;
  }

  public String sendStep() {
    return sendStep;
  }

  public String receiveStep() {
    return receiveStep;
  }

  /** Returns the message as the named step. Fields beyond the recorded bytes are unknown. */
  public Fields decode(Specification spec, String step, RawSend send) {
    return new StepDecoder(spec, this, step).decode(send);
  }

  /** Returns the fields in their order on the wire. */
  public List<String> fields() {
    return fields;
  }

  /**
   * Tells which message a Send looks like, if any. The wire has no type field, so this serves to
   * know SMB Direct from other protocols and to find one's place in it. It judges nothing.
   */
  public static Optional<WireMessage> resembling(RawSend send) {
    ByteBuffer bytes = bytes(send);
    if (bytes.remaining() < SHORTEST) {
      return Optional.empty();
    }
    boolean empty = send.length() == SHORTEST && bytes.getInt(12) == 0;
    boolean fragment =
        bytes.getInt(12) == USUAL_OFFSET
            && bytes.getInt(16) > 0
            && bytes.getInt(16) <= send.length() - USUAL_OFFSET;
    if (bytes.getChar(0) > 0
        && bytes.getInt(4) >>> 1 == 0
        && ((empty && bytes.getInt(16) == 0) || fragment)) {
      return Optional.of(DATA);
    }
    if (bytes.getChar(0) != VERSION || bytes.getChar(2) != VERSION) {
      return Optional.empty();
    }
    if (bytes.getChar(6) == 0) {
      return send.length() >= 32 && (bytes.getChar(4) == VERSION || bytes.getInt(12) < 0)
          ? Optional.of(RESPONSE)
          : Optional.empty();
    }
    return bytes.getChar(4) == 0 && Integer.toUnsignedLong(bytes.getInt(16)) > send.length()
        ? Optional.of(REQUEST)
        : Optional.empty();
  }

  public boolean resembles(RawSend send) {
    return resembling(send).equals(Optional.of(this));
  }

  /** Tells whether either version field of a first message holds SMB Direct's version. */
  public static boolean namesVersion(RawSend send) {
    ByteBuffer bytes = bytes(send);
    return bytes.remaining() >= 4 && (bytes.getChar(0) == VERSION || bytes.getChar(2) == VERSION);
  }

  /** Returns as much of a Data Transfer's payload as was recorded. */
  public static ByteBuffer payload(RawSend send) {
    ByteBuffer bytes = bytes(send);
    if (bytes.remaining() < SHORTEST) {
      return bytes.limit(0);
    }
    int from = (int) Math.min(Integer.toUnsignedLong(bytes.getInt(12)), bytes.limit());
    return bytes
        .slice(from, (int) Math.min(Integer.toUnsignedLong(bytes.getInt(16)), bytes.limit() - from))
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  private static ByteBuffer bytes(RawSend send) {
    return send.captured().slice().order(ByteOrder.LITTLE_ENDIAN);
  }
}
