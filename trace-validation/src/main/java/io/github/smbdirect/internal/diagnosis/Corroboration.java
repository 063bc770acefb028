package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import java.util.List;
import java.util.stream.Stream;

/** A log leaves much open that a capture of the same incident settles. */
public final class Corroboration {
  private final boolean settled;

  /** {@code general} are the observations on no one connection, where a splat would be. */
  public Corroboration(List<ConnectionReport> captured, List<Observation> general) {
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

  /** Returns a logged connection, as having worked if it only lacked what the captures show. */
  public ConnectionReport logged(ConnectionReport connection) {
    if (!settled
        || connection.outcome() != Outcome.UNKNOWN
        || !connection.observations().stream().allMatch(Corroboration::isMereDoubt)) {
      return connection;
    }
    return connection.observing(
        Stream.concat(
                connection.observations().stream().map(one -> one.leaving(Outcome.WORKED)),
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
          // One side's unfinished work may be a hang, which shows that the capture is of another
          // run.
          case GAP -> one.side() == null;
          default -> false;
        };
  }
}
