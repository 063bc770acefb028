package io.github.smbdirect.iwarp;

import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Dresses what one link sends and receives as TCP segments for its capture, if it has one. */
final class LinkCapture {
  private static final int FIN = 0x01;
  private static final int SYN = 0x02;
  private static final int RST = 0x04;
  private static final int PSH = 0x08;
  private static final int ACK = 0x10;
  private static final int TCP = 6;
  private static final int HOP_LIMIT = 64;
  private static final int IPV4_HEADER = 20;
  private static final int IPV6_HEADER = 40;
  private static final int TCP_HEADER = 20;
  private static final int IPV4_CHECKSUM = 10;
  private static final int TCP_CHECKSUM = 16;
  private static final int MAX_PAYLOAD = 65_000;

  /** No operation, and a window scale of 14: Wireshark would otherwise see full windows. */
  private static final int WINDOW_SCALE_OPTION = 0x0103_030E;

  private static final class End {
    final InetSocketAddress address;
    final byte[] host;
    int sequence;
    boolean finished;

    End(InetSocketAddress address) {
      this.address = address;
      host = address.getAddress().getAddress();
    }
  }

  private final @Nullable Capture wanted;
  private final End own;
  private final End peer;
  private @Nullable Capture capture;
  private ByteBuffer packet = ByteBuffer.allocate(0);
  private End initiator;
  private End listener;

  LinkCapture(@Nullable Capture wanted, InetSocketAddress local, InetSocketAddress remote) {
    this.wanted = wanted;
    own = new End(local);
    peer = new End(remote);
    initiator = own;
    listener = peer;
  }

  void connected(boolean asInitiator) {
    initiator = asInitiator ? own : peer;
    listener = asInitiator ? peer : own;
    if (wanted != null && wanted.claim(initiator.address, listener.address)) {
      capture = wanted;
      packet = ByteBuffer.allocate(IPV6_HEADER + TCP_HEADER + MAX_PAYLOAD);
      // A port that is used again must not look like the old connection.
      own.sequence = (int) System.nanoTime();
      peer.sequence = Integer.reverse(own.sequence);
      control(initiator, listener, SYN);
      control(listener, initiator, SYN | ACK);
      control(initiator, listener, ACK);
    }
  }

  boolean isRecording() {
    return capture != null;
  }

  void sent(ByteBuffer bytes, int start, int length) {
    data(own, peer, bytes, start, length);
  }

  void sentFpdu(ByteBuffer bytes, int start, int length) {
    if (capture != null) {
      // The peer has accepted the connection.
      capture.start();
      sent(bytes, start, length);
    }
  }

  void received(ByteBuffer bytes, int start, int length) {
    data(peer, own, bytes, start, length);
  }

  void sentEnd() {
    control(own, peer, FIN | ACK);
  }

  void receivedEnd() {
    control(peer, own, FIN | ACK);
  }

  /** Ends a connection that the peer has dropped, so that another can follow it. */
  void receivedReset() {
    control(peer, own, RST | ACK);
    release();
  }

  void flush() {
    if (capture != null) {
      capture.flush();
    }
  }

  void close() {
    sentEnd();
    release();
  }

  private void release() {
    if (capture != null) {
      capture.flush();
      capture.release(initiator.address, listener.address);
      capture = null;
    }
  }

  private void control(End from, End to, int flags) {
    segment(from, to, flags, packet, 0, 0);
    from.sequence += (flags & (SYN | FIN)) == 0 || from.finished ? 0 : 1;
    from.finished |= (flags & FIN) != 0;
  }

  private void data(End from, End to, ByteBuffer bytes, int start, int length) {
    for (int done = 0; capture != null && done < length; done += MAX_PAYLOAD) {
      segment(from, to, PSH | ACK, bytes, start + done, Math.min(MAX_PAYLOAD, length - done));
    }
  }

  private void segment(End from, End to, int flags, ByteBuffer bytes, int start, int length) {
    if (capture == null || from.finished) {
      return;
    }
    int header = TCP_HEADER + ((flags & SYN) == 0 ? 0 : Integer.BYTES);
    int tcp = ipHeader(from, to, header + length);
    packet.putShort((short) from.address.getPort()).putShort((short) to.address.getPort());
    packet.putInt(from.sequence).putInt((flags & ACK) == 0 ? 0 : to.sequence);
    packet
        .put((byte) ((header / Integer.BYTES) << 4))
        .put((byte) flags)
        .putShort((short) -1)
        .putInt(0);
    if ((flags & SYN) != 0) {
      packet.putInt(WINDOW_SCALE_OPTION);
    }
    packet.put(packet.position(), bytes, start, length).position(packet.position() + length);
    // The addresses end the IP header, so they and the segment are one range.
    packet.putShort(
        tcp + TCP_CHECKSUM, checksum(tcp - 2 * from.host.length, TCP + header + length));
    capture.record(packet);
    from.sequence += length;
  }

  /** Starts the packet, and returns the header's size. */
  private int ipHeader(End from, End to, int payload) {
    packet.clear();
    if (from.address.getAddress() instanceof Inet4Address) {
      packet.putShort((short) 0x4500).putShort((short) (IPV4_HEADER + payload)).putInt(0x4000);
      packet.put((byte) HOP_LIMIT).put((byte) TCP).putShort((short) 0).put(from.host).put(to.host);
      packet.putShort(IPV4_CHECKSUM, checksum(0, 0));
    } else {
      packet
          .putInt(0x6000_0000)
          .putShort((short) payload)
          .put((byte) TCP)
          .put((byte) HOP_LIMIT)
          .put(from.host)
          .put(to.host);
    }
    return packet.position();
  }

  /** The Internet checksum of the packet from {@code start} on, with {@code extra} added. */
  private short checksum(int start, int extra) {
    long sum = extra;
    int end = packet.position();
    for (int at = start; at < end; at += Short.BYTES) {
      sum += at + 1 < end ? packet.getChar(at) : Byte.toUnsignedInt(packet.get(at)) << Byte.SIZE;
    }
    while (sum > 0xFFFF) {
      sum = (sum & 0xFFFF) + (sum >> Short.SIZE);
    }
    return (short) ~sum;
  }
}
