package io.github.smbdirect.internal.cli.explore;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.smbdirect.internal.explore.Exploration;
import io.github.smbdirect.internal.explore.FailedRun;
import io.github.smbdirect.internal.explore.RoceCapture;
import io.github.smbdirect.internal.explore.Situation;
import io.github.smbdirect.internal.explore.Symptom;
import io.github.smbdirect.internal.explore.Transcript;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.support.OutputFile;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.data.Fields;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An exploration as text, as JSON and as files. */
final class ExploreOutput {
  /** A long script is shown by its start and its end. */
  private static final int FIRST_LINES = 6;

  private static final int LAST_LINES = 14;

  /** Scripts rely on the keys of these two: add to them, never change them. */
  record Json(
      String target,
      long seed,
      int runs,
      int failedRuns,
      long messages,
      int edges,
      List<Failure> failures) {}

  record Failure(
      Symptom.Kind kind,
      Optional<String> rule,
      Situation situation,
      String text,
      int runs,
      long seed,
      String moves,
      Side peerRole,
      int messages,
      List<String> files) {}

  private final Exploration result;
  private final String target;
  private final long seed;
  private final Map<Symptom, List<String>> files = new HashMap<>();
  private @Nullable Path directory;

  ExploreOutput(Exploration result, String target, long seed, @Nullable Path directory) {
    this.result = result;
    this.target = target;
    this.seed = seed;
    this.directory = directory;
  }

  void writeFiles(FailurePage page) throws IOException {
    for (Exploration.Failed failed : result.failures()) {
      FailedRun run = failed.shortest();
      List<String> report = new ArrayList<>(List.of("Explored " + target + "."));
      report.addAll(describe(failed, script(run)));
      write(run, ".txt", (String.join("\n", report) + "\n").getBytes(UTF_8));
      Path evidence = write(run, ".pcap", RoceCapture.of(run.transcript()));
      if (run.trace().length > 0) {
        evidence = write(run, ".jsonl", run.trace());
      }
      write(run, ".html", page.of(run, target, evidence).render().getBytes(UTF_8));
    }
  }

  Json json() {
    return new Json(
        target,
        seed,
        result.runs(),
        result.failedRuns(),
        result.messages(),
        result.edges(),
        result.failures().stream().map(this::json).toList());
  }

  private Failure json(Exploration.Failed failed) {
    FailedRun run = failed.shortest();
    Symptom symptom = run.symptom();
    return new Failure(
        symptom.kind(),
        symptom.rule(),
        symptom.situation(),
        symptom.text(),
        failed.runs(),
        run.seed(),
        run.moves().toString(),
        run.role(),
        run.transcript().messages().size(),
        filesOf(run));
  }

  List<String> text() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s of %s failed against %s."
            .formatted(Text.number(result.failedRuns()), Text.count(result.runs(), "run"), target));
    lines.add(
        "They had %s, and the peer's lay at %s of the rules."
            .formatted(
                Text.count(result.messages(), "message"), Text.count(result.edges(), "edge")));
    for (Exploration.Failed failed : result.failures()) {
      List<String> script = script(failed.shortest());
      if (script.size() > FIRST_LINES + 1 + LAST_LINES) {
        List<String> middle = script.subList(FIRST_LINES, script.size() - LAST_LINES);
        String gap = "    (" + Text.count(middle.size(), "line") + " more)";
        middle.clear();
        middle.add(gap);
      }
      lines.addAll(describe(failed, script));
      filesOf(failed.shortest()).forEach(file -> lines.add("  " + Text.printable(file)));
    }
    return lines;
  }

  private static List<String> describe(Exploration.Failed failed, List<String> script) {
    FailedRun run = failed.shortest();
    List<String> lines =
        new ArrayList<>(
            List.of(
                "",
                run.symptom().name()
                    + run.symptom().situation().words
                    + ", in "
                    + Text.count(failed.runs(), "run")
                    + ":"));
    lines.addAll(Text.wrap(2, run.symptom().text()));
    lines.add(
        "  The peer is the %s. To play this again: --seed %d --moves %s"
            .formatted(run.role(), run.seed(), run.moves()));
    lines.addAll(script);
    return lines;
  }

  private static List<String> script(FailedRun run) {
    List<String> lines = new ArrayList<>();
    for (Transcript.Line line : run.transcript().lines()) {
      String what =
          switch (line) {
            case Transcript.Note note -> "-- " + note.text();
            case Transcript.Closed closed -> who(run, closed.by()) + "closes";
            case Transcript.Sent sent -> who(run, sent.from()) + show(sent.step());
          };
      lines.add(String.format(Locale.ROOT, "  %11.6f  %s", line.nanos() / 1e9, what));
    }
    return lines;
  }

  private static String who(FailedRun run, Side side) {
    return side == run.role() ? "peer  " : "far   ";
  }

  /** Gives the numbers that are not 0, under their names in the specification. */
  private static String show(Fields step) {
    StringJoiner text = new StringJoiner(" ").add(step.text(Fields.STEP));
    for (String field : step.names()) {
      int value = step.number(field, 0);
      if (value != 0) {
        text.add(field + "=" + Integer.toUnsignedString(value));
      }
    }
    return text.toString();
  }

  private List<String> filesOf(FailedRun run) {
    return files.computeIfAbsent(run.symptom(), _ -> new ArrayList<>());
  }

  private Path write(FailedRun run, String suffix, byte[] content) throws IOException {
    if (directory == null) {
      directory = Files.createTempDirectory("smbdirect-explore-");
    }
    Path file = directory.resolve(run.symptom().name() + "-" + run.seed() + suffix);
    try (OutputStream out = OutputFile.openSecret(file)) {
      out.write(content);
    }
    filesOf(run).add(file.toString());
    return file;
  }
}
