package io.github.smbdirect.internal.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A whole process: how long it took, and the file that holds its output. */
record TimedRun(double seconds, Path output) {
  /** Linux breaks some rules in the samples, so any verdict of {@code validate} will do. */
  static final int[] VERDICTS = {0, 1, 3};

  /** How {@code validate} counts messages. */
  static final String MESSAGES = "connections?, ([\\d,]+) messages\\)";

  /** How TLC counts states. */
  static final String TLC_STATES = "(?m)^\\d+ states generated, (\\d+) distinct";

  private static final Duration LIMIT = Duration.ofMinutes(30);

  /** Writes a process's standard input. */
  interface Feed {
    void to(OutputStream input) throws IOException;
  }

  static TimedRun run(BenchOptions options, List<String> command, int... goodExits)
      throws IOException, InterruptedException {
    return run(options, new ProcessBuilder(command), _ -> {}, goodExits);
  }

  /** Fails if the process ends in any other way than by one of {@code goodExits}. */
  static TimedRun run(BenchOptions options, ProcessBuilder builder, Feed feed, int... goodExits)
      throws IOException, InterruptedException {
    Path output = options.scratch().resolve("output");
    Path errors = options.scratch().resolve("errors");
    builder.redirectOutput(output.toFile()).redirectError(errors.toFile());
    Files.deleteIfExists(output);
    long start = System.nanoTime();
    Process process = builder.start();
    try {
      try (OutputStream input = process.getOutputStream()) {
        feed.to(input);
      }
      boolean ended = process.waitFor(LIMIT);
      double seconds = (System.nanoTime() - start) / 1e9;
      if (!ended || IntStream.of(goodExits).noneMatch(exit -> exit == process.exitValue())) {
        throw new IOException(
            builder.command() + " failed:\n" + Files.readString(errors) + tail(output));
      }
      return new TimedRun(seconds, output);
    } finally {
      process.destroy();
    }
  }

  /** Sums the first group of each match in the output. */
  long sum(String regex) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(output))
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1).replace(",", "")))
        .sum();
  }

  /** A figure counts only if the process has done all the work. */
  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalStateException(otherwise);
    }
  }

  private static String tail(Path output) throws IOException {
    String text = Files.readString(output);
    return text.substring(Math.max(0, text.length() - 2000));
  }
}
