package io.github.smbdirect.internal.bench;

import io.github.smbdirect.Connection;
import io.github.smbdirect.Listener;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.iwarp.IwarpFabric;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What a listener's process holds for connections that have each talked once, and then rest. */
final class IdleConnections {
  private static final SmbDirect TRANSPORT = SmbDirect.on(IwarpFabric.create());
  private static final Duration REST = Duration.ofSeconds(2);
  private static final int MESSAGE = 4096;

  private IdleConnections() {}

  static void run(BenchOptions options) throws IOException, InterruptedException {
    int count = 5000 / options.shrink();

    Process server =
        new ProcessBuilder(BenchOptions.java(IdleConnections.class.getName()))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    List<Connection> connections = new ArrayList<>();
    try {
      int port = Integer.parseInt(server.inputReader().readLine());
      double before = status(server, "Threads");
      ByteBuffer message = ByteBuffer.allocate(MESSAGE);
      for (int i = 0; i < count; i++) {
        Connection connection =
            TRANSPORT.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        connections.add(connection);
        connection.send(message.clear().putInt(0, i));
        TimedRun.require(connection.receive().payload().getInt() == i, "an echo is wrong");
      }
      Thread.sleep(REST);
      String work = "`iwarp`, " + Row.figure(count, "") + " idle connections to one listener";
      double more = status(server, "Threads") - before;
      options.report(Row.within(16, work + ": threads added", more, "threads"));
      options.report(
          Row.within(1000, work + ": the whole process", status(server, "VmRSS") * 1024e-6, "MB"));
      TimedRun.require(connections.stream().allMatch(Connection::isOpen), "a connection ended");
      for (Connection connection : connections) {
        connection.close();
      }
    } finally {
      server.destroy();
    }
  }

  private static double status(Process process, String key) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
        .filter(line -> line.startsWith(key + ":"))
        .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")))
        .sum();
  }

  /** The listener's process. The library keeps each connection until its peer closes it. */
  static void main() throws IOException, InterruptedException {
    try (Listener door =
        TRANSPORT.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      System.out.println(door.localAddress().getPort());
      while (true) {
        Connection connection = door.accept();
        connection.send(connection.receive().payload());
      }
    }
  }
}
