package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Phrase;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The rules that healthy Linux breaks. They are labelled, so that they do not bury a real cause.
 */
public final class LinuxDepartures {
  private static final String EMPTY_IN_TRAIN = "empty-in-train";

  /** An end that refuses a message disconnects well within this. */
  private static final long AT_ONCE_NANOS = 1_000_000_000L;

  private static final Map<String, String> REMARKS =
      Map.of(
          "last-credit",
          "Usual for Linux: healthy 6.12 and 7.3 both do it.",
          EMPTY_IN_TRAIN,
          "Usual for Linux before the fixes of January 2026; a Linux peer overlooks it, but a conforming one disconnects.");

  private LinuxDepartures() {}

  /** Tells that our end bore with empty messages inside its peer's trains. */
  public static Observation overlooked(Side side, long times, Place first) {
    return ObservationKind.OVERLOOKED
        .observed(
            "the %s bore with an empty message inside a train %s, first at %s, where MS-SMBD 3.1.5.8 has it disconnect. Its peer breaks empty-in-train: %s.",
            side, Figure.count("times", times, "time"), first, KnownBug.B5)
        .about(side);
  }

  /**
   * Ties a disconnect that did harm to its peer's first empty message in a train, if that came just
   * before. {@code firstCase} gives the frame at which a finding was first seen.
   */
  public static Observation provoked(
      Observation close,
      Frame at,
      List<Finding> findings,
      Function<Finding, Optional<Frame>> firstCase) {
    return findings.stream()
        .filter(finding -> mayProvoke(finding, close))
        .flatMap(finding -> firstCase.apply(finding).stream())
        .filter(empty -> empty.number() < at.number() && at.nanos() - empty.nanos() < AT_ONCE_NANOS)
        .findFirst()
        .map(empty ->
            close
                .saying(
                    Phrase.of(
                        "%s Just before, at %s, its peer had sent an empty message inside a train, over which a conforming end disconnects. That fits %s.",
                        close.statement(), empty, KnownBug.B5))
                .headed(
                    "the " + close.side() + " disconnected after an empty message inside a train"))
        .orElse(close);
  }

  private static boolean mayProvoke(Finding finding, Observation close) {
    return finding.rule().name().equals(EMPTY_IN_TRAIN)
        && close.kind() == ObservationKind.DISCONNECT
        && close.outcome() == Outcome.FAILED
        && close.side() == finding.side().peer();
  }

  private static boolean isCause(Finding finding, Observation failure) {
    if (finding.rule().name().equals("last-credit")) {
      return failure.kind() == ObservationKind.STALL
          && (failure.bugs().contains(KnownBug.B3) || failure.bugs().contains(KnownBug.H1));
    }
    return mayProvoke(finding, failure)
        && failure
            .statement()
            .all(Frame.class)
            .anyMatch(at -> at.number() == finding.first().number());
  }

  /** Returns the label for a finding in a capture or a log. A trace says itself who wrote it. */
  public static Optional<String> remark(ConnectionReport connection, Finding finding) {
    if (!connection.actions().isEmpty()
        || connection.observations().stream().anyMatch(one -> isCause(finding, one))) {
      return Optional.empty();
    }
    String rule = finding.rule().name();
    return rule.equals("negotiate-receive") && finding.side() == Side.INITIATOR
        ? Optional.of("Usual for Linux: its client connects first, and then posts the receive.")
        : Optional.ofNullable(REMARKS.get(rule));
  }
}
