package io.github.smbdirect.internal.protocol;

/** The ports on which an SMB server listens. */
public final class Ports {
  /** For TCP, RoCE and InfiniBand. */
  public static final int SMB = 445;

  public static final int IWARP = 5445;

  private Ports() {}

  public static boolean isSmb(int port) {
    return port == SMB || port == IWARP;
  }
}
