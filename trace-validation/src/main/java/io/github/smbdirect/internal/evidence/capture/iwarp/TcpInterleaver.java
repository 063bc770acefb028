package io.github.smbdirect.internal.evidence.capture.iwarp;

import io.github.smbdirect.internal.evidence.capture.flow.ConnectionEvents;
import io.github.smbdirect.internal.evidence.capture.flow.FrameOrder;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Closed;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Loss;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges the two directions of a TCP connection: in the order of the capture, except that no
 * segment goes before the bytes that it acknowledges. A sender cannot have acted on bytes that it
 * had not received, so this order is right whatever the clocks were.
 */
final class TcpInterleaver {
  /** Anything longer may be several segments that the capture host merged. */
  private static final int PLAIN_SEGMENT_BYTES = 1460;

  private record Lane(Side side, TcpStream stream, Deframer deframer) {}

  private final Lane initiator;
  private final Lane listener;
  private final FrameOrder frameOrder;
  private final ConnectionEvents events;

  TcpInterleaver(
      TcpStream fromInitiator,
      TcpStream fromListener,
      FrameOrder frameOrder,
      ConnectionEvents events) {
    this.frameOrder = frameOrder;
    this.events = events;
    MpaStartup startup = new MpaStartup();
    initiator = lane(Side.INITIATOR, fromInitiator, startup, events);
    listener = lane(Side.LISTENER, fromListener, startup, events);
  }

  private static Lane lane(
      Side side, TcpStream stream, MpaStartup startup, ConnectionEvents events) {
    return new Lane(side, stream, new Deframer(side, stream, startup, events));
  }

  long searchedBytes() {
    return initiator.deframer.searchedBytes() + listener.deframer.searchedBytes();
  }

  /** Delivers a segment or gives up a hole. Returns false if nothing waits. */
  boolean step() {
    Segment one = initiator.stream.head();
    Segment other = listener.stream.head();
    if (one != null && (other == null || frameOrder.before(one.frame(), other.frame()))) {
      step(initiator, one, listener, other);
    } else if (other != null) {
      step(listener, other, initiator, one);
    }
    return one != null || other != null;
  }

  /** Reports the bytes that were sent after the last ones recorded. */
  void finish(Frame last) {
    for (Lane lane : List.of(initiator, listener)) {
      if (lane.stream.highest() > lane.stream.next()) {
        lose(lane, lane.stream.highest(), last);
      }
      lane.deframer.end();
    }
  }

  private void step(Lane lane, Segment head, Lane peer, @Nullable Segment peerHead) {
    if (head.start() > lane.stream.next()) {
      lose(lane, head.start(), head.frame());
    } else if (head.ack() <= peer.stream.next()) {
      deliver(lane, head);
    } else if (peerHead == null || peerHead.start() > peer.stream.next()) {
      lose(
          peer,
          peerHead == null ? head.ack() : Math.min(head.ack(), peerHead.start()),
          head.frame());
    } else if (peerHead.ack() <= lane.stream.next()) {
      deliver(peer, peerHead);
    } else if (!untangle(lane, head, peer, peerHead) && !untangle(peer, peerHead, lane, head)) {
      String cause =
          "frames %s and %s acknowledge each other, so their order is unknown"
              .formatted(head.frame().number(), peerHead.frame().number());
      events.gap(lane.side, head.frame(), Loss.UNREADABLE, cause);
      events.gap(peer.side, head.frame(), Loss.UNREADABLE, cause);
      deliver(lane, head);
    }
  }

  /**
   * When two segments acknowledge each other, one has a later acknowledgement than its first bytes
   * had. Delivers those bytes if that can be shown to be {@code head}.
   */
  private boolean untangle(Lane lane, Segment head, Lane peer, Segment peerHead) {
    boolean retransmitted = lane.stream.lowestAck() <= peer.stream.next();
    boolean merged =
        peerHead.ack() < head.end()
            && head.ack() >= peerHead.end()
            && peerHead.end() - peerHead.start() <= PLAIN_SEGMENT_BYTES;
    if (retransmitted || head.kind() != Segment.Kind.DATA) {
      deliver(lane, head);
    } else if (merged) {
      deliver(lane, head.part(head.start(), peerHead.ack()));
    } else {
      return false;
    }
    return true;
  }

  private void deliver(Lane lane, Segment segment) {
    if (segment.kind() == Segment.Kind.DATA) {
      lane.deframer.advance(segment);
    } else if (events.isOpen()) {
      boolean reset = segment.kind() == Segment.Kind.RESET;
      String how = (reset ? "reset" : "closed") + " the TCP connection";
      events.emit(new Closed(lane.side, segment.frame(), how, reset));
    }
    lane.stream.delivered(segment);
    if (segment.kind() == Segment.Kind.FIN) {
      if (lane.stream.highest() > segment.end()) {
        events.gap(lane.side, segment.frame(), Loss.DAMAGED, "bytes follow a FIN");
      }
      lane.deframer.end();
      lane.deframer.skipTo(segment.end());
    }
  }

  private void lose(Lane lane, long upTo, Frame noticed) {
    long count = upTo - lane.stream.next();
    String cause = Text.count(count, "byte") + " of the TCP stream went unrecorded";
    events.gap(lane.side, noticed, Loss.LOST_FRAMES, cause);
    lane.deframer.skipTo(upTo);
    lane.stream.moveTo(upTo);
  }
}
