package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaSink;
import io.github.smbdirect.internal.protocol.Ports;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.protocol.WireMessage;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Holds a connection's first events until they show whether it carries SMB Direct, and who is who.
 */
final class ProtocolDetector {
  private static final int ENOUGH_SENDS = 8;
  private static final int MAX_EVENTS = 1 << 14;

  /** A capture may start early in a long train, whose fragments do not tell the roles. */
  private static final int MAX_BYTES = 4 << 20;

  private final RdmaSink.Route route;
  private final List<RdmaEvent> events = new ArrayList<>();
  private final List<RdmaEvent.Send> sends = new ArrayList<>();
  private final Set<Side> overflowed = EnumSet.noneOf(Side.class);
  private Optional<Boolean> swapped = Optional.empty();
  private long bytes;

  ProtocolDetector(RdmaSink.Route route) {
    this.route = route;
    if (route.rolesKnown() || Ports.isSmb(route.listenerPort())) {
      swapped = Optional.of(false);
    }
  }

  /** Returns true once there is enough to decide. */
  boolean add(RdmaEvent event) {
    if (event instanceof RdmaEvent.Send send) {
      if (sends.size() < ENOUGH_SENDS) {
        sends.add(send);
      }
      bytes += send.captured().remaining();
      swapped = swapped.or(() -> sender(send).map(role -> role != send.side()));
      events.add(event);
    } else if (events.size() < MAX_EVENTS) {
      events.add(event);
    } else if (overflowed.add(event.side())) {
      events.add(
          new RdmaEvent.Gap(
              event.side(),
              event.frame(),
              RdmaEvent.Loss.UNREADABLE,
              "more than " + MAX_EVENTS + " operations came before the first messages"));
    }
    // A negotiation leaves no doubt, and thousands of connections may be waiting here with payload.
    if (sends.size() == 2 && (negotiate(0, 1) || negotiate(1, 0))) {
      return true;
    }
    return sends.size() == ENOUGH_SENDS
        && (swapped.isPresent()
            || !isSmbDirect()
            || bytes > MAX_BYTES
            || events.size() >= MAX_EVENTS);
  }

  private boolean negotiate(int request, int response) {
    return WireMessage.REQUEST.resembles(sends.get(request))
        && WireMessage.RESPONSE.resembles(sends.get(response));
  }

  long heldBytes() {
    return bytes + (long) events.size() * CapturedConnection.EVENT_BYTES;
  }

  boolean hasSends() {
    return !sends.isEmpty();
  }

  /** Half is enough, since a faulty message must not hide its connection. */
  boolean isSmbDirect() {
    boolean usualPort = Ports.isSmb(route.listenerPort());
    long alike =
        sends.stream()
            .filter(send ->
                WireMessage.resembling(send).isPresent()
                    || (usualPort && (WireMessage.namesVersion(send) || cutShort(send))))
            .count();
    return alike > 0 && (usualPort || 2 * alike >= sends.size());
  }

  /** Tells whether the snap length left too little of the Sends to know them by. */
  boolean unreadable() {
    return hasSends() && sends.stream().allMatch(ProtocolDetector::cutShort);
  }

  private static boolean cutShort(RdmaEvent.Send send) {
    return send.captured().remaining() < Math.min(send.length(), 20);
  }

  /** Tells whether the reader has guessed the roles the wrong way round, if anything shows that. */
  Optional<Boolean> swapped() {
    return swapped;
  }

  private static Optional<Side> sender(RdmaEvent.Send send) {
    return WireMessage.resembling(send)
        .flatMap(kind ->
            switch (kind) {
              case REQUEST -> Optional.of(Side.INITIATOR);
              case RESPONSE -> Optional.of(Side.LISTENER);
              case DATA -> Smb2.sender(WireMessage.payload(send));
            });
  }

  /** Returns the events, less any gap before a side's negotiate message: nothing precedes that. */
  List<RdmaEvent> events() {
    Set<Side> begun = EnumSet.noneOf(Side.class);
    List<RdmaEvent> kept = new ArrayList<>();
    for (RdmaEvent event : events) {
      if (event instanceof RdmaEvent.Send send
          && begun.add(send.side())
          && WireMessage.resembling(send).filter(kind -> kind != WireMessage.DATA).isPresent()) {
        kept.removeIf(earlier -> earlier instanceof RdmaEvent.Gap && earlier.side() == send.side());
      }
      kept.add(event);
    }
    // A response stands before its request only if the ACK that would order them was lost.
    if (sends.size() >= 2 && negotiate(1, 0)) {
      kept.remove(sends.get(1));
      kept.add(kept.indexOf(sends.get(0)), sends.get(1));
    }
    return kept;
  }
}
