package io.github.smbdirect.internal.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Where and how large a run is.
 *
 * @param shrink what each size is divided by
 * @param table takes each row as soon as it is measured
 */
record BenchOptions(Path checkout, Path scratch, int shrink, Consumer<Row> table) {
  /** A measurement, which is made several times. */
  interface Trial {
    double run() throws Exception;
  }

  void report(Row row) {
    table.accept(row);
  }

  List<String> smbdirect(Object... arguments) {
    return Stream.concat(Stream.of(checkout.resolve("smbdirect")), Stream.of(arguments))
        .map(Object::toString)
        .toList();
  }

  /** Returns one of the files that the validator's tests use. */
  Path sample(String name) {
    return checkout.resolve("trace-validation/src/test/resources").resolve(name);
  }

  /** Returns the command for another JVM with this one's class path. */
  static List<String> java(String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = System.getProperty("java.class.path");
    return Stream.concat(
            Stream.of(java, "--enable-native-access=ALL-UNNAMED", "-cp", classes),
            Stream.of(arguments))
        .toList();
  }

  /** Returns stock TLC's command, to run in a directory that holds the specification. */
  static ProcessBuilder stockTlc(Path directory, String... arguments) throws IOException {
    String temporary = "-Djava.io.tmpdir=" + Files.createTempDirectory(directory, "tlc");
    List<String> command = new ArrayList<>(java("-XX:+UseParallelGC", temporary, "tlc2.TLC"));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).directory(directory.toFile());
  }

  Race race(Trial ours, Trial theirs) throws Exception {
    return race(Race.FEWEST_ROUNDS, ours, theirs);
  }

  /** Runs the two in turn. A quick run has one round. */
  Race race(int rounds, Trial ours, Trial theirs) throws Exception {
    TimedRun.require(rounds >= Race.FEWEST_ROUNDS, "too few rounds: " + rounds);
    List<Race.Round> results = new ArrayList<>();
    for (int i = 0; i < (shrink == 1 ? rounds : 1); i++) {
      results.add(new Race.Round(ours.run(), theirs.run()));
    }
    return new Race(results);
  }
}
