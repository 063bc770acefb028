package io.github.smbdirect.internal.bench;

import static io.github.smbdirect.internal.bench.TimedRun.MESSAGES;
import static io.github.smbdirect.internal.bench.TimedRun.VERDICTS;

import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** {@code validate} on captures and a log, as a whole process. */
record ValidateVersusTshark(BenchOptions options) {
  private static final String IWARP = "7.3-siw-lowcredit3-2k";
  private static final String ROCE = "6.12-rxe-lowcredit10-8k";

  private static final int MILLION = 1_000_000;

  /** Several times the reader's window, so that the shorter run too has to let packets go. */
  private static final int PIPED_FRAMES = 400_000;

  void large() throws Exception {
    options.report(large("iWARP", IWARP, 20));
    options.report(large("RoCE", ROCE, 12));
  }

  private Row large(String transport, String name, int target) throws Exception {
    var replicas = new RepeatedCapture(original(name));
    int copies = replicas.copiesFor(MILLION / options.shrink());
    long messages = copies * validate(original(name)).sum(MESSAGES);
    Path file = options.scratch().resolve("large.pcap");
    try (OutputStream out = Files.newOutputStream(file)) {
      replicas.write(copies, out);
    }
    BenchOptions.Trial theirs =
        () -> {
          TimedRun tshark = tshark(file);
          try (Stream<String> lines = Files.lines(tshark.output())) {
            TimedRun.require(
                lines.filter(line -> !line.isBlank()).count() > messages / 2,
                "tshark decoded too few messages");
          }
          return replicas.frames(copies) / tshark.seconds();
        };
    return Row.atLeast(
        target,
        "`validate`, %s frames of %s, 256 MB heap"
            .formatted(Text.number(replicas.frames(copies)), transport),
        "`tshark`",
        options.race(
            () -> replicas.frames(copies) / seconds(inSmallHeap(file, _ -> {}), messages), theirs),
        "frames/s");
  }

  void small() throws Exception {
    // The start-up cache is made from other files than these.

    Path capture = options.sample("captures/7.3-siw-H2-control.pcapng");
    Path log = options.sample("logs/7.3-rxe-guest-small.dmesg.txt.gz");
    validate(capture);
    BenchOptions.Trial tshark = () -> tshark(capture).seconds() * 1000;
    options.report(
        Row.atMost(
            1.2,
            "`validate`, a small capture",
            "`tshark`",
            options.race(11, checked(capture), tshark),
            "ms"));
    options.report(
        Row.atMost(
            1.2,
            "`validate`, a mount's log",
            "`tshark`",
            options.race(11, checked(log), tshark),
            "ms"));
  }

  /** Times {@code validate}, which must say just what it says with TLC's evaluator. */
  private BenchOptions.Trial checked(Path file) throws IOException, InterruptedException {
    TimedRun reference =
        TimedRun.run(options, options.smbdirect("validate", "--engine", "tlc", file), VERDICTS);
    TimedRun.require(reference.sum(MESSAGES) > 0, "validate saw no message");
    String expected = Files.readString(reference.output());
    return () -> {
      TimedRun run = validate(file);
      TimedRun.require(Files.readString(run.output()).equals(expected), "the report differs");
      return run.seconds() * 1000;
    };
  }

  void piped() throws Exception {
    for (String name : List.of(IWARP, ROCE)) {
      var replicas = new RepeatedCapture(original(name));
      long messages = validate(original(name)).sum(MESSAGES);
      int copies = replicas.copiesFor(PIPED_FRAMES / options.shrink());
      options.report(
          Row.atMost(
              11,
              "`validate`, %s frames of %s from a pipe, 256 MB heap"
                  .formatted(
                      Text.number(replicas.frames(10 * copies)),
                      name.equals(IWARP) ? "iWARP" : "RoCE"),
              "a tenth of them",
              options.race(
                  () -> pipe(replicas, 10 * copies, messages),
                  () -> pipe(replicas, copies, messages)),
              "s"));
    }
  }

  private double pipe(RepeatedCapture replicas, int copies, long messagesEach) throws Exception {
    return seconds(inSmallHeap("-", input -> replicas.write(copies, input)), copies * messagesEach);
  }

  private TimedRun inSmallHeap(Object file, TimedRun.Feed feed) throws Exception {
    var builder = new ProcessBuilder(options.smbdirect("validate", file));
    builder.environment().put("JAVA_OPTS", "-Xmx256m");
    return TimedRun.run(options, builder, feed, VERDICTS);
  }

  private static double seconds(TimedRun run, long messages) throws IOException {
    TimedRun.require(run.sum(MESSAGES) == messages, "validate did not see every message");
    return run.seconds();
  }

  private TimedRun validate(Path file) throws IOException, InterruptedException {
    return TimedRun.run(options, options.smbdirect("validate", file), VERDICTS);
  }

  /** Without the preference, another dissector claims port 5445. */
  private TimedRun tshark(Path file) throws IOException, InterruptedException {
    return TimedRun.run(
        options,
        List.of(
            "tshark",
            "-n",
            "-r",
            file.toString(),
            "-o",
            "tcp.try_heuristic_first:TRUE",
            "-T",
            "fields",
            "-e",
            "smb_direct.credits.requested",
            "-e",
            "smb_direct.credits.granted"),
        0);
  }

  private Path original(String name) {
    return options.sample("captures/" + name + ".pcap.gz");
  }
}
