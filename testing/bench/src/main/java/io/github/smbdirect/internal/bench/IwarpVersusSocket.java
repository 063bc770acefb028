package io.github.smbdirect.internal.bench;

import com.sun.management.ThreadMXBean;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.iwarp.IwarpFabric;
import java.io.EOFException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.FutureTask;

/**
 * The iwarp fabric through the public API, beside blocking sockets. Both ends share this process.
 */
record IwarpVersusSocket(BenchOptions options) {
  private static final String PLAIN = "a plain socket";
  private static final int SMALL = 100;
  private static final int ROUNDS = 7;
  private static final int STREAMED = 200_000;
  private static final InetAddress HERE = InetAddress.getLoopbackAddress();
  private static final SmbDirect TRANSPORT = SmbDirect.on(IwarpFabric.create());

  private interface Task {
    void run() throws IOException, InterruptedException;
  }

  void bulk() throws Exception {
    int times = 1500 / options.shrink();
    for (boolean crc : List.of(true, false)) {
      try (ConnectedEnds ends =
          ConnectedEnds.of(SmbDirect.on(IwarpFabric.create().withCrc(crc)), HERE)) {
        for (boolean read : List.of(false, true)) {
          Race race =
              options.race(
                  ROUNDS,
                  () -> ends.transfer(read, times),
                  () -> ConnectedEnds.MIB / plain(0, ConnectedEnds.MIB, times));
          options.report(
              Row.atLeast(
                  0.9,
                  "`iwarp`, 1 MiB RDMA " + (read ? "Reads" : "Writes") + (crc ? "" : ", no CRC"),
                  PLAIN,
                  race,
                  "MB/s"));
        }
      }
    }
  }

  void latency() throws Exception {
    int times = 20_000 / options.shrink();
    try (ConnectedEnds ends = ConnectedEnds.of(TRANSPORT, HERE)) {
      options.report(
          Row.atMost(
              1.2,
              "`iwarp`, 100-byte round trip",
              PLAIN,
              options.race(ROUNDS, () -> roundTrips(ends, times), () -> plain(SMALL, SMALL, times)),
              "us"));
    }
  }

  /** Counts what every thread allocates, the event loops too. */
  void allocation() throws Exception {
    int times = STREAMED / options.shrink();
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (ConnectedEnds ends = ConnectedEnds.of(TRANSPORT, HERE)) {
      roundTrips(ends, times);
      long before = threads.getTotalThreadAllocatedBytes();
      roundTrips(ends, times);
      double each = (threads.getTotalThreadAllocatedBytes() - before) / (2.0 * times);
      options.report(
          Row.within(Double.NaN, "`iwarp`, heap allocated for each message", each, "bytes"));
    }
  }

  void tracing() throws Exception {
    SmbDirect traced =
        TRANSPORT.tracing(
            role -> Files.newOutputStream(options.scratch().resolve(role + ".jsonl")));
    Race race = options.race(ROUNDS, () -> stream(traced), () -> stream(TRANSPORT));
    TimedRun judged =
        TimedRun.run(
            options,
            options.smbdirect(
                "validate",
                options.scratch().resolve("initiator.jsonl"),
                options.scratch().resolve("listener.jsonl")),
            0);
    TimedRun.require(
        judged.sum(TimedRun.MESSAGES) >= STREAMED / options.shrink(), "the traces lack messages");
    options.report(
        Row.atLeast(
            0.7,
            "`iwarp`, 100-byte messages one way, both ends traced to files",
            "untraced",
            race,
            "messages/s"));
  }

  private static double roundTrips(ConnectedEnds ends, int times) throws Exception {
    ByteBuffer near = ByteBuffer.allocate(SMALL);
    ByteBuffer far = ByteBuffer.allocate(SMALL);
    return microsEach(
        times,
        () -> {
          ends.initiator().send(near.clear());
          ends.initiator().receiveInto(near.clear());
        },
        () -> {
          ends.listener().receiveInto(far.clear());
          ends.listener().send(far.flip());
        });
  }

  private double stream(SmbDirect over) throws Exception {
    ByteBuffer message = ByteBuffer.allocate(SMALL);
    try (ConnectedEnds ends = ConnectedEnds.of(over, HERE)) {
      return 1e6
          / microsEach(
              STREAMED / options.shrink(),
              () -> ends.initiator().send(message.clear()),
              ends.listener()::receive);
    }
  }

  /**
   * Returns the microseconds for each question and answer. Without questions the answers stream.
   */
  private static double plain(int question, int answer, int times) throws Exception {
    try (ServerSocketChannel door =
            ServerSocketChannel.open().bind(new InetSocketAddress(HERE, 0));
        SocketChannel near = SocketChannel.open(door.getLocalAddress());
        SocketChannel far = door.accept()) {
      near.setOption(StandardSocketOptions.TCP_NODELAY, true);
      far.setOption(StandardSocketOptions.TCP_NODELAY, true);
      ByteBuffer nearBytes = ByteBuffer.allocateDirect(answer);
      ByteBuffer farBytes = ByteBuffer.allocateDirect(answer);
      return microsEach(
          times,
          () -> {
            write(near, nearBytes.clear().limit(question));
            read(near, nearBytes.clear());
          },
          () -> {
            read(far, farBytes.clear().limit(question));
            write(far, farBytes.clear());
          });
    }
  }

  private static void write(SocketChannel channel, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  private static void read(SocketChannel channel, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      if (channel.read(bytes) < 0) {
        throw new EOFException();
      }
    }
  }

  /** Repeats two tasks side by side, each on a platform thread. */
  private static double microsEach(int times, Task near, Task far) throws Exception {
    var other = new FutureTask<>(() -> repeat(times, far));
    long start = System.nanoTime();
    Thread.ofPlatform().daemon().start(other);
    repeat(times, near);
    other.get();
    return (System.nanoTime() - start) / 1000.0 / times;
  }

  private static boolean repeat(int times, Task task) throws IOException, InterruptedException {
    for (int i = 0; i < times; i++) {
      task.run();
    }
    return true;
  }
}
