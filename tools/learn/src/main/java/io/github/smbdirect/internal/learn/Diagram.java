package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.data.Fields;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** Chooses what a sequence diagram shows of a run. */
final class Diagram {
  /** A counter of each end's state. */
  enum Gauge {
    CREDITS("sendCredits"),
    POSTED("posted");

    private final String field;

    Gauge(String field) {
      this.field = field;
    }
  }

  private final Run run;
  private Predicate<Run.Step> shown = _ -> false;
  private List<Gauge> gauges = List.of(Gauge.CREDITS);
  private boolean timed;

  Diagram(Run run) {
    this.run = run;
  }

  /** Draws a counterexample. Every connection is set up alike, so it starts after that. */
  static Exhibit ofCounterexample(Run run, String remark) {
    List<Run.Step> connected =
        run.steps().stream().dropWhile(step -> !step.is("SendResponse")).toList();
    Exhibit steps =
        new Diagram(connected.isEmpty() ? run : new Run(connected, run.report()))
            .ofMessages()
            .of("ReceiveData", "PostReceive", "Disconnect", "Destroy")
            .gauging(Gauge.CREDITS, Gauge.POSTED)
            .sequence();
    return new Exhibit.Explorable(new Exhibit.Remarked(steps, remark), run.report());
  }

  /** Adds the steps that have these names. */
  Diagram of(String... names) {
    return of(step -> step.is(names));
  }

  Diagram of(Predicate<Run.Step> further) {
    shown = shown.or(further);
    return this;
  }

  /** Adds the Data Transfers, and the arrivals that change a balance. */
  Diagram ofMessages() {
    return of("SendResponse", "ReceiveResponse", "SendData")
        .of(step -> step.is("ReceiveData") && step.number("creditsGranted") > 0);
  }

  /** Shows these counters, and not just the credits. */
  Diagram gauging(Gauge... counters) {
    gauges = List.of(counters);
    return this;
  }

  Diagram timed() {
    timed = true;
    return this;
  }

  Exhibit draw() {
    return new Exhibit.Explorable(sequence(), run.report());
  }

  private Exhibit sequence() {
    return new Exhibit.Sequence(
        gauges.stream().map(Text::id).toList(),
        run.steps().stream().filter(shown).map(this::row).toList());
  }

  private Exhibit.Row row(Run.Step step) {
    return new Exhibit.Row(
        timed ? seconds(step.time()) + " s" : "",
        step.side(),
        step.is(
            "Connect",
            "Accept",
            "SendRequest",
            "SendResponse",
            "SendData",
            "PostRead",
            "PostWrite",
            "Disconnect"),
        words(step),
        counters(step, Side.INITIATOR),
        counters(step, Side.LISTENER));
  }

  static long seconds(Duration time) {
    return time.plusMillis(500).toSeconds();
  }

  private List<Integer> counters(Run.Step step, Side side) {
    return gauges.stream().map(gauge -> step.stateOf(side, gauge.field)).toList();
  }

  private static String words(Run.Step step) {
    return switch (step.name()) {
      case "CreateQueues" -> "creates its queues";
      case "Connect" -> "asks to connect";
      case "Accept" -> "accepts";
      case "Established" -> "learns that it is connected";
      case "PostReceive" -> "posts " + Text.count(step.number("count"), "receive");
      case "SendRequest" -> "Negotiate Request";
      case "SendResponse" -> "Negotiate Response, grants " + step.number("creditsGranted");
      case "SendData" -> dataTransfer(step.fields());
      case "ReceiveRequest", "ReceiveResponse", "ReceiveData" ->
          step.fields().number("creditsGranted", 0) == 0
              ? "gets a Send"
              : "gets a Send with " + Text.count(step.number("creditsGranted"), "credit");
      case "Deliver" -> "hands up " + bytes(step.number("length"));
      case "PostRead" -> "RDMA Read of " + bytes(step.number("length"));
      case "PostWrite" -> "RDMA Write of " + bytes(step.number("length"));
      case "ReadCompleted" -> "has the data";
      case "IdleTimeout" -> "idle timer fires";
      case "KeepaliveTimeout" -> "reply timer fires";
      case "Disconnect" -> "disconnects";
      case "Disconnected" -> "learns that it is disconnected";
      case "DiscardReceive" -> "a receive is " + step.fields().text("result");
      case "Destroy" -> "frees its buffers";
      default -> throw new IllegalStateException("no words for the step " + step.name());
    };
  }

  static String dataTransfer(Fields message) {
    int length = message.number("dataLength", 0);
    int remaining = message.number("remainingDataLength", 0);
    return (length == 0 ? "empty" : bytes(length))
        + (remaining == 0 ? "" : ", " + Text.number(remaining) + " follow")
        + ", grants "
        + message.number("creditsGranted", 0)
        + (message.number("flags", 0) == 0 ? "" : ", keepalive");
  }

  private static String bytes(int number) {
    return Text.number(number) + " B";
  }
}
