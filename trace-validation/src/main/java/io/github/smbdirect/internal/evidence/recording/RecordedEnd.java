package io.github.smbdirect.internal.evidence.recording;

import io.github.smbdirect.internal.diagnosis.FinalStates;
import io.github.smbdirect.internal.diagnosis.KernelFaults;
import io.github.smbdirect.internal.diagnosis.RecordingStalls;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.KernelCodes;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.protocol.WireMessage;
import io.github.smbdirect.internal.results.Fact;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Quantity;
import io.github.smbdirect.internal.timeline.Moment;
import io.github.smbdirect.internal.timeline.Timeline;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/** Turns the ordered events of one queue pair into steps, and notes what is amiss with them. */
final class RecordedEnd {
  /** No adapter has a queue of this depth. */
  private static final int MOST_OUTSTANDING = 1 << 16;

  private final Specification spec;
  private final Consumer<RecordedMessage> witness;
  private final RecordedSteps steps;
  private final HeaderDecoder decoder;
  private final Map<Side, Long> messages = new EnumMap<>(Side.class);
  private final Set<Long> receives = new HashSet<>();
  private final Deque<Long> sends = new ArrayDeque<>();

  /** The first of each kind. */
  private final Map<ObservationKind, Observation> incidents = new LinkedHashMap<>();

  private boolean whole = true;
  private boolean contradicted;
  private boolean closed;
  private long lastMessageSecond;

  RecordedEnd(
      Specification spec, Side side, Consumer<RecordedMessage> witness, Timelines timelines) {
    this.spec = spec;
    this.witness = witness;
    steps =
        new RecordedSteps(spec, side, timelines.start(Timeline.Origin.RECORDING, side.toString()));
    decoder = new HeaderDecoder(spec, side);
  }

  void accept(OrderedEvent event) {
    switch (event) {
      case OrderedEvent.Gap gap -> gap(gap.before().place(), gap.cause());
      case OrderedEvent.Recorded(Entry entry, long second) -> {
        noteFailure(entry);
        if (entry.number("status") != 0
            || entry.number("result") != 0
            || entry.kind() == EntryKind.DISCONNECT
            || entry.kind() == EntryKind.DESTROY) {
          if (!closed) {
            steps.show(Moment.Kind.INCIDENT, entry.place(), null, "the connection ends");
          }
          close(second);
        } else {
          take(entry, second);
        }
      }
    }
  }

  private void take(Entry entry, long second) {
    Place place = entry.place();
    long number = entry.number("n");
    switch (entry.kind()) {
      case CREATE ->
          steps.take(
              place,
              spec.step("CreateQueues")
                  .set("sendDepth", entry.number("sends"))
                  .set("receiveDepth", entry.number("receives"))
                  .build());
      case CONNECT -> steps.take(place, spec.step("Connect").build());
      case ACCEPT -> steps.take(place, spec.step("Accept").build());
      case RECEIVE -> {
        receives.add(number);
        steps.own.begin(
            number,
            spec.step("PostReceive").set("count", 1).set("size", entry.number("size")).build());
      }
      case RECEIVE_POSTED -> steps.posted(place, number);
      case RECEIVED -> {
        if (!receives.remove(number)) {
          contradiction(place);
        }
        steps.posted(place, number);
        message(steps.side.peer(), entry, second);
      }
      case SEND -> {
        sends.addLast(number);
        message(steps.side, entry, second);
      }
      case SENT -> sent(place, number);
      // The send queue also holds work that is not counted.
      case OTHER_WORK -> steps.own.forget(spec.changedBy(List.of("PostRead", "PostWrite")));
      default -> {}
    }
    if (receives.size() + sends.size() > MOST_OUTSTANDING) {
      gap(place, "more work is outstanding than a queue pair holds");
    }
  }

  /** Only the last Send of a chain reports its completion, and that stands for those before. */
  private void sent(Place place, long number) {
    if (!sends.contains(number)) {
      contradiction(place);
      return;
    }
    do {
      steps.take(place, spec.step("SendCompleted").set("result", "SUCCESS").build());
    } while (sends.removeFirst() != number);
  }

