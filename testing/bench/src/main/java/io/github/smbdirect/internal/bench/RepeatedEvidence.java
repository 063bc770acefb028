package io.github.smbdirect.internal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.zip.GZIPInputStream;

/** Large evidence that is made of copies of the tests' files. */
record RepeatedEvidence(BenchOptions options) {
  static final int LOG_LINES = 1000;

  /** These reach past the log-on. */
  private static final int FRAMES = 50;

  private static final List<String> NOISE =
      List.of(
          "usb 1-%d: new high-speed USB device number 7 using xhci_hcd",
          "audit: type=1400 audit(1700000000.%d:55): apparmor=\"ALLOWED\" operation=\"open\" comm=\"ps\"",
          "[UFW BLOCK] IN=eth0 OUT= SRC=192.0.2.7 DST=192.0.2.1 LEN=60 TTL=52 ID=%d PROTO=TCP DPT=22",
          "docker0: port %d(veth12ab) entered forwarding state");

  void connections(int copies, Path file) throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      new RepeatedCapture(options.sample("captures/7.3-rxe-guest-small.pcap.gz"))
          .writeTogether(copies, FRAMES, out);
    }
  }

  /** Each copy is a mount's debug lines among those of other drivers, and then a splat. */
  void log(int copies, Path file) throws IOException {
    List<String> mount =
        lines("logs/7.3-rxe-guest-small.dmesg.txt.gz").stream()
            .map(line -> line.replaceFirst("^\\[.*?] ", ""))
            .toList();
    String[] splats = Files.readString(options.sample("logs/splats.txt")).split("\n== .*\n", -1);
    var random = new Random(1);
    double seconds = 0;
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int copy = 0; copy < copies; copy++) {
        List<String> splat = splats[1 + copy % (splats.length - 1)].lines().toList();
        List<String> lines = new ArrayList<>(mount);
        while (lines.size() + splat.size() < LOG_LINES) {
          String noise = NOISE.get(random.nextInt(NOISE.size())).formatted(random.nextInt(1000));
          lines.add(random.nextInt(lines.size()), noise);
        }
        lines.addAll(splat);
        for (String line : lines) {
          seconds += 0.001;
          out.write(String.format(Locale.ROOT, "[%12.6f] %s\n", seconds, line));
        }
      }
    }
  }

  /** One recording, in which each copy's queue pair has a number of its own. */
  void recording(int copies, Path file) throws IOException {
    List<String> entries =
        lines("recordings/6.12-siw-small.txt.gz").stream()
            .map(line -> line.split(" ", 2)[1])
            .toList();
    List<String> all = new ArrayList<>(entries.subList(0, 2));
    for (int copy = 1; copy <= copies; copy++) {
      String name = "c" + copy;
      entries.stream()
          .filter(entry -> entry.startsWith("c1 "))
          .forEach(entry -> all.add(name + entry.substring(2)));
    }
    all.add(entries.getLast());
    for (int serial = 0; serial < all.size(); serial++) {
      all.set(serial, "#" + serial + " " + all.get(serial));
    }
    Files.write(file, all);
  }

  private List<String> lines(String name) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(options.sample(name)))) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }
}
