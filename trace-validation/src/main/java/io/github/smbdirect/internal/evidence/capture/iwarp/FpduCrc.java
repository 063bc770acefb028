package io.github.smbdirect.internal.evidence.capture.iwarp;

import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import java.util.zip.CRC32C;

/**
 * Tells a damaged FPDU by its CRC (RFC 5044 section 4.4). The field is there even when it is not in
 * use, and offload may spoil it, so a wrong one counts only in a direction that has right ones.
 */
final class FpduCrc {
  private static final int CRC_BYTES = 4;

  /** After so many wrong ones from the start, none is looked at. */
  private static final int MAX_TRIES = 8;

  private enum Check {
    RIGHT,
    WRONG,
    NOT_IN_USE,
    NOT_RECORDED
  }

  private final TcpStream bytes;
  private final MpaStream stream;
  private final CRC32C crc = new CRC32C();
  private boolean hadRight;
  private int tries;

  FpduCrc(TcpStream bytes, MpaStream stream) {
    this.bytes = bytes;
    this.stream = stream;
  }

  /** Takes the FPDU from {@code start} to {@code end}. */
  boolean isDamaged(long start, long end) {
    if (!hadRight && tries++ >= MAX_TRIES) {
      return false;
    }
    Check own = check(start, end);
    hadRight |= own == Check.RIGHT;
    if (hadRight || own != Check.WRONG) {
      return hadRight && (own == Check.WRONG || own == Check.NOT_IN_USE);
    }
    // With no right CRC so far, the next FPDU decides. If that is malformed, this length is wrong.
    Fpdu next = Fpdu.at(stream, end);
    return next != null
        && (!next.isWellFormed() || check(end, stream.skip(end, next.size())) == Check.RIGHT);
  }

  private Check check(long start, long end) {
    byte[] field = new byte[CRC_BYTES];
    crc.reset();
    if (bytes.read(end - CRC_BYTES, field, 0, CRC_BYTES) < CRC_BYTES
        || !bytes.addTo(crc, start, end - CRC_BYTES)) {
      return Check.NOT_RECORDED;
    }
    int given = Integer.reverseBytes(Bytes.of(field).getInt(0));
    return given == (int) crc.getValue()
        ? Check.RIGHT
        : given == 0 ? Check.NOT_IN_USE : Check.WRONG;
  }
}
