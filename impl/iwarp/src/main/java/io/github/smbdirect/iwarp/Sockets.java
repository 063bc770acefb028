package io.github.smbdirect.iwarp;

import static io.github.smbdirect.internal.support.Requirements.requireResolved;

import io.github.smbdirect.internal.support.Endpoints;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;

/** Opens and closes sockets. */
final class Sockets {
  /** IPv6 and TCP with time stamps. */
  private static final int HEADERS = 72;

  private static final int LEAST_MTU = 576;
  private static final int USUAL_MTU = 1500;

  private Sockets() {}

  /** Returns the address that a connection to {@code remote} really reaches. */
  static InetSocketAddress target(InetSocketAddress remote) throws UnknownHostException {
    requireResolved(remote);
    return remote.getAddress().isAnyLocalAddress()
        ? new InetSocketAddress(InetAddress.getLoopbackAddress(), remote.getPort())
        : remote;
  }

  /** A link knows its own address before it connects. */
  static SocketChannel boundFor(InetSocketAddress remote) throws IOException {
    InetAddress source;
    // Connecting a datagram socket looks up the route and sends nothing.
    try (DatagramChannel route = DatagramChannel.open()) {
      source = ((InetSocketAddress) route.connect(remote).getLocalAddress()).getAddress();
    } catch (SocketException e) {
      throw new ConnectException(
          "no connection with " + Endpoints.show(remote) + ": " + e.getMessage());
    }
    SocketChannel channel = SocketChannel.open();
    try {
      return channel.bind(new InetSocketAddress(source, 0));
    } catch (IOException e) {
      close(channel);
      throw e;
    }
  }

  /**
   * An FPDU should fit one TCP segment (RFC 5044, 4.5). Java hides the MSS, so the MTU stands in.
   */
  static int largestFpdu(InetAddress local) {
    if (local.isLoopbackAddress()) {
      return Fpdu.LARGEST_SENT;
    }
    int mtu;
    try {
      NetworkInterface device = NetworkInterface.getByInetAddress(local);
      mtu = device == null ? USUAL_MTU : Math.max(LEAST_MTU, device.getMTU());
    } catch (SocketException _) {
      mtu = USUAL_MTU;
    }
    return Math.min(Fpdu.LARGEST_SENT, mtu - HEADERS) & -Fpdu.ALIGNMENT;
  }

  static void close(Closeable resource) {
    try {
      resource.close();
    } catch (IOException _) {
      // The descriptor is released even so, and nothing was waiting to be written.
    }
  }
}
