package io.github.smbdirect.internal.bench;

import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.verbs.VerbsFabric;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** RDMA Writes and Reads on the verbs fabric, in turn with perftest's, in the lab's guest. */
final class VerbsVersusPerftest {
  /** The client tries until its server listens. perftest gives MiB/s in its fourth column. */
  private static final String PERFTEST =
      """
      "$@" >/dev/null 2>&1 &
      for try in $(seq 20); do
        sleep 0.3
        table=$("$@" "$LAB_ADDRESS" 2>&1) && break
      done
      kill $! 2>/dev/null
      wait
      awk '$1 == 1048576 { print $4 * 1.048576 }' <<<"$table"
      """;

  private VerbsVersusPerftest() {}

  static void run(BenchOptions options) throws Exception {
    // The guest uses this machine's programs.
    TimedRun.run(options, List.of("bash", "-c", "type ib_write_bw ib_read_bw"), 0);
    run(options, "rxe", 48);
    run(options, "siw", 200);
  }

  private static void run(BenchOptions options, String provider, int times) throws Exception {
    String lab = options.checkout().resolve("lab/run").toString();
    List<String> command =
        new ArrayList<>(List.of(lab, "--share", options.scratch().toString(), "exec", provider));
    command.addAll(
        BenchOptions.java(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            VerbsVersusPerftest.class.getName(),
            Integer.toString(Math.max(5, times / options.shrink()))));
    String output = Files.readString(TimedRun.run(options, command, 0).output());
    for (String operation : List.of("Write", "Read")) {
      List<Race.Round> rounds =
          Pattern.compile(operation + " ([\\d.]+) ([\\d.]+)")
              .matcher(output)
              .results()
              .map(m ->
                  new Race.Round(Double.parseDouble(m.group(1)), Double.parseDouble(m.group(2))))
              .toList();
      TimedRun.require(rounds.size() == Race.FEWEST_ROUNDS, "the guest gave:\n" + output);
      options.report(
          Row.atLeast(
              0.95,
              "`verbs` on " + provider + " in the lab, 1 MiB RDMA " + operation + "s",
              "perftest",
              new Race(rounds),
              "MB/s"));
    }
  }

  /** Runs in the guest, with the number of transfers in a round. */
  static void main(String[] arguments) throws IOException, InterruptedException {
    Duration patience = Duration.ofMinutes(2);
    SmbDirect transport =
        SmbDirect.on(VerbsFabric.open())
            .with(Settings.builder().negotiationTimeout(patience).replyTimeout(patience).build());
    int times = Integer.parseInt(arguments[0]);
    int port = 18_515;
    try (ConnectedEnds ends =
        ConnectedEnds.of(transport, InetAddress.getByName(System.getenv("LAB_ADDRESS")))) {
      for (boolean read : List.of(false, true)) {
        ends.transfer(read, times);
        for (int round = 0; round < Race.FEWEST_ROUNDS; round++) {
          double ours = ends.transfer(read, times);
          String theirs = perftest(read ? "ib_read_bw" : "ib_write_bw", times, port++);
          System.out.println((read ? "Read " : "Write ") + ours + " " + theirs);
        }
      }
    }
  }

  private static String perftest(String program, int times, int port) throws IOException {
    List<String> command = new ArrayList<>(List.of("bash", "-c", PERFTEST, "bench", program));
    command.addAll(List.of(("-R -F -s 1048576 -n " + times + " -p " + port).split(" ")));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    return process.inputReader().readAllAsString().strip();
  }
}
