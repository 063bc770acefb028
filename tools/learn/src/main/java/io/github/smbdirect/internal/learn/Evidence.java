package io.github.smbdirect.internal.learn;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.internal.pages.Rulebook;
import io.github.smbdirect.internal.pages.ValidationPage;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Moment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the lessons take from a report of the validator's. */
final class Evidence {
  private Evidence() {}

  /** Returns the steps of the first connection. */
  static List<Moment> steps(Report report) {
    return report.connections().getFirst().timelines().getFirst().spans().stream()
        .flatMap(span -> span instanceof Moment moment ? Stream.of(moment) : Stream.empty())
        .filter(moment -> moment.step() != null)
        .toList();
  }

  /** Returns a field of a step, or 0 if it has no such field. */
  static int number(Moment moment, String field) {
    return requireNonNull(moment.step()).number(field, 0);
  }

  /** Sums a report up. Its own text is written for people who know the protocol. */
  static Exhibit summary(Report report, Rulebook rulebook) {
    List<String> said = new ArrayList<>();
    report
        .cause()
        .ifPresent(cause ->
            said.add("Its outcome is \"%s\": %s.".formatted(report.outcome(), cause.headline())));
    report.allObservations().stream()
        .flatMap(observation -> observation.bugs().stream().limit(1))
        .distinct()
        .forEach(bug -> said.add("It fits the known bug " + bug.named() + "."));
    for (Finding finding : report.findings()) {
      said.add(
          "The %s broke the rule %s %s."
              .formatted(
                  finding.side(),
                  finding.rule().name(),
                  finding.count() == 1 ? "once" : Text.count(finding.count(), "time")));
    }
    return new Exhibit.Explorable(
        new Exhibit.Words(said), () -> ValidationPage.of(report, rulebook));
  }
}
