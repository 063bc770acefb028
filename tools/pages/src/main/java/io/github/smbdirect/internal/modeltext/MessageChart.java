package io.github.smbdirect.internal.modeltext;

import io.github.smbdirect.internal.check.Counterexample;
import io.github.smbdirect.internal.check.TlcValue;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws a counterexample as the two ends' steps and messages, with their credits. */
public final class MessageChart {
  private static final List<String> SIDES = List.of("initiator", "listener");
  private static final int FIRST_ROWS = 20;
  private static final int LAST_ROWS = 60;

  /** Steps that only matter at the very end of a run. */
  private static final Set<String> ROUTINE =
      Set.of(
          "Arrive",
          "SendCompleted",
          "CreateQueues",
          "Established",
          "DropEvent",
          "Rest",
          "Submit",
          "Boot");

  private MessageChart() {}

  /** Returns the lines of the chart. */
  public static List<String> draw(Counterexample run) {
    List<TlcValue> states = run.states();
    if (!hasEnds(run)) {
      return states.stream().map(TlcValue::show).toList();
    }
    List<List<String>> rows = new ArrayList<>();
    for (int i = 1; i < states.size(); i++) {
      TlcValue state = states.get(i);
      boolean endsRun = i == states.size() - 1 && run.loopsTo() < 0;
      String step = state.at("last", "e", "step").show();
      if ((endsRun && !step.equals("Rest")) || !ROUTINE.contains(step)) {
        rows.add(row(i, state));
      }
    }
    List<String> lines = new ArrayList<>();
    if (isPair(run)) {
      lines.add(codes(run));
    }
    lines.add(limits(run) + " Credits are shown as in hand / granted / posted.");
    lines.addAll(
        Table.of(
                List.of("step", "credits", "initiator", "", "listener", "credits"), shortened(rows))
            .lines());
    lines.addAll(ending(run));
    lines.add("This breaks " + run.property() + (isPair(run) ? "." : " (spec/Properties.tla)."));
    return lines;
  }

  /** A stream at a real limit has thousands of steps, and goes wrong in the last few. */
  private static List<List<String>> shortened(List<List<String>> rows) {
    int leftOut = rows.size() - FIRST_ROWS - LAST_ROWS;
    if (leftOut < FIRST_ROWS) {
      return rows;
    }
    List<List<String>> kept = new ArrayList<>(rows.subList(0, FIRST_ROWS));
    kept.add(List.of("...", "", "(" + leftOut + " rows left out)", "", "", ""));
    kept.addAll(rows.subList(rows.size() - LAST_ROWS, rows.size()));
    return kept;
  }

  /** Returns who the ends are, for a reader who sees the steps elsewhere. */
  public static List<String> setting(Counterexample run) {
    if (!hasEnds(run)) {
      return List.of();
    }
    return isPair(run) ? List.of(codes(run), limits(run)) : List.of(limits(run));
  }

  /** Returns how the run ends, for that reader. */
  public static List<String> standing(Counterexample run) {
    if (!hasEnds(run)) {
      return List.of();
    }
    TlcValue ends = run.states().getLast().at("end");
    List<String> lines = new ArrayList<>(ending(run));
    // Credits explain nothing while both ends have some, or outside a connection.
    if (SIDES.stream().allMatch(side -> ends.at(side, "status").show().equals("CONNECTED"))
        && SIDES.stream().anyMatch(side -> ends.number(side, "sendCredits") == 0)) {
      lines.addFirst(
          "In the end the initiator holds %s, and the listener holds %s."
              .formatted(
                  SIDES.stream()
                      .map(side -> Text.count(ends.number(side, "sendCredits"), "credit"))
                      .toArray()));
    }
    return lines;
  }

  private static boolean hasEnds(Counterexample run) {
    return !run.states().isEmpty() && !run.states().getFirst().at("end").show().isEmpty();
  }

  private static String codes(Counterexample run) {
    return "Initiator: %s. Listener: %s."
        .formatted(code(run, SIDES.get(0)), code(run, SIDES.get(1)));
  }

