package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.diagnosis.FinalStates;
import io.github.smbdirect.internal.diagnosis.LateGrants;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.monitor.Findings;
import io.github.smbdirect.internal.monitor.Monitor;
import io.github.smbdirect.internal.monitor.Recent;
import io.github.smbdirect.internal.monitor.Traffic;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.protocol.WireMessage;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.timeline.Timeline;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.FieldNames;
import io.github.smbdirect.internal.tla.data.Fields;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Makes each end's steps from the events of a captured connection, and gives them to monitors. */
final class CapturedSteps {
  /** Steps that an end takes between its messages, and that no capture shows. */
  private static final List<String> UNSEEN_STEPS =
      List.of(
          "CreateQueues",
          "PostReceive",
          "SendCompleted",
          "WriteCompleted",
          "Deliver",
          "IdleTimeout",
          "Register",
          "Fail");

  private static final List<String> HEADING =
      List.of(
          "frame",
          "from",
          "what",
          "granted",
          "length",
          "remaining",
          "credits: initiator",
          "listener");

  final Timeline timeline;
  final Findings findings;
  final Traffic traffic = new Traffic();
  final OfferedBuffers buffers;
  final LateGrants lateGrants;

  private final Specification spec;
  private final String file;
  private final Monitor[] monitors = new Monitor[2];
  private final Map<Side, RdmaEvent.ReadDepths> depths = new EnumMap<>(Side.class);
  private final Set<Side> heard = EnumSet.noneOf(Side.class);
  private final Recent<Row> recent = new Recent<>();
  private final Map<Long, Frame> firstCases = new HashMap<>();

  private record Row(DecodedEvent event, Fields initiator, Fields listener) {}

  CapturedSteps(Specification spec, String file, Timeline timeline) {
    this.spec = spec;
    this.file = file;
    this.timeline = timeline;
    findings = new Findings(timeline);
    buffers = new OfferedBuffers(spec);
    lateGrants = new LateGrants(new FinalStates(spec, this::state));
    FieldNames unseen = spec.changedBy(UNSEEN_STEPS);
    for (Side side : Side.values()) {
      monitors[side.index()] = new Monitor(spec, side, unseen, findings);
      monitor(side).forget(spec.changedBy("Established"));
    }
  }

  Fields state(Side side) {
    return monitor(side).state();
  }

  private Monitor monitor(Side side) {
    return monitors[side.index()];
  }

  /**
   * Has an act judged at its own side, or opens a gap there, which lasts until the next act.
   *
   * @param inOrder whether the peer's later events are still to come
   */
  void own(DecodedEvent event, boolean inOrder) {
    Side side = event.side();
    Monitor monitor = monitor(side);
    monitor.closeGap(Monitor.Missing.ACTS);
    switch (event) {
      case DecodedEvent.Message message -> {
        if (message.kind() == WireMessage.DATA) {
          lateGrants.accept(
              side,
              event.frame(),
              event.frame().nanos(),
              message.sent(),
              message.smb2().messageId());
        }
        heard.add(side);
        monitor.take(message.sent());
        traffic.message(side, message.sent(), event.frame().nanos());
        traffic.state(side, monitor.state(), event.frame().nanos());
        if (side == Side.LISTENER) {
          buffers.fromServer(message, inOrder);
        }
      }
      case DecodedEvent.Other(_, RdmaEvent.Access access) -> {
        OfferedBuffers.Use use = buffers.use(side, access, monitor);
        use.judgements().forEach(monitor::note);
        if (access.read()) {
          monitor.note(spec.judge("MayStartRead", monitor.state()));
        }
        monitor.apply(use.step());
      }
      default -> {
        if (side == Side.INITIATOR && !heard.contains(side)) {
          // The response may have been applied already, as if to no request.
          monitor.forget(spec.changedBy(List.of("SendRequest", "ReceiveResponse")));
        }
        monitor.openGap(Monitor.Missing.ACTS);
        if (side == Side.LISTENER) {
          buffers.serverMissed();
        }
        return;
      }
    }
    recent.add(row(event));
    draw(event);
    if (monitor.hasReport()) {
      monitor.report(Place.frame(file, event.frame().number()), () -> atFirstCase(event.frame()));
    }
  }

