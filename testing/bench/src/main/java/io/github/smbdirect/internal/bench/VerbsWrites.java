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
import java.util.stream.IntStream;

/** RDMA Writes on the verbs fabric, beside perftest's, in one boot of the lab's guest. */
final class VerbsWrites {
  private static final int ROUNDS = Race.FEWEST_ROUNDS;

  /** perftest gives MiB/s in its fourth column. */
  @SuppressWarnings("InlineFormatString") // A whole script reads better by itself.
  private static final String SCRIPT =
      """
      set -e
      times=$1; shift
      "$@" "$LAB_ADDRESS" "$times"
      for round in $(seq %d); do
        ib_write_bw -R -F -s 1048576 -n "$times" -p $((18515 + round)) >/dev/null &
        sleep 3
        ib_write_bw -R -F -s 1048576 -n "$times" -p $((18515 + round)) "$LAB_ADDRESS" | awk '$1 == 1048576 { print "theirs", $4 * 1.048576 }'
        wait
      done
      """;

  private VerbsWrites() {}

  static void run(BenchOptions options) throws Exception {
    for (String provider : List.of("rxe", "siw")) {
      List<String> command =
          new ArrayList<>(
              List.of(
                  options.checkout().resolve("lab/run").toString(),
                  "--share",
                  options.scratch().toString(),
                  "exec",
                  provider));
      command.addAll(
          List.of(
              "bash",
              "-c",
              SCRIPT.formatted(ROUNDS),
              "bench",
              Integer.toString(Math.max(5, 150 / options.shrink()))));
      command.addAll(
          BenchOptions.java(
              "-XX:TieredStopAtLevel=1",
              "-XX:+UseSerialGC",
              "-cp",
              System.getProperty("java.class.path"),
              VerbsWrites.class.getName()));
      String output = Files.readString(TimedRun.run(options, command, 0).output());
      double[] ours = rates(output, "ours");
      double[] theirs = rates(output, "theirs");
      options.report(
          Row.atLeast(
              0.8,
              "`verbs` on " + provider + " in the lab, 1 MiB RDMA Writes",
              "`ib_write_bw`",
              new Race(
                  IntStream.range(0, ROUNDS)
                      .mapToObj(i -> new Race.Round(ours[i], theirs[i]))
                      .toList()),
              "MB/s"));
    }
  }

  private static double[] rates(String output, String who) {
    double[] rates =
        Pattern.compile(who + " ([\\d.]+)")
            .matcher(output)
            .results()
            .mapToDouble(match -> Double.parseDouble(match.group(1)))
            .toArray();
    TimedRun.require(rates.length == ROUNDS, "the guest gave no figures:\n" + output);
    return rates;
  }

  /** Runs in the guest, with its address and the number of Writes. */
  static void main(String[] arguments) throws IOException, InterruptedException {
    Duration patience = Duration.ofMinutes(2);
    SmbDirect transport =
        SmbDirect.on(VerbsFabric.open())
            .with(Settings.builder().negotiationTimeout(patience).replyTimeout(patience).build());
    try (ConnectedEnds ends = ConnectedEnds.of(transport, InetAddress.getByName(arguments[0]))) {
      int times = Integer.parseInt(arguments[1]);
      ends.transfer(false, times);
      for (int round = 0; round < ROUNDS; round++) {
        System.out.println("ours " + ends.transfer(false, times));
      }
    }
  }
}
