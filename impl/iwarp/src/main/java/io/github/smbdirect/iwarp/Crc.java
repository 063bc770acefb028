package io.github.smbdirect.iwarp;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** The CRC of one FPDU after another. On a connection without CRCs it sums nothing, and gives 0. */
final class Crc {
  private final CRC32C sum = new CRC32C();
  private final boolean inUse;

  Crc(boolean inUse) {
    this.inUse = inUse;
  }

  boolean inUse() {
    return inUse;
  }

  void reset() {
    sum.reset();
  }

  void add(ByteBuffer bytes) {
    if (inUse) {
      sum.update(bytes);
    }
  }

  /** Returns the FPDU's last four bytes as a big-endian number. */
  int trailer() {
    return Integer.reverseBytes((int) sum.getValue());
  }
}
