package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.diagnosis.DumpStalls;
import io.github.smbdirect.internal.diagnosis.FinalStates;
import io.github.smbdirect.internal.diagnosis.ReceivePool;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.monitor.Monitor;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.Quantity;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.data.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One client connection in /proc/fs/cifs/DebugData. Of several dumps, the last tells its state. */
final class DebugData extends LoggedConnection {
  /** What the kernels that print a number have for CONNECTED. */
  private static final String CONNECTED_NUMBER = "2";

  /** What the dump's "TCP status" is, on any transport, once SMB2 has negotiated. */
  private static final long SESSION_UP = 1;

  /** The counters that keep a field of a negotiate message as it was sent. */
  private static final List<Kept> KEPT =
      List.of(
          new Kept("sendCreditTarget", Side.INITIATOR, Quantity.CREDITS_REQUESTED),
          new Kept("maxFragmentedRecvSize", Side.INITIATOR, Quantity.MAX_FRAGMENTED_SIZE),
          new Kept("maxFragmentedSendSize", Side.LISTENER, Quantity.MAX_FRAGMENTED_SIZE));

  private static final Map<String, Quantity> FACTS =
      Map.of(
          "receiveCreditMax", Quantity.RECEIVE_CREDIT_MAX,
          "maxSendSize", Quantity.SEND_SIZE_IN_FORCE,
          "maxReceiveSize", Quantity.RECEIVE_SIZE_IN_FORCE,
          "maxReadWriteSize", Quantity.READ_WRITE_SIZE_IN_FORCE,
          "responderResources", Quantity.IRD_IN_FORCE,
          "maxFrmrDepth", Quantity.PAGES_PER_REGISTRATION);

  private record Kept(String counter, Side sender, Quantity quantity) {}

  private final Specification spec;
  private final String server;
  private final Map<String, Long> counters = new HashMap<>();
  private int base = 10;
  private String status = "";
  private boolean connected;
  private Place start;

  DebugData(Specification spec, String server, Place start) {
    this.start = start;
    this.spec = spec;
    this.server = server;
  }

  void begin(LogLine line) {
    counters.clear();
    start = line.place();
    base = line.form().argument.equals("hex") ? 16 : 10;
    if (line.has("status")) {
      status = line.get("status");
      SocketStatuses socketStatuses = new SocketStatuses(spec, Side.INITIATOR);
      note(socketStatuses.alone(line), Side.INITIATOR, line);
      connected = socketStatuses.is("Connected", status);
    } else {
      status = line.get("number");
      connected = status.equals(CONNECTED_NUMBER);
    }
    if (connected) {
      judge(Side.LISTENER, "negotiatedVersion", line.get("version"), line);
    }
  }

  void take(LogLine line) {
    Map<String, Long> given = new HashMap<>();
    int base = line.shared() ? 10 : this.base;
    line.values().entrySet().stream()
        .filter(value -> base == 16 || value.getValue().chars().allMatch(Character::isDigit))
        .forEach(value -> given.put(value.getKey(), Long.parseLong(value.getValue(), base)));
    // A counter that comes twice is another dump's, whose heading, and so whose base, is missing.
    if (given.keySet().stream().anyMatch(counters::containsKey)) {
      return;
    }
    counters.putAll(given);
    new TreeMap<>(given)
        .forEach((counter, value) -> {
          Quantity quantity = FACTS.get(counter);
          if (quantity != null) {
            facts.put(quantity.of(Side.INITIATOR), value.toString());
          }
        });
    for (Kept kept : KEPT) {
      if (connected && given.containsKey(kept.counter())) {
        String value = String.valueOf(given.get(kept.counter()));
        facts.put(kept.quantity().of(kept.sender()), value);
        judge(kept.sender(), kept.quantity().field(), value, line);
      }
    }
  }

  /** Being connected, the client has had a response that reported success. */
  private void judge(Side sender, String field, String value, LogLine line) {
    String step = sender == Side.INITIATOR ? "SendRequest" : "SendResponse";
    note(
        Monitor.alone(
            spec, LoggedMessages.step(spec, step, Map.of(field, value, "status", "0")).build()),
        sender,
        line);
  }

  private long counter(String name) {
    return counters.getOrDefault(name, -1L);
  }

  /** Returns how many connections the client has had to this server. */
  long setUps() {
    return Math.max(1, counter("instance"));
  }

  /** A session that is up has been negotiated over this connection. */
  @Override
  Optional<Place> inUse() {
    return connected && counter("session") == SESSION_UP ? Optional.of(start) : Optional.empty();
  }

  @Override
  String title() {
    return "client connection" + server + " in DebugData";
  }

  @Override
  List<Observation> remarks() {
    List<Observation> remarks = new ArrayList<>();
    if (connected) {
      var pool = new ReceivePool(spec, counter("receiveCreditMax"), counter("maxReceiveSize"));
      remarks.addAll(
          new DumpStalls(
                  new FinalStates(spec, this::state),
                  start,
                  pool,
                  counter("reassemblyBuffers"),
                  counter("maxFragmentedRecvSize"))
              .find());
    } else {
      remarks.add(
          ObservationKind.DISCONNECT
              .observed("the dump at %s shows the status %s, not CONNECTED.", start, status)
              .with(Certainty.SUSPECTED)
              .about(Side.INITIATOR));
    }
    Observation gap =
        Observation.gap(
                "a dump shows one instant, not what led to it%s.",
                Phrase.when(counter("instance") > 1, ", and this client has reconnected"))
            .advising("Record a capture (docs/guides/hangs.md).");
    boolean idle = inUse().isPresent() && counter("requests") == 0 && counter("instance") == 1;
    remarks.add(idle ? gap.leaving(Outcome.WORKED) : gap);
    return remarks;
  }

  /** The listener's credits are those that the client has granted and not yet seen spent. */
  private Fields state(Side side) {
    Shape.Builder state = spec.shape("EndpointState").builder().set("phase", "NEGOTIATED");
    long credits = counter(side == Side.INITIATOR ? "sendCredits" : "receiveCredits");
    return (credits < 0 ? state : state.set("sendCredits", Math.min(credits, Integer.MAX_VALUE)))
        .build();
  }
}
