package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.input.Position;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.data.Fields;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stalls that a late grant has ended, and the first other pause in a train. No header
 * shows that a side has a further message waiting; the sign is that one follows as soon as the
 * grant comes.
 */
public final class LateGrants {
  static final Phrase CAUSES =
      Phrase.of(
          "A receiver may hold grants back while its reader is behind. Linux's shared module also does so when messages come one at a time and get no reply (%s in docs/reference/bugs.md).",
          KnownBug.H2);

  private static final long AT_ONCE_NANOS = 1_000_000_000L;
  private static final long TOO_LONG_NANOS = Stalls.TOO_LONG_WITHOUT_CREDIT.toNanos();
  private static final int MOST_TOLD = 100;

  private final FinalStates sides;
  private final Map<Side, Sent> latest = new EnumMap<>(Side.class);
  private final Map<Side, Wait> justEnded = new EnumMap<>(Side.class);
  private final List<Observation> stalls = new ArrayList<>();
  private long untold;
  private boolean paused;
  private @Nullable Observation pauseInTrain;

  /** {@code messageId} is that of the SMB2 message which it completes, if that can be read. */
  private record Sent(Position place, long nanos, OptionalLong messageId) {}

  private record Wait(
      Sent lastCredit, Sent grant, boolean inTrain, boolean empty, boolean keepalive) {
    /**
     * Tells whether {@code next} had been waiting. If the grant came with a request, it may only be
     * the answer to that, unless its MessageId is older.
     */
    boolean heldBack(Side side, Sent next) {
      return inTrain
          || empty
          || (side == Side.LISTENER
              && next.messageId.isPresent()
              && grant.messageId.isPresent()
              && Long.compareUnsigned(next.messageId.getAsLong(), grant.messageId.getAsLong()) < 0);
    }
  }

  /** {@code sides} gives the states as they are at the time of asking. */
  public LateGrants(FinalStates sides) {
    this.sides = sides;
  }

  /** Takes a Data Transfer that {@code side} sends, before it has changed any state. */
  public void accept(
      Side side, Position place, long nanos, Fields message, OptionalLong messageId) {
    Sent now = new Sent(place, nanos, messageId);
    boolean empty = message.number("dataLength", 0) == 0;
    Wait wait = empty ? null : justEnded.remove(side);
    if (wait != null && isStall(side, wait, now)) {
      if (stalls.size() < MOST_TOLD) {
        stalls.add(describe(side, wait, now));
      } else {
        untold++;
      }
    }
    if (wait == null && pauseInTrain == null) {
      notePause(side, latest.get(side), now);
    }
    Sent peers = latest.get(side.peer());
    if (peers != null && nanos - peers.nanos >= Stalls.STALL_NANOS) {
      paused = true;
      if (sides.spec().holds("RevivesPeer", sides.states().apply(side), message)) {
        justEnded.put(
            side.peer(),
            new Wait(
                peers,
                now,
                sides.inTrain(side.peer()),
                empty,
                empty && sides.spec().holds("Probes", message)));
      }
    }
    latest.put(side, now);
  }

  /** No grant ended this wait, so the network or the sender itself held the train up. */
  private void notePause(Side side, @Nullable Sent before, Sent now) {
    if (before != null
        && now.nanos - before.nanos >= TOO_LONG_NANOS
        && sides.inTrain(side)
        && !justEnded.containsKey(side)) {
      long nanos = now.nanos - before.nanos;
      pauseInTrain =
          ObservationKind.PAUSE
              .observed(
                  "the %s stopped in mid-train for %s after %s, and no late grant explains that.",
                  side, Stalls.silence(nanos), before.place)
              .advising("Look for packet loss, or a host that was held up.")
              .about(side)
              .leaving(Outcome.UNKNOWN);
    }
  }

  /** The two directions may come from taps whose clocks differ, so each must show the wait. */
  private static boolean isStall(Side side, Wait wait, Sent next) {
    long waited = Math.min(wait.grant.nanos, next.nanos) - wait.lastCredit.nanos;
    return (wait.inTrain || next.nanos - wait.grant.nanos < AT_ONCE_NANOS)
        && waited >= (wait.heldBack(side, next) ? Stalls.STALL_NANOS : TOO_LONG_NANOS);
  }

  /** Tells whether a side was ever silent for as long as a stall takes, up to this time. */
  public boolean anyPause(long nanos) {
    return paused
        || latest.values().stream().anyMatch(sent -> nanos - sent.nanos >= Stalls.STALL_NANOS);
  }

  private static Observation describe(Side side, Wait wait, Sent next) {
    long nanos = wait.grant.nanos - wait.lastCredit.nanos;
    return ObservationKind.STALL
        .observed(
            "the %s had no credit for %s after %s, and sent again when the %s's %s at %s granted some. %s",
            side,
            Stalls.silence(nanos),
            wait.lastCredit.place,
            side.peer(),
            wait.keepalive() ? "keepalive" : "message",
            wait.grant.place,
            CAUSES)
        .with(wait.heldBack(side, next) ? Certainty.SHOWN : Certainty.SUSPECTED)
        .about(side)
        .headed(Stalls.headline(side) + " for " + Text.duration(nanos));
  }

  public List<Observation> stalls() {
    List<Observation> all = new ArrayList<>(stalls);
    if (untold > 0) {
      all.add(
          ObservationKind.STALL
              .observed("%s of this kind followed.", Figure.count("times", untold, "more stall"))
              .with(Certainty.SUSPECTED));
    }
    Optional.ofNullable(pauseInTrain).ifPresent(all::add);
    return all;
  }
}
