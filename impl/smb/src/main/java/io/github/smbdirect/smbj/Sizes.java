package io.github.smbdirect.smbj;

import io.github.smbdirect.Parameters;

/**
 * The most data that one SMB2 request can move on a connection.
 *
 * @param outbound in a message to the server
 * @param inbound in a message from it
 * @param rdma by RDMA, in whole units
 */
record Sizes(int outbound, int inbound, int rdma) {
  /** What one SMB2 credit pays for, and the step in which smbj takes data to write. */
  static final int UNIT = 64 * 1024;

  static final int TRANSFORM_HEADER = 52;

  /** IOCTL has the longest headers of the requests that carry a buffer. */
  private static final int LONGEST_HEADERS = TRANSFORM_HEADER + 120;

  static Sizes of(Parameters agreed) {
    return new Sizes(
        agreed.maxFragmentedSendSize() - LONGEST_HEADERS,
        agreed.maxFragmentedReceiveSize() - LONGEST_HEADERS,
        wholeUnits(agreed.maxReadWriteSize()));
  }

  /**
   * Returns {@code wanted} if there is room for it, and else as many units as there is room for.
   */
  static int fit(int wanted, int room) {
    return wanted <= room ? wanted : wholeUnits(room);
  }

  static int wholeUnits(int bytes) {
    return bytes / UNIT * UNIT;
  }
}
