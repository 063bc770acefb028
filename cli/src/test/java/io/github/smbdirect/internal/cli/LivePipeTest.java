package io.github.smbdirect.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.cli.shared.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LivePipeTest {

  private static final int CTRL_C = 3;

  @TempDir Path directory;

  @Test
  void findingsAndTheStallAreToldWhileThePipeIsOpenAndTheReportIsThatOfTheFile() throws Exception {
    byte[] capture = capture();
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var pipe = new PipedOutputStream();
    var terminal =
        new Terminal(
            new PipedInputStream(pipe, capture.length),
            new PrintStream(out, true),
            new PrintStream(err, true),
            false);
    var validate = new FutureTask<>(() -> Main.run(terminal, "validate", "-"));
    Thread.ofPlatform().daemon().start(validate);
    pipe.write(capture);
    pipe.flush();
    for (int i = 0; i < 1200 && !err.toString().contains("stall"); i++) {
      Thread.sleep(50);
    }

    assertThat(err.toString())
        .contains(
            "so far: 10.9.0.1", "last-credit, broken by the listener at frame 2613", "stall: ");
    assertThat(out.size()).isZero();
    pipe.close();
    assertThat(validate.get()).isEqualTo(1);
    assertThat(out.toString()).isEqualTo(Result.withInput(capture, "validate", "-").out());
  }

  @Test
  void aTerminalShowsProgressAndCtrlCBringsTheReportOnceTheWriterEnds() throws Exception {
    Path fifo = directory.resolve("fifo");
    assertThat(new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor()).isZero();
    try (Launched validate = Launched.onTerminal(directory, "validate", fifo)) {
      try (OutputStream writer = Files.newOutputStream(fifo)) {
        writer.write(capture());
        validate.await(() -> validate.output().matches("(?s).*stall: .*\rread \\d+ MB"));
        validate.process().getOutputStream().write(CTRL_C);
        validate.process().getOutputStream().flush();
        validate.await(() -> validate.output().contains("^C"));
      }
      // The signal and the end of the input race, and the first sets the exit code.
      assertThat(validate.exit()).isIn(130, 1);
      String report = Result.withInput(capture(), "validate", "-").out();
      assertThat(validate.output().replace("\r\n", "\n"))
          .contains("MB\r" + " ".repeat(9) + "\rso far: ")
          .endsWith("\r" + report.replace("standard input", fifo.toString()));
    }
  }

  @Test
  void aSignalThatLeavesTheWriterRunningBringsNoVerdictAndLeavesNoCopy() throws Exception {
    try (Launched validate = Launched.in(directory, "256m", "validate", "-")) {
      validate.process().getOutputStream().write(capture());
      validate.process().getOutputStream().flush();
      validate.await(() -> validate.output().contains("stall: "));
      validate.stop("INT");
      assertThat(validate.output()).endsWith("there is no report\n").doesNotContain("\r");
      assertThat(validate.output().lines())
          .allMatch(line -> line.matches("(so far|smbdirect): .*"));
      assertThat(validate.scratch()).isEmptyDirectory();
    }
  }

  private static byte[] capture() throws IOException {
    return Samples.unpacked(Samples.HUNG);
  }
}
