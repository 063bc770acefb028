package io.github.smbdirect.internal.cli;

import io.github.smbdirect.internal.input.Source;
import java.io.IOException;
import java.nio.file.Path;

/** The stored evidence that the commands' tests read. */
final class Samples {
  static final Path EVIDENCE = Path.of("../trace-validation/src/test/resources");
  static final Path CAPTURES = EVIDENCE.resolve("captures");
  static final Path HEALTHY = CAPTURES.resolve("6.12-siw-guest-small.pcap.gz");
  static final Path HUNG = CAPTURES.resolve("6.12-siw-lowcredit10.pcap.gz");

  private Samples() {}

  static byte[] unpacked(Path file) throws IOException {
    try (Source source = Source.open(file)) {
      return source.bytes().readAllBytes();
    }
  }
}
