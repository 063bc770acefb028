package io.github.smbdirect.internal.cli;

import static io.github.smbdirect.internal.cli.Launched.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.Connection;
import io.github.smbdirect.Listener;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.transport.Addresses;
import io.github.smbdirect.internal.support.Endpoints;
import io.github.smbdirect.iwarp.IwarpFabric;
import java.io.EOFException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ctrl-C and SIGTERM, sent to real processes. */
class SignalTest {
  private static final SmbDirect PEER =
      SmbDirect.on(IwarpFabric.create())
          .with(Settings.builder().negotiationTimeout(PATIENCE).build());

  @TempDir Path out;

  @Test
  void listenClosesItsConnectionTraceAndCapture() throws Exception {
    try (Launched listen = pipe("listen", "0");
        Connection peer = PEER.connect(listen.listeningAt())) {
      talkAndStop(listen, peer, "INT");
    }
    assertConforms("listener.jsonl", "capture");
  }

  @Test
  void connectClosesItsConnectionTraceAndCapture() throws Exception {
    try (Listener door = PEER.listen(Addresses.parse("0", Addresses.LOOPBACK));
        Launched connect = pipe("connect", Endpoints.show(door.localAddress()));
        Connection peer = door.accept(PATIENCE)) {
      talkAndStop(connect, peer, "TERM");
    }
    assertConforms("initiator.jsonl", "capture");
  }

  @ParameterizedTest
  @CsvSource({"sim, TERM, 100000", "iwarp, INT, 1000000"})
  void runEndsBothTraces(String fabric, String signal, int messages) throws Exception {
    try (Launched run =
        Launched.in(out, "1g", "run", "--fabric", fabric, "--messages", messages, "--trace", out)) {
      run.await(() -> out.resolve("listener.jsonl").toFile().length() > 20_000);
      run.stop(signal);
      assertThat(run.output()).startsWith("smbdirect: interrupted");
    }
    assertConforms("initiator.jsonl", "listener.jsonl");
  }

  @ParameterizedTest
  @CsvSource({"check, INT", "demo, TERM"})
  void noTlcProcessOrFileIsLeft(String command, String signal) throws Exception {
    try (Launched launched = Launched.in(out, "1g", command)) {
      launched.await(() -> launched.process().children().findAny().isPresent());
      List<ProcessHandle> tlc = launched.process().children().toList();
      launched.stop(signal);
      assertThat(tlc).isNotEmpty().noneMatch(ProcessHandle::isAlive);
      assertThat(launched.scratch()).isEmptyDirectory();
    }
  }

  private Launched pipe(String command, String address) throws Exception {
    return Launched.in(
        out, "1g", command, address, "--trace", out, "--capture", out.resolve("capture"));
  }

  private static void talkAndStop(Launched pipe, Connection peer, String signal) throws Exception {
    peer.send(ByteBuffer.wrap("hello\n".getBytes(UTF_8)));
    pipe.await(() -> pipe.output().contains("hello"));
    pipe.stop(signal);
    assertThat(pipe.output()).endsWith("smbdirect: interrupted\n");
    assertThatThrownBy(() -> peer.receive(PATIENCE)).isInstanceOf(EOFException.class);
  }

  private void assertConforms(String first, String second) {
    Result result = Result.of("validate", out.resolve(first), out.resolve(second));
    assertThat(result.exit()).as(result.out()).isEqualTo(Exit.EXPECTED);
  }
}