  private void message(Side from, Entry entry, long second) {
    lastMessageSecond = second;
    // What is posted after the close is only flushed, but its grant may have slipped out.
    boolean travels = !closed || from != steps.side;
    messages.merge(from, travels ? 1L : 0L, Long::sum);
    decoder
        .decode(from, entry)
        .ifPresentOrElse(
            message -> {
              if (travels) {
                witness.accept(message);
              }
              if (!closed && message.sent().text(Fields.STEP).equals(WireMessage.DATA.sendStep())) {
                steps.lateGrants.accept(
                    from,
                    entry.place(),
                    second * 1_000_000_000,
                    message.sent(),
                    OptionalLong.empty());
              }
              steps.take(entry.place(), message);
            },
            () -> gap(entry.place(), "the recorder could not read a message's header"));
  }

  /** Shows that the recorder lost an event without noticing, on which any finding may rest. */
  private void contradiction(Place place) {
    if (whole && !closed) {
      contradicted = true;
      gap(place, "work completes whose post was not recorded, so no finding is trusted");
    }
  }

  private void gap(Place place, String cause) {
    if (!closed) {
      note(
          Observation.gap(
                  "at %s %s. From there on, rules that need the %s's history are not judged.",
                  place, cause, steps.side)
              .about(steps.side));
    }
    whole = false;
    receives.clear();
    sends.clear();
    decoder.gap();
    steps.own.forgetAll();
    steps.peer.forgetAll();
    steps.show(Moment.Kind.INCIDENT, place, null, "gap: " + cause);
  }

  private void close(long second) {
    if (!closed) {
      closed = true;
      diagnose(second);
      // One CPU learns of the end while others still post, and flushed receives back no grant.
      steps.own.stopJudging();
    }
  }

  private void noteFailure(Entry entry) {
    if (entry.number("result") != 0 && !closed) {
      note(
          ObservationKind.POST_FAILED
              .observed(
                  "the %s's driver refused a post with %s (%s).",
                  steps.side, KernelCodes.errnoName(entry.text("result")), entry.place())
              .about(steps.side));
    }
    KernelFaults.completion(steps.side, entry.number("status"), entry.place())
        .ifPresent(this::note);
  }

  private void diagnose(long second) {
    var sides = new FinalStates(spec, steps::state);
    var stalls =
        new RecordingStalls(
            sides, steps.side, second - lastMessageSecond, closed, steps::lastSteps);
    stalls.find().forEach(this::note);
    stalls.cutShort().ifPresent(this::note);
    stalls.negotiationFailure(steps.side, "recording").ifPresent(this::note);
    stalls.endsWithoutCredit().filter(_ -> incidents.isEmpty()).ifPresent(this::note);
  }

  private void note(Observation observation) {
    incidents.putIfAbsent(observation.kind(), observation);
  }

  EndReport report(QueuePairIdentity identity, long second) {
    if (!closed) {
      diagnose(second);
    }
    List<Observation> observations = new ArrayList<>(steps.lateGrants.stalls());
    observations.addAll(incidents.values());
    steps
        .own
        .tooCloseToCall()
        .forEach((rule, place) ->
            observations.add(
                ObservationKind.SUSPECT
                    .observed(
                        "whether the %s broke %s at %s depends on a receive that another CPU was posting just then.",
                        steps.side, rule.name(), place)
                    .about(steps.side)));
    Map<Fact, Fact.Value> facts = steps.traffic.facts();
    // A recording tells the time by whole seconds, which is too coarse for these.
    facts.keySet().removeIf(fact -> fact.quantity().unit() == Quantity.Unit.NANOS);
    return new EndReport(
        identity,
        steps.side,
        messages,
        observations,
        EndReport.Judged.of(steps.findings, !contradicted),
        EndReport.Judged.of(steps.peerFindings, !contradicted),
        facts,
        steps.timeline);
  }
}
