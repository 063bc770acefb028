package io.github.smbdirect.internal.evidence.capture.iwarp;

import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import java.util.EnumMap;
import java.util.Map;

/**
 * Finds where an FPDU starts, when the bytes before it are missing.
 *
 * <p>Payload can look like a header: it may be a capture of iWARP, being copied over iWARP. So a
 * candidate must start a chain of headers, each where the length of the one before puts it, whose
 * sequence numbers and offsets run on. The chain must also end where a TCP segment ends, or be too
 * long to fit inside another FPDU, since an enclosing header or CRC would have broken it by then.
 */
final class BoundarySearch {
  private static final int ENOUGH_HEADERS = 4;
  private static final int MAX_HEADERS = 64;
  private static final int MAX_FPDU_BYTES = 65_544;
  private static final int MIN_SEND_BYTES = 24;

  private final MpaStream stream;
  private int lastMsn;
  private long lastSendAt = TcpStream.UNKNOWN;

  BoundarySearch(MpaStream stream) {
    this.stream = stream;
  }

  /** Notes a Send that is beyond doubt. Later ones must have numbers that can follow from it. */
  void sawSend(int msn, long position) {
    lastMsn = msn;
    lastSendAt = position;
  }

  /** Returns the first boundary in a segment from {@code from} on, or else the segment's end. */
  long find(Segment segment, long from, boolean knownIwarp) {
    Bytes bytes = segment.captured();
    for (int i = (int) (from - segment.start()); i < bytes.limit(); i++) {
      boolean possible =
          i + 3 >= bytes.limit() || Fpdu.isCleanControl(bytes.get(i + 2), bytes.get(i + 3));
      if (possible && startsChain(segment.start() + i, i == 0, knownIwarp)) {
        return segment.start() + i;
      }
    }
    return segment.end();
  }

  boolean startsChain(long start, boolean startsSegment, boolean knownIwarp) {
    Map<Fpdu.Operation, Fpdu> latest = new EnumMap<>(Fpdu.Operation.class);
    // A lone tagged header has few fixed bits. A queue number or a continued offset has 32 or more.
    int strongHeaders = 0;
    int headers = 0;
    boolean anchored = false;
    long at = start;
    while (!anchored || headers < ENOUGH_HEADERS || (strongHeaders == 0 && headers < MAX_HEADERS)) {
      Fpdu fpdu = Fpdu.at(stream, at);
      if (fpdu == null) {
        break;
      }
      if (!fpdu.isWellFormed()
          || !Fpdu.isCleanControl(fpdu.header().get(2), fpdu.header().get(3))) {
        return false;
      }
      Fpdu before = latest.put(fpdu.operation(), fpdu);
      if (before == null ? !fitsEarlierSends(fpdu, at) : !follows(before, fpdu)) {
        return false;
      }
      strongHeaders += !fpdu.tagged() || (before != null && !before.last()) ? 1 : 0;
      at = stream.skip(at, fpdu.size());
      headers++;
      anchored |=
          stream.endsSegment(at) || at - start > 2 * MAX_FPDU_BYTES || headers == MAX_HEADERS;
    }
    int evidence = strongHeaders + (startsSegment ? 1 : 0) + (knownIwarp ? 1 : 0);
    return anchored && evidence >= 2;
  }

  private boolean fitsEarlierSends(Fpdu fpdu, long position) {
    if (fpdu.operation() != Fpdu.Operation.SEND || lastSendAt == TcpStream.UNKNOWN) {
      return true;
    }
    long ahead = Integer.toUnsignedLong(fpdu.msn() - lastMsn);
    return ahead == 0 ? fpdu.offset() > 0 : ahead <= (position - lastSendAt) / MIN_SEND_BYTES;
  }

  private static boolean follows(Fpdu before, Fpdu fpdu) {
    if (!before.last()) {
      return fpdu.continues(before);
    }
    return fpdu.tagged() || (fpdu.offset() == 0 && fpdu.msn() == before.msn() + 1);
  }
}
