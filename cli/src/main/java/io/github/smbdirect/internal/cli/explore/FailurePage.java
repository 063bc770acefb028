package io.github.smbdirect.internal.cli.explore;

import io.github.smbdirect.internal.explore.FailedRun;
import io.github.smbdirect.internal.explore.Symptom;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.pages.Page;
import io.github.smbdirect.internal.pages.Rulebook;
import io.github.smbdirect.internal.pages.ValidationPage;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A failed run as the page of {@code validate}, led by what the peer saw go wrong. */
record FailurePage(Rulebook rulebook, Set<String> allowed) {

  /** {@code evidence} is the run's trace or capture, which alone may look healthy. */
  Page of(FailedRun run, Path evidence) throws IOException {
    Symptom symptom = run.symptom();
    Report judged = judge(evidence);
    Phrase where =
        judged.findings().stream()
            .filter(one -> one.side() != run.role() && symptom.name().equals(one.rule().name()))
            .findFirst()
            .map(one -> Phrase.of(" See %s.", one.first()))
            .orElse(Phrase.EMPTY);
    Observation failure =
        ObservationKind.EXPLORED
            .observed("%s%s The generated peer is the %s.", symptom.text(), where, run.role())
            .advising(
                "To play this again, give explore --seed %s --moves %s", run.seed(), run.moves())
            .headed("the far end fails with " + symptom.name() + symptom.situation().words)
            .about(run.role().peer());
    Report report =
        judged.connections().size() == 1
            ? new Report(
                judged.files(),
                List.of(
                    judged
                        .connections()
                        .getFirst()
                        .observing(first(failure, judged.connections().getFirst().observations()))),
                judged.observations(),
                allowed)
            : new Report(
                judged.files(),
                judged.connections(),
                first(failure, judged.observations()),
                allowed);
    return ValidationPage.of(report, rulebook);
  }

  private Report judge(Path evidence) throws IOException {
    try {
      return new Validator(rulebook.spec(), allowed, Timelines.kept())
          .validate(List.of(Source.open(evidence)));
    } catch (UnreadableException _) {
      // The run failed before its first message.
      return new Report(List.of(evidence.toString()), List.of(), List.of(), allowed);
    }
  }

  private static List<Observation> first(Observation one, List<Observation> others) {
    return Stream.concat(Stream.of(one), others.stream()).toList();
  }
}
