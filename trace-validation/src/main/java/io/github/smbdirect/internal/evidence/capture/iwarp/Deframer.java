package io.github.smbdirect.internal.evidence.capture.iwarp;

import io.github.smbdirect.internal.evidence.capture.flow.ConnectionEvents;
import io.github.smbdirect.internal.evidence.capture.flow.FrameOrder;
import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Closed;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Loss;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one direction's bytes into the MPA frame and the FPDUs that follow it. A unit is read by
 * looking ahead when its first byte is delivered, and takes effect when its last byte is.
 */
final class Deframer {
  private enum State {
    HANDSHAKE,
    FRAMED,
    SEARCHING
  }

  private final Side side;
  private final ConnectionEvents events;
  private final MpaStartup startup;
  private final TcpStream bytes;
  private final MpaStream stream;
  private final FpduCrc crc;
  private final BoundarySearch search;
  private final Rdmap rdmap;
  private State state = State.SEARCHING;

  /** Where the next unit starts, or the search goes on. */
  private long cursor;

  /** What the unit that ends at the cursor does, given the frame that completes it. */
  private @Nullable Consumer<Frame> pending;

  /** The latest frame that holds part of the current unit. */
  private Frame latest = new Frame(0, 0);

  /** Whether a header broke off, which is a gap only if the capture goes on. */
  private boolean brokeOff;

  private long firstFpdu = TcpStream.UNKNOWN;
  private long searchedBytes;

  Deframer(Side side, TcpStream bytes, MpaStartup startup, ConnectionEvents events) {
    this.side = side;
    this.events = events;
    this.startup = startup;
    this.bytes = bytes;
    stream = new MpaStream(bytes);
    crc = new FpduCrc(bytes, stream);
    search = new BoundarySearch(stream);
    rdmap = new Rdmap(side, startup, events);
    cursor = bytes.next();
    if (bytes.origin() != TcpStream.UNKNOWN
        || MpaFrame.sender(Bytes.of(stream.read(cursor, 16))) != null) {
      state = State.HANDSHAKE;
    } else if (!startsWithFirstSend()) {
      events.lateStart(side);
      rdmap.interrupt();
    }
  }

  /** Returns how many bytes were searched in vain for an FPDU. */
  long searchedBytes() {
    return searchedBytes;
  }

  /** Takes the next segment, while the stream still holds it. */
  void advance(Segment segment) {
    if (brokeOff) {
      brokeOff = false;
      events.gap(side, segment.frame(), Loss.UNREADABLE, "the rest of a header came too late");
    }
    latest = FrameOrder.later(latest, segment.frame());
    while (pending != null ? cursor <= segment.end() : cursor < segment.end()) {
      if (pending != null) {
        pending.accept(latest);
        pending = null;
        continue;
      }
      latest = segment.frame();
      switch (state) {
        case HANDSHAKE -> readHandshake();
        case FRAMED -> readFpdu(segment);
        case SEARCHING -> search(segment);
      }
    }
  }

  /** No more bytes follow. */
  void end() {
    if ((pending != null || brokeOff || rdmap.inMessage()) && events.isOpen()) {
      events.emit(new RdmaEvent.Unfinished(side, latest));
    }
  }

  /** Goes on at {@code position}. The caller has reported the bytes before it as a gap. */
  void skipTo(long position) {
    brokeOff = false;
    if (cursor <= position) {
      pending = null;
      rdmap.interrupt();
    }
    if (cursor < position) {
      state = State.SEARCHING;
      cursor = position;
    }
  }

  /** Sends are numbered from 1, so a capture that opens with that one has missed none. */
  private boolean startsWithFirstSend() {
    Fpdu first = Fpdu.at(stream, cursor);
    return first != null
        && first.operation() == Fpdu.Operation.SEND
        && search.startsChain(cursor, true, false)
        && first.msn() == 1
        && first.offset() == 0;
  }