  private static String limits(Counterexample run) {
    TlcValue first = run.states().getFirst();
    return "Credit limits: initiator %s, listener %s."
        .formatted(limit(first, SIDES.get(0)), limit(first, SIDES.get(1)));
  }

  /** Whether each end runs code of its own, as in the catalogue of bugs. */
  private static boolean isPair(Counterexample run) {
    return !code(run, SIDES.get(0)).isEmpty();
  }

  private static String code(Counterexample run, String side) {
    return run.states().getLast().at("policy", side, "code").show();
  }

  private static String limit(TlcValue state, String side) {
    return state.at("policy", side, "settings", "receiveCreditMax").show();
  }

  private static List<String> row(int number, TlcValue state) {
    TlcValue step = state.at("last", "e");
    boolean initiator = state.at("last", "side").show().equals(SIDES.get(0));
    String name = step.at("step").show();
    boolean sends = name.matches("Send(Data|Request|Response)");
    boolean receives = name.matches("(Receive|Refuse)(Data|Request|Response)");
    String arrow =
        sends
            ? (initiator ? "-->   " : "   <--")
            : receives ? (initiator ? "<--   " : "   -->") : "";
    return List.of(
        Integer.toString(number),
        credits(state.at("end", SIDES.get(0))),
        initiator ? describe(step) : "",
        arrow,
        initiator ? "" : describe(step),
        credits(state.at("end", SIDES.get(1))));
  }

  private static String credits(TlcValue end) {
    return Stream.of("sendCredits", "receiveCredits", "posted")
        .map(name -> end.at(name).show())
        .collect(Collectors.joining("/"));
  }

  private static String describe(TlcValue step) {
    Function<String, String> field = name -> step.at(name).show();
    String name = field.apply("step");
    if (!field.apply("by").isEmpty()) {
      // A policy's own step: one thread's operation, and the value that it read or wrote.
      String words = name.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
      String value = field.apply("value");
      return field.apply("by") + ": " + words + (value.isEmpty() ? "" : " (" + value + ")");
    }
    return switch (name) {
      case "SendData" ->
          "send "
              + (field.apply("dataLength").equals("0")
                  ? "empty"
                  : field.apply("dataLength") + "+" + field.apply("remainingDataLength") + " B")
              + ", grant "
              + field.apply("creditsGranted")
              + (field.apply("flags").equals("0") ? "" : ", keepalive");
      case "ReceiveData" -> "receive, gain " + field.apply("creditsGranted");
      case "SendResponse" ->
          field.apply("status").equals("0")
              ? "response, grant " + field.apply("creditsGranted")
              : "failure response";
      case "SendRequest" -> "request";
      case "PostReceive" -> "post " + field.apply("count");
      case "Deliver", "Consume" -> name + " " + field.apply("length") + " B";
      case "Arrive" -> "(its work reaches the peer)";
      default -> (name + " " + field.apply("cause") + field.apply("result")).strip();
    };
  }

  private static List<String> ending(Counterexample run) {
    List<String> lines = new ArrayList<>();
    int last = run.states().size() - 1;
    TlcValue state = run.states().getLast();
    for (String side : SIDES) {
      state
          .at("nic", side, "mishaps")
          .members()
          .forEach(
              mishap -> lines.add("The " + side + "'s adapter reports: " + mishap.show() + "."));
    }
    if (run.loopsTo() == last || (run.loopsTo() < 0 && state.at("resting").show().equals("TRUE"))) {
      lines.add(
          "Nothing more happens: "
              + SIDES.stream().map(side -> standing(state, side)).collect(Collectors.joining("; "))
              + ".");
    } else if (run.loopsTo() >= 0) {
      lines.add("Steps " + (run.loopsTo() + 1) + " to " + last + " repeat for ever.");
    }
    return lines;
  }

  private static String standing(TlcValue state, String side) {
    String toTransfer = state.at("policy", side, "toTransfer").show();
    return "the %s is %s, with %s B unsent%s"
        .formatted(
            side,
            state.at("end", side, "status").show(),
            state.at("policy", side, "unsent").show(),
            toTransfer.matches("0?") ? "" : " and " + toTransfer + " B of RDMA not posted");
  }
}
