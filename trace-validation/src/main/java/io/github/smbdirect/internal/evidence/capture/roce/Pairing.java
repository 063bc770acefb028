package io.github.smbdirect.internal.evidence.capture.roce;

import io.github.smbdirect.internal.evidence.capture.flow.CaptureContext;
import io.github.smbdirect.internal.evidence.capture.flow.RecentMap;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Joins the two directions of a connection where no handshake does, by who acknowledges whose
 * sequence numbers. A direction with several possible partners stays alone, which gives a gap.
 */
final class Pairing {
  private static final int MAX_CANDIDATES = 1024;

  private final RecentMap<Hosts, Deque<OneWay>> single =
      new RecentMap<>(CaptureContext.MAX_CONNECTIONS);
  private final BiFunction<Hosts, Frame, RoceConnection> connections;

  /** {@code connections} makes one, given the way from its initiator and its first frame. */
  Pairing(BiFunction<Hosts, Frame, RoceConnection> connections) {
    this.connections = connections;
  }

  void add(OneWay way) {
    Deque<OneWay> ways = single.get(way.hosts);
    if (ways == null) {
      ways = new ArrayDeque<>(2);
      single.put(way.hosts, ways);
    }
    if (ways.size() == MAX_CANDIDATES) {
      ways.removeFirst();
    }
    ways.add(way);
  }

  /** Looks for a side's packets among those that were recorded before its handshake message. */
  boolean fill(ConnectionSide sender) {
    for (OneWay way : candidates(sender.connection().hosts(sender.side()))) {
      if (way.sender() == null && sender.admits(way.first)) {
        way.assignTo(sender);
        return true;
      }
    }
    return false;
  }

  void findWayBack(OneWay way) {
    OneWay partner = null;
    for (OneWay other : candidates(way.hosts.reversed())) {
      boolean possible = other.lacksWayBack() && (way.sender() == null || other.sender() == null);
      if (possible && !other.equals(way) && way.answers(other)) {
        if (partner != null) {
          return;
        }
        partner = other;
      }
    }
    if (partner != null) {
      way.pairWith(partner);
    }
  }

  /**
   * Returns a direction's sender. If that is still unknown, it is too late for a handshake to tell.
   */
  ConnectionSide settle(OneWay way) {
    if (way.sender() == null && way.lacksWayBack()) {
      findWayBack(way);
    }
    if (way.sender() == null) {
      OneWay leader = leader(way, Objects.requireNonNullElse(way.partner(), way));
      ConnectionSide likely = likelySender(leader);
      leader.assignTo(
          likely != null
              ? likely
              : new ConnectionSide(
                  connections.apply(leader.hosts, leader.first.frame), Side.INITIATOR));
    }
    return Objects.requireNonNull(way.sender());
  }

  /** With no sign of a handshake, the first to ask is taken for the initiator. */
  private static OneWay leader(OneWay one, OneWay other) {
    if (likelySender(one) != null || likelySender(other) != null) {
      return likelySender(one) != null ? one : other;
    }
    if (one.first.opcode.isResponse() != other.first.opcode.isResponse()) {
      return one.first.opcode.isResponse() ? other : one;
    }
    return one.first.frame.number() < other.first.frame.number() ? one : other;
  }

  private static @Nullable ConnectionSide likelySender(OneWay way) {
    ConnectionSide sender = way.likelySender;
    return sender != null && sender.tolerates(way.first) && sender.opposite().isFree()
        ? sender
        : null;
  }

  private Collection<OneWay> candidates(Hosts hosts) {
    Deque<OneWay> ways = single.get(hosts);
    if (ways == null) {
      return List.of();
    }
    ways.removeIf(way -> way.sender() != null && !way.lacksWayBack());
    return ways;
  }
}
