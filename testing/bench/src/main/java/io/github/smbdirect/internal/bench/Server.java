package io.github.smbdirect.internal.bench;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;

/** A process that listens on a port of loopback for as long as a benchmark needs it. */
record Server(Process process, int port) implements AutoCloseable {
  /** The first start may have to fetch or build the program. */
  private static final Duration LONGEST_START = Duration.ofMinutes(5);

  static Server start(BenchOptions options, IntFunction<List<String>> commandForPort)
      throws IOException, InterruptedException {
    int port = freePort();
    List<String> command = commandForPort.apply(port);
    Path log = options.scratch().resolve("server-" + port);
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    long start = System.nanoTime();
    while (process.isAlive() && System.nanoTime() - start < LONGEST_START.toNanos()) {
      try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
        return new Server(process, port);
      } catch (ConnectException _) {
        Thread.sleep(50);
      }
    }
    process.destroy();
    throw new IOException(command + " does not listen:\n" + Files.readString(log));
  }

  static int freePort() throws IOException {
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
