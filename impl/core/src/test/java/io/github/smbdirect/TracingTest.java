package io.github.smbdirect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How traces reach their files. What they say is judged in the trace-validation module. */
class TracingTest extends SimFixture {
  @TempDir Path directory;

  @Test
  void anIdleConnectionsTraceIsOnDiskAndOnlyAClosedOneHasItsLastLine() throws Exception {
    Path file = directory.resolve("trace");
    connect(smb(settings()), smb(settings()).tracing(TraceSink.file(file)));
    initiator.send(noise(1, 10));
    next(listener);
    eventually("the delivery", () -> Files.readString(file).contains("Deliver"));
    assertThat(Files.readString(file)).contains("Deliver").doesNotContain("\"end\"");

    listener.close();
    List<String> lines = Files.readAllLines(file);
    assertThat(lines.getLast()).isEqualTo("{\"end\":true,\"steps\":" + (lines.size() - 2) + "}");
  }

  @Test
  void aDirectoryNumbersItsConnections() throws Exception {
    SmbDirect smb = smb(settings()).tracing(TraceSink.directory(directory.resolve("new")));
    connect(smb, smb);
    connect(smb, smb);

    assertThat(directory.resolve("new").toFile().list())
        .containsExactlyInAnyOrder(
            "initiator.jsonl", "listener.jsonl", "initiator-2.jsonl", "listener-2.jsonl");
  }

  @Test
  void twoSinksInOneDirectoryDoNotShareAFile() throws Exception {
    for (int i = 0; i < 2; i++) {
      connect(smb(settings()).tracing(TraceSink.directory(directory)), smb(settings()));
    }

    assertThat(directory.toFile().list())
        .containsExactlyInAnyOrder("initiator.jsonl", "initiator-2.jsonl");
  }

  @Test
  void aStreamThatFailsOnceSparesTheConnectionGetsNoLastLineAndIsReported() throws Exception {
    var written = new ByteArrayOutputStream();
    var flaky =
        new FilterOutputStream(written) {
          int sizeAtFailure;

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            if (written.size() > 10_000 && sizeAtFailure == 0) {
              sizeAtFailure = written.size();
              throw new IOException("disk full");
            }
            written.write(bytes, offset, length);
          }
        };
    connect(smb(settings()).tracing(_ -> flaky), smb(settings()));
    initiator.send(noise(1, MIB));

    assertThat(next(listener)).isEqualTo(noise(1, MIB));
    assertThatIOException()
        .isThrownBy(initiator::close)
        .withMessageContainingAll("the trace is incomplete", "disk full");
    assertThat(written.size()).isEqualTo(flaky.sizeAtFailure);
    assertThat(written.toString(UTF_8)).endsWith("}\n").doesNotContain("\"end\"");
  }

  @Test
  void aTraceThatCannotBeOpenedStopsConnectButNotAPeerThatIsAlreadyThere() throws Exception {
    SmbDirect broken = smb(settings()).tracing(TraceSink.file(directory.resolve("no/such")));

    assertThatIOException()
        .isThrownBy(() -> connect(broken, smb(settings())))
        .withMessageContainingAll("cannot open the trace", "such");
    connect(smb(settings()), broken);
    initiator.send(noise(1, 10));
    assertThat(next(listener)).isEqualTo(noise(1, 10));
    assertThatIOException().isThrownBy(listener::close).withMessageContaining("such");
  }
}
