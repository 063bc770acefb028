package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.input.Position;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Candidates;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.RunningKernel;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Each reader offers the known bugs that fit what it saw. This keeps those that also fit the
 * kernels' versions and the rest of the evidence, taking all of it to be of one incident.
 */
public final class FittingBugs {
  /** What leaves the other end with a disconnect that it cannot explain. */
  private static final Set<ObservationKind> ENDING =
      EnumSet.of(
          ObservationKind.STALL,
          ObservationKind.TIMEOUT,
          ObservationKind.TERMINATE,
          ObservationKind.RETRY_EXHAUSTED,
          ObservationKind.RECEIVER_NOT_READY,
          ObservationKind.COMPLETION_ERROR,
          ObservationKind.MESSAGE_REFUSED,
          ObservationKind.POST_FAILED);

  private final Report report;
  private final List<Observation> failures;
  private final EndKernels kernels;

  // Each of thousands of observations asks the same about the whole report.
  private final Optional<Place> oversize;
  private final boolean bothLogged;
  private final List<Observation> causes;
  private final Map<KnownBug, Boolean> fitsTheCaptures = new EnumMap<>(KnownBug.class);

  private FittingBugs(Report report, List<RunningKernel> given) {
    this.report = report;
    failures =
        report.allObservations().stream().filter(o -> o.outcome() == Outcome.FAILED).toList();
    kernels = new EndKernels(given, report.observations());
    oversize = oversizeSend();
    bothLogged = loggedDisconnect(Side.INITIATOR) && loggedDisconnect(Side.LISTENER);
    // Each splat is a cause. Of a file's other failures, only the first is.
    Set<Optional<String>> files = new HashSet<>();
    causes =
        failures.stream()
            .filter(o ->
                isSplatOfAnEnd(o) || (ENDING.contains(o.kind()) && files.add(EndKernels.fileOf(o))))
            .toList();
  }

  /** {@code given} are the kernels that the user has named. */
  public static Report of(Report report, List<RunningKernel> given) {
    if (report.allObservations().stream().allMatch(o -> o.bugs().isEmpty())) {
      return report;
    }
    FittingBugs fitting = new FittingBugs(report, given);
    return new Report(
        report.files(),
        report.connections().stream()
            .map(connection -> connection.observing(fitting.fitted(connection.observations())))
            .toList(),
        fitting.fitted(report.observations()),
        report.allowed());
  }

  private List<Observation> fitted(List<Observation> observations) {
    return observations.stream().map(o -> o.bugs().isEmpty() ? o : fitted(o)).toList();
  }

  private Observation fitted(Observation observation) {
    List<Object> parts = new ArrayList<>();
    List<String> objections = new ArrayList<>();
    for (Object part : observation.statement().parts()) {
      parts.add(
          switch (part) {
            case KnownBug bug when !fitsTheKernels(bug, observation, objections) ->
                "a bug like " + bug.named();
            case Candidates offered -> {
              Candidates left = byEvidence(offered, observation);
              yield left.keeping(bug -> fitsTheKernels(bug, observation, objections));
            }
            default -> part;
          });
    }
    objections.stream().distinct().forEach(objection -> parts.add(" " + objection));
    return observation.saying(new Phrase(List.copyOf(parts)));
  }

  private boolean fitsTheKernels(KnownBug bug, Observation observation, List<String> objections) {
    Optional<String> objection = kernels.objection(bug, observation);
    objection.ifPresent(objections::add);
    return objection.isEmpty();
  }

  private Candidates byEvidence(Candidates offered, Observation observation) {

    if (oversize.isPresent() && offered.bugs().contains(KnownBug.B13)) {
      return Candidates.of(
          "The Send was too long, as %s shows. That fits".formatted(cited(oversize.get())),
          KnownBug.B13);
    }
    if (observation.kind() != ObservationKind.DISCONNECT) {
      return offered.keeping(this::fitsTheCaptures);
    }
    for (Observation other : causes) {
      if (explains(other, observation)) {
        String where = EndKernels.fileOf(other).orElse("the capture");
        return Candidates.of("The likely cause is the %s in %s.".formatted(other.name(), where));
      }
    }
    // A Linux server would have logged B13 as an error, and no Linux end disconnects over B5.

    return offered.keeping(bug ->
        fitsTheCaptures(bug) && !(bothLogged && (bug == KnownBug.B13 || bug == KnownBug.B5)));
  }

  /** A log's own errors have been weighed by its reader, but not its splats. */
  private static boolean explains(Observation other, Observation disconnect) {
    return !EndKernels.fileOf(other).equals(EndKernels.fileOf(disconnect))
        || (isSplatOfAnEnd(other) && line(other) < line(disconnect));
  }

  private static boolean isSplatOfAnEnd(Observation observation) {
    return observation.function().isPresent() && observation.side() != null;
  }

  private static long line(Observation observation) {
    return observation.place().map(Position::number).orElse(0L);
  }

  private String cited(Place place) {
    return report.files().size() > 1 ? place + " of " + place.file() : place.toString();
  }

  /** Returns where the client is seen to send too much, or an adapter to receive it. */
  private Optional<Place> oversizeSend() {
    return Stream.concat(
            report.findings().stream()
                .filter(f -> f.side() == Side.INITIATOR)
                .filter(f -> f.rule().name().equals(KnownBug.B13.rule()))
                .map(f -> f.first()),
            failures.stream()
                .filter(o -> o.kind() == ObservationKind.COMPLETION_ERROR)
                .filter(o -> o.bugs().contains(KnownBug.B13))
                .filter(o -> Set.of(1L, 2L).contains(o.figures().getOrDefault("status", 0L)))
                .flatMap(o -> o.statement().all(Place.class).limit(1)))
        .findFirst();
  }

  private boolean loggedDisconnect(Side side) {
    return failures.stream()
        .filter(o -> o.kind() == ObservationKind.DISCONNECT && o.side() == side)
        .anyMatch(o -> isAt(o, Position.Unit.LINE));
  }

  private boolean fitsTheCaptures(KnownBug bug) {
    return fitsTheCaptures.computeIfAbsent(bug, _ -> mayBeBroken(bug.rule()));
  }

  /** A bug does not fit if the failure was captured whole, and the bug's rule was kept. */
  private boolean mayBeBroken(String rule) {
    List<ConnectionReport> captured =
        report.connections().stream()
            .filter(c -> c.outcome() == Outcome.FAILED)
            .filter(c -> c.observations().stream().anyMatch(o -> isAt(o, Position.Unit.FRAME)))
            .toList();

    return rule.isEmpty()
        || captured.isEmpty()
        || captured.stream()
            .anyMatch(c ->
                c.notJudged().contains(rule)
                    || c.observations().stream().anyMatch(o -> o.kind() == ObservationKind.GAP)
                    || c.findings().stream().anyMatch(f -> f.rule().name().equals(rule)));
  }

  private static boolean isAt(Observation observation, Position.Unit unit) {
    return observation.place().filter(place -> place.unit() == unit).isPresent();
  }
}
