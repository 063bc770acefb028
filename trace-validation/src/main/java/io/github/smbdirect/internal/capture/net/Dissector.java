package io.github.smbdirect.internal.capture.net;

import io.github.smbdirect.internal.rdma.Frame;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Strips a frame down to its TCP segment or RoCE packet. Checksums are not looked at. */
public final class Dissector {
  private static final int IPV4 = 0x0800;
  private static final int IPV6 = 0x86dd;
  private static final int ROCE_V1 = 0x8915;
  private static final int BRIDGED_ETHERNET = 0x6558;
  private static final int ERSPAN_2 = 0x88be;
  private static final int ERSPAN_3 = 0x22eb;
  private static final int ROCE_V2_PORT = 4791;
  private static final int VXLAN_PORT = 4789;
  private static final int MAX_TUNNELS = 4;
  private static final int MAX_LENGTH = 1 << 24;
  private static final Address NONE = new Address(0, 0);

  private final Consumer<Datagram> tcp;
  private final BiConsumer<Datagram, String> roce;
  private int tunnels;

  /** {@code roce} is also given the name of the version. */
  public Dissector(Consumer<Datagram> tcp, BiConsumer<Datagram, String> roce) {
    this.tcp = tcp;
    this.roce = roce;
  }

  /** Dissects one frame, or returns false if its link type is not supported. */
  public boolean dissect(Frame frame, int linkType, Bytes captured, int length) {

    int onWire = Math.max(captured.limit(), Math.min(length, MAX_LENGTH));
    Datagram link = new Datagram(frame, NONE, NONE, captured, onWire, false);
    tunnels = 0;
    switch (linkType) {
      case 1 -> typed(link, 12, 14); // Ethernet
      case 113 -> typed(link, 14, 16); // Linux cooked v1
      case 276 -> typed(link, 0, 20); // Linux cooked v2
      case 12, 14, 101, 228, 229 -> ip(link, 0); // raw IP
      case 0, 108 -> ip(link, 4); // BSD and Windows loopback
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Follows the EtherType at {@code typeAt}, through any VLAN tags. */
  private void typed(Datagram outer, int typeAt, int payloadAt) {
    Bytes bytes = outer.captured();
    if (payloadAt > bytes.limit()) {
      return;
    }
    int type = bytes.getChar(typeAt);
    int at = payloadAt;
    while ((type == 0x8100 || type == 0x88a8 || type == 0x9100) && at + 4 <= bytes.limit()) {
      type = bytes.getChar(at + 2);
      at += 4;
    }
    if (type == IPV4 || type == IPV6) {
      ip(outer, at);
    } else if (type == ROCE_V1 && at + 40 <= bytes.limit()) {
      // The global route header is laid out like IPv6.
      roce.accept(ipv6Payload(outer, at), "RoCEv1");
    }
  }

  private void ip(Datagram outer, int at) {
    Bytes bytes = outer.captured();
    int version = at < bytes.limit() ? (bytes.get(at) >> 4) & 15 : 0;
    if (version == 4 && at + 20 <= bytes.limit()) {
      ipv4(outer, at);
    } else if (version == 6 && at + 40 <= bytes.limit()) {
      extensions(ipv6Payload(outer, at), bytes.get(at + 6) & 255);
    }
  }

  private void ipv4(Datagram outer, int at) {
    Bytes bytes = outer.captured();
    int headerLength = (bytes.get(at) & 15) * 4;
    // Under segmentation offload the adapter fills in the length later.
    int total = bytes.getChar(at + 2) == 0 ? outer.length() - at : bytes.getChar(at + 2);
    int fragment = bytes.getChar(at + 6);
    if (headerLength < 20 || total < headerLength || (fragment & 0x1fff) != 0) {
      return;
    }
    transport(
        new Datagram(
            outer.frame(),
            Address.ipv4(bytes, at + 12),
            Address.ipv4(bytes, at + 16),
            bytes.part(at + headerLength, total - headerLength),
            total - headerLength,
            (fragment & 0x2000) != 0),
        bytes.get(at + 9) & 255);
  }

  private static Datagram ipv6Payload(Datagram outer, int at) {
    Bytes bytes = outer.captured();
    int length = bytes.getChar(at + 4) == 0 ? outer.length() - at - 40 : bytes.getChar(at + 4);
    return new Datagram(
        outer.frame(),
        Address.ipv6(bytes, at + 8),
        Address.ipv6(bytes, at + 24),
        bytes.part(at + 40, length),
        length,
        false);
  }

  private void extensions(Datagram payload, int firstHeader) {
    Bytes bytes = payload.captured();
    int header = firstHeader;
    int at = 0;
    boolean fragment = false;
    while (at + 8 <= bytes.limit()) {
      int size =
          switch (header) {
            case 0, 43, 60 -> ((bytes.get(at + 1) & 255) + 1) * 8; // options and routing
            case 51 -> ((bytes.get(at + 1) & 255) + 2) * 4; // authentication
            case 44 -> 8; // fragment
            default -> 0;
          };
      if (size == 0) {
        Datagram rest = payload.inner(at, payload.length() - at);
        transport(
            new Datagram(
                rest.frame(),
                rest.source(),
                rest.destination(),
                rest.captured(),
                rest.length(),
                fragment),
            header);
        return;
      }
      if (header == 44) {
        if (bytes.getChar(at + 2) >> 3 != 0) {
          return;
        }
        fragment = (bytes.get(at + 3) & 1) != 0;
      }
      header = bytes.get(at) & 255;
      at += size;
    }
  }

  private void transport(Datagram datagram, int protocol) {
    if (datagram.captured().limit() < 8) {
      return;
    }
    switch (protocol) {
      case 6 -> tcp.accept(datagram);
      case 17 -> udp(datagram);
      case 47 -> gre(datagram);
      default -> {}
    }
  }

  private void udp(Datagram datagram) {
    int port = datagram.captured().getChar(2);
    // UDP's own length also covers the fragments that follow.
    int length = datagram.fragment() ? datagram.captured().getChar(4) : datagram.length();
    if (port == ROCE_V2_PORT && length >= 8) {
      roce.accept(datagram.inner(8, length - 8), "RoCEv2");
    } else if (port == VXLAN_PORT) {
      tunnelled(datagram, 16);
    }
  }

  private void gre(Datagram datagram) {
    Bytes bytes = datagram.captured();
    int flags = bytes.getChar(0);
    // A checksum, a key and a sequence number take four bytes each.
    int at = 4 + 4 * Integer.bitCount(flags & 0xb000);
    int type = bytes.getChar(2);
    if (type == BRIDGED_ETHERNET) {
      tunnelled(datagram, at);
    } else if (type == ERSPAN_2) {
      // Without a sequence number it is type I, which has no header of its own.
      tunnelled(datagram, (flags & 0x1000) == 0 ? at : at + 8);
    } else if (type == ERSPAN_3 && at + 12 <= bytes.limit()) {
      tunnelled(datagram, at + ((bytes.get(at + 11) & 1) == 0 ? 12 : 20));
    }
  }

  private void tunnelled(Datagram outer, int ethernetAt) {
    if (++tunnels <= MAX_TUNNELS) {
      typed(outer, ethernetAt + 12, ethernetAt + 14);
    }
  }
}
