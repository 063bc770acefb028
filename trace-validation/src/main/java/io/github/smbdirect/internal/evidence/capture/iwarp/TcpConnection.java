package io.github.smbdirect.internal.evidence.capture.iwarp;

import io.github.smbdirect.internal.evidence.capture.flow.Backlog;
import io.github.smbdirect.internal.evidence.capture.flow.CaptureContext;
import io.github.smbdirect.internal.evidence.capture.flow.ConnectionEvents;
import io.github.smbdirect.internal.evidence.capture.flow.FrameOrder;
import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import io.github.smbdirect.internal.evidence.capture.net.Datagram;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaSink.Route;
import io.github.smbdirect.internal.evidence.capture.rdma.Transport;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One TCP connection, which may turn out to carry iWARP. Its ends are numbered 0 and 1. */
final class TcpConnection {
  /** A flow that shows no FPDU in this many bytes is something else. */
  private static final int MAX_SEARCHED_BYTES = 4 << 20;

  /** Sequence numbers this close to a connection's latest ones belong to it. */
  static final int NEAR = 1 << 24;

  private final CaptureContext context;
  private final TcpFlows.Ends ends;
  private final Frame first;
  private final TcpStream[] streams = {new TcpStream(), new TcpStream()};
  private final boolean[] seen = new boolean[2];
  private final boolean[] synSeen = new boolean[2];
  private final FrameOrder frameOrder = new FrameOrder();
  private int initiator = -1;
  private boolean iwarp;
  private boolean over;
  private long cutFrames;
  private int fins;
  private boolean reset;
  private boolean closed;

  /** For each end, by its own tap's clock: its latest frame that was no SYN. */
  private final long[] latestNanos = {Long.MAX_VALUE, Long.MAX_VALUE};

  private @Nullable ConnectionEvents events;
  private @Nullable TcpInterleaver interleaver;

  /** A segment's place in the backlog. */
  private final class Waiting implements Backlog.Held, BooleanSupplier {
    private final TcpStream stream;
    private final long end;
    private final int payloadBytes;

    Waiting(TcpStream stream, Segment segment) {
      this.stream = stream;
      end = segment.end();
      payloadBytes = segment.captured().limit();
    }

    @Override
    public int payloadBytes() {
      return payloadBytes;
    }

    @Override
    public boolean getAsBoolean() {
      return stream.next() < end;
    }

    @Override
    public void release() {
      TcpConnection.this.release(this);
    }
  }

  TcpConnection(CaptureContext context, TcpFlows.Ends ends, Frame first) {
    this.context = context;
    this.ends = ends;
    this.first = first;
  }

  boolean isIwarp() {
    return iwarp;
  }

  /** Returns whether a SYN is this connection's, and not the start of another on the same ports. */
  boolean ownsSyn(int end, TcpHeader syn, Frame frame) {
    if (synSeen[end] && closed && frame.nanos() > latestNanos[end]) {
      return false;
    }
    return streams[end].mayOriginate(syn.firstByte())
        || (syn.acknowledges()
            && streams[end].origin() == TcpStream.UNKNOWN
            && streams[1 - end].mayOriginate(syn.ack()));
  }

  /** Returns whether a SYN is only one of this connection's segments, with its flags damaged. */
  boolean isFalseSyn(int end, TcpHeader header) {
    return iwarp
        && !closed
        && header.syn()
        && header.acknowledges()
        && streams[end].distance(header.sequence()) == 0
        && streams[1 - end].distance(header.ack()) < NEAR;
  }

  boolean sawSyn(int end) {
    return synSeen[end];
  }

  /** Returns how far a segment's numbers are from this connection's. */
  long distance(int end, TcpHeader header) {
    return Math.min(
        streams[end].distance(header.sequence()),
        header.acknowledges() ? streams[1 - end].distance(header.ack()) : Long.MAX_VALUE);
  }

