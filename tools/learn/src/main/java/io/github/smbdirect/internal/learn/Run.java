package io.github.smbdirect.internal.learn;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.Settings;
import io.github.smbdirect.internal.check.CheckReport;
import io.github.smbdirect.internal.check.Outcome;
import io.github.smbdirect.internal.check.TlcValue;
import io.github.smbdirect.internal.pages.CheckPage;
import io.github.smbdirect.internal.pages.Page;
import io.github.smbdirect.internal.pages.Rulebook;
import io.github.smbdirect.internal.pages.ValidationPage;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.simulation.Scenario;
import io.github.smbdirect.internal.timeline.Moment;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What two ends did, step by step: in the engine, as the validator read it from their traces, or in
 * a counterexample.
 *
 * @param report makes the page on which one can step through all of it
 */
record Run(List<Step> steps, Supplier<Page> report) {
  /**
   * One step.
   *
   * @param before the state of the end that takes it
   * @param after the states of both ends
   */
  record Step(Side side, Duration time, Fields fields, Fields before, Map<Side, Fields> after) {
    String name() {
      return fields.text(Fields.STEP);
    }

    boolean is(String... names) {
      return List.of(names).contains(name());
    }

    int number(String field) {
      return fields.number(field).orElseThrow();
    }

    int stateOf(Side end, String field) {
      return requireNonNull(after.get(end)).number(field).orElseThrow();
    }
  }

  /** Lets what is under way come to rest, which keeps a diagram simple. */
  static final Scenario.Action PAUSE = new Scenario.Idle(Duration.ofMillis(1));

  static Run of(Rulebook rulebook, Report report) {
    Specification spec = rulebook.spec();
    Map<Side, Fields> states = new EnumMap<>(Side.class);
    List<Step> steps = new ArrayList<>();
    for (Side side : Side.values()) {
      states.put(side, spec.initialState(side.toString()));
    }
    for (Moment moment : Evidence.steps(report)) {
      Fields step = requireNonNull(moment.step());
      Fields before = requireNonNull(states.get(moment.side()));
      states.put(moment.side(), spec.apply("Effect", before, step));
      steps.add(
          new Step(
              moment.side(), Duration.ofNanos(moment.nanos()), step, before, Map.copyOf(states)));
    }
    return new Run(steps, () -> ValidationPage.of(report, rulebook));
  }

  /** Takes the steps of a counterexample, but for those of the fabric and of a policy's own. */
  static Run of(Rulebook rulebook, Outcome outcome) {
    Specification spec = rulebook.spec();
    List<TlcValue> states = outcome.counterexample().orElseThrow().states();
    List<Step> steps = new ArrayList<>();
    for (int i = 1; i < states.size(); i++) {
      TlcValue move = states.get(i).at("last");
      if (spec.steps().containsKey(move.text("e", "step"))) {
        Side side = side(move.text("side"));
        steps.add(
            new Step(
                side,
                Duration.ZERO,
                move.at("e").as(spec.stepShape(move.text("e", "step"))),
                requireNonNull(ends(spec, states.get(i - 1)).get(side)),
                ends(spec, states.get(i))));
      }
    }
    return new Run(steps, () -> CheckPage.of(CheckReport.of(outcome), rulebook));
  }

  private static Map<Side, Fields> ends(Specification spec, TlcValue state) {
    return Stream.of(Side.values())
        .collect(
            Collectors.toMap(
                side -> side,
                side -> state.at("end", side.toString()).as(spec.shape("EndpointState"))));
  }

  static Side side(String role) {
    return Side.valueOf(role.toUpperCase(Locale.ROOT));
  }

  /** Returns an end that follows a program, and reads whatever comes. */
  static Scenario.End end(Settings.Builder settings, Scenario.Action... program) {
    return new Scenario.End(settings.build(), List.of(program), List.of());
  }

  static Settings.Builder credits(int limit) {
    return Settings.builder().credits(limit);
  }

  static Scenario.Action send(int length) {
    return new Scenario.Send(length, false);
  }

  /** Returns one side's steps of a kind. */
  List<Step> all(Side side, String name) {
    return steps.stream().filter(step -> step.side() == side && step.is(name)).toList();
  }

  Step first(Side side, String name) {
    return all(side, name).getFirst();
  }

  /** Returns one side's Data Transfers that carry payload. */
  List<Step> fragments(Side side) {
    return all(side, "SendData").stream().filter(step -> step.number("dataLength") > 0).toList();
  }
}
