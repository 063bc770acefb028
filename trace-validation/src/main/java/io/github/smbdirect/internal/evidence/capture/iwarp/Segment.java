package io.github.smbdirect.internal.evidence.capture.iwarp;

import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import io.github.smbdirect.internal.input.Frame;

/**
 * A stretch of one direction's bytes, or its FIN or RST. Positions never wrap.
 *
 * @param ack the position in the other direction before which the sender had received everything
 * @param captured as much of its start as was recorded
 */
record Segment(Kind kind, Frame frame, long start, long end, long ack, Bytes captured) {
  enum Kind {
    DATA,
    FIN,
    RESET
  }

  long capturedEnd() {
    return start + captured.limit();
  }

  Segment part(long from, long to) {
    if (from == start && to == end) {
      return this;
    }
    return new Segment(kind, frame, from, to, ack, recorded(from, to));
  }

  /** Returns as much of a range as was recorded in this segment. */
  Bytes recorded(long from, long to) {
    return captured.part((int) (from - start), (int) (Math.min(to, end) - from));
  }
}
