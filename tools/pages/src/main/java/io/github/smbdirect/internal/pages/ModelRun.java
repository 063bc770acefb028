package io.github.smbdirect.internal.pages;

import io.github.smbdirect.internal.check.Counterexample;
import io.github.smbdirect.internal.check.TlcValue;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.monitor.Findings;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Moment;
import io.github.smbdirect.internal.timeline.Timeline;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/** Turns a counterexample into a timeline, and asks the Endpoint rules about each of its steps. */
final class ModelRun {
  private final Specification spec;
  private final int loop;
  private final Timeline timeline = Timelines.kept().start(Timeline.Origin.MODEL, "");
  private final Findings findings = new Findings(timeline);
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, String> variables = new HashMap<>();

  /**
   * What the page tells of a counterexample beyond its timeline.
   *
   * @param ending what is broken after the last step, and then how things stand
   * @param loop the first of the steps that repeat for ever, or else the number of steps
   */
  record Story(List<Step> steps, List<String> ending, int loop) {}

  /**
   * One step of it.
   *
   * @param name that of a step which only models have, or else empty
   * @param changes the variables' new values
   */
  record Step(String name, Map<String, Object> fields, Map<String, String> changes) {}

  ModelRun(Specification spec, Counterexample run) {
    this.spec = spec;
    List<TlcValue> states = run.states();
    loop = run.loopsTo() < 0 ? states.size() : run.loopsTo() + 1;
    for (int i = 0; i < states.size(); i++) {
      step(i, states.get(Math.max(0, i - 1)), states.get(i));
    }
  }

  /** Returns the rules that its steps break. */
  List<Finding> findings() {
    return findings.violations();
  }

  /** Returns the first of the steps that repeat for ever, if any do. */
  OptionalInt loop() {
    return loop < steps.size() ? OptionalInt.of(loop) : OptionalInt.empty();
  }

  Viewer.Run shown(int subject, String title, List<String> ending) {
    return new Viewer.Run(
        subject,
        "",
        title,
        timeline,
        _ -> Standing.FAULT,
        List.of(),
        new Story(steps, ending, loop));
  }

  private void step(int number, TlcValue before, TlcValue after) {
    Side side =
        after.at("last", "side").show().equals(Side.LISTENER.toString())
            ? Side.LISTENER
            : Side.INITIATOR;
    TlcValue taken = after.at("last", "e");
    String name = taken.at("step").show();
    String note = number == 0 ? "nothing has happened yet." : note(name);
    if (number > 0 && spec.steps().containsKey(name)) {
      Fields step = taken.as(spec.stepShape(name));
      Moment.Kind kind = spec.holds("IsSend", step) ? Moment.Kind.SENT : Moment.Kind.LOCAL;
      timeline.add(kind, side, number, 0, step, "");
      // A waived rule or a kernel's bug shows here, often well before the property fails.
      findings.add(
          spec.judge("Allowed", end(before, side), step),
          side,
          Place.line("", number),
          () -> Table.EMPTY);
    } else {
      timeline.add(Moment.Kind.LOCAL, side, number, 0, null, note);
    }
    for (Side each : Side.values()) {
      timeline.state(each, end(after, each));
    }
    Map<String, String> changed = new TreeMap<>();
    flatten("", after, changed);
    changed.keySet().removeIf(path -> path.startsWith("last."));
    changed.entrySet().removeAll(variables.entrySet());
    variables.putAll(changed);
    Map<String, String> fields = new HashMap<>();
    flatten("", taken, fields);
    steps.add(new Step(note.isEmpty() ? Text.printable(name) : "", typed(fields), changed));
  }

  /** Returns the words for a step that no end takes. The scripts have those for the others. */
  private static String note(String name) {
    return switch (name) {
      case "" -> "the model takes a step.";
      case "Rest" -> "neither end has anything more that it can do.";
      default -> "";
    };
  }

  private static Map<String, Object> typed(Map<String, String> fields) {
    Map<String, Object> typed = new HashMap<>(fields);
    fields.forEach((name, value) -> {
      if (value.matches("-?\\d{1,10}")) {
        typed.put(name, Long.parseLong(value));
      }
    });
    return typed;
  }

  private Fields end(TlcValue state, Side side) {
    return state.at("end", side.toString()).as(spec.shape("EndpointState"));
  }

  private static void flatten(String path, TlcValue value, Map<String, String> into) {
    if (value instanceof TlcValue.Struct(Map<String, TlcValue> fields)) {
      fields.forEach(
          (name, field) -> flatten(path.isEmpty() ? name : path + "." + name, field, into));
    } else {
      into.put(path, Text.printable(value.show()));
    }
  }
}
