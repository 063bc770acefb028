package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.input.PastedText;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.tla.Specification;
import java.util.ArrayList;
import java.util.List;

/** Judges the kernel log, DebugData and tracefs text in one paste. */
public final class KernelLog {
  private final String file;
  private final LineSorter log;
  private final LogReader reader;

  public KernelLog(Specification spec, String file) {
    this.file = file;
    log = new LineSorter(spec);
    reader = new LogReader(file, log::take);
  }

  public void take(PastedText.Line line) {
    reader.take(line);
  }

  /** Adds what it finds to the two lists, and tells whether any line was a kernel's. */
  public boolean judge(List<ConnectionReport> connections, List<Observation> observations) {
    reader.end();
    List<Observation> splats = reader.splats.observations();
    boolean hasLines = log.recognised() || reader.unread.ofTransport();
    if (!hasLines && splats.isEmpty()) {
      return false;
    }
    List<Observation> alarms = new ArrayList<>(splats);
    alarms.addAll(reader.unread.observations());
    if (hasLines) {
      // A splat, or a line that was not understood, may be all that a connection left.
      log.reportUnconnected(observations, !splats.isEmpty() || reader.unread.ofTransport());
      log.report(observations, !alarms.isEmpty())
          .forEach(one -> connections.add(beside(splats, one)));
    }
    observations.addAll(alarms);
    observations.addAll(reader.kernels.observations());
    if (reader.skipped() > 0 || reader.repeated() > 0) {
      var repeated = Figure.count("repeatedLines", reader.repeated(), "repeated line");
      observations.add(
          ObservationKind.SKIPPED.observed(
              "%s of no known form%s in %s.",
              Figure.count("lines", reader.skipped(), "line"),
              Phrase.when(repeated.value() > 0, ", and %s", repeated),
              file));
    }
    return true;
  }

  /** Returns how many connections the judged lines show to have been set up. */
  public long setUps() {
    return log.setUps();
  }

  /** A splat names no connection, so none in its log is known to have worked. */
  private static ConnectionReport beside(List<Observation> splats, ConnectionReport connection) {
    return splats.stream()
        .filter(splat -> splat.outcome() == Outcome.FAILED)
        .findFirst()
        .flatMap(Observation::place)
        .filter(_ -> connection.outcome() == Outcome.WORKED)
        .map(place ->
            connection.with(
                Observation.gap(
                    "the log does not say whether the splat at %s struck this connection.", place)))
        .orElse(connection);
  }
}
