package io.github.smbdirect.internal.cli;

import static io.github.smbdirect.internal.cli.Samples.HEALTHY;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.cli.shared.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class FullOutputTest {

  @Test
  void aReportThatCannotBeWrittenIsNoSuccess() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    var err = new ByteArrayOutputStream();
    var terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new PrintStream(full, true, StandardCharsets.UTF_8),
            new PrintStream(err, true, StandardCharsets.UTF_8),
            false);

    assertThat(Result.of("validate", HEALTHY).exit()).isZero();
    assertThat(Main.run(terminal, "validate", HEALTHY.toString())).isEqualTo(2);
    assertThat(err.toString(StandardCharsets.UTF_8)).contains("cannot write the report");
  }
}
