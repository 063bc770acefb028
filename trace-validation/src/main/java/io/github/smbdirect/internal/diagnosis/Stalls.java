package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.text.Text;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides whether a connection has stalled, and why. Each subclass adds what its kind of evidence
 * can tell, and its words.
 */
public abstract sealed class Stalls
    permits CaptureStalls, RecordingStalls, TraceStalls, DumpStalls {
  /** A side that has something to send, and waits this long, has stalled. */
  public static final long STALL_NANOS = Duration.ofSeconds(3).toNanos();

  /** After this a lack of credit is suspect, even with no sign that the side has more to send. */
  static final Duration TOO_LONG_WITHOUT_CREDIT = Duration.ofSeconds(10);

  /** The headline of a disconnect that did harm. */
  public static final String CUT_SHORT = "a disconnect cut work short";

  static final String MAY_BE_CUT = "one stopped at that instant would look the same";

  final FinalStates sides;
  final boolean closed;

  /** Whether the silence since the last message is longer than a healthy one. */
  final boolean waited;

  Stalls(FinalStates sides, boolean closed, boolean waited) {
    this.sides = sides;
    this.closed = closed;
    this.waited = waited;
  }

  /** Returns the stall with its causes, or else whatever is overdue. */
  public final List<Observation> find() {
    List<Side> starved = sides.starved(this::wantsMore);
    if (starved.isEmpty() || (closed && !waited)) {
      return (waited ? overdue() : closed ? Optional.<Observation>empty() : endsInTrain())
          .stream().toList();
    }
    List<Observation> causes = poolsExceeded();
    // Both run out only if one spends its last credit without a grant, which is the cause
    // unless it had no receive left to grant.
    boolean both = sides.bothOutOfCredit();
    Observation stall =
        stall(starved, both && causes.isEmpty())
            .about(both ? null : starved.getFirst())
            .headed(both ? "both ends ran out of credits" : headline(starved.getFirst()));
    return Stream.concat(
            Stream.of(stall), causes.stream().map(cause -> cause.with(stall.certainty())))
        .toList();
  }

  private Optional<Observation> endsInTrain() {
    return sides
        .firstInTrain()
        .map(side ->
            Observation.gap(
                    "the evidence ends in the middle of a message, of which the %s has %s unsent%s.",
                    side, sides.unsent(side), sides.peerInTrain(side))
                .about(side)
                .headed("the evidence ends in the middle of a message"));
  }

  /** Tells of a side that an open connection leaves without credit, as every stall begins. */
  public final Optional<Observation> endsWithoutCredit() {
    return FinalStates.SIDES.stream()
        .filter(side -> !closed && sides.outOfCredit(side))
        .findFirst()
        .map(side ->
            ObservationKind.OUT_OF_CREDIT
                .observed(
                    "the evidence ends while the %s has no credit. A busy connection can look so for an instant, and so does a stall.",
                    side)
                .advising("Record until a grant comes, or the connection ends.")
                .about(side)
                .leaving(Outcome.UNKNOWN));
  }

  /**
   * Tells that negotiation did not succeed, if one side's state shows that.
   *
   * @param evidence "capture" or "recording"
   */
  public final Optional<Observation> negotiationFailure(Side seenAt, String evidence) {
    ObservationKind kind = ObservationKind.NEGOTIATION_FAILED;
    return switch (sides.states().apply(seenAt).text("phase")) {
      case "NEW", "REQUESTED" ->
          Optional.of(
              kind.observed("the %s has no answer to a Negotiate Request.", evidence)
                  .with(waited || closed ? Certainty.SHOWN : Certainty.SUSPECTED));
      case "REFUSED" ->
          Optional.of(
              kind.observed("the listener answered the Negotiate Request with a failure.")
                  .about(Side.LISTENER));
      default -> Optional.empty();
    };
  }

  /** Tells whether there is a sign, outside its state, that a side has more to send. */
  abstract boolean wantsMore(Side side);

  /** Returns the messages that are too long for the receives of their receivers. */
  abstract List<Observation> poolsExceeded();

  /** Describes the stall. {@code byLastCredit} tells that a last credit is its cause. */
  abstract Observation stall(List<Side> starved, boolean byLastCredit);

  /** Describes what a side still owes after a long silence, though none is starved. */
  abstract Optional<Observation> overdue();

  static String headline(Side starved) {
    return "the " + starved + " was left without credit";
  }

  /** Returns the length of a wait, as JSON and a sentence give it. */
  public static Figure silence(long nanos) {
    return silence(nanos, Text.duration(nanos));
  }

  static Figure silence(long nanos, String words) {
    return new Figure("silenceMicros", nanos / 1000, words);
  }

  static Phrase lastCredit(boolean isCause) {
    return Phrase.when(
        isCause, ". This is %s, or %s, which its fix leaves open", KnownBug.B3, KnownBug.H1);
  }

  static Phrase unanswered(Side side) {
    return Phrase.of("the %s has not answered a keepalive", side);
  }
}
