package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.diagnosis.Symptom;
import io.github.smbdirect.internal.diagnosis.Symptom.Rank;
import io.github.smbdirect.internal.monitor.Monitor;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Quantity;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.FieldNames;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The connection manager's tracepoints for one pair of addresses, at either end or both. */
final class TracefsConnection extends LoggedConnection {
  private static final Set<String> TRACED = Set.of("CreateQueues", "Established");

  /** The listener's address and port. */
  final String listener;

  private final Specification spec;
  private final String title;
  private final FieldNames untraced;

  /** An end is followed only from the creation of its queue pair, and only within one excerpt. */
  private final Map<Side, Monitor> monitors = new EnumMap<>(Side.class);

  private long excerpt;
  private boolean established;

  TracefsConnection(Specification spec, LogLine first) {
    this.spec = spec;
    title = title(first);
    listener = first.get(side(first) == Side.INITIATOR ? "remote" : "local");
    untraced =
        spec.changedBy(
            spec.steps().keySet().stream().filter(step -> !TRACED.contains(step)).toList());
  }

  /** The listener has one of SMB's ports, or else the lower one. */
  static Side side(LogLine line) {
    long local = port(line.get("local"));
    long remote = port(line.get("remote"));
    return local < remote ? Side.LISTENER : Side.INITIATOR;
  }

  private static long port(String address) {
    String port = address.substring(address.lastIndexOf(':') + 1);
    if (port.equals("445") || port.equals("5445")) {
      return -1;
    }
    return port.matches("\\d{1,5}") ? Long.parseLong(port) : Long.MAX_VALUE;
  }

  static String title(LogLine line) {
    return side(line).route(line.get("local"), line.get("remote"));
  }

  void take(LogLine line) {
    Side side = side(line);
    if (line.excerpt() != excerpt) {
      monitors.clear();
      excerpt = line.excerpt();
    }
    switch (line.form().argument) {
      case "create" -> create(line, side);
      case "event" -> event(line, side);
      default -> monitors.remove(side);
    }
  }

  private void create(LogLine line, Side side) {
    monitors.remove(side);
    if (line.get("result").equals("0")) {
      facts.put(Quantity.SEND_QUEUE.of(side), line.get("sendDepth"));
      facts.put(Quantity.RECEIVE_QUEUE.of(side), line.get("receiveDepth"));
      step(side, new Monitor(spec, side, untraced, findings), "CreateQueues", line);
    } else if (line.has("result")) {
      note(LineSymptoms.quoting(Rank.SETUP, ObservationKind.SETUP_FAILED, line), line);
    }
  }

  private void event(LogLine line, Side side) {
    Monitor monitor = monitors.remove(side);
    // The name is what a reader sees, and the number only repeats it.
    String name = line.get("name");
    if (name.equals("ESTABLISHED")) {
      established = true;
      if (monitor != null) {
        step(side, monitor, "Established", line);
      }
    } else if (name.equals("DISCONNECTED")) {
      note(Symptom.ENDED, line.printedBy(side));
    } else if (name.matches(".*_ERROR|UNREACHABLE|REJECTED|DEVICE_REMOVAL")) {
      note(
          Symptom.of(
              established ? Rank.FATAL : Rank.ATTEMPT,
              established ? ObservationKind.CONNECTION_EVENT : ObservationKind.CONNECT_FAILED,
              "the %s met the event %s%s",
              side,
              name,
              LineSymptoms.errno(line)),
          line.printedBy(side));
    }
  }

  private void step(Side side, Monitor monitor, String name, LogLine line) {
    monitor.take(LoggedMessages.step(spec, name, line.values()).build());
    monitor.report(line.place(), line::asContext);
    monitors.put(side, monitor);
  }

  @Override
  String title() {
    return title + " in tracefs";
  }

  @Override
  List<Observation> remarks() {
    return List.of(
        Observation.gap(
                "%sno tracepoint shows negotiation, messages or credits.",
                established ? "the connection was established, but " : "")
            .advising("Record a capture (docs/guides/hangs.md)."));
  }
}
