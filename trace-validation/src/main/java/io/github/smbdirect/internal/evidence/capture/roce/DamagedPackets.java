package io.github.smbdirect.internal.evidence.capture.roce;

import io.github.smbdirect.internal.evidence.capture.flow.CaptureContext;
import io.github.smbdirect.internal.evidence.capture.flow.RecentMap;
import io.github.smbdirect.internal.evidence.capture.net.Datagram;
import io.github.smbdirect.internal.evidence.capture.rdma.Transport;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps back the packets that were damaged, as the receiving adapter would. A wrong ICRC shows that
 * only in a direction that has right ones, since a host records its own packets before its adapter
 * fills the ICRC in.
 */
public final class DamagedPackets {
  private final BiConsumer<Datagram, Transport> next;
  private final InvariantCrc crc = new InvariantCrc();
  private final RecentMap<Hosts, Direction> directions =
      new RecentMap<>(2 * CaptureContext.MAX_CONNECTIONS, this::release);
  private boolean anyRight;
  private long count;
  private @Nullable Frame first;

  private static final class Direction {
    final Transport version;
    boolean hadRight;
    boolean hadWrong;

    /** Its first packet, if that is wrong, until a second shows what to make of it. */
    @Nullable Datagram doubted;

    Direction(Transport version) {
      this.version = version;
    }
  }

  public DamagedPackets(BiConsumer<Datagram, Transport> next) {
    this.next = next;
  }

  public void accept(Datagram packet, Transport version) {
    Hosts hosts = new Hosts(packet.source(), packet.destination(), version);
    Direction direction = directions.get(hosts);
    if (direction == null) {
      direction = new Direction(version);
      directions.put(hosts, direction);
    }
    boolean checkable = InvariantCrc.canCheck(packet);
    if (checkable && crc.isRight(packet, version)) {
      anyRight = true;
      direction.hadRight = true;
      if (direction.doubted != null) {
        drop(direction.doubted);
        direction.doubted = null;
      }
    } else if (direction.hadRight && (checkable || packet.overlong())) {
      drop(packet);
      return;
    } else if ((checkable || packet.overlong()) && !direction.hadWrong) {
      direction.hadWrong = true;
      direction.doubted = packet.kept();
      return;
    }
    release(direction);
    next.accept(packet, version);
  }

  private void release(Direction direction) {
    Datagram doubted = direction.doubted;
    if (doubted != null) {
      direction.doubted = null;
      next.accept(doubted, direction.version);
    }
  }

  private void drop(Datagram packet) {
    count++;
    first = first == null ? packet.frame() : first;
  }

  /** Passes on what waits, and tells of the damage. */
  public Optional<Observation> finish() {
    for (Direction direction : directions.values()) {
      // A packet with a damaged address is the only one in its direction, so others must decide.
      if (anyRight && direction.doubted != null) {
        drop(direction.doubted);
      } else {
        release(direction);
      }
    }
    return Optional.ofNullable(first)
        .map(frame ->
            Observation.gap(
                "%s had a wrong ICRC where others are right, first %s. Such a frame was damaged on the link or in the file, and counts as lost.",
                Figure.count("frames", count, "frame"), frame));
  }
}
