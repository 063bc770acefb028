package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.diagnosis.RdmaCondition;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaSink.Route;
import io.github.smbdirect.internal.evidence.capture.rdma.Transport;
import io.github.smbdirect.internal.protocol.Ports;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The RDMA connections of a capture that carried no message. */
final class Attempts {
  private static final int MOST_TOLD = 8;

  private long count;
  private boolean anyUnrefused;
  private @Nullable Observation refusal;

  /** Takes one, and describes it unless there have been many. */
  Optional<Observation> add(Route route, List<RdmaEvent> events) {
    var closed = events.stream().filter(RdmaEvent.Closed.class::isInstance).findFirst();
    // Linux tries iWARP's port first, so on every healthy RoCE mount one attempt is refused.
    int lastPort = route.transport() == Transport.IWARP ? Ports.IWARP : Ports.SMB;
    if (closed.isEmpty() || closed.get().side() != Side.LISTENER) {
      anyUnrefused = true;
    } else if (route.listenerPort() == lastPort && refusal == null) {
      refusal =
          RdmaCondition.CONNECTION.fails(
              "%s turned the client away at %s, and no other attempt succeeded.",
              route.listener(), closed.get().frame());
    }
    return count++ < MOST_TOLD ? Optional.of(describe(route, events)) : Optional.empty();
  }

  private static Observation describe(Route route, List<RdmaEvent> events) {
    TransportIncidents incidents = new TransportIncidents();
    events.forEach(event -> incidents.accept(event.side(), event));
    Phrase start =
        Phrase.of(
            "%s -> %s, %s, from %s, carried no message",
            route.initiator(), route.listener(), route.transport(), route.first());
    Optional<Observation> close = incidents.closing(Phrase.EMPTY, Certainty.NOTE);
    return Stream.of(incidents.errors(), close.stream().toList(), incidents.gaps(false))
        .flatMap(List::stream)
        .findFirst()
        .map(why ->
            why.kind()
                .observed("%s: %s", start, why.statement())
                .with(why.certainty())
                .about(why.side()))
        .orElse(ObservationKind.DISCONNECT.observed("%s.", start).with(Certainty.NOTE));
  }

  /** Counts those that {@link #add} did not describe. */
  Optional<Observation> untold() {
    return count <= MOST_TOLD
        ? Optional.empty()
        : Optional.of(
            ObservationKind.DISCONNECT
                .observed(
                    "%s carried no message.",
                    Figure.count("attempts", count - MOST_TOLD, "more attempt"))
                .with(Certainty.NOTE));
  }

  boolean any() {
    return count > 0;
  }

  boolean anyUnrefused() {
    return anyUnrefused;
  }

  /** Says that the server turned the client away, if it refused every attempt. */
  Optional<Observation> refusal() {
    return Optional.ofNullable(refusal).filter(_ -> !anyUnrefused);
  }
}
