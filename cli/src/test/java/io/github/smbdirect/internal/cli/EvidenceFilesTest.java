package io.github.smbdirect.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.Connection;
import io.github.smbdirect.Listener;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.iwarp.IwarpFabric;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the commands do to captures and traces that exist, and to those that cannot be written. */
class EvidenceFilesTest {
  private static final List<String> FILES =
      List.of("capture", "initiator.jsonl", "listener.jsonl", "junit");
  private static final String EARLIER = "an earlier run\n".repeat(100_000);
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  private static final SmbDirect PEER =
      SmbDirect.on(IwarpFabric.create())
          .with(Settings.builder().negotiationTimeout(Launched.PATIENCE).build());

  @TempDir Path out;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gateway --listen TAKEN --to CLOSED --trace OUT",
        "listen TAKEN --trace OUT",
        "run --fabric iwarp --address TAKEN --trace OUT",
        "connect CLOSED --trace OUT",
        "connect REFUSING --trace OUT",
        "probe CLOSED --junit OUT/junit"
      })
  void aCommandThatCannotStartReplacesNothing(String command) throws IOException {
    leaveEarlierFiles();
    try (var taken = new ServerSocket(0, 1, ANY_PORT.getAddress());
        var closed = new Socket();
        Listener refusing = PEER.listen(ANY_PORT, _ -> {}, (_, _) -> Optional.of("full"))) {
      closed.bind(ANY_PORT);
      Result result =
          run(
              (command + " --capture OUT/capture")
                  .replace("TAKEN", "127.0.0.1:" + taken.getLocalPort())
                  .replace("CLOSED", "127.0.0.1:" + closed.getLocalPort())
                  .replace("REFUSING", "127.0.0.1:" + refusing.localAddress().getPort()));
      assertThat(result.exit()).isNotZero();
      assertThat(result.err()).containsAnyOf("in use", "refused", "rejected");
    }
    assertThat(FILES).allMatch(name -> out.resolve(name).toFile().length() == EARLIER.length());
  }

  @Test
  void aRunReplacesLongerFilesAndKeepsItsCaptureFromOthers() throws IOException {
    leaveEarlierFiles();
    for (String capture : List.of("capture", "new")) {
      assertThat(run("run --fabric iwarp --messages 2 --trace OUT --capture OUT/" + capture).exit())
          .isZero();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(out.resolve(capture))))
          .isEqualTo("rw-------");
      Result judged = run("validate OUT/initiator.jsonl OUT/listener.jsonl OUT/" + capture);
      assertThat(judged.exit()).as(judged.out()).isZero();
    }
  }

  @Test
  void whatAnotherProcessIsWritingIsLeftAlone() throws Exception {
    try (var server = new ServerSocket(0, 1, ANY_PORT.getAddress());
        Launched gateway = gateway(server, out.resolve("capture"));
        Connection _ = PEER.connect(gateway.listeningAt())) {
      gateway.await(() -> gateway.output().contains("connected"));
      for (String second :
          List.of(
              "run --fabric iwarp --trace OUT/other --capture OUT/capture",
              "run --fabric iwarp --trace OUT",
              "run --trace OUT")) {
        Result result = run(second);
        assertThat(result.err()).contains("another smbdirect is writing");
        assertThat(result.exit()).isEqualTo(Exit.BAD_INPUT);
      }
      assertThat(out.resolve("initiator.jsonl")).doesNotExist();
      gateway.stop("TERM");
    }
    Result judged = run("validate OUT/listener.jsonl OUT/capture");
    assertThat(judged.exit()).as(judged.out()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "TERM", "INT", "TERM", "INT", "TERM"})
  void aStoppedGatewaySaysThatItsCaptureIsIncomplete(String signal) throws Exception {
    try (var server = new ServerSocket(0, 1, ANY_PORT.getAddress());
        Launched gateway = gateway(server, Path.of("/dev/full"))) {
      gateway.listeningAt();
      gateway.stop(signal);
      assertThat(gateway.output()).contains("the capture is incomplete");
    }
  }

  private Launched gateway(ServerSocket server, Path capture) throws IOException {
    return Launched.in(
        out,
        "256m",
        "gateway",
        "--listen=0",
        "--to=" + server.getLocalPort(),
        "--timeout=120",
        "--trace=" + out,
        "--capture=" + capture);
  }

  private void leaveEarlierFiles() throws IOException {
    for (String name : FILES) {
      Files.writeString(out.resolve(name), EARLIER);
    }
  }

  private Result run(String command) {
    return Result.of(
        List.of(command.split(" ")).stream()
            .map(word -> word.replace("OUT", out.toString()))
            .toArray());
  }
}
