package io.github.smbdirect.internal.evidence.capture.roce;

import io.github.smbdirect.internal.evidence.capture.flow.CaptureContext;
import io.github.smbdirect.internal.evidence.capture.flow.RecentMap;
import io.github.smbdirect.internal.evidence.capture.net.Datagram;
import io.github.smbdirect.internal.evidence.capture.rdma.Transport;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import org.jspecify.annotations.Nullable;

/** Sorts RoCE packets into connections. Either direction's frames may be recorded first. */
public final class RoceFlows {
  private static final int MAX_WAYS = 2 * CaptureContext.MAX_CONNECTIONS;

  /** Less than this leaves too little of a Send to tell what it is. */
  private static final int MIN_USEFUL_BYTES = Packet.BTH_BYTES + 20;

  /** A queue pair of the destination, or a communication ID of the source. */
  private record Key(Hosts hosts, int number) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key that && number == that.number && hosts.equals(that.hosts);
    }

    @Override
    public int hashCode() {
      return 8191 * hosts.hashCode() + number;
    }
  }

  private final CaptureContext context;
  private final RecentMap<RoceConnection, RoceConnection> live =
      new RecentMap<>(CaptureContext.MAX_CONNECTIONS, connection -> connection.finish(true));
  private final RecentMap<Key, RoceConnection> byInitiatorId =
      new RecentMap<>(CaptureContext.MAX_CONNECTIONS);
  private final RecentMap<Key, OneWay> ways = new RecentMap<>(MAX_WAYS);

  /** The queue pairs that a handshake has named, and to which nothing was sent yet. */
  private final RecentMap<Key, ConnectionSide> announced = new RecentMap<>(MAX_WAYS);

  private final RecentMap<Hosts, ConnectionSide> latestHandshake = new RecentMap<>(MAX_WAYS);
  private final Pairing pairing;

  public RoceFlows(CaptureContext context) {
    this.context = context;
    pairing = new Pairing(this::connect);
  }

  public void accept(Datagram datagram, Transport version) {
    Hosts hosts = new Hosts(datagram.source(), datagram.destination(), version);
    if (datagram.captured().limit() < Math.min(datagram.length(), MIN_USEFUL_BYTES)) {
      context.addCutFrames(1);
    }
    Packet packet = Packet.parse(datagram);
    if (packet != null) {
      accept(hosts, packet);
      return;
    }
    CmMessage message = CmMessage.parse(datagram);
    if (message != null) {
      manage(hosts, message);
    }
  }

  public void finish() {
    live.values().forEach(connection -> connection.finish(false));
  }

  private void accept(Hosts hosts, Packet packet) {
    OneWay way = wayOf(new Key(hosts, packet.queuePair), packet);
    if (way.add(packet)) {
      pairing.findWayBack(way);
    }
    if (packet.waiting) {
      packet.waitIn(context.backlog(), way.delivery);
    }
  }

  private void release(OneWay way, Packet packet) {
    RoceConnection connection = pairing.settle(way).connection();
    // This marks it as in use, so that it is not the next to be crowded out.
    live.get(connection);
    connection.release(packet);
  }

  private OneWay wayOf(Key key, Packet packet) {
    OneWay current = ways.get(key);
    ConnectionSide handshake = latestHandshake.get(key.hosts);
    boolean fits = current != null && current.fits(packet, handshake);
    ConnectionSide sender = announced.get(key);
    // Until a side's own handshake message, what fits the old connection belongs to that.
    if (sender != null
        && sender.admits(packet)
        && (!fits || sender.connection().handshake.introduction(sender.side()) != null)) {
      announced.remove(key);
      OneWay way = begin(key, packet);
      way.assignTo(sender);
      return way;
    }
    if (current != null && fits) {
      return current;
    }
    OneWay previous = current == null ? null : current.previous;
    if (previous != null && previous.fits(packet, handshake)) {
      markReplaced(previous, null);
      ways.put(key, previous);
      return previous;
    }
    OneWay way = begin(key, packet);
    way.likelySender = sender != null && sender.isFree() ? sender : handshake;
    if (current != null) {
      markReplaced(current, packet.frame);
      current.previous = null;
      way.previous = current;
    }
    return way;
  }

  private OneWay begin(Key key, Packet packet) {
    OneWay way = new OneWay(key.hosts, packet, this::release);
    ways.put(key, way);
    pairing.add(way);
    return way;
  }

  private static void markReplaced(OneWay way, @Nullable Frame at) {
    ConnectionSide sender = way.sender();
    if (sender != null) {
      sender.connection().replaced(at);
    }
  }

  private void manage(Hosts hosts, CmMessage message) {
    ConnectionSide sender = sender(hosts, message);
    if (sender == null) {
      OneWay way = ways.get(new Key(hosts, message.queuePair()));
      if (way != null && message.type == CmMessage.Type.DISCONNECT) {
        way.disconnect(message);
      }
      return;
    }
    Handshake handshake = sender.connection().handshake;
    sender.connection().manage(sender.side(), message);
    if (message.equals(handshake.introduction(sender.side()))) {
      latestHandshake.put(hosts, sender);
      announce(sender);
      announce(sender.opposite());
    }
  }

  private void announce(ConnectionSide sender) {
    int queuePair = sender.connection().handshake.destination(sender.side());
    if (queuePair != CmMessage.ABSENT && sender.isFree() && !pairing.fill(sender)) {
      announced.put(new Key(sender.connection().hosts(sender.side()), queuePair), sender);
    }
  }

  /** Finds who sent a message. One that sets a connection up starts it if need be. */
  private @Nullable ConnectionSide sender(Hosts hosts, CmMessage message) {
    Key asInitiator = new Key(hosts, message.localId());
    Key asListener = new Key(hosts.reversed(), message.remoteId());
    Side side =
        switch (message.type) {
          case REQUEST, READY -> Side.INITIATOR;
          case REPLY -> Side.LISTENER;
          case REJECT, DISCONNECT, DISCONNECT_REPLY ->
              byInitiatorId.get(asInitiator) != null ? Side.INITIATOR : Side.LISTENER;
        };
    Key key = side == Side.INITIATOR ? asInitiator : asListener;
    RoceConnection connection = byInitiatorId.get(key);
    boolean starts =
        switch (message.type) {
          case REQUEST -> connection == null || connection.isSupersededBy(message);
          case REPLY, READY -> connection == null;
          case REJECT -> connection == null && message.rejectsRequest();
          case DISCONNECT, DISCONNECT_REPLY -> false;
        };
    if (starts) {
      connection = connect(key.hosts, message.frame);
      byInitiatorId.put(key, connection);
    }
    return connection == null ? null : new ConnectionSide(connection, side);
  }

  private RoceConnection connect(Hosts hosts, Frame first) {
    RoceConnection connection = new RoceConnection(context, hosts, first, live::remove);
    live.put(connection, connection);
    return connection;
  }
}
