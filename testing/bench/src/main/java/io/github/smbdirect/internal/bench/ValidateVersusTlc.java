package io.github.smbdirect.internal.bench;

import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** {@code validate} on a long trace, beside stock TLC with {@code spec/TraceSpec.tla}. */
record ValidateVersusTlc(BenchOptions options) {
  /** A trace has over 9 steps for each of its messages. */
  private static final int MESSAGES = 107_000;

  /** TLC cannot follow a behaviour of more than 32,767 states, so its trace is shorter. */
  private static final int MESSAGES_FOR_TLC = 3200;

  /** Has TLC check that trace many times in one process. */
  @SuppressWarnings("InlineFormatString") // A whole module reads better by itself.
  private static final String ROUNDS =
      """
      ---- MODULE Rounds ----
      EXTENDS Run
      VARIABLE round
      RoundsInit == TraceInit /\\ round \\in 1..%d
      RoundsNext == TraceNext /\\ UNCHANGED round
      ====
      """;

  void run() throws Exception {
    Path trace = traceOf(MESSAGES, "trace");
    long steps = stepsIn(trace);
    List<String> validate = options.smbdirect("validate", trace);
    options.report(
        Row.atLeast(
            30,
            "`validate`, a trace of " + Text.number(steps) + " steps",
            "stock TLC",
            options.race(
                () -> steps / TimedRun.run(options, validate, 0).seconds(), () -> stockTlc(steps)),
            "steps/s"));
  }

  private Path traceOf(int messages, String name) throws Exception {
    Path directory = options.scratch().resolve(name);
    TimedRun.run(
        options,
        options.smbdirect("run", "--messages", messages / options.shrink(), "--trace", directory),
        0);
    return directory.resolve("initiator.jsonl");
  }

  private static long stepsIn(Path trace) throws IOException {
    try (Stream<String> lines = Files.lines(trace)) {
      return lines.count() - 2;
    }
  }

  /** Takes as many steps as ours, so that starting up weighs the same on both sides. */
  private double stockTlc(long stepsWanted) throws Exception {
    Path trace = traceOf(MESSAGES_FOR_TLC, "tlc");
    Path directory = trace.resolveSibling("spec");
    long steps = stepsIn(trace);
    long rounds = Math.ceilDiv(stepsWanted, steps);
    SpecFiles.bundled().writeTo(directory);
    TimedRun.run(
        options, options.smbdirect("validate", "--tla", directory.resolve("Run.tla"), trace), 0);
    Files.writeString(directory.resolve("Rounds.tla"), ROUNDS.formatted(rounds));
    Files.writeString(
        directory.resolve("Rounds.cfg"),
        SpecFiles.bundledText("TraceSpec.cfg")
            .replace("TraceInit", "RoundsInit")
            .replace("TraceNext", "RoundsNext"));

    TimedRun run = TimedRun.run(options, BenchOptions.stockTlc(directory, "Rounds"), _ -> {}, 0);
    TimedRun.require(
        run.sum(TimedRun.TLC_STATES) == rounds * (steps + 1), "TLC did not take every step");
    return rounds * steps / run.seconds();
  }
}
