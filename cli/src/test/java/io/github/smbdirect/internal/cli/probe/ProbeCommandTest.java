package io.github.smbdirect.internal.cli.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.Listener;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.internal.cli.Result;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.probe.Case;
import io.github.smbdirect.internal.probe.Cases;
import io.github.smbdirect.internal.support.Endpoints;
import io.github.smbdirect.iwarp.IwarpFabric;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cases themselves are tested in the probe's module. */
class ProbeCommandTest {
  @TempDir Path directory;

  private static Listener listen(Settings.Builder settings) throws IOException {
    return SmbDirect.on(IwarpFabric.create())
        .with(settings.negotiationTimeout(Duration.ofMinutes(1)).build())
        .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  private static Result probe(Listener listener, Object... options) {
    Stream<Object> start =
        Stream.of("probe", Endpoints.show(listener.localAddress()), "--negotiation-timer", 60);
    return Result.of(Stream.concat(start, Stream.of(options)).toArray());
  }

  @Test
  void passesFailuresAndCasesNotRunHaveTheirExitCodes() throws IOException {
    Path xml = directory.resolve("probe.xml");
    try (Listener listener = listen(Settings.builder().maxReadWriteSize(65_536))) {
      Result passed = probe(listener, "--case", "negotiate.short");
      assertThat(passed.exit()).isEqualTo(Exit.EXPECTED);
      assertThat(passed.out())
          .contains(
              "pass     negotiate.short (MS-SMBD 3.1.5.6)",
              "control, 20 bytes: accepted",
              "1 passed, 0 failed, 0 not run");

      Result failed =
          probe(listener, "--case", "negotiate.basic,negotiate.padded", "--json", "--junit", xml);
      assertThat(failed.exit()).isEqualTo(Exit.UNEXPECTED);
      assertThat(failed.out())
          .startsWith("{\"verdict\":\"violates\"")
          .contains("\"result\":\"fail\"", "MaxReadWriteSize is 65536")
          .hasLineCount(1);
      assertThat(xml).content().contains("tests=\"2\" failures=\"1\"");

      Result partial = probe(listener, "--case", "negotiate.padded,offload.read-2");
      assertThat(partial.exit()).isEqualTo(Exit.INCONCLUSIVE);
      assertThat(partial.out()).contains("not run  offload.read-2", "it needs credentials");
    }
  }

  @Test
  void crcsAreLeftToTheListenerWhoseDeviceMayMisreadThem() throws IOException {
    Path capture = directory.resolve("probe.pcapng");
    try (Listener listener = listen(Settings.builder())) {
      probe(listener, "--case", "negotiate.padded", "--capture", capture);
    }
    // After each frame's key come its flags: 0x10 for revision 2, and 0x40 to ask for CRCs.
    assertThat(Files.readString(capture, StandardCharsets.ISO_8859_1))
        .contains("MPA ID Req Frame" + (char) 0x10, "MPA ID Rep Frame" + (char) 0x50);
  }

  @Test
  void anAbsentListenerIsNamed() throws IOException {
    Listener gone = listen(Settings.builder());
    gone.close();
    Result result = probe(gone);
    assertThat(result.exit()).isEqualTo(Exit.BAD_INPUT);
    assertThat(result.err())
        .startsWith("smbdirect: no SMB Direct listener answers at 127.0.0.1:")
        .hasLineCount(1);
  }

  @Test
  void badUsageGetsOneClearLine() throws IOException {
    for (List<String> hostless :
        List.of(List.of("probe"), List.of("probe", "5445"), List.of("probe", ""))) {
      Result result = Result.of(hostless.toArray());
      assertThat(result.exit()).isEqualTo(Exit.BAD_INPUT);
      assertThat(result.err()).contains("name the listener");
    }
    try (Listener listener = listen(Settings.builder())) {
      Map.of(
              "no case or group", List.of("--case", "nothing"),
              "--idle-timer is 0.0", List.of("--idle-timer", "0"),
              "--timeout is NaN", List.of("--timeout", "NaN"),
              "a quarter of the negotiation timer", List.of("--pause", "16"),
              "both --user and --share", List.of("--user", "u"),
              "without a path", List.of("--user", "u", "--share", "//host/s"),
              "is a directory",
                  List.of("--user", "u", "--share", "s", "--password-file", directory),
              "no such file", List.of("--junit", directory.resolve("missing/probe.xml")))
          .forEach((words, options) -> {
            Result result = probe(listener, options.toArray());
            assertThat(result.exit()).isEqualTo(Exit.BAD_INPUT);
            assertThat(result.err()).contains(words).hasLineCount(1);
          });
    }
  }

  @Test
  void aPasswordFileReadsTheSameHoweverItWasSaved() throws IOException {
    String password = " p\u00e4ss word ";
    for (byte[] saved :
        List.of(
            password.getBytes(StandardCharsets.UTF_8),
            (password + "\n\n").getBytes(StandardCharsets.UTF_8),
            ("\ufeff" + password + "\r\n").getBytes(StandardCharsets.UTF_8),
            ("\ufeff" + password + "\r\n").getBytes(StandardCharsets.UTF_16LE))) {
      assertThat(ProbeAccount.firstLine(new ByteArrayInputStream(saved))).isEqualTo(password);
    }
    assertThatThrownBy(() -> ProbeAccount.firstLine(new ByteArrayInputStream(new byte[5000])))
        .hasMessageContaining("more than 4096 bytes");
  }

  @Test
  void theListHasEveryCaseAndTheManualCountsThem() throws IOException {
    assertThat(Result.of("probe", "--list").out())
        .hasLineCount(Cases.forListener().size())
        .contains(Cases.forListener().stream().map(Case::name).toList());
    assertThat(Result.of("probe", "--list", "--json", "--case", "negotiate.basic").out())
        .contains("\"suiteName\":\"SmbdNegotiate_Basic\"");
    assertThat(Result.of("probe", "--help").out()).contains("your own test machines");
    assertThat(Files.readString(Path.of("../docs/guides/probe.md")))
        .contains("runs %d conformance cases".formatted(Cases.forListener().size()))
        .contains("runs %d cases against a client".formatted(Cases.forInitiator().size()));
  }
}
