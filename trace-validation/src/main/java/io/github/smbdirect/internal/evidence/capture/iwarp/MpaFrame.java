package io.github.smbdirect.internal.evidence.capture.iwarp;

import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.ReadDepths;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * An MPA Request or Reply frame (RFC 5044 section 7.1, RFC 6581 section 9).
 *
 * @param size with the private data
 * @param depths the enhanced word with IRD, ORD and their flags, if there is one
 */
record MpaFrame(int flags, int size, OptionalInt depths) {
  static final int MAX_HEADER_BYTES = 24;
  static final int MAX_BYTES = 20 + 512;

  private static final Bytes REQUEST = key("MPA ID Req Frame");
  private static final Bytes REPLY = key("MPA ID Rep Frame");

  /** Enough of a key to tell the two apart. */
  private static final int TELLING_BYTES = 10;

  private static final int DEPTH_MASK = 0x3fff;

  /** Returns who sends a frame that starts with these bytes, or null if they are no MPA key. */
  static @Nullable Side sender(Bytes bytes) {
    if (bytes.limit() < TELLING_BYTES || !mayStart(bytes)) {
      return null;
    }
    return bytes.difference(REQUEST) < 0 ? Side.INITIATOR : Side.LISTENER;
  }

  static boolean mayStart(Bytes bytes) {
    return bytes.difference(REQUEST) < 0 || bytes.difference(REPLY) < 0;
  }

  /** Returns null if too little was recorded. */
  static @Nullable MpaFrame parse(Bytes bytes) {
    if (bytes.limit() < 20) {
      return null;
    }
    int privateBytes = bytes.getChar(18);
    boolean enhanced = (bytes.get(16) & 0x10) != 0 && bytes.get(17) >= 2 && privateBytes >= 4;
    return new MpaFrame(
        bytes.get(16),
        20 + privateBytes,
        enhanced && bytes.limit() >= 24 ? OptionalInt.of(bytes.getInt(20)) : OptionalInt.empty());
  }

  /** Returns whether the sender wants markers in what it receives. */
  boolean wantsMarkers() {
    return (flags & 0x80) != 0;
  }

  boolean rejects() {
    return (flags & 0x20) != 0;
  }

  /** Returns whether the initiator is to start with a ready-to-receive message. */
  boolean peerToPeer() {
    return depths.orElse(0) < 0;
  }

  /** All ones in a depth means that the upper layer negotiates it instead. */
  Optional<ReadDepths> readDepths(Side side, Frame frame) {
    int inbound = (depths.orElse(-1) >> 16) & DEPTH_MASK;
    int outbound = depths.orElse(-1) & DEPTH_MASK;
    return inbound == DEPTH_MASK || outbound == DEPTH_MASK
        ? Optional.empty()
        : Optional.of(new ReadDepths(side, frame, inbound, outbound));
  }

  private static Bytes key(String text) {
    return Bytes.of(text.getBytes(StandardCharsets.US_ASCII));
  }
}
