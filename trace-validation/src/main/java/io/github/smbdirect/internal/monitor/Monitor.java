package io.github.smbdirect.internal.monitor;

import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.tla.Judgement;
import io.github.smbdirect.internal.tla.Operator;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.FieldNames;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.source.Rule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows one end through the specification: it judges each step, applies its effect, and forgets
 * whatever the evidence cannot show. A rule that needs something forgotten is not judged.
 *
 * <p>Judgements wait until {@link #report}, so that a reader can first add the step to what it
 * shows.
 */
public final class Monitor {
  private static final List<String> PHASE = List.of("phase");

  /** The steps that a gap may hide. */
  public enum Missing {
    ACTS,
    ARRIVALS
  }

  private final Specification spec;
  private final Operator allowed;
  private final Operator effect;
  private final Side side;
  private final FieldNames unseen;
  private final Findings findings;
  private final List<Judgement> waiting = new ArrayList<>();

  /** What each open gap may have changed. */
  private final Map<Missing, FieldNames> gaps = new EnumMap<>(Missing.class);

  /** The steps that have begun, and may or may not have taken effect. */
  private final Map<Long, Fields> underWay = new LinkedHashMap<>();

  private final Set<Rule> tooClose = new LinkedHashSet<>();
  private final Map<Rule, Place> firstTooClose = new LinkedHashMap<>();
  private final Map<String, List<Rule>> rulesOfStep = new HashMap<>();
  private Fields state;
  private boolean judging = true;

  /** {@code unseen} is what changes by steps that this kind of evidence never shows. */
  public Monitor(Specification spec, Side side, FieldNames unseen, Findings findings) {
    this.spec = spec;
    this.side = side;
    this.unseen = unseen;
    this.findings = findings;
    allowed = spec.operator("Allowed");
    effect = spec.operator("Effect");
    state = spec.initialState(side.toString()).forgetting(unseen);
  }

  /** Judges a step of an end of which nothing else is known. */
  public static Judgement alone(Specification spec, Fields step) {
    return spec.judge("Allowed", spec.shape("EndpointState").builder().build(), step);
  }

  public Fields state() {
    return state;
  }

  /** Judges a step and applies it. */
  public void take(Fields step) {
    note(underWay.isEmpty() || !judging ? judge(step) : judgeBothWays(step));
    apply(step);
  }

  /**
   * Takes an arrival of which the evidence does not show whether the end accepted it. So its
   * content, and whether its time has come, can count against the sender alone.
   */
  public void takeArrival(Fields received, Fields sent) {
    Fields blank = spec.step(received.text(Fields.STEP)).build();
    Judgement arrival = allowed.judge(state.forgetting(PHASE), blank);
    List<Rule> ofSender =
        rulesOfStep.computeIfAbsent(sent.text(Fields.STEP), step -> spec.rulesOf("Allowed", step));
    note(
        new Judgement(
            arrival.broken(),
            arrival.undecided().stream().filter(rule -> !ofSender.contains(rule)).toList()));
    apply(received);
  }

  /** Tells what the rules say of a step now, and changes nothing. */
  public Judgement judge(Fields step) {
    return allowed.judge(state, step);
  }

  /** Applies a step without judging it. */
  public void apply(Fields step) {
    state = effect.apply(state, step).forgetting(unseen);
    if (!gaps.isEmpty()) {
      forgetAcrossGaps();
    }
  }

  /** Adds a judgement on the latest step. */
  public void note(Judgement judgement) {
    if (judging && findings.needs(judgement)) {
      waiting.add(judgement);
    }
  }

  /** Tells whether {@link #report} has anything to do. */
  public boolean hasReport() {
    return !waiting.isEmpty() || !tooClose.isEmpty();
  }

  /** Hands the judgements on the latest step to the findings. */
  public void report(Place place, Supplier<Table> context) {
    waiting.forEach(judgement -> findings.add(judgement, side, place, context));
    waiting.clear();
    tooClose.forEach(rule -> firstTooClose.putIfAbsent(rule, place));
    tooClose.clear();
  }

  /** From now on steps are only applied. */
  public void stopJudging() {
    judging = false;
  }

  /** Notes a step that takes effect at some instant between now and its {@link #finish}. */
  public void begin(long number, Fields step) {
    underWay.put(number, step);
  }

  /** Takes and returns the step that began under this number, unless that is done or forgotten. */
  public @Nullable Fields finish(long number) {
    Fields step = underWay.remove(number);
    if (step != null) {
      note(judge(step));
      apply(step);
    }
    return step;
  }

  /** Returns the rules that held or failed with the instant of such a step, by their first case. */
  public Map<Rule, Place> tooCloseToCall() {
    return firstTooClose;
  }

  /** Only what fails both with and without the steps under way convicts. */
  private Judgement judgeBothWays(Fields step) {
    Fields later = state;
    for (Fields begun : underWay.values()) {
      later = effect.apply(later, begun);
    }
    List<Rule> before = judge(step).broken().stream().map(Judgement.Breach::rule).toList();
    Judgement after = allowed.judge(later, step);
    List<Judgement.Breach> certain =
        after.broken().stream().filter(breach -> before.contains(breach.rule())).toList();
    tooClose.addAll(before);
    after.broken().forEach(breach -> tooClose.add(breach.rule()));
    certain.forEach(breach -> tooClose.remove(breach.rule()));
    return new Judgement(certain, after.undecided());
  }

  public void forget(Collection<String> fields) {
    state = state.forgetting(fields);
  }

  /** Any steps may have been missed. */
  public void forgetAll() {
    forget(spec.changedBy(List.copyOf(spec.steps().keySet())));
    underWay.clear();
  }

  /** Until the gap is closed, the missing steps may come after whatever is learnt meanwhile. */
  public void openGap(Missing steps) {
    List<String> hidden =
        steps == Missing.ACTS
            ? List.of("SendData", "PostRead")
            : List.of("ReceiveData", "ReadCompleted");
    gaps.computeIfAbsent(steps, _ -> spec.changedBy(hidden));
    forgetAcrossGaps();
  }

  public void closeGap(Missing steps) {
    gaps.remove(steps);
  }

  public boolean inGap(Missing steps) {
    return gaps.containsKey(steps);
  }

  private void forgetAcrossGaps() {
    gaps.forEach((steps, changed) -> {
      forget(changed);
      // The negotiate message can be among them only while negotiation is not over.
      if (!spec.holds("Negotiated", state)) {
        boolean request = (side == Side.INITIATOR) == (steps == Missing.ACTS);
        forget(
            spec.changedBy(
                (steps == Missing.ACTS ? "Send" : "Receive") + (request ? "Request" : "Response")));
      }
    });
  }
}
