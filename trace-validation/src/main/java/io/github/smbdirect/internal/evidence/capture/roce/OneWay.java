package io.github.smbdirect.internal.evidence.capture.roce;

import io.github.smbdirect.internal.protocol.Side;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The packets that one host sends to one queue pair of another, during one use of that number. A
 * packet does not name its sender's queue pair, so the way back has to be found: see {@link
 * Pairing}.
 */
final class OneWay {
  /** A greater jump means that the queue pair's number has been used again. */
  private static final int MAX_JUMP = 1 << 18;

  /** The limit after a disconnection, or when a new connection is about to start. */
  private static final int MAX_JUMP_BETWEEN_CONNECTIONS = 256;

  /** The sequence numbers seen so far in one of the two series. */
  private static final class Range {
    private boolean empty = true;
    private int low;
    private int high;

    void add(int psn) {
      low = empty || Packet.ahead(psn, low) < 0 ? psn : low;
      high = empty || Packet.ahead(psn, high) > 0 ? psn : high;
      empty = false;
    }

    boolean overlaps(Range other) {
      return !empty
          && !other.empty
          && Packet.ahead(high, other.low) >= 0
          && Packet.ahead(other.high, low) >= 0
          && !contradicts(other);
    }

    boolean contradicts(Range other) {
      return !empty && !other.empty && Math.abs(Packet.ahead(high, other.high)) > MAX_JUMP;
    }
  }

  final Hosts hosts;
  final Packet first;

  /** Takes each of its packets from the backlog. */
  final Consumer<Packet> delivery;

  private final Range requests = new Range();
  private final Range responses = new Range();
  private List<Packet> unassigned = new ArrayList<>();
  private @Nullable CmMessage disconnection;
  private @Nullable ConnectionSide sender;
  private @Nullable OneWay partner;
  private long packets;
  private long latestFrame;

  /** The earlier use of the queue pair, in case this one is only a packet with a damaged number. */
  @Nullable OneWay previous;

  /** The unused handshake that named this queue pair, or else the latest between the hosts. */
  @Nullable ConnectionSide likelySender;

  OneWay(Hosts hosts, Packet first, BiConsumer<OneWay, Packet> release) {
    delivery = packet -> release.accept(this, packet);
    this.hosts = hosts;
    this.first = first;
  }

  @Nullable ConnectionSide sender() {
    return sender;
  }

  boolean lacksWayBack() {
    return sender == null ? partner == null : sender.opposite().isFree();
  }

  @Nullable OneWay partner() {
    return partner;
  }

  /** Joins two directions, of which at least one has no known sender. */
  void pairWith(OneWay other) {
    if (sender != null) {
      other.assignTo(sender.opposite());
    } else if (other.sender != null) {
      assignTo(other.sender.opposite());
    } else {
      partner = other;
      other.partner = this;
    }
  }

  /**
   * Returns whether a packet continues this use of the queue pair.
   *
   * @param handshake the sender's place in its latest handshake with that host
   */
  boolean fits(Packet packet, @Nullable ConnectionSide handshake) {
    if (sender != null && sender.connection().wasAbandoned()) {
      return false;
    }
    Range range = rangeOf(packet);
    boolean leaving =
        sender == null ? disconnection != null : sender.connection().isLeaving(sender.side());
    int ahead = range.empty ? 0 : Packet.ahead(packet.psn, range.high);
    if (Math.abs(ahead) < MAX_JUMP_BETWEEN_CONNECTIONS) {
      return true;
    }
    boolean starting = handshake != null && handshake.wasOfferedAfter(latestFrame);
    return Math.abs(ahead) < MAX_JUMP && !starting && !(leaving && ahead > 0);
  }

  /** Takes a packet, and returns whether that makes it worth looking for the way back again. */
  boolean add(Packet packet) {
    boolean firstOfSeries = rangeOf(packet).empty;
    rangeOf(packet).add(packet.psn);
    latestFrame = packet.frame.number();
    if (sender == null) {
      unassigned.add(packet);
    } else {
      sender.connection().accept(sender.side(), packet);
    }
    return (firstOfSeries || ++packets < 32 || packets % 32 == 0) && lacksWayBack();
  }

  void disconnect(CmMessage message) {
    if (sender != null) {
      sender.connection().manage(sender.side(), message);
    } else if (disconnection == null) {
      disconnection = message;
    }
  }

  /** Returns whether either of the two acknowledges requests of the other. */
  boolean answers(OneWay other) {
    return (responses.overlaps(other.requests) && !requests.contradicts(other.responses))
        || (requests.overlaps(other.responses) && !responses.contradicts(other.requests));
  }

  /** Settles who sends these packets, and so who sends its partner's. */
  void assignTo(ConnectionSide free) {
    record Sent(Side side, Packet packet) {}
    Map<Side, OneWay> ways = new EnumMap<>(Map.of(free.side(), this));
    if (partner != null && free.opposite().isFree()) {
      ways.put(free.side().peer(), partner);
    }
    if (partner != null) {
      partner.partner = null;
      partner = null;
    }
    List<Sent> waiting = new ArrayList<>();
    ways.forEach((side, way) -> {
      way.sender = new ConnectionSide(free.connection(), side);
      way.likelySender = null;
      free.connection().bind(side);
      way.unassigned.forEach(packet -> waiting.add(new Sent(side, packet)));
      way.unassigned = List.of();
    });
    waiting.sort(Comparator.comparingLong(sent -> sent.packet.frame.number()));
    waiting.forEach(sent -> free.connection().accept(sent.side, sent.packet));
    for (OneWay way : ways.values()) {
      if (way.disconnection != null) {
        way.disconnect(way.disconnection);
      }
    }
  }

  private Range rangeOf(Packet packet) {
    return packet.opcode.isResponse() ? responses : requests;
  }
}
