package io.github.smbdirect.internal.bench;

import io.github.smbdirect.internal.tla.source.ScratchDirectory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the chosen groups of benchmarks, and prints their table. */
@Command(
    name = "testing/bench/run",
    mixinStandardHelpOptions = true,
    description = "Measure smbdirect beside its peers. Use an idle machine.")
final class Bench implements Callable<Integer> {
  enum Group {
    CAPTURE,
    TRACE,
    SMALL,
    PIPE,
    EVIDENCE,
    REPORTS,
    MODELS,
    BULK,
    LATENCY,
    TRACING,
    LOOPS,
    SMBJ,
    IDLE,
    NETCAT,
    VERBS
  }

  @Parameters(paramLabel = "GROUP", description = "${COMPLETION-CANDIDATES} (default: all).")
  private List<Group> groups = new ArrayList<>();

  @Option(
      names = "--quick",
      description = "A hundredth of each size: shows that it runs, and no figure worth keeping.")
  private boolean quick;

  private boolean met = true;

  static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    System.out.println(Row.HEADING);
    try (ScratchDirectory scratch = ScratchDirectory.create()) {
      var options =
          new BenchOptions(
              Path.of(System.getProperty("smbdirect.checkout")),
              scratch.path(),
              quick ? 100 : 1,
              this::print);
      for (Group group : groups.isEmpty() ? List.of(Group.values()) : groups) {
        run(group, options);
      }
    }
    return met || quick ? 0 : 1;
  }

  private void print(Row row) {
    System.out.println(row);
    met &= row.met();
  }

  private static void run(Group group, BenchOptions options) throws Exception {
    switch (group) {
      case CAPTURE -> new ValidateVersusTshark(options).large();
      case SMALL -> new ValidateVersusTshark(options).small();
      case PIPE -> new ValidateVersusTshark(options).piped();
      case TRACE -> new ValidateVersusTlc(options).run();
      case EVIDENCE -> new CommandTimes(options).evidence();
      case REPORTS -> new CommandTimes(options).reports();
      case MODELS -> new CommandTimes(options).models();
      case BULK -> new IwarpVersusSocket(options).bulk();
      case LATENCY -> new IwarpVersusSocket(options).latency();
      case TRACING -> new IwarpVersusSocket(options).tracing();
      case LOOPS -> new IwarpVersusSocket(options).allocation();
      case IDLE -> IdleConnections.run(options);
      case NETCAT -> new PipeVersusNetcat(options).run();
      case SMBJ -> new SmbjVersusTcp(options).run();
      case VERBS -> VerbsVersusPerftest.run(options);
    }
  }
}
