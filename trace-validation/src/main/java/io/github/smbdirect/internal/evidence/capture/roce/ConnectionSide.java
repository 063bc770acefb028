package io.github.smbdirect.internal.evidence.capture.roce;

import io.github.smbdirect.internal.protocol.Side;

/**
 * One side of a connection. It is free until a {@link OneWay} has been found to hold its packets.
 */
record ConnectionSide(RoceConnection connection, Side side) {
  ConnectionSide opposite() {
    return new ConnectionSide(connection, side.peer());
  }

  boolean isFree() {
    return connection.lacks(side);
  }

  /** Like {@link #admits}, but content with the right queue pair. For when nothing fits better. */
  boolean tolerates(Packet packet) {
    return admits(packet) || (isFree() && connection.handshake.names(side, packet.queuePair));
  }

  /** Returns whether it is free, and its handshake message follows that frame. */
  boolean wasOfferedAfter(long frame) {
    CmMessage introduction = connection.handshake.introduction(side);
    return isFree() && introduction != null && introduction.frame.number() > frame;
  }

  /** Returns whether the handshake lets this be the side's first recorded packet. */
  boolean admits(Packet packet) {
    return isFree() && connection.handshake.admits(side, packet);
  }
}
