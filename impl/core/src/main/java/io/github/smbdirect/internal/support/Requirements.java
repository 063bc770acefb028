package io.github.smbdirect.internal.support;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** The checks that every fabric makes of its arguments. */
public final class Requirements {
  private Requirements() {}

  public static void requireWithin(String what, int value, int least, int most) throws IOException {
    if (value < least || value > most) {
      throw new IOException("the %s %d is outside %d to %d".formatted(what, value, least, most));
    }
  }

  public static void requireResolved(InetSocketAddress address) throws UnknownHostException {
    if (address.isUnresolved()) {
      throw new UnknownHostException("unknown host " + address.getHostString());
    }
  }
}