  void accept(int end, TcpHeader header, Datagram datagram) {
    Frame frame = datagram.frame();
    TcpStream stream = streams[end];
    seen[end] = true;
    if (!header.syn()) {
      latestNanos[end] = FrameOrder.latest(latestNanos[end], frame);
    }
    long ack =
        header.acknowledges() ? acknowledged(streams[1 - end], header, frame) : TcpStream.UNKNOWN;
    long start = stream.position(header.firstByte());
    if (header.reset()) {
      // A host that has forgotten the connection makes its sequence number up.
      long at = Math.max(stream.highest(), stream.distance(header.sequence()) < NEAR ? start : 0);
      end(stream, new Segment(Segment.Kind.RESET, frame, at, at, ack, Bytes.EMPTY));
      return;
    }
    if (header.syn()) {
      synSeen[end] = true;
      initiator = header.acknowledges() ? 1 - end : end;
      stream.originates(start);
      if (header.acknowledges()) {
        streams[1 - end].originates(ack);
      }
    }
    int length = datagram.length() - header.size();
    long stop = start + length;
    stream.reached(start);
    stream.reached(stop);
    if (length > 0 && !over) {
      Bytes captured = context.backlog().keep(datagram.captured().part(header.size(), length));
      data(stream, new Segment(Segment.Kind.DATA, frame, start, stop, ack, captured));
    }
    if (header.fin() && !datagram.fragment()) {
      end(stream, new Segment(Segment.Kind.FIN, frame, stop, stop + 1, ack, Bytes.EMPTY));
    }
  }

  /** Delivers all that waits, and ends the connection. */
  void finish(boolean crowdedOut) {
    while (!over && step()) {}
    if (!over && interleaver != null && events != null && events.isOpen()) {
      interleaver.finish(context.last());
      if (crowdedOut && fins == 0 && !reset) {
        events.crowdedOut();
      }
      context.addCutFrames(cutFrames);
      events.end();
    }
    drop();
  }

  private long acknowledged(TcpStream peer, TcpHeader header, Frame frame) {
    long ack = peer.position(header.ack());
    peer.reached(ack);
    Segment answered = peer.containing(ack - 1);
    if (answered != null) {
      frameOrder.answered(answered.frame(), frame);
    }
    return ack;
  }

  private void data(TcpStream stream, Segment segment) {
    if (!iwarp && segment.start() == stream.origin() && !MpaFrame.mayStart(segment.captured())) {
      drop();
      return;
    }
    iwarp = iwarp || MpaFrame.sender(segment.captured()) != null;
    if (stream.add(segment)) {
      cutFrames += segment.capturedEnd() < segment.end() ? 1 : 0;
      context.backlog().hold(new Waiting(stream, segment));
    }
  }

  private void end(TcpStream stream, Segment ending) {
    closed = true;
    if (!over && stream.end(ending)) {
      reset |= ending.kind() == Segment.Kind.RESET;
      fins += ending.kind() == Segment.Kind.FIN ? 1 : 0;
      context.backlog().hold(() -> release(stream::endingWaits));
    }
  }

  private void release(BooleanSupplier stillWaits) {
    while (!over && stillWaits.getAsBoolean() && step()) {}
    if ((reset || fins == 2) && streams[0].head() == null && streams[1].head() == null) {
      finish(false);
    }
  }

  private boolean step() {
    TcpInterleaver merger = interleaver != null ? interleaver : begin();
    boolean progressed = merger.step();
    iwarp |= events != null && events.isOpen();
    if (!iwarp && merger.searchedBytes() > MAX_SEARCHED_BYTES) {
      drop();
    }
    return progressed;
  }

  /** Settles the roles and where each direction starts, now that the window shows all it will. */
  private TcpInterleaver begin() {
    for (int end = 0; end < 2; end++) {
      Segment head = streams[end].head();
      Side sender = head == null ? null : MpaFrame.sender(head.captured());
      Segment other = streams[1 - end].head();
      // If both claim one role, a key is damaged.
      if (head != null
          && sender != null
          && (other == null || MpaFrame.sender(other.captured()) != sender)) {
        // MPA's initiator need not be the one that opened the TCP connection.
        initiator = sender == Side.INITIATOR ? end : 1 - end;
        if (sender == Side.INITIATOR && streams[1 - end].origin() == TcpStream.UNKNOWN) {
          streams[1 - end].originates(head.ack());
        }
      }
    }
    int from = initiator >= 0 ? initiator : ends.port(0) > ends.port(1) ? 0 : 1;
    int to = 1 - from;
    events =
        new ConnectionEvents(
            context,
            new Route(
                ends.name(from),
                ends.name(to),
                Transport.IWARP,
                ends.port(to),
                initiator >= 0,
                first));
    for (int end = 0; end < 2; end++) {
      streams[end].begin();
      if (!seen[end]) {
        events.neverSeen(end == from ? Side.INITIATOR : Side.LISTENER);
      }
    }
    interleaver = new TcpInterleaver(streams[from], streams[to], frameOrder, events);
    return interleaver;
  }

  /** From now on only the sequence numbers are followed, to tell when the ports are used again. */
  private void drop() {
    over = true;
    streams[0].clear();
    streams[1].clear();
    events = null;
    interleaver = null;
  }
}
