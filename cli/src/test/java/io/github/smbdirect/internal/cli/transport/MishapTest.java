package io.github.smbdirect.internal.cli.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.Listener;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.TraceSink;
import io.github.smbdirect.internal.cli.Launched;
import io.github.smbdirect.internal.cli.Result;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.iwarp.IwarpFabric;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Full and slow disks, too little memory, and text that would steer a terminal. */
class MishapTest {
  private static final String STEERING = "\u001b]0;title\u0007\u009b2J\u202e\b\u007f";

  @TempDir Path out;

  @ParameterizedTest
  @CsvSource({
    "sim, listener.jsonl, the trace is incomplete",
    "iwarp, listener.jsonl, the trace is incomplete",
    "iwarp, capture, the capture is incomplete"
  })
  void aFullDiskIsNamed(String fabric, String file, String complaint) throws IOException {
    Files.createSymbolicLink(out.resolve(file), Path.of("/dev/full"));
    String last = fabric.equals("sim") ? "--seed=1" : "--capture=" + out.resolve("capture");
    Result run = Result.of("run", "--fabric", fabric, "--messages=5", "--trace", out, last);
    assertThat(run.exit()).isNotEqualTo(Exit.EXPECTED);
    assertThat(run.err()).contains(complaint).doesNotContain("changed", "internal error");
    // The other end knew nothing of it.
    assertThat(Result.of("validate", out.resolve("initiator.jsonl")).exit())
        .isEqualTo(Exit.EXPECTED);
  }

  /** A disk fills at any byte, so what is left is any beginning of the trace. */
  @Test
  void noBeginningOfATraceConformsOrConvicts() throws IOException {
    Result.of("run", "--messages=1", "--credits=1", "--trace", out);
    String trace = Files.readString(out.resolve("listener.jsonl")).strip();
    assertThat(Result.withInput(trace.getBytes(UTF_8), "validate", "-").exit()).isZero();
    int lastLine = trace.lastIndexOf('\n');
    for (int size = 1;
        size < trace.length();
        size = Math.min(size + 307, Math.max(size + 1, lastLine))) {
      Result cut = Result.withInput(trace.substring(0, size).getBytes(UTF_8), "validate", "-");
      assertThat(cut.exit()).as("%d bytes", size).isIn(Exit.INCONCLUSIVE, Exit.BAD_INPUT);
    }
  }

  @Test
  void aSlowTraceFileOnlySlowsItsConnection() throws Exception {
    TraceSink files = TraceSink.directory(out);
    SmbDirect transport =
        SmbDirect.on(IwarpFabric.create()).tracing(role -> slow(files.open(role)));
    try (Listener listener = transport.listen(Addresses.parse("0", Addresses.LOOPBACK))) {
      assertThat(new MessageExchange(transport, 1, 10).run(listener)).isPositive();
    }
    Result result =
        Result.of("validate", out.resolve("initiator.jsonl"), out.resolve("listener.jsonl"));
    assertThat(result.exit()).as(result.out()).isEqualTo(Exit.EXPECTED);
  }

  @Test
  void tooSmallAHeapIsNamed() throws Exception {
    try (Launched run = Launched.in(out, "16m", "run", "--messages=1000000", "--trace", out)) {
      assertThat(run.exit()).isEqualTo(Exit.BAD_INPUT);
      assertThat(run.output())
          .startsWith("smbdirect: out of memory")
          .contains("-Xmx")
          .hasLineCount(1);
    }
  }

  @Test
  void controlCharactersNeverReachTheTerminal() throws IOException {
    String log =
        """
        ksmbd: smb_direct: dev[a@]: max_qp_rd_atom=128 max_fast_reg_page_list_len=512 max_cqe=9 @=1
        ksmbd: smb_direct: Recv error. status='local @ error (4)' opcode=0
        ksmbd: smb_direct: something new @
        rxe@: qp#40 do_complete: non-flush error status = 4
        """;
    String trace =
        """
        {"format":"smbdirect-trace","version":1,"role":"listener","policy":"@","local":"@"}
        {"seq":1,"step":"@"}
        """;
    StringBuilder all = new StringBuilder();
    for (String content :
        List.of(
            log.replace("@", STEERING),
            trace.replace("@", "\\u001b[2J\\u009b\\u202e"),
            trace.replace("\"@\"", STEERING))) {
      Path file = Files.writeString(out.resolve("a\u001b[2Jb"), content);
      for (Result result :
          List.of(
              Result.of("validate", file),
              Result.of("validate", "--json", file),
              Result.of("compare", file, file),
              Result.of("limits", "--kernel=7.3", file))) {
        all.append(result.out()).append(result.err());
      }
    }
    assertThat(all.toString())
        .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]")
        .doesNotContain("internal error")
        .contains("a\\u001b[2Jb", "\\u009b", "\\u202e");
  }

  private static OutputStream slow(OutputStream file) {
    return new FilterOutputStream(file) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        LockSupport.parkNanos(Duration.ofMillis(30).toNanos());
        file.write(bytes, offset, length);
      }
    };
  }
}
