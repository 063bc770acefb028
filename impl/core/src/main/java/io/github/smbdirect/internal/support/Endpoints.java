package io.github.smbdirect.internal.support;

import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Writes socket addresses. */
public final class Endpoints {
  private Endpoints() {}

  /** Returns {@code address:port}, with an IPv6 address in brackets. */
  public static String show(InetSocketAddress endpoint) {
    InetAddress address = endpoint.getAddress();
    String host = address == null ? endpoint.getHostString() : address.getHostAddress();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + endpoint.getPort();
  }
}
