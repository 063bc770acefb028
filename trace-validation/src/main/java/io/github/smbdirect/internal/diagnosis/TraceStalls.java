package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.text.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Stalls as a trace shows them: from inside one end, which tells when its timer ran out. */
public final class TraceStalls extends Stalls {
  private final Place end;
  private final long silence;
  private final boolean timedOut;
  private final Supplier<Table> lastSteps;

  /**
   * Takes how a trace's connection ends.
   *
   * @param end the step that closed it, or else the last
   * @param silence the nanoseconds without a message before that, or 0 if the trace has no times
   */
  public TraceStalls(
      FinalStates sides,
      Place end,
      boolean closed,
      long silence,
      boolean timedOut,
      Supplier<Table> lastSteps) {
    // An open trace counts as closed, so that only a long wait or a deadlock is a stall.
    super(sides, closed || !sides.bothOutOfCredit(), timedOut || silence >= STALL_NANOS);
    this.end = end;
    this.silence = silence;
    this.timedOut = timedOut;
    this.lastSteps = lastSteps;
  }

  /** A keepalive, or its answer, needs a credit too. */
  @Override
  boolean wantsMore(Side side) {
    return timedOut;
  }

  @Override
  List<Observation> poolsExceeded() {
    return List.of();
  }

  @Override
  Observation stall(List<Side> starved, boolean byLastCredit) {
    return ObservationKind.STALL
        .observed(
            "at %s %s%s.%s",
            end,
            sides.noCredit(starved, "has"),
            lastCredit(byLastCredit),
            timedOut
                ? " That lasted until the keepalive timer ran out."
                : Phrase.when(waited, " No message has moved for %s.", silence(silence)))
        .showing(lastSteps.get());
  }

  @Override
  Optional<Observation> overdue() {
    return Optional.empty();
  }

  /** Tells of a message that the close left unfinished. */
  public Optional<Observation> cutShort() {
    return sides
        .firstInTrain()
        .map(side ->
            ObservationKind.DISCONNECT
                .observed(
                    "the connection ends at %s, while the %s has %s of a message unsent.",
                    end, side, sides.unsent(side))
                .about(side)
                .headed(CUT_SHORT));
  }
}