  private Table atFirstCase(Frame frame) {
    firstCases.put(frame.number(), frame);
    return lastMessages();
  }

  /** Returns the frame, and so the time, of a finding's first case. */
  Optional<Frame> firstCase(Finding finding) {
    return Optional.ofNullable(firstCases.get(finding.first().number()));
  }

  /** Applies an event to the other side, which has then learnt of it. */
  void peers(DecodedEvent event) {
    Side side = event.side().peer();
    Monitor monitor = monitor(side);
    if (event.isAct()) {
      monitor.closeGap(Monitor.Missing.ARRIVALS);
    }
    switch (event) {
      case DecodedEvent.Message message -> {
        monitor.apply(message.received());
        traffic.state(side, monitor.state(), event.frame().nanos());
        if (isLatest(event)) {
          timeline.state(side, monitor.state());
          recent.replaceLatest(row(event));
        }
        if (side == Side.LISTENER) {
          buffers.fromClient(message);
          if (monitor.inGap(Monitor.Missing.ACTS)) {
            buffers.serverMissed();
          }
        }
      }
      case DecodedEvent.Other(_, RdmaEvent.ReadResponse _) ->
          monitor.apply(spec.step("ReadCompleted").set("result", "SUCCESS").build());
      case DecodedEvent.Other(Side from, RdmaEvent.ReadDepths offer) -> agree(from, offer);
      case DecodedEvent.EarlyGap _, DecodedEvent.Other(_, RdmaEvent.Gap _) -> {
        monitor.openGap(Monitor.Missing.ARRIVALS);
        if (side == Side.LISTENER) {
          buffers.clientMissed();
        }
      }
      case DecodedEvent.Other _ -> {}
    }
    if (!event.isAct()) {
      draw(event);
    }
  }

  private void agree(Side from, RdmaEvent.ReadDepths offer) {
    traffic.readDepths(from, offer.inbound(), offer.outbound());
    depths.put(from, offer);
    if (depths.size() < 2) {
      return;
    }
    depths.forEach((side, own) -> {
      Monitor monitor = monitor(side);
      int peers = Objects.requireNonNull(depths.get(side.peer())).inbound();
      monitor.apply(
          spec.step(side == Side.INITIATOR ? "Connect" : "Accept")
              .set("inboundReads", own.inbound())
              .set("outboundReads", own.outbound())
              .build());
      monitor.apply(spec.step("Established").set("peerInboundReads", peers).build());
    });
  }

  private void draw(DecodedEvent event) {
    if (timeline.kept() && TimelineEntries.add(timeline, event)) {
      for (Side side : Side.values()) {
        timeline.state(side, state(side));
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // Comparing contents is far slower.
  private boolean isLatest(DecodedEvent event) {
    Row latest = recent.latest();
    return latest != null && latest.event() == event;
  }

  private Row row(DecodedEvent event) {
    return new Row(event, state(Side.INITIATOR), state(Side.LISTENER));
  }

  /** Returns the latest acts, with both sides' credits after each. */
  Table lastMessages() {
    return recent.table(HEADING, CapturedSteps::cells);
  }

  private static List<String> cells(Row row) {
    List<String> cells =
        new ArrayList<>(
            List.of(Long.toString(row.event().frame().number()), row.event().side().toString()));
    if (row.event() instanceof DecodedEvent.Message message) {
      cells.add(message.kind().name().toLowerCase(Locale.ROOT));
      Recent.sizes(message.sent()).forEach(cells::add);
    } else if (row.event() instanceof DecodedEvent.Other(_, RdmaEvent.Access access)) {
      String what = "%s 0x%08x".formatted(access.read() ? "read" : "write", access.token());
      cells.addAll(List.of(what, "", Long.toString(access.length()), ""));
    }
    cells.add(Recent.counter(row.initiator(), "sendCredits"));
    cells.add(Recent.counter(row.listener(), "sendCredits"));
    return cells;
  }
}
