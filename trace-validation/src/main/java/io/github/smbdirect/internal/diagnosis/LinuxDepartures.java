package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import java.util.Map;
import java.util.Optional;

/**
 * The rules that healthy Linux breaks. They are labelled, so that they do not bury a real cause.
 */
public final class LinuxDepartures {
  private static final Map<String, String> REMARKS =
      Map.of(
          "last-credit", "Usual for Linux: healthy 6.12 and 7.3 both do it.",
          "empty-in-train",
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

  /** Returns the label for a finding in a capture or a log. A trace says itself who wrote it. */
  public static Optional<String> remark(ConnectionReport connection, Finding finding) {
    if (!connection.actions().isEmpty()) {
      return Optional.empty();
    }
    String rule = finding.rule().name();
    if (rule.equals("last-credit")
        && connection.observations().stream()
            .anyMatch(o ->
                o.kind() == ObservationKind.STALL
                    && (o.bugs().contains(KnownBug.B3) || o.bugs().contains(KnownBug.H1)))) {
      // Here it is the cause.
      return Optional.empty();
    }
    return rule.equals("negotiate-receive") && finding.side() == Side.INITIATOR
        ? Optional.of("Usual for Linux: its client connects first, and then posts the receive.")
        : Optional.ofNullable(REMARKS.get(rule));
  }
}
