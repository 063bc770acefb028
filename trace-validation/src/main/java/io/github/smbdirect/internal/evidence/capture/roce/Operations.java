package io.github.smbdirect.internal.evidence.capture.roce;

import io.github.smbdirect.internal.evidence.capture.flow.ConnectionEvents;
import io.github.smbdirect.internal.evidence.capture.flow.FrameOrder;
import io.github.smbdirect.internal.evidence.capture.flow.PartialSend;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Access;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Acknowledged;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Loss;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.ReadResponse;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.TransportError;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Turns one side's requests, and the peer's responses to them, into events. */
final class Operations {
  /** Limits for a capture that lacks the responses. Real queues are shorter. */
  private static final int MAX_OPEN_READS = 512;

  private static final int MAX_UNACKNOWLEDGED = 4096;

  private record Read(long first, long last) {}

  private final Side side;
  private final Channel channel;
  private final ConnectionEvents events;

  /** The first packet of the message under way. */
  private @Nullable Packet opening;

  private final PartialSend send = new PartialSend();
  private Frame latest = new Frame(0, 0);
  private final Deque<Read> reads = new ArrayDeque<>(2);
  private long lastReadResponse;

  /** The latest frame of a Read response, unless that was its last. */
  private @Nullable Frame inReadResponse;

  /** The sequence numbers whose acknowledgement covers the latest events. */
  private final Deque<Long> unacknowledged = new ArrayDeque<>(2);

  private long emitted;

  Operations(Side side, Channel channel, ConnectionEvents events) {
    this.side = side;
    this.channel = channel;
    this.events = events;
  }

  /** Drops the message under way, because packets are missing. */
  void interrupt() {
    opening = null;
  }

  /** No more packets follow. */
  void end() {
    if (opening != null) {
      events.emit(new RdmaEvent.Unfinished(side, latest));
    }
    if (inReadResponse != null) {
      events.emit(new RdmaEvent.Unfinished(side.peer(), inReadResponse));
    }
  }

  /** Takes the next request, which uses the sequence numbers up to {@code last}. */
  void request(Packet packet, long last) {
    Opcode opcode = packet.opcode;
    if (packet.isCut() || packet.disputed) {
      opening = null;
      events.gap(
          side,
          packet.frame,
          packet.disputed ? Loss.DAMAGED : Loss.SNAP_LENGTH,
          packet.disputed ? "two copies of a packet differ" : "the snap length cut off a header");
      return;
    }
    if (opcode.first()
        ? opening != null
        : opening == null || opening.opcode.kind() != opcode.kind()) {
      opening = null;
      events.gap(side, packet.frame, Loss.LOST_FRAMES, "part of a message is missing");
    }
    if (opcode.first()) {
      opening = packet;
      latest = packet.frame;
      send.reset();
    }
    if (opening == null) {
      return;
    }
    latest = FrameOrder.later(latest, packet.frame);
    send.append(packet.payload, packet.payloadSize);
    if (opcode.last()) {
      complete(opening, packet, last);
      opening = null;
    } else if (packet.payload.limit() > 0) {
      events.awaitRest(send, packet.payload.limit());
    }
  }

  void response(Packet packet) {
    reportUnansweredReads(packet.frame);
    long accepted = packet.refuses() ? packet.position - 1 : packet.position;
    int before = unacknowledged.size();
    while (!unacknowledged.isEmpty() && unacknowledged.getFirst() <= accepted) {
      unacknowledged.removeFirst();
    }
    if (unacknowledged.size() < before) {
      events.emit(new Acknowledged(side.peer(), packet.frame, emitted - unacknowledged.size()));
    }
    if (packet.refuses()) {
      events.emit(refusal(packet));
    } else if (packet.opcode.kind() == Opcode.Kind.READ_RESPONSE) {
      readResponse(packet);
    }
  }

  private void complete(Packet first, Packet last, long lastPosition) {
    Opcode.Kind kind = first.opcode.kind();
    if (kind == Opcode.Kind.OTHER_REQUEST) {
      return;
    }
    if (kind == Opcode.Kind.READ) {
      // A response that went unrecorded may be what made room for this Read.
      reportUnansweredReads(latest);
      remember(reads, new Read(last.position, lastPosition), MAX_OPEN_READS);
    }
    if (kind == Opcode.Kind.SEND) {
      boolean invalidates = last.opcode.invalidates();
      events.emit(
          send.complete(
              side, latest, invalidates ? OptionalInt.of(last.token()) : OptionalInt.empty()));
    } else {
      boolean read = kind == Opcode.Kind.READ;
      events.emit(
          new Access(side, latest, read, first.address(), first.token(), first.accessLength()));
    }
    emitted++;
    remember(unacknowledged, last.position, MAX_UNACKNOWLEDGED);
  }

  private void readResponse(Packet packet) {
    Read read = reads.peekFirst();
    if (read != null && packet.position >= read.first) {
      if (packet.position != Math.max(read.first, lastReadResponse + 1)) {
        events.gap(
            side.peer(), packet.frame, Loss.LOST_FRAMES, "part of a Read response is missing");
      }
      if (packet.position >= read.last) {
        reads.removeFirst();
        events.emit(new ReadResponse(side.peer(), packet.frame));
      }
    }
    lastReadResponse = packet.position;
    inReadResponse = packet.opcode.last() ? null : packet.frame;
  }

  private void reportUnansweredReads(Frame now) {
    if (!reads.isEmpty() && reads.removeIf(read -> channel.lacksReadResponse(read.last))) {
      events.gap(side.peer(), now, Loss.LOST_FRAMES, "the end of a Read response is missing");
    }
  }

  private TransportError refusal(Packet packet) {
    String why =
        switch (packet.syndrome()) {
          case 0x61 -> "invalid request, such as a Send too long for its receive or too many Reads";
          case 0x62 -> "remote access error: the token, the range or the rights were wrong";
          case 0x63 -> "remote operational error";
          default ->
              packet.saysNotReady()
                  ? "receiver not ready, since no receive was posted"
                  : "syndrome 0x" + Integer.toHexString(packet.syndrome());
        };
    Phrase text =
        Phrase.of(
            "The %s refused the %s's PSN %s at %s: %s.",
            side.peer(), side, packet.psn, packet.frame, why);
    ObservationKind kind =
        packet.saysNotReady()
            ? ObservationKind.RECEIVER_NOT_READY
            : ObservationKind.COMPLETION_ERROR;
    return new TransportError(side.peer(), packet.frame, kind, text);
  }

  private static <T> void remember(Deque<T> queue, T item, int limit) {
    if (queue.size() == limit) {
      queue.removeFirst();
    }
    queue.add(item);
  }
}
