package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.text.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** Stalls as a recording shows them: from inside one end, with times in whole seconds. */
public final class RecordingStalls extends Stalls {

  private static final long PATIENCE = STALL_NANOS / 1_000_000_000;

  private final Side recorded;
  private final long silence;
  private final Supplier<Table> lastSteps;

  /** {@code silence} is the seconds from the last message to the close or the recording's end. */
  public RecordingStalls(
      FinalStates sides, Side recorded, long silence, boolean closed, Supplier<Table> lastSteps) {
    super(sides, closed, silence >= PATIENCE);
    this.recorded = recorded;
    this.silence = silence;
    this.lastSteps = lastSteps;
  }

  @Override
  boolean wantsMore(Side side) {
    return silence >= TOO_LONG_WITHOUT_CREDIT.toSeconds();
  }

  @Override
  List<Observation> poolsExceeded() {
    return ReceivePool.usedUp(sides, recorded).stream().toList();
  }

  @Override
  Observation stall(List<Side> starved, boolean byLastCredit) {
    OptionalInt posted = sides.states().apply(recorded).number("posted");
    Observation stall =
        stopped(
            ObservationKind.STALL,
            Phrase.of(
                "%s%s%s",
                sides.noCredit(starved, "has"),
                Phrase.when(
                    posted.isPresent(),
                    ". The %s has %s posted",
                    recorded,
                    Figure.count(recorded + "Posted", posted.orElse(0), "receive")),
                lastCredit(byLastCredit)));
    return sides.bothOutOfCredit() || (waited && !sides.starved(_ -> false).isEmpty())
        ? stall
        : stall.with(Certainty.SUSPECTED);
  }

  @Override
  Optional<Observation> overdue() {
    return Optional.of(debts())
        .filter(debts -> !debts.isEmpty())
        .map(debts -> stopped(ObservationKind.TIMEOUT, debts));
  }

  /** Tells of a close that came in the middle of something, with no silence before it. */
  public Optional<Observation> cutShort() {
    List<Side> starved = sides.starved(this::wantsMore);
    if (!closed || waited || (starved.isEmpty() && sides.firstInTrain().isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        ObservationKind.DISCONNECT
            .observed(
                "the connection ends for the %s while %s.",
                recorded, starved.isEmpty() ? debts() : sides.noCredit(starved, "has"))
            .about(recorded)
            .headed(CUT_SHORT)
            .showing(lastSteps.get()));
  }

  private Observation stopped(ObservationKind kind, Phrase why) {
    Phrase wait =
        waited
            ? Phrase.of(
                "No message follows for about %s.",
                silence(silence * 1_000_000_000, silence + " s"))
            : Phrase.of(
                "The recording ends soon after%s.",
                sides.bothOutOfCredit() ? "" : "; " + MAY_BE_CUT);
    return kind.observed("as the %s sees it, %s. %s", recorded, why, wait).showing(lastSteps.get());
  }

  private Phrase debts() {
    List<Phrase> debts = new ArrayList<>();
    for (Side side : FinalStates.SIDES) {
      if (sides.inTrain(side)) {
        debts.add(Phrase.of("the %s has %s unsent", side, sides.unsent(side)));
      } else if (sides.owesAnswer(side)) {
        debts.add(unanswered(side));
      }
    }
    int sends = sides.states().apply(recorded).number("sends", 0);
    if (sends > 0) {
      debts.add(
          Phrase.of(
              "the %s awaits the completion of %s",
              recorded, Figure.count(recorded + "Sends", sends, "Send")));
    }
    return debts.stream().collect(Phrase.joining("; "));
  }
}
