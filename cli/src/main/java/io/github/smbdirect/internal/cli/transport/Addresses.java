package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.internal.text.Text;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code HOST[:PORT]}. */
public final class Addresses {
  /** SMB Direct's port on iWARP. */
  static final int IWARP_PORT = 5445;

  private static final int SMB_PORT = 445;

  public static final String PORT_HELP =
      " The default port is 5445 on iWARP, and 445 on RoCE and InfiniBand.";

  public static final String LOOPBACK = "127.0.0.1";
  public static final String WILDCARD = "0.0.0.0";

  /** To a listener, every address of IPv4 and IPv6. */
  static final String EVERYWHERE = "::";

  private static final Pattern WITH_PORT = Pattern.compile("(\\[[^\\]]*\\]|[^:]*):([^:]*)");

  private Addresses() {}

  static boolean hasPort(String text) {
    return hostAndPort(text).matches();
  }

  /** A lone number is a port. */
  private static Matcher hostAndPort(String text) {
    return WITH_PORT.matcher(text.matches("\\d+") ? ":" + text : text);
  }

  public static InetSocketAddress parse(String text, String defaultHost) {
    return parse(text, defaultHost, IWARP_PORT);
  }

  /** Reads the address of the listener that a command is to test, which has no default. */
  public static InetSocketAddress tested(String text) {
    InetSocketAddress address = parse(text, WILDCARD);
    if (address.getAddress().isAnyLocalAddress()) {
      throw new IllegalArgumentException("name the listener to test, as HOST or HOST:PORT");
    }
    return address;
  }

  /** Reads the address of an SMB server on TCP, which {@code option} gave. */
  public static InetSocketAddress server(String option, String text) {
    InetSocketAddress server = parse(text, LOOPBACK, SMB_PORT);
    if (text.isEmpty() || server.getPort() == 0) {
      throw new IllegalArgumentException(option + " " + Text.quote(text) + " names no server");
    }
    return server;
  }

  static InetSocketAddress parse(String text, String defaultHost, int defaultPort) {
    Matcher both = hostAndPort(text);
    boolean hasPort = both.matches();
    String host = hasPort ? both.group(1) : text;
    if (hasPort
        && !(both.group(2).matches("\\d{1,5}") && Integer.parseInt(both.group(2)) <= 65535)) {
      throw new IllegalArgumentException(
          "the port in " + Text.quote(text) + " must be a number from 0 to 65535");
    }
    try {
      return new InetSocketAddress(
          InetAddress.getByName(host.isEmpty() ? defaultHost : host),
          hasPort ? Integer.parseInt(both.group(2)) : defaultPort);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("unknown host " + Text.quote(host), e);
    }
  }
}
