package io.github.smbdirect.internal.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** A file through {@code listen} and {@code connect}, beside OpenBSD's netcat. */
record PipeVersusNetcat(BenchOptions options) {
  private static final String HOST = "127.0.0.1";

  void run() throws Exception {
    Path file = options.scratch().resolve("piped");
    for (int mebibytes : List.of(10, 1000 / options.shrink())) {
      fill(file, mebibytes);
      options.report(
          Row.atMost(
              Double.NaN,
              "`listen` and `connect`, a file of " + Row.figure(mebibytes, "MiB"),
              "netcat",
              options.race(() -> ours(file), () -> theirs(file)),
              "ms"));
    }
    Files.delete(file);
  }

  private double ours(Path file) throws IOException, InterruptedException {
    String at = HOST + ":" + Server.freePort();
    return millis(file, options.smbdirect("listen", at), options.smbdirect("connect", at));
  }

  private double theirs(Path file) throws IOException, InterruptedException {
    String port = Integer.toString(Server.freePort());
    return millis(file, List.of("nc", "-dvnl", HOST, port), List.of("nc", "-nN", HOST, port));
  }

  /** The time runs from the sender's start, once the receiver listens, until both have ended. */
  private double millis(Path file, List<String> receiver, List<String> sender)
      throws IOException, InterruptedException {
    Path copy = options.scratch().resolve("copy");
    Process listener = new ProcessBuilder(receiver).redirectOutput(copy.toFile()).start();
    try (BufferedReader said = listener.errorReader()) {
      listener.getOutputStream().close();
      String first = String.valueOf(said.readLine());
      TimedRun.require(first.toLowerCase(Locale.ROOT).startsWith("listening"), first);
      long start = System.nanoTime();
      TimedRun.run(options, new ProcessBuilder(sender).redirectInput(file.toFile()), _ -> {}, 0);
      TimedRun.require(listener.waitFor() == 0, receiver + " failed");
      double millis = (System.nanoTime() - start) / 1e6;
      TimedRun.require(Files.mismatch(file, copy) < 0, "the copy differs");
      Files.delete(copy);
      return millis;
    } finally {
      listener.destroy();
    }
  }

  private static void fill(Path file, int mebibytes) throws IOException {
    var random = new SplittableRandom(1);
    byte[] block = new byte[ConnectedEnds.MIB];
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int i = 0; i < mebibytes; i++) {
        random.nextBytes(block);
        out.write(block);
      }
    }
  }
}
