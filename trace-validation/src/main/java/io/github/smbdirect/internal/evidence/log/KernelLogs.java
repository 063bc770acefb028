package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.input.PastedText;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.Specification;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Judges kernel logs, DebugData and tracefs text, as people paste them. */
public final class KernelLogs {
  private static final String KINDS = "not a capture, a trace or a kernel log of SMB Direct: ";

  private KernelLogs() {}

  /**
   * Judges a file, and adds what it finds to the two lists.
   *
   * @throws UnreadableException if no line of it is recognised
   */
  public static void judge(
      Specification spec,
      Source source,
      List<ConnectionReport> connections,
      List<Observation> observations)
      throws IOException {
    judge(spec, source, new PastedText(source), connections, observations);
  }

  /** The same, for a caller that has opened the source's text itself. */
  public static void judge(
      Specification spec,
      Source source,
      PastedText text,
      List<ConnectionReport> connections,
      List<Observation> observations)
      throws IOException {
    String file = source.name();
    if (isBinary(source.previewText())) {
      throw new UnreadableException(file, KINDS + "it is neither text, pcap nor pcapng");
    }
    LineSorter log = new LineSorter(spec);
    LogReader reader = new LogReader(file, log::take);
    for (var line = text.next(); line != null; line = text.next()) {
      reader.take(line);
    }
    reader.end();
    IOException damage = text.damage();
    Phrase damaged =
        damage == null
            ? Phrase.EMPTY
            : Phrase.of(
                "is damaged at %s (%s)",
                Place.line(file, Math.max(text.number(), 1)),
                Objects.requireNonNullElse(damage.getMessage(), "it ends early"));
    List<Observation> splats = reader.splats.observations();
    boolean hasLines = log.recognised() || reader.unread.ofTransport();
    if (!hasLines && splats.isEmpty()) {
      throw new UnreadableException(
          file,
          damage != null
              ? damaged.toString()
              : KINDS
                  + "no known form among its "
                  + Text.count(text.number(), "line")
                  + " (see docs/reference/logs.md)");
    }
    List<Observation> alarms = new ArrayList<>(splats);
    alarms.addAll(reader.unread.observations());
    if (hasLines) {
      // A splat, or a line that was not understood, may be all that a connection left.
      log.reportUnconnected(observations, !splats.isEmpty() || reader.unread.ofTransport());
      log.report(connections, observations, !alarms.isEmpty());
    }
    if (damage != null) {
      observations.add(Observation.gap("%s %s. Only what came before was judged.", file, damaged));
    }
    if (text.overlong() > 0) {
      observations.add(
          Observation.gap(
              "%s has %s of more than %s. The rest of each was not read.",
              file,
              Figure.count("lines", text.overlong(), "line"),
              Text.count(PastedText.LONGEST_LINE, "character")));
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
  }

  /**
   * A crash leaves zeros in a log, and a serial console noise, so a kernel's prefix outweighs them.
   */
  private static boolean isBinary(String start) {
    long strange =
        start
            .chars()
            .filter(c -> c == '\uFFFD' || (c < ' ' && "\t\n\r\f\033".indexOf(c) < 0))
            .count();
    return strange > start.length() / 5
        && !start.contains("ksmbd: ")
        && !start.contains("CIFS: ")
        && !start.contains("kernel: ");
  }
}
