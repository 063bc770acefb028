package io.github.smbdirect.internal.bench;

import static io.github.smbdirect.internal.bench.TimedRun.MESSAGES;
import static io.github.smbdirect.internal.bench.TimedRun.VERDICTS;

import io.github.smbdirect.internal.check.Model;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The commands as whole processes, each on an input and on one that is ten times as large. */
record CommandTimes(BenchOptions options) {
  private static final double LINEAR = 11;
  private static final String TENTH = "a tenth of it";
  private static final String STATES = "\\(([\\d,]+) states";

  /** A command's seconds in each round. One series may serve several rows. */
  private record Series(BenchOptions.Trial trial, List<Double> seconds) {
    Series(BenchOptions.Trial trial) {
      this(trial, new ArrayList<>());
    }
  }

  /** Writes a file that holds so many copies of a sample. */
  private interface Maker {
    void write(int copies, Path file) throws IOException;
  }

  void evidence() throws Exception {
    var made = new RepeatedEvidence(options);
    validate("%s connections open at once", 10_000, 1, made::connections);
    validate("a log of %s lines", 1000, RepeatedEvidence.LOG_LINES, made::log);
    validate("a recording of %s mounts", 100, 1, made::recording);
  }

  private void validate(String input, int mostCopies, int unitsEach, Maker maker) throws Exception {
    int copies = Math.max(mostCopies / options.shrink(), 10);
    Path one = scratch("one");
    maker.write(1, one);
    long messages = messagesIn(one);
    List<Series> sizes = new ArrayList<>();
    for (int size : List.of(copies, copies / 10)) {
      Path file = scratch("copies-" + size);
      maker.write(size, file);
      sizes.add(counting(MESSAGES, size * messages, "validate", file));
    }
    measure(sizes);
    String work = "`validate`, " + input.formatted(Text.number((long) copies * unitsEach));
    row(LINEAR, work, sizes.getFirst(), TENTH, sizes.getLast());
  }

  /** What is made of one long connection. */
  void reports() throws Exception {
    Path file = capture(10_000);
    List<Series> large = reportsOn(file);
    List<Series> small = reportsOn(capture(1000));
    Path copy = scratch("edited.pcapng");
    List<String> command = List.of("editcap", "-a", "1:one", file.toString(), copy.toString());
    Series editcap =
        writing(
            copy, Files.size(file), new Series(() -> TimedRun.run(options, command, 0).seconds()));
    List<Series> all = new ArrayList<>(large);
    all.addAll(small);
    all.add(editcap);
    measure(all);
    String input = "`, one connection of " + Text.number(messagesIn(file)) + " messages";
    List<String> names =
        List.of("`validate", "`validate --html", "`validate --annotate", "`compare");
    for (int i = 0; i < names.size(); i++) {
      row(LINEAR, names.get(i) + input, large.get(i), TENTH, small.get(i));
    }
    row(Double.NaN, names.get(1) + input, large.get(1), "`validate`", large.get(0));
    row(Double.NaN, names.get(2) + input, large.get(2), "`editcap`, one comment", editcap);
  }

  private Path capture(int messages) throws Exception {
    Path file = scratch(messages + ".pcapng");
    int count = messages / options.shrink();
    TimedRun.run(
        options,
        options.smbdirect(
            "run",
            "--fabric",
            "iwarp",
            "--messages",
            count,
            "--capture",
            file,
            "--trace",
            scratch("traces")),
        0);
    return file;
  }

  private List<Series> reportsOn(Path file) throws Exception {
    long messages = messagesIn(file);
    Path page = scratch("page.html");
    Path copy = scratch("annotated.pcapng");
    return List.of(
        counting(MESSAGES, messages, "validate", file),
        writing(page, 0, counting(MESSAGES, messages, "validate", file, "--html", page)),
        writing(
            copy,
            Files.size(file),
            counting(MESSAGES, messages, "validate", file, "--annotate", copy)),
        // All but the two that negotiate.
        counting("(?m)^\\w+ Data Transfers +(\\d+)$", messages - 2, "compare", file, file));
  }

  /** The commands that read no evidence. */
  void models() throws Exception {
    Series large = counting(STATES, 1056, "check", "B3");
    Series small = counting(STATES, 99, "check", "B4");
    Series stock = stockTlc("B3", 1056);
    int runs = Math.max(100 / options.shrink(), 10);
    Series many = exploring(runs);
    Series few = exploring(runs / 10);
    measure(List.of(large, small, stock, many, few));
    row(LINEAR, "`check B3`, 1,056 states", large, "`check B4`, 99 states", small);
    row(Double.NaN, "`check B3`", large, "stock TLC", stock);
    row(LINEAR, "`explore`, " + runs + " runs", many, TENTH, few);
    // These have no size, and no peer. They exit 0 only if all came out as expected.
    once("`prove`", "prove");
    once("`learn --html`", "learn", "--html", scratch("site"));
  }

  private Series exploring(int runs) {
    return counting("0 of (\\d+) runs? failed", runs, "explore", "--runs", runs);
  }

  private Series stockTlc(String model, int states) throws IOException {
    Path directory = Files.createDirectories(scratch("spec"));
    SpecFiles.bundled().writeTo(directory);
    String config = Model.named(SpecFiles.bundled(), model).file();
    ProcessBuilder tlc =
        BenchOptions.stockTlc(directory, "-deadlock", "-config", config, "Catalogue");
    // That exit code tells of a broken invariant.
    return new Series(
        () -> counted(TimedRun.run(options, tlc, _ -> {}, 12), TimedRun.TLC_STATES, states));
  }

  private void once(String work, Object... arguments) throws Exception {
    double seconds = TimedRun.run(options, options.smbdirect(arguments), 0).seconds();
    options.report(Row.within(Double.NaN, work + ", once", seconds, "s"));
  }

  private long messagesIn(Path file) throws Exception {
    long messages =
        TimedRun.run(options, options.smbdirect("validate", file), VERDICTS).sum(MESSAGES);
    TimedRun.require(messages > 0, "validate saw no message in " + file);
    return messages;
  }

  /** Times a command, in whose report the matches must add up to {@code total}. */
  private Series counting(String regex, long total, Object... arguments) {
    return new Series(
        () -> counted(TimedRun.run(options, options.smbdirect(arguments), VERDICTS), regex, total));
  }

  private static double counted(TimedRun run, String regex, long total) throws IOException {
    long sum = run.sum(regex);
    TimedRun.require(sum == total, "%s gives %d, and not %d".formatted(regex, sum, total));
    return run.seconds();
  }

  /** Times a command that must also write a file of more than so many bytes. */
  private static Series writing(Path file, long bytes, Series command) {
    return new Series(() -> {
      double seconds = command.trial().run();
      TimedRun.require(Files.size(file) > bytes, file + " is too short");
      Files.delete(file);
      return seconds;
    });
  }

  private void measure(List<Series> all) throws Exception {
    for (int round = 0; round < (options.shrink() == 1 ? Race.FEWEST_ROUNDS : 1); round++) {
      for (Series series : all) {
        series.seconds().add(series.trial().run());
      }
    }
  }

  private void row(double target, String work, Series ours, String peer, Series theirs) {
    var race =
        new Race(
            IntStream.range(0, ours.seconds().size())
                .mapToObj(i -> new Race.Round(ours.seconds().get(i), theirs.seconds().get(i)))
                .toList());
    options.report(Row.atMost(target, work, peer, race, "s"));
  }

  private Path scratch(String name) {
    return options.scratch().resolve(name);
  }
}
