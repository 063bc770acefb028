package io.github.smbdirect.internal.monitor;

import io.github.smbdirect.internal.report.Finding;
import io.github.smbdirect.internal.report.Observation;
import io.github.smbdirect.internal.report.Place;
import io.github.smbdirect.internal.report.Side;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Timeline;
import io.github.smbdirect.internal.tla.Judgement;
import io.github.smbdirect.internal.tla.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Folds the judgements on one connection into a count and a first case for each rule and side. */
public final class Findings {
  private final Map<Key, Tally> tallies = new LinkedHashMap<>();
  private final Set<String> notJudged = new LinkedHashSet<>();

  private final List<List<Rule>> lastUndecided = new ArrayList<>(List.of(List.of(), List.of()));

  private final Timeline timeline;

  public Findings() {
    this(Timeline.NONE);
  }

  /** Each case of a rule that binds is also marked on the timeline's latest step. */
  public Findings(Timeline timeline) {
    this.timeline = timeline;
  }

  private record Key(String rule, Side side) {}

  private static final class Tally {
    final Finding first;
    long count;

    Tally(Finding first) {
      this.first = first;
    }
  }

  /**
   * Notes a judgement on a step of {@code side}. {@code context} is asked only for a first case.
   */
  public void add(Judgement judgement, Side side, Place place, Supplier<Table> context) {
    if (!judgement.broken().isEmpty()) {
      tally(judgement.broken(), side, place, context);
    }
    List<Rule> undecided = judgement.undecided();
    // The engine gives the same list again and again, and comparing identities is quick.
    if (!undecided.isEmpty() && !undecided.equals(lastUndecided.set(side.ordinal(), undecided))) {
      undecided.forEach(rule -> notJudged.add(rule.name()));
    }
  }

  private void tally(
      List<Judgement.Breach> broken, Side side, Place place, Supplier<Table> context) {
    for (Judgement.Breach breach : broken) {
      tallies.computeIfAbsent(
              new Key(breach.rule().name(), side),
              _ ->
                  new Tally(
                      new Finding(
                          breach.rule(),
                          side,
                          1,
                          place,
                          breach.values().get(),
                          breach.arguments().get(),
                          context.get())))
          .count++;
      if (breach.rule().level() != Rule.Level.SHOULD) {
        timeline.broken(side, breach);
      }
    }
  }

  /** Returns the broken rules that bind. */
  public List<Finding> violations() {
    return all().filter(finding -> finding.rule().level() != Rule.Level.SHOULD).toList();
  }

  /** Returns the broken rules that MS-SMBD only recommends. */
  public List<Observation> advice() {
    return all()
        .filter(finding -> finding.rule().level() == Rule.Level.SHOULD)
        .map(finding ->
            Observation.note(
                finding.rule().name(),
                "the %s departs from a SHOULD of MS-SMBD %s, %s, first at %s. %s"
                    .formatted(
                        finding.side(),
                        finding.rule().section(),
                        Text.count(finding.count(), "time"),
                        finding.first(),
                        finding.rule().text())))
        .toList();
  }

  public List<String> notJudged() {
    return List.copyOf(notJudged);
  }

  private Stream<Finding> all() {
    return tallies.values().stream()
        .map(t ->
            new Finding(
                t.first.rule(),
                t.first.side(),
                t.count,
                t.first.first(),
                t.first.values(),
                t.first.arguments(),
                t.first.context()));
  }
}
