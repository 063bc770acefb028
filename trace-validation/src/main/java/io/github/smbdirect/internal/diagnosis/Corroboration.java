package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import java.util.List;
import java.util.stream.Stream;

/** A log leaves much open that a capture of the same incident settles. */
public final class Corroboration {
  private final boolean settled;
  private final int inCaptures;

  /** {@code general} are the observations on no one connection, where a splat would be. */
  public Corroboration(List<ConnectionReport> captured, List<Observation> general) {
    inCaptures = captured.size();
    // A capture that ends while a connection is open may have ended before the trouble began.
    settled =
        !captured.isEmpty()
            && general.stream().noneMatch(one -> one.splat().isPresent())
            && captured.stream()
                .allMatch(connection ->
                    connection.outcome() == Outcome.WORKED
                        && connection.observations().stream()
                            .anyMatch(one -> one.kind() == ObservationKind.DISCONNECT));
  }

  /**
   * Returns a logged connection, as having worked if it only lacked what the captures show. {@code
   * setUps} counts the connections in its log, each of which the captures must hold.
   */
  public ConnectionReport logged(ConnectionReport connection, long setUps) {
    if (!settled
        || connection.outcome() != Outcome.UNKNOWN
        || !connection.observations().stream().allMatch(Corroboration::isMereDoubt)) {
      return connection;
    }
    if (setUps > inCaptures) {
      return connection.with(
          Observation.gap(
                  "the log shows %s, and only %s of them can be in the capture.",
                  Figure.count("connections", setUps, "connection"), inCaptures)
              .headed("the capture holds only some of the log's connections"));
    }
    return connection.observing(
        Stream.concat(
                connection.observations().stream()
                    .map(one -> one.leaving(Outcome.WORKED).unadvised()),
                Stream.of(
                    ObservationKind.RDMA_IN_USE.observed(
                        "a capture that was given with it shows RDMA in use, up to an orderly end.")))
            .toList());
  }

  /** Returns an observation on no one connection, without any doubt whether RDMA is used. */
  public Observation general(Observation one) {
    return settled
            && one.kind() == ObservationKind.RDMA_NOT_USED
            && one.outcome() == Outcome.UNKNOWN
        ? one.leaving(Outcome.WORKED)
        : one;
  }

  private static boolean isMereDoubt(Observation one) {
    return one.outcome() == Outcome.WORKED
        || switch (one.kind()) {
          case DISCONNECT, CONNECT_FAILED -> true;
          // One side's unfinished work may be a hang, and so of another run than the capture.
          case GAP -> one.side() == null;
          default -> false;
        };
  }
}
