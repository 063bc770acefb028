package io.github.smbdirect.internal.validation;

import io.github.smbdirect.internal.diagnosis.Corroboration;
import io.github.smbdirect.internal.evidence.capture.Capture;
import io.github.smbdirect.internal.evidence.capture.CaptureReader;
import io.github.smbdirect.internal.evidence.capture.rdma.ThreadedSink;
import io.github.smbdirect.internal.evidence.capture.smbd.SmbDirectFilter;
import io.github.smbdirect.internal.evidence.trace.Traces;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.Unpacked;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Gives each file of one validation to its reader, and collects what they find. */
final class Reading {
  private static final int MOST_NAMES_LISTED = 4;

  /** A capture may settle what a {@code logged} connection leaves open. */
  private record Judged(
      String name, List<ConnectionReport> observed, List<ConnectionReport> logged, long setUps) {}

  private final Specification spec;
  private final Timelines timelines;
  private final Unpacked evidence;
  private final Traces traces;
  private final List<Judged> judged = new ArrayList<>();
  private final List<ConnectionReport> allCaptured = new ArrayList<>();
  private final List<Observation> observations = new ArrayList<>();
  private final List<UnreadableException> failures;
  private final List<Source> passedOver = new ArrayList<>();

  Reading(Specification spec, Timelines timelines, Unpacked evidence) {
    this.spec = spec;
    this.timelines = timelines;
    this.evidence = evidence;
    traces = new Traces(spec, timelines);
    failures = new ArrayList<>(evidence.failures());
  }

  void read(List<Capture> captures) throws IOException {
    for (Source file : evidence.files()) {
      try {
        if (!CaptureReader.recognises(file)) {
          text(file);
        }
        for (Capture capture : captures) {
          if (capture.pieces().getFirst().source().equals(file)) {
            capture(capture);
          }
        }
      } catch (UnreadableException e) {
        failures.add(e);
      }
    }
  }

  private void capture(Capture capture) throws IOException {
    var captured = new SmbDirectFilter(spec, capture.name(), false, timelines);
    try (var sink = new ThreadedSink(captured)) {
      CaptureReader.read(capture, sink);
    }
    var connections = captured.results().stream().map(SmbDirectFilter.Result::report).toList();
    List<Observation> others = captured.observations();
    observations.addAll(others);
    observations.addAll(capture.describe(connections, others));
    allCaptured.addAll(connections);
    judged.add(new Judged(capture.name(), connections, List.of(), 0));
  }

  private void text(Source file) throws IOException {
    if (Traces.recognises(file)) {
      // A trace is judged last, since its peer's may be among the other files.
      traces.add(file);
      judged.add(new Judged(file.name(), List.of(), List.of(), 0));
      return;
    }
    file.checkRatio();
    var paste = new Paste(spec, timelines, file);
    if (paste.refusal().isEmpty()) {
      observations.addAll(paste.observations);
      judged.add(new Judged(file.name(), paste.recorded, paste.logged, paste.setUps));
    } else if (evidence.isIncidental(file)) {
      passedOver.add(file);
    } else {
      paste.refusal().ifPresent(failures::add);
    }
  }

  Report report(Set<String> allowed) throws UnreadableException {
    failures.addAll(evidence.holdingOnly(passedOver));
    if (judged.isEmpty() && !failures.isEmpty()) {
      throw failures.getFirst();
    }
    boolean several = judged.size() + failures.size() > 1;
    List<ConnectionReport> connections = new ArrayList<>();
    var corroboration = new Corroboration(allCaptured, observations);
    for (Judged file : judged) {
      Stream.concat(
              file.observed().stream(),
              file.logged().stream().map(one -> corroboration.logged(one, file.setUps())))
          .forEach(one -> connections.add(several ? one.in(file.name()) : one));
    }
    observations.replaceAll(corroboration::general);
    traces.judge(connections, observations);
    List<String> names = new ArrayList<>(judged.stream().map(Judged::name).toList());
    for (UnreadableException failure : failures) {
      names.add(failure.file());
      observations.add(
          ObservationKind.UNREADABLE.observed("%s", String.valueOf(failure.getMessage())));
    }
    // The words around a mail's attachments go by the mail's own name.
    List<String> members =
        passedOver.stream().map(Source::name).filter(name -> !evidence.wasGiven(name)).toList();
    if (!members.isEmpty()) {
      int listed = Math.min(members.size(), MOST_NAMES_LISTED);
      observations.add(
          ObservationKind.PASSED_OVER.observed(
              "no evidence was found in %s%s.",
              String.join(", ", members.subList(0, listed)),
              listed == members.size()
                  ? ""
                  : " and " + Text.count(members.size() - listed, "more file")));
    }
    return new Report(names, connections, observations, allowed);
  }
}
