package io.github.smbdirect.internal.limits;

import java.util.Locale;

/** What the formulas read: a device's attributes, the kernel's settings, and the peer's habits. */
public enum Input {
  MAX_SEND_SGE(0, "The most scatter/gather entries in a Send."),
  MAX_RECV_SGE(0, "The most scatter/gather entries in a receive."),
  MAX_SGE_RD(0, "The most scatter/gather entries in an RDMA Read."),
  MAX_SGL_RD(
      0, "The number of entries above which the kernel registers an RDMA Read's memory, or 0."),
  MAX_FAST_REG_PAGE_LIST_LEN(0, "The most pages in one memory registration."),
  MAX_QP_WR(0, "The most work requests in a queue."),
  MAX_CQE(0, "The most entries in a completion queue."),
  DEVICE_CAP_FLAGS(
      0, Long.MAX_VALUE, "The capability flags, which must include fast registration."),
  IWARP(0, 1, "1 for iWARP, and 0 for RoCE or InfiniBand."),
  SEND_CREDIT_TARGET(1, 65_535, "The credits that an end asks for (default: 255)."),
  RECEIVE_CREDIT_MAX(1, 65_535, "The number of receive buffers (default: 255)."),
  SEND_SIZE(128, "The bytes in a Send (default: 1364)."),
  RECEIVE_SIZE(128, "The bytes in a receive buffer (default: 1364, or 8192 before 6.1)."),
  FRAGMENTED_SIZE(
      1, "The longest message that the client offers to receive (default: the kernel's)."),
  READ_WRITE_SIZE(1, "The server's longest RDMA transfer (default: 8388608)."),
  PAGE_SIZE(4096, "The bytes in a page (default: 4096)."),
  DESCRIPTORS(1, "The buffer descriptors in one READ or WRITE request (default: 31).");

  private final long least;
  private final long most;
  private final String meaning;

  Input(long least, String meaning) {
    this(least, 0xFFFF_FFFFL, meaning);
  }

  Input(long least, long most, String meaning) {
    this.least = least;
    this.most = most;
    this.meaning = meaning;
  }

  /** Returns the name in reports, which for an attribute is the kernel's. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String flag() {
    return "--" + key().replace('_', '-');
  }

  public String meaning() {
    return meaning;
  }

  /** Reads a decimal or hexadecimal value. {@code where} names its place in an error. */
  long parse(String text, String where) {
    long value = -1;
    if (text.matches("\\d{1,18}")) {
      value = Long.parseLong(text);
    } else if (text.matches("0x\\p{XDigit}{1,15}")) {
      value = Long.parseLong(text.substring(2), 16);
    }
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "%s: %s is \"%s\", not a whole number from %d to %d"
              .formatted(where, key(), text, least, most));
    }
    return value;
  }
}
