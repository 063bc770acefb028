package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.diagnosis.Stalls;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Phrase;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects what went wrong around a connection, in the transport and in the capture. */
final class TransportIncidents {
  private static final Set<RdmaEvent.Loss> PASSING =
      EnumSet.of(RdmaEvent.Loss.LATE_START, RdmaEvent.Loss.LOST_FRAMES, RdmaEvent.Loss.DAMAGED);

  private final Map<ObservationKind, Repeated<RdmaEvent.TransportError>> errors =
      new LinkedHashMap<>();
  private final Map<RdmaEvent.Loss, Repeated<RdmaEvent.Gap>> gaps =
      new EnumMap<>(RdmaEvent.Loss.class);
  private final Map<Side, Frame> unfinished = new EnumMap<>(Side.class);
  private @Nullable Frame disorder;
  private @Nullable Repeated<RdmaEvent.Closed> closing;

  /** {@code side} is that of the first, with the roles settled. */
  private record Repeated<T>(Side side, T first, long count) {
    Repeated<T> plus(Repeated<T> later) {
      return new Repeated<>(side, first, count + later.count);
    }

    Phrase more(String noun) {
      return Phrase.when(count > 1, " (%s in all)", Figure.count("times", count, noun));
    }
  }

  void accept(Side side, RdmaEvent event) {
    switch (event) {
      case RdmaEvent.TransportError error ->
          errors.merge(error.kind(), new Repeated<>(side, error, 1), Repeated::plus);
      case RdmaEvent.Gap gap ->
          gaps.merge(gap.loss(), new Repeated<>(side, gap, 1), Repeated::plus);
      case RdmaEvent.Unfinished end -> unfinished.putIfAbsent(side, end.frame());
      case RdmaEvent.OutOfOrder early when disorder == null -> disorder = early.frame();
      case RdmaEvent.Closed closed when closing == null ->
          closing = new Repeated<>(side, closed, 1);
      default -> {}
    }
  }

  /** Tells whether the transport broke, which explains any silence. */
  boolean broken() {
    return errors.keySet().stream().anyMatch(kind -> kind != ObservationKind.RECEIVER_NOT_READY);
  }

  /** Says whose packets end in the middle of something, if the other side's close is not why. */
  Phrase leftUnfinished() {
    return closedBy()
        .filter(unfinished::containsKey)
        .map(side -> Phrase.of("the %s had not sent all of a message", side))
        .orElse(Phrase.EMPTY);
  }

  Optional<Frame> closedAt() {
    return Optional.ofNullable(closing).map(close -> close.first().frame());
  }

  List<Observation> errors() {
    return errors.values().stream()
        .map(error ->
            error
                .first()
                .kind()
                .observed("%s%s", error.first().statement(), error.more("time"))
                .about(failed(error)))
        .toList();
  }

  /**
   * Returns whose work failed. A side shows its own retries, but other errors come from its peer.
   */
  private static Side failed(Repeated<RdmaEvent.TransportError> error) {
    return error.first().kind() == ObservationKind.RETRY_EXHAUSTED
        ? error.side()
        : error.side().peer();
  }

  Optional<Side> closedBy() {
    return Optional.ofNullable(closing).map(Repeated::side);
  }

  /**
   * Describes the close, if there was one.
   *
   * @param cutShort what it cut short, or empty
   * @param ofReset how sure it is that a reset which cuts nothing short is a failure
   */
  Optional<Observation> closing(Phrase cutShort, Certainty ofReset) {
    if (closing == null) {
      return Optional.empty();
    }
    RdmaEvent.Closed closed = closing.first();
    return Optional.of(
        ObservationKind.DISCONNECT
            .observed(
                "the %s %s at %s%s.",
                closing.side(),
                closed.how(),
                closed.frame(),
                Phrase.when(!cutShort.isEmpty(), ", while %s", cutShort))
            .with(
                !cutShort.isEmpty() ? Certainty.SHOWN : closed.abrupt() ? ofReset : Certainty.NOTE)
            .headed(
                cutShort.isEmpty()
                    ? "the " + closing.side() + " " + closed.how()
                    : Stalls.CUT_SHORT)
            .about(closing.side()));
  }

  /**
   * Returns the gaps. Lost frames hide no failure if the traffic {@code wentOn} without a pause.
   */
  List<Observation> gaps(boolean wentOn) {
    List<Observation> found = new ArrayList<>();
    gaps.forEach((loss, gap) ->
        found.add(
            Observation.gap(
                    "some of the %s's messages are missing at %s: %s%s. Rules that depend on them were not judged from there on.",
                    gap.side(), gap.first().frame(), gap.first().cause(), gap.more("gap"))
                .advising("%s", advice(loss))
                .about(gap.side())
                .headed(headline(loss))
                .leaving(wentOn && PASSING.contains(loss) ? Outcome.WORKED : Outcome.UNKNOWN)));
    unfinished.forEach((side, frame) ->
        found.add(
            Observation.gap(
                    "the %s's packets end at %s, in the middle of a message or an RDMA operation.",
                    side, frame)
                .about(side)
                .headed("the evidence ends in the middle of a message")));
    if (disorder != null) {
      found.add(
          Observation.gap(
                  "%s acknowledges a packet that the capture has only later, so the order between the two directions cannot be trusted. Each side was credited with every grant that it might have had, which may hide a violation.",
                  disorder)
              .advising("Record both directions at one tap.")
              .leaving(Outcome.WORKED));
    }
    return found;
  }

  private static String headline(RdmaEvent.Loss loss) {
    return switch (loss) {
      case LATE_START -> "the capture starts in mid-connection";
      case ONE_DIRECTION -> "the capture has one direction only";
      case DAMAGED -> "a frame is damaged";
      case LOST_FRAMES, SNAP_LENGTH, CROWDED, UNREADABLE -> "the capture lacks some messages";
    };
  }

  private static String advice(RdmaEvent.Loss loss) {
    return switch (loss) {
      case LATE_START -> "Start recording before the mount.";
      case LOST_FRAMES -> "Give tcpdump a larger buffer (-B 65536), and write to a fast disk.";
      case SNAP_LENGTH ->
          "Record whole frames (-s 0); on RoCE, -s 128 is enough for the credit rules.";
      case ONE_DIRECTION ->
          "Record both directions: check the filter, and that a mirror port copies both.";
      case CROWDED -> "Allow more, or give it a capture with fewer connections.";
      case DAMAGED -> "Check the link, the tap, and the way that the file has come.";
      case UNREADABLE -> "Record again, with whole frames (-s 0).";
    };
  }
}
