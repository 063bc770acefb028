package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.protocol.Side;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * Delays events until it is clear that nothing is missing before them.
 *
 * <p>A lost frame shows only when its side's next one comes. If it carried a grant, the peer's
 * Sends in between would seem to lack credit. So a gap is moved back to the earliest place it could
 * be.
 */
final class GapLookahead {
  private static final int MAX_HELD = 1 << 15;

  private final Consumer<DecodedEvent> next;
  private final Deque<Held> held = new ArrayDeque<>();
  private final Counts initiator = new Counts();
  private final Counts listener = new Counts();

  /**
   * An event, and how far the peer must have come for it to be let go.
   *
   * @param peerActs the peer's acts before it
   * @param read for an RDMA Read its number among its side's Reads, else 0
   */
  private record Held(DecodedEvent seen, long peerActs, long read) {}

  private static final class Counts {
    long acts;
    long reads;
    long readsAnswered;
    boolean doubted;
  }

  GapLookahead(Consumer<DecodedEvent> next) {
    this.next = next;
  }

  private Counts of(Side side) {
    return side == Side.INITIATOR ? initiator : listener;
  }

  void accept(DecodedEvent seen) {
    Counts own = of(seen.side());
    Counts peer = of(seen.side().peer());
    if (seen.is(RdmaEvent.Gap.class)) {
      // Credits stay unknown after a gap, so only a side's first gap needs moving.
      if (!own.doubted) {
        doubt(seen);
      }
      own.doubted = true;
    }
    boolean reads = seen instanceof DecodedEvent.Other(_, RdmaEvent.Access access) && access.read();
    held.add(new Held(seen, peer.acts, reads ? ++own.reads : 0));
    own.acts += seen.isAct() ? 1 : 0;
    peer.readsAnswered += seen.is(RdmaEvent.ReadResponse.class) ? 1 : 0;
    while (!held.isEmpty() && (settled(held.getFirst()) || held.size() > MAX_HELD)) {
      next.accept(held.removeFirst().seen());
    }
  }

  int held() {
    return held.size();
  }

  private boolean settled(Held event) {
    Counts own = of(event.seen().side());
    Counts peer = of(event.seen().side().peer());
    return !event.seen().isAct()
        || peer.doubted
        || (peer.acts > event.peerActs() && own.readsAnswered >= event.read());
  }

  /** The peer hears of a gap before its first act that is not settled. */
  private void doubt(DecodedEvent gap) {
    List<Held> events = new ArrayList<>(held);
    for (int i = 0; i < events.size(); i++) {
      if (events.get(i).seen().side() != gap.side() && !settled(events.get(i))) {
        events.add(i, new Held(new DecodedEvent.EarlyGap(gap.side(), gap.frame()), 0, 0));
        break;
      }
    }
    held.clear();
    held.addAll(events);
  }

  void end() {
    held.forEach(event -> next.accept(event.seen()));
    held.clear();
  }
}
