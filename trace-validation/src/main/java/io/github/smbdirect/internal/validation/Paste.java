package io.github.smbdirect.internal.validation;

import io.github.smbdirect.internal.evidence.log.KernelLog;
import io.github.smbdirect.internal.evidence.powershell.PowerShellOutput;
import io.github.smbdirect.internal.evidence.recording.Recordings;
import io.github.smbdirect.internal.input.PastedText;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A text that may hold recordings, a kernel log and PowerShell's output together. It is read once.
 */
final class Paste {
  private static final String KINDS = "not a capture, a trace or a kernel log of SMB Direct: ";

  final List<ConnectionReport> recorded = new ArrayList<>();
  final List<ConnectionReport> logged = new ArrayList<>();
  final List<Observation> observations = new ArrayList<>();

  /** How many connections its log shows to have been set up. */
  long setUps;

  private final String file;
  private @Nullable String refusal;

  /**
   * Reads and judges a text.
   *
   * @throws UnreadableException if it has a recording that this program cannot read
   */
  Paste(Specification spec, Timelines timelines, Source source) throws IOException {
    file = source.name();
    if (PastedText.isBinary(source)) {
      refusal = KINDS + "it is neither text, pcap nor pcapng";
    } else {
      judge(spec, timelines, new PastedText(source));
    }
  }

  /** Says why it cannot be judged, if it holds no evidence. */
  Optional<UnreadableException> refusal() {
    return Optional.ofNullable(refusal).map(why -> new UnreadableException(file, why));
  }

  private void judge(Specification spec, Timelines timelines, PastedText text)
      throws UnreadableException {
    var recordings = new Recordings(spec, timelines, file, _ -> {});
    var log = new KernelLog(spec, file);
    var windows = new PowerShellOutput(file);
    for (PastedText.Line line = text.next(); line != null; line = text.next()) {
      if (!recordings.take(line)) {
        log.take(line);
        windows.take(line);
      }
    }
    boolean hasRecording = recordings.judge(recorded, observations);
    boolean hasLog = log.judge(logged, observations);
    setUps = log.setUps();
    // The part that is lost may have the one row that shows RDMA in use.
    boolean hasWindows = (hasLog || text.damage() == null) && windows.judge(logged, observations);
    if (hasRecording && !hasLog && !hasWindows) {
      recordings.skipped().ifPresent(observations::add);
    }
    if (hasRecording || hasLog || hasWindows) {
      noteFlaws(text);
    } else {
      refusal =
          damage(text)
              .map(Phrase::toString)
              .orElse(
                  KINDS
                      + "no known form among its "
                      + Text.count(text.number(), "line")
                      + " (see docs/reference/logs.md)");
    }
  }

  private void noteFlaws(PastedText text) {
    damage(text)
        .map(where -> Observation.gap("%s %s. Only what came before was judged.", file, where))
        .ifPresent(observations::add);
    if (text.overlong() > 0) {
      observations.add(
          Observation.gap(
              "%s has %s of more than %s. The rest of each was not read.",
              file,
              Figure.count("lines", text.overlong(), "line"),
              Text.count(PastedText.LONGEST_LINE, "character")));
    }
  }

  private Optional<Phrase> damage(PastedText text) {
    return Optional.ofNullable(text.damage())
        .map(cause ->
            Phrase.of(
                "is damaged at %s (%s)",
                Place.line(file, Math.max(text.number(), 1)), UnreadableException.reason(cause)));
  }
}
