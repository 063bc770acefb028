package io.github.smbdirect.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.Connection;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.Terminal;
import io.github.smbdirect.iwarp.IwarpFabric;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewayCommandTest {
  private static final Duration PATIENCE = Duration.ofSeconds(120);

  @Test
  void aSignalEndsOpenConnectionsWithWholeTracesAndAWholeCapture(@TempDir Path out)
      throws Exception {
    Path capture = out.resolve("gateway.pcapng");
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server.setSoTimeout((int) PATIENCE.toMillis());
      try (Launched gateway =
              Launched.in(
                  out,
                  "256m",
                  "gateway",
                  "--listen=0",
                  "--to=127.0.0.1:" + server.getLocalPort(),
                  "--credits=3",
                  "--timeout=120",
                  "--trace=" + out,
                  "--capture=" + capture);
          Connection client = SmbDirect.on(IwarpFabric.create()).connect(gateway.listeningAt())) {
        ByteBuffer encrypted = ByteBuffer.allocate(20_000).putInt(0, 0xFD534D42);
        client.send(encrypted.duplicate());
        try (Socket upstream = server.accept()) {
          echo(upstream);
          assertThat(client.receive(PATIENCE).payload()).isEqualTo(encrypted);
          gateway.stop("TERM");
          assertThatThrownBy(() -> client.receive(PATIENCE)).isInstanceOf(EOFException.class);
        }
        assertThat(
                gateway
                    .output()
                    .lines()
                    .skip(1)
                    .map(line -> line.replaceFirst("^127.0.0.1:\\d+: ", "")))
            .containsExactly("connected", "ended: the gateway is stopping");
      }
    }
    for (Path evidence : new Path[] {out.resolve("listener.jsonl"), capture}) {
      Result result = Result.of("validate", evidence);
      assertThat(result.exit()).as(result.out()).isEqualTo(Exit.EXPECTED);
    }
  }

  /** No client comes, so the server is never dialled. */
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, 127.0.0.1:445",
    "127.0.0.1:5445, 127.0.0.1:5445",
    "4450, 127.0.0.1:4450",
    "::1, [0:0:0:0:0:0:0:1]:445",
    "[::1], [0:0:0:0:0:0:0:1]:445",
    "[::1]:4450, [0:0:0:0:0:0:0:1]:4450"
  })
  void theServersPortIs445UnlessOneIsGiven(String to, String expected) {
    var err = new ByteArrayOutputStream();
    var terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new PrintStream(OutputStream.nullOutputStream()),
            new PrintStream(err, true, UTF_8) {
              @Override
              public void println(String line) {
                super.println(line);
                Thread.currentThread().interrupt();
              }
            },
            false);
    assertThat(Main.run(terminal, "gateway", "--listen=0", "--to=" + to)).isEqualTo(Exit.EXPECTED);
    assertThat(err.toString(UTF_8).strip()).endsWith(", for " + expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --listen=0                                       | --to
          --to=                                            | names no server
          --to=127.0.0.1:0                                 | names no server
          --to=127.0.0.1:x                                 | must be a number
          --to=127.0.0.1:5445                              | own address
          --to=127.0.0.1 --max-clients=0                   | --max-clients
          --to=127.0.0.1 --max-per-host=0                  | --max-per-host
          --to=127.0.0.1 --credits=0                       | --credits
          --to=127.0.0.1 --fabric=sim                      | one process only
          --to=127.0.0.1 --fabric=verbs --capture=x.pcapng | --capture needs
          """)
  void badUsageIsNamed(String arguments, String why) {
    Result result = Result.of((Object[]) ("gateway " + arguments).split(" ", -1));
    assertThat(result.exit()).isEqualTo(Exit.BAD_INPUT);
    assertThat(result.err()).contains(why).doesNotContain("internal error");
  }

  @Test
  void aPortInUseIsNamed() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Result result = Result.of("gateway", "--listen=" + taken.getLocalPort(), "--to=127.0.0.1");
      assertThat(result.exit()).isEqualTo(Exit.BAD_INPUT);
      assertThat(result.err()).contains(":" + taken.getLocalPort(), "in use");
    }
  }

  private static void echo(Socket socket) throws IOException {
    var in = new DataInputStream(socket.getInputStream());
    var out = new DataOutputStream(socket.getOutputStream());
    byte[] message = in.readNBytes(in.readInt());
    out.writeInt(message.length);
    out.write(message);
  }
}
