package io.github.smbdirect.verbs.internal;

import static io.github.smbdirect.internal.support.Requirements.requireResolved;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteOrder;

/** Converts to and from {@code sockaddr_in} and {@code sockaddr_in6}. */
final class SocketAddresses {
  private static final ValueLayout.OfChar PORT =
      ValueLayout.JAVA_CHAR.withOrder(ByteOrder.BIG_ENDIAN);

  private SocketAddresses() {}

  static MemorySegment encode(Arena arena, SocketAddress address) throws UnknownHostException {
    InetSocketAddress socket = (InetSocketAddress) address;
    requireResolved(socket);
    MemorySegment bytes = MemorySegment.ofArray(socket.getAddress().getAddress());
    MemorySegment encoded = Struct.SOCKADDR_IN6.allocate(arena);
    if (socket.getAddress() instanceof Inet6Address inet6) {
      Member.IN6_FAMILY.set(encoded, Constants.AF_INET6);
      Member.IN6_PORT.slice(encoded).set(PORT, 0, (char) socket.getPort());
      Member.IN6_ADDR.slice(encoded).copyFrom(bytes);
      Member.IN6_SCOPE_ID.set(encoded, inet6.getScopeId());
    } else {
      Member.IN_FAMILY.set(encoded, Constants.AF_INET);
      Member.IN_PORT.slice(encoded).set(PORT, 0, (char) socket.getPort());
      Member.IN_ADDR.slice(encoded).copyFrom(bytes);
    }
    return encoded;
  }

  static InetSocketAddress decode(long pointer) throws UnknownHostException {
    MemorySegment encoded = Struct.SOCKADDR_IN6.at(pointer);
    long family = Member.IN_FAMILY.get(encoded);
    if (family == Constants.AF_INET) {
      return new InetSocketAddress(
          InetAddress.getByAddress(Member.IN_ADDR.slice(encoded).toArray(JAVA_BYTE)),
          Member.IN_PORT.slice(encoded).get(PORT, 0));
    }
    if (family != Constants.AF_INET6) {
      throw new UnknownHostException("address family " + family + " is neither IPv4 nor IPv6");
    }
    byte[] bytes = Member.IN6_ADDR.slice(encoded).toArray(JAVA_BYTE);
    int scope = Member.IN6_SCOPE_ID.getInt(encoded);
    return new InetSocketAddress(
        scope == 0
            ? InetAddress.getByAddress(bytes)
            : Inet6Address.getByAddress(null, bytes, scope),
        Member.IN6_PORT.slice(encoded).get(PORT, 0));
  }
}
