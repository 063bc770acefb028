package io.github.smbdirect.internal.cli.explore;

import io.github.smbdirect.internal.explore.FailedRun;
import io.github.smbdirect.internal.explore.Symptom;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.pages.Page;
import io.github.smbdirect.internal.pages.Rulebook;
import io.github.smbdirect.internal.pages.ValidationPage;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.timeline.Moment;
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
  Page of(FailedRun run, String target, Path evidence) throws IOException {
    Report judged = judge(evidence);
    Symptom symptom = run.symptom();
    Observation failure =
        ObservationKind.EXPLORED
            .observed(
                "%s%s The generated peer is the %s. It keeps every MUST, but departs from SHOULDs on purpose.",
                symptom.text(), where(run, judged), run.role())
            .advising(
                "To play this again, give the same command --seed %s --moves %s, in place of any --runs or --minutes.",
                run.seed(), run.moves())
            .headed(headline(symptom) + symptom.situation().words)
            .about(run.role().peer());
    String title =
        "A run against "
            + target
            + (run.trace().length > 0 ? "" : " (real messages in made-up frames)");
    List<ConnectionReport> connections = judged.connections();
    return ValidationPage.of(
        connections.size() == 1
            ? new Report(
                judged.files(),
                List.of(
                    connections
                        .getFirst()
                        .titled(title)
                        .observing(first(failure, connections.getFirst().observations()))),
                judged.observations(),
                allowed)
            : new Report(
                judged.files(), connections, first(failure, judged.observations()), allowed),
        rulebook);
  }

  private static String headline(Symptom symptom) {
    return switch (symptom.kind()) {
      case RULE -> "the far end breaks " + symptom.name();
      case DELIVERY -> "something did not arrive as it was sent";
      case NO_CREDIT -> "the far end left the peer without credit";
      case STALL -> "the far end stalled";
      case RESTLESS -> "the far end never fell quiet";
      case REFUSED -> "the far end refused a lawful connection";
      case DROPPED -> "the far end dropped the connection";
      case TRANSPORT -> "the fabric reported an error";
      case ENDING -> "our engine did not end as it should";
      case CRASH -> "our engine threw an exception";
      case GONE -> "the far end is gone";
    };
  }

  /** Points to the breach, or else to the last message: the peer's own close only follows it. */
  private static Phrase where(FailedRun run, Report judged) {
    return judged.findings().stream()
        .filter(one -> one.side() != run.role() && run.symptom().name().equals(one.rule().name()))
        .findFirst()
        .map(one -> Phrase.of(" See %s.", one.first()))
        .or(() ->
            judged.connections().stream()
                .flatMap(connection -> connection.timelines().stream())
                .findFirst()
                .flatMap(
                    timeline -> timeline.lastPlace(Set.of(Moment.Kind.SENT, Moment.Kind.RECEIVED)))
                .map(place -> Phrase.of(" The last message is at %s.", place)))
        .orElse(Phrase.EMPTY);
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