  private void readHandshake() {
    Bytes header = Bytes.of(stream.read(cursor, MpaFrame.MAX_HEADER_BYTES));
    if (MpaFrame.sender(header) != null) {
      events.open();
    }
    MpaFrame frame = MpaFrame.parse(header);
    if (frame == null) {
      headerMissing(20);
    } else if (MpaFrame.sender(header) != side) {
      loseFraming(Loss.UNREADABLE, "the stream does not start with this side's MPA frame");
    } else if (frame.size() > MpaFrame.MAX_BYTES) {
      loseFraming(Loss.UNREADABLE, "the MPA frame has more private data than it may");
    } else {
      startup.sent(side, frame);
      state = State.FRAMED;
      cursor += frame.size();
      firstFpdu = cursor;
      rdmap.begin();
      pending =
          at -> {
            frame.readDepths(side, at).ifPresent(events::emit);
            if (side == Side.LISTENER && frame.rejects()) {
              events.emit(new Closed(side, at, "rejected the MPA request", false));
            }
          };
    }
  }

  private void search(Segment segment) {
    placeMarkers();
    long from = cursor;
    cursor = search.find(segment, from, events.isOpen());
    if (cursor < segment.end()) {
      events.open();
      state = State.FRAMED;
    } else {
      searchedBytes += Math.max(0, segment.capturedEnd() - from);
    }
  }

  private void readFpdu(Segment segment) {
    boolean markersKnown = placeMarkers();
    Fpdu fpdu = Fpdu.at(stream, cursor);
    if (fpdu == null) {
      headerMissing(Fpdu.MAX_HEADER_BYTES);
      return;
    }
    long end = stream.skip(cursor, fpdu.size());
    if (!fpdu.isWellFormed()
        || !(markersKnown || isBoundary(end))
        || (isUnconfirmed(end) && swallowsOthers(segment, end))) {
      loseFraming(
          Loss.UNREADABLE,
          "frame " + segment.frame().number() + " has no valid FPDU where one is due");
      return;
    }
    int wanted = fpdu.tagged() ? 0 : fpdu.payloadSize();
    // The pages of an RDMA Write may change before it is sent again, and nothing reads its data.
    boolean disputed = bytes.takeDispute(cursor, stream.skip(cursor, fpdu.headerSize() + wanted));
    if (disputed || crc.isDamaged(cursor, end)) {
      loseFraming(
          Loss.DAMAGED, disputed ? "two copies of an FPDU differ" : "an FPDU's CRC is wrong");
      return;
    }
    if (fpdu.operation() == Fpdu.Operation.SEND) {
      search.sawSend(fpdu.msn(), cursor);
    }
    byte[] payload = stream.read(stream.skip(cursor, fpdu.headerSize()), wanted);
    pending = at -> rdmap.accept(fpdu, payload, at);
    cursor = end;
  }

  /**
   * Tells whether no CRC confirms an FPDU's length, since it is the first or its end is missing.
   */
  private boolean isUnconfirmed(long end) {
    return cursor == firstFpdu || (end >= bytes.highest() && bytes.containing(end - 1) == null);
  }

  /** Tells whether an FPDU's length is damaged, so that others begin inside it. */
  private boolean swallowsOthers(Segment first, long end) {
    for (Segment part = first;
        part != null && part.start() < end;
        part = bytes.containing(part.end())) {
      if (search.find(part, Math.max(cursor + 1, part.start()), true) < Math.min(part.end(), end)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the handshake has shown if and where this direction has markers. */
  private boolean placeMarkers() {
    MpaFrame peer = startup.frameOf(side.peer());
    if (peer == null || !peer.wantsMarkers()) {
      return peer != null;
    }
    stream.hasMarkersFrom(firstFpdu);
    return firstFpdu != TcpStream.UNKNOWN;
  }

  /** An unexpected marker inside an FPDU would pass for payload, but it also moves the end. */
  private boolean isBoundary(long position) {
    if (stream.endsSegment(position)) {
      return true;
    }
    Fpdu following = Fpdu.at(stream, position);
    return following == null ? !stream.endsSegment(position + 4) : following.isWellFormed();
  }

  private void headerMissing(int size) {
    if (stream.isCut(cursor, size)) {
      loseFraming(Loss.SNAP_LENGTH, "the snap length cut off a header");
    } else {
      brokeOff = true;
      startSearching();
    }
  }

  private void loseFraming(Loss loss, String cause) {
    events.gap(side, latest, loss, cause);
    startSearching();
  }

  private void startSearching() {
    rdmap.interrupt();
    state = State.SEARCHING;
    cursor++;
  }
}
