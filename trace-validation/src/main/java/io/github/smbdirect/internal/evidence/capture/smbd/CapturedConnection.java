package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.diagnosis.CaptureStalls;
import io.github.smbdirect.internal.diagnosis.FinalStates;
import io.github.smbdirect.internal.diagnosis.LinuxDepartures;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaSink;
import io.github.smbdirect.internal.evidence.capture.rdma.Transport;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.timeline.Timeline;
import io.github.smbdirect.internal.tla.Specification;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One SMB Direct connection of a capture: decodes its events, has them judged, and reports. */
final class CapturedConnection {
  /** Roughly what the objects of one decoded event take. */
  static final int EVENT_BYTES = 320;

  private final Specification spec;
  private final RdmaSink.Route route;
  private final boolean swapped;
  private final boolean rolesGuessed;
  private final SendDecoder fromInitiator;
  private final SendDecoder fromListener;
  private final long[] sends = new long[2];
  private final TransportIncidents incidents = new TransportIncidents();
  private final Smb2Session session = new Smb2Session();
  private final Trains trains;
  private final CapturedSteps steps;
  private final AcknowledgedOrder order;
  private final GapLookahead lookahead;
  private Frame lastAct;

  CapturedConnection(
      Specification spec,
      String file,
      RdmaSink.Route route,
      Optional<Boolean> swapped,
      boolean keepMessages,
      Timeline timeline) {
    this.spec = spec;
    this.route = route;
    this.swapped = swapped.orElse(false);
    rolesGuessed = swapped.isEmpty();
    fromInitiator = new SendDecoder(spec, Side.INITIATOR);
    fromListener = new SendDecoder(spec, Side.LISTENER);
    trains = new Trains(keepMessages);
    steps = new CapturedSteps(spec, file, timeline);
    order = new AcknowledgedOrder(steps, route.transport() == Transport.IWARP);
    lookahead = new GapLookahead(order::accept);
    lastAct = route.first();
  }

  void accept(RdmaEvent event) {
    Side side = swapped ? event.side().peer() : event.side();
    DecodedEvent decoded =
        event instanceof RdmaEvent.Send send
            ? message(side, send)
            : new DecodedEvent.Other(side, event);
    if (decoded instanceof DecodedEvent.Other && !(event instanceof RdmaEvent.Acknowledged)) {
      incidents.accept(side, event);
    }
    if (event instanceof RdmaEvent.Gap) {
      decoder(side).gap();
      if (side == Side.LISTENER) {
        session.serverMissed();
      }
    }
    lastAct = decoded.isAct() ? decoded.frame() : lastAct;
    lookahead.accept(decoded);
  }

  /** Returns roughly how much memory it holds for what is undecided. */
  long heldBytes() {
    long events = (long) lookahead.held() + order.held() + steps.buffers.held() + session.held();
    return events * EVENT_BYTES + fromInitiator.heldBytes() + fromListener.heldBytes();
  }

  /**
   * Lets go of all that. The gaps come first, so that nothing is convicted for being judged early.
   */
  void shed(Frame now, String cause) {
    for (Side side : Side.values()) {
      var gap = new RdmaEvent.Gap(side, now, RdmaEvent.Loss.CROWDED, cause);
      incidents.accept(side, gap);
      // No message is lost, so a negotiate message that is still to come must be read as one.
      decoder(side).shed();
      lookahead.accept(new DecodedEvent.Other(side, gap));
    }
    order.end();
    steps.buffers.forget();
    session.serverMissed();
  }

  private SendDecoder decoder(Side side) {
    return side == Side.INITIATOR ? fromInitiator : fromListener;
  }

  private DecodedEvent.Message message(Side side, RdmaEvent.Send send) {
    DecodedEvent.Message message = decoder(side).decode(send);
    sends[side.index()]++;
    trains.accept(message);
    session.accept(message);
    if (!message.sent().complete() && send.captured().remaining() < send.length()) {
      incidents.accept(
          side,
          new RdmaEvent.Gap(
              side, send.frame(), RdmaEvent.Loss.SNAP_LENGTH, "a header is cut short"));
    }
    return message;
  }

