package io.github.smbdirect.internal.evidence.recording;

import io.github.smbdirect.internal.input.PastedText;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges the output of {@code recorder/record} in one paste, which may hold several recordings. */
public final class Recordings {
  private static final int VERSION = 1;
  private static final int MOST_RECORDINGS = 100;

  private final String file;
  private final Function<Side, RecordedEnd> ends;
  private final EntryReader reader;
  private final List<ConnectionReport> reports = new ArrayList<>();
  private final List<Observation> flaws = new ArrayList<>();
  private @Nullable Recording recording;
  private @Nullable String identity;
  private int count;

  /** {@code witness} is shown each message as an end's monitor takes it. */
  public Recordings(
      Specification spec, Timelines timelines, String file, Consumer<RecordedMessage> witness) {
    this.file = file;
    ends = side -> new RecordedEnd(spec, side, witness, timelines);
    reader = new EntryReader(file);
  }

  /**
   * Takes a line, and tells whether it has nothing for any other reader.
   *
   * @throws UnreadableException if a recording is of another version, or one too many
   */
  public boolean take(PastedText.Line line) throws UnreadableException {
    for (Entry entry : reader.scan(line)) {
      recordingOf(entry).accept(entry);
    }
    return reader.onlyEntries();
  }

  private Recording recordingOf(Entry entry) throws UnreadableException {
    boolean heading = entry.kind() == EntryKind.SMBDIRECT_RECORDING;
    if (heading && entry.number("version") != VERSION) {
      throw new UnreadableException(
          file,
          "is a recording of version %d, and this program reads version %d"
              .formatted(entry.number("version"), VERSION));
    }
    if (recording == null || (heading && !entry.text("identity").equals(identity))) {
      finishRecording();
      if (++count > MOST_RECORDINGS) {
        throw new UnreadableException(file, "holds more than " + MOST_RECORDINGS + " recordings");
      }
      recording = new Recording(file, ends);
      identity = heading ? entry.text("identity") : null;
    }
    return recording;
  }

  private void finishRecording() {
    if (recording != null) {
      recording.report(reports, flaws);
    }
  }

  /** Adds what it finds to the two lists, and tells whether there was any recording. */
  public boolean judge(List<ConnectionReport> connections, List<Observation> observations) {
    finishRecording();
    connections.addAll(reports);
    observations.addAll(flaws);
    return count > 0;
  }

  /** Tells of the lines that held no entry. */
  public Optional<Observation> skipped() {
    return reader.skipped() == 0
        ? Optional.empty()
        : Optional.of(
            ObservationKind.SKIPPED.observed(
                "%s of other text in %s.", Figure.count("lines", reader.skipped(), "line"), file));
  }
}