  SmbDirectFilter.Result end(Frame last) {
    lookahead.end();
    order.end();
    Frame end = incidents.closedAt().orElse(last);
    for (Side side : Side.values()) {
      steps.traffic.state(side, steps.state(side), end.nanos());
    }
    var sides = new FinalStates(spec, steps::state);
    var stalls =
        new CaptureStalls(
            sides,
            lastAct,
            end,
            incidents.closedAt().isPresent(),
            trains.latest(steps.traffic),
            steps::lastMessages);
    Phrase underWay = underWay(stalls);
    List<Observation> observations = diagnose(stalls, underWay, end);
    observations.addAll(
        incidents.gaps(session.serverHeard() && !steps.lateGrants.anyPause(end.nanos())));
    if (order.unchecked()) {
      observations.add(
          Observation.gap(
                  "the capture has no acknowledgements to confirm the order of the two directions, so each side was credited with every grant. Do not filter out the ACK frames.")
              .leaving(Outcome.WORKED));
    }
    if (rolesGuessed) {
      observations.add(
          Observation.gap(
                  "nothing shows which end connected. Here \"initiator\" only stands for the first address above, and \"listener\" for the second.")
              .leaving(Outcome.WORKED));
    }
    observations.addAll(steps.findings.advice());
    List<String> notJudged = steps.findings.notJudged();
    if (steps.buffers.unreadable() && notJudged.contains("unknown-token")) {
      observations.add(
          ObservationKind.DESCRIPTORS.observed(
              "some requests are encrypted, cut short or not SMB2, so RDMA Reads and Writes were not all checked against their descriptors."));
    }
    List<String> ends =
        swapped
            ? List.of(route.listener(), route.initiator())
            : List.of(route.initiator(), route.listener());
    Map<Side, Long> messages = new EnumMap<>(Side.class);
    Stream.of(Side.values())
        .filter(side -> sends[side.index()] > 0)
        .forEach(side -> messages.put(side, sends[side.index()]));
    var report =
        new ConnectionReport(
            String.join(" -> ", ends) + ", " + route.transport(),
            messages,
            steps.findings.violations(),
            observations,
            notJudged,
            Map.of(),
            steps.traffic.facts(),
            List.of(steps.timeline));
    var life =
        new Reconnects.Life(
            ends.stream().map(RdmaSink.Route::host).toList(),
            incidents.closedAt().orElse(lastAct),
            ending(!underWay.isEmpty()),
            session.furtherChannel());
    return new SmbDirectFilter.Result(route.first(), report, trains.workload(), life);
  }

  /** Tells what went wrong, the cause first. */
  private List<Observation> diagnose(CaptureStalls stalls, Phrase underWay, Frame end) {
    List<Observation> observations = new ArrayList<>(incidents.errors());
    observations.addAll(steps.lateGrants.stalls());
    if (!incidents.broken()) {
      observations.addAll(stalls.find());
      observations.addAll(stalls.stuck(steps.buffers.unserved(), steps.buffers::laterOneServed));
    }
    incidents
        .closing(underWay, ofReset())
        .map(close ->
            LinuxDepartures.provoked(close, end, steps.findings.violations(), steps::firstCase))
        .map(close -> close.inconclusive() ? close.showing(steps.lastMessages()) : close)
        .ifPresent(observations::add);
    stalls.negotiationFailure(Side.INITIATOR, "capture").ifPresent(observations::add);
    if (observations.stream().noneMatch(Observation::matters)) {
      stalls
          .endsWithoutCredit()
          .or(() -> session.oldestUnanswered().map(request -> request.atTheEnd(end)))
          .or(session::lateResponse)
          .ifPresent(observations::add);
    }
    return observations;
  }

  /** Says what work is unfinished at the end, if any. */
  private Phrase underWay(CaptureStalls stalls) {
    return Stream.of(
            stalls.unfinished(steps.buffers.unserved()),
            incidents.leftUnfinished(),
            session.oldestUnanswered().map(Smb2Session.Request::lacksResponse).orElse(Phrase.EMPTY))
        .filter(work -> !work.isEmpty())
        .findFirst()
        .orElse(Phrase.EMPTY);
  }

  /** Some adapters end every connection with a reset, also that of an unmount. */
  private Certainty ofReset() {
    return session.stage() == Smb2Session.Stage.LEAVING
        ? Certainty.NOTE
        : mayBeUnmount() ? Certainty.SUSPECTED : Certainty.SHOWN;
  }

  /** Tells whether the client closed, after a LOGOFF that this connection need not show. */
  private boolean mayBeUnmount() {
    return incidents.closedBy().equals(Optional.of(Side.INITIATOR))
        && (session.stage() == Smb2Session.Stage.ENCRYPTED || session.furtherChannel());
  }

  private Reconnects.Ending ending(boolean busy) {
    Smb2Session.Stage stage = session.stage();
    if (stage == Smb2Session.Stage.LEAVING
        || (incidents.broken() && incidents.closedAt().isEmpty())) {
      return Reconnects.Ending.IN_ORDER;
    }
    if (incidents.closedAt().isEmpty()) {
      return busy ? Reconnects.Ending.BUSY : Reconnects.Ending.IDLE;
    }
    return stage == Smb2Session.Stage.NOT_STARTED || mayBeUnmount()
        ? Reconnects.Ending.IN_ORDER
        : Reconnects.Ending.DROPPED;
  }
}
