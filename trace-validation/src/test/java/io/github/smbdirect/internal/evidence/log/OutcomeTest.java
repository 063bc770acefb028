package io.github.smbdirect.internal.evidence.log;

import static io.github.smbdirect.internal.evidence.log.Samples.CLIENT;
import static io.github.smbdirect.internal.evidence.log.Samples.SERVER;
import static io.github.smbdirect.internal.evidence.log.Samples.judge;
import static io.github.smbdirect.internal.validation.Reports.cause;
import static io.github.smbdirect.internal.validation.Reports.kinds;
import static io.github.smbdirect.internal.validation.Reports.told;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether a log says that the connection worked, and why not. */
class OutcomeTest {
  private static final String PAYLOAD =
      "S DataOut: CreditsRequested=255, CreditsGranted=1, Flags=0x0, RemainingDataLength=%d, DataOffset=24, DataLength=100";
  private static final String EXCHANGE =
      "1 S returning data_read=64 reassembly_length=0; 1 S Sending (RDMA): length=100; 1 "
          + PAYLOAD.formatted(0);
  private static final String PEER_ENDS =
      "S status=DISCONNECTED first_error=-ECONNRESET => -ENOTCONN";

  /** Makes a log of lines that semicolons divide, each after its time in seconds. */
  private static String text(String lines) {
    List<String> stamped = new ArrayList<>();
    for (String line : lines.split("; ", -1)) {
      String[] parts = line.split(" ", 2);
      String words = parts[1].replaceFirst("^S ", SERVER).replaceFirst("^C ", CLIENT);
      stamped.add("[%5s.%06d] %s\n".formatted(parts[0], stamped.size(), words));
    }
    return String.join("", stamped);
  }

  private static Report log(String lines) {
    return judge(text(lines));
  }

  @ParameterizedTest
  @CsvSource({
    "6.12-siw-guest-small.dmesg.txt.gz, WORKED",
    "7.3-rxe-guest-small.dmesg.txt.gz, WORKED",
    "7.3-rxe-guest-small.DebugData.txt, WORKED",
    "6.12-siw-lowcredit10.DebugData.txt, FAILED",
    "7.3-rxe-guest-small.trace.txt.gz, UNKNOWN"
  })
  void whatTheLabRecordedHasItsOutcome(String file, Outcome outcome) {
    Report report = judge(Samples.recorded(file));
    assertThat(report.outcome()).isEqualTo(outcome);
    assertThat(kinds(report).contains("rdma-in-use")).isEqualTo(outcome == Outcome.WORKED);
  }

  @ParameterizedTest
  @CsvSource({"Instance: 1, Instance: 2", "Req On Wire: 0, Req On Wire: 3", "status: 1, status: 3"})
  void aDumpHasWorkedOnlyIfItIsIdleOnItsFirstConnection(String before, String after) {
    String dump = Samples.recorded("7.3-rxe-guest-small.DebugData.txt");
    assertThat(judge(dump.replace(before, after)).outcome()).isEqualTo(Outcome.UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          WORKED  | 2 S disconnected; 2 C wc->status=5 opcode=128
          WORKED  | 2 S disconnected; 90 S RDMA CM event. cm_id=00000000cafe0001 event=established (9)
          WORKED  | 2 smbd_send: 9 callbacks suppressed; 2 C num_rqst=1 total length=9
          WORKED  | 2 ksmbd: SMB2 len 88; 2 ksmbd: Failed to process 5 [-2]; 2 CIFS: fs/smb/client/file.c: open failed
          WORKED  | 2 S RDMA write, len 0x10, needed credits 0x1; 2 ksmbd: Failed to process 8 [-13]; 2 %s
          UNKNOWN | 2 smbd_send: 9 callbacks suppressed
          UNKNOWN | 2 ** 9 printk messages dropped **
          UNKNOWN | 2 S disconnected; 3 S RDMA CM event. cm_id=00000000cafe0001 event=established (9)
          UNKNOWN | 2 S disconnected; 2 ksmbd: sock_read failed: -107
          UNKNOWN | 2 S status=ERROR first_error=-ETIMEDOUT
          UNKNOWN | 2 C disconnected
          UNKNOWN | 2 S Sending (RDMA): length=100
          UNKNOWN | 2 S Sending (RDMA): length=100; 3 S disconnected; 90 %s
          UNKNOWN | 2 S RDMA read, len 0x10, needed credits 0x11
          UNKNOWN | 2 CIFS: VFS: cifs_mount failed w/return code = -13
          FAILED  | 2 C disconnected; 2 CIFS: VFS: RDMA transport re-established
          FAILED  | 2 S disconnected; 2 ksmbd: Failed to send message: -107
          """)
  void whatFollowsAnExchangeDecides(Outcome outcome, String lines) {
    Report report = log(EXCHANGE + "; " + lines.replace("%s", PAYLOAD.formatted(0)));
    assertThat(report.outcome()).isEqualTo(outcome);
    assertThat(kinds(report)).contains("rdma-in-use");
  }

  @Test
  void aClientIsNotSuspectedOverSizesThatItsRateLimitLeftOut() {
    String request =
        "1 C ReqOut: MinVersion=0x100, MaxVersion=0x100, CreditsRequested=9, PreferredSendSize=1364, MaxRecvSize=1364, MaxFragmentedSize=173910; ";
    String later = "; 7 smbd_send: 9 callbacks suppressed; 7 C" + PAYLOAD.formatted(0).substring(1);
    assertThat(log(request + EXCHANGE + later).outcome()).isEqualTo(Outcome.WORKED);
  }

  @Test
  void aTrainMustBeSeenToEnd() {
    String train = EXCHANGE + "; 2 " + PAYLOAD.formatted(100);
    assertThat(log(train).outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(log(train + "; 3 " + PAYLOAD.formatted(0)).outcome()).isEqualTo(Outcome.WORKED);
    Observation late = cause(log(train + "; 62 " + PAYLOAD.formatted(0)));
    assertThat(late.name()).isEqualTo("stall");
    assertThat(late.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(late.figures()).containsEntry("seconds", 60L);
  }

  @Test
  void aSocketThatIsConnectedAndThenUnmountedHasWorked() {
    String later = SERVER + "later:60: 00000000cafe0001 ";
    assertThat(judge(Samples.SOCKET).outcome()).isEqualTo(Outcome.WORKED);
    assertThat(judge(Samples.SOCKET + later + "-104 -ECONNRESET 16 DISCONNECTED\n").outcome())
        .isEqualTo(Outcome.WORKED);
    assertThat(judge(Samples.SOCKET + later + "-110 -ETIMEDOUT 16 DISCONNECTED\n").outcome())
        .isEqualTo(Outcome.FAILED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          transfer-failed | flow control   |     | 5 S read/write error. opcode = 2, status = WR flushed(5); 5 ksmbd: Failed to send message: -107
          transfer-failed | command 8      | B14 | 5 S RDMA write, len 0x8000, needed credits 0x1; 5 ksmbd: Failed to process 8 [-22]
          transfer-failed | command 9      |     | 5 ksmbd: RDMA r/w request 0x0: token 0x9, length 0x8000; 5 ksmbd: Failed to process 9 [-5]
          post-failed     | max_sge        |     | 5 C ib_post_send failed rc=-22; 6 C disconnected
          post-failed     | max_sge        |     | 5 rxe1: qp#9 validate_send_wr: num_sge > max_sge
          post-failed     | max_sge        | B17 | 5 S failed to post send: -22
          post-failed     | EINVAL         |     | 5 C ib_post_send failed rc=ffffffea reg_wr->key=1f
          post-failed     | registration   | B15 | 5 S failed to init rdma_rw_ctx: -11
          setup-failed    | backlog        | B16 | 5 S Backlog[4][4] full pending[5] ready[0] orphaned[0]
          setup-failed    | faster         |     | 5 S Backlog[4][4] full pending[0] ready[5] orphaned[0]
          connect-failed  | If both ports fail   |     | 5 C rdma_connect failed port=5445; 5 C rdma_connect failed port=445
          connect-failed  | not resolve    |     | 5 C connect to 192.0.2.7:445 failed: -ENODEV
          connect-failed  | EHOSTUNREACH   |     | 5 All I get is 'CIFS: VFS: smbd_create_id:9 rdma_resolve_addr() completed -113'.
          completion-error | status 12     |     | 5 infiniband rocep1s0: dump_cqe:9:(pid 0): WC error: 12, Message: transport retry counter exceeded
          adapter-event   | ae_id          |     | 5 ice 0000:03:00.0 irdma0: abnormal ae_id = 0x50a bool qp=1 qp_id = 7, ae_src=0
          terminate       | IRD            |     | 5 iw_cxgb4: process_mpa_reply: Insufficient IRD, sending TERM
          adapter-event   | crc error      |     | 5 siw: crc error. in: 0000aaaa, own 0000bbbb, op 3
          rdma-not-used   | built without  |     | 5 CIFS: VFS: CONFIG_CIFS_SMB_DIRECT is not enabled; 5 CIFS: VFS: cifs_mount failed w/return code = -2
          rdma-not-used   | vers=3.0       |     | 5 CIFS: VFS: SMB Direct requires Version >=3.0
          rdma-not-used   | TCP only       |     | 1 S ib device added: name sample0; 1 S init RDMA listener. cm_id=00000000cafe0001; 9 ksmbd: RFC1002 header 70 bytes
          rdma-not-used   | TCP only       |     | 1 smbdirect: ib_dev[sample0]: max_cqe=9; 1 S iWarp RDMA listener. socket=00000000cafe0001; 9 ksmbd: connect success: accepted new connection
          """)
  void aFailureLeadsWithItsCause(String kind, String words, KnownBug bug, String lines) {
    Report report = log(lines);
    assertThat(report.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(cause(report).name()).isEqualTo(kind);
    assertThat(cause(report).text()).contains(words);
    assertThat(cause(report).bugs()).isEqualTo(Stream.ofNullable(bug).toList());
  }

  @Test
  void aFlushAfterAnErrorIsNotBlamedOnTheNetwork() {
    String transfer = "5 S read/write error. opcode = 2, status = ";
    assertThat(kinds(log(transfer + "remote access error(10); " + transfer + "WR flushed(5)")))
        .startsWith("completion-error")
        .doesNotContain("transfer-failed");
  }

  @Test
  void theFallbackToPort445IsNoFailure() {
    String first = "1 C rdma_connect failed port=5445";
    String mounted = first + "; 1 CIFS: VFS: RDMA transport established";
    assertThat(log(first).outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(log(mounted + "; " + EXCHANGE).outcome()).isEqualTo(Outcome.WORKED);
    Report again =
        log(
            mounted
                + "; 9 C disconnected; 9 C rdma_connect failed port=5445; 9 CIFS: VFS: RDMA transport re-established");
    assertThat(again.allObservations())
        .filteredOn(Observation::isTrouble)
        .extracting(Observation::name)
        .containsExactly("disconnect");
    assertThat(judge(Samples.recorded("7.3-rxe-guest-small.trace.txt.gz")).allObservations())
        .noneMatch(Observation::isTrouble);
  }

  private static String thrice(String lines, int apart) {
    return Stream.of(1, 2, 3)
        .map(n -> lines.replace("@", Integer.toString(n * apart)))
        .collect(Collectors.joining("; "));
  }

  @Test
  void connectionsThatEndInUseOneAfterAnotherAreALoop() {
    String log = text(thrice("@ " + PEER_ENDS + "; @ ksmbd: sock_read failed: -107", 14));
    String byCalendar = log.replaceAll("\\[ +(\\d+)\\.\\d+]", "Mar  3 09:10:$1 box kernel:");
    for (Report report : List.of(judge(log), judge(byCalendar))) {
      assertThat(report.outcome()).isEqualTo(Outcome.FAILED);
      assertThat(cause(report).figures())
          .containsEntry("connections", 3L)
          .containsEntry("seconds", 28L);
      assertThat(told(report, "disconnect"))
          .contains("the peer ended", "reconnect loop")
          .doesNotContain("an unmount would look the same");
    }
  }

  @Test
  void unmountsAreNoLoop() {
    String end = "@ " + PEER_ENDS;
    for (String ends :
        List.of(
            thrice(end, 100),
            thrice(end.replace("@", "7"), 1),
            thrice("@ CIFS: Attempting to mount //host/share; " + end, 4))) {
      assertThat(log(EXCHANGE + "; " + ends).outcome()).as(ends).isEqualTo(Outcome.WORKED);
    }
    assertThat(log(EXCHANGE + "; " + thrice(end, 4)).outcome()).isEqualTo(Outcome.UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TCP has        | 1 ksmbd: kill command received; 1 ksmbd: Failed to send message: -32
          TCP has        | 1 CIFS: VFS: \\\\host has not responded in 180 seconds. Reconnecting...
          /proc/PID      | 1 77 root 20 0 0 0 0 R 99.0 0.0 9:00.00 ksmbd:r445
          no client is   | 1 S init RDMA listener. cm_id=00000000cafe0001
          """)
  void someLinesShowNoConnection(String words, String lines) {
    Report report = log(lines);
    assertThat(report.connections()).isEmpty();
    assertThat(report.outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(cause(report).text()).contains(words);
  }

  @Test
  void aClientThatComesOverTcpFirstUsesRdmaAllTheSame() {
    String first =
        "1 S init RDMA listener. cm_id=00000000cafe0001; 1 ksmbd: connect success: accepted new connection; ";
    assertThat(log(first + EXCHANGE).outcome()).isEqualTo(Outcome.WORKED);
    assertThat(kinds(log(first + "2 S connect success: accepted new connection")))
        .doesNotContain("rdma-not-used");
    assertThat(kinds(log(first + "2 kernel BUG at lib/sample.c:29!")))
        .doesNotContain("rdma-not-used");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "S a wording of the future",
        "C a wording of the future",
        "smbdirect: a wording of the future",
        "ksmbd: a wording of the future",
        "CIFS: VFS: a wording of the future",
        "infiniband mlx5_0: sample:1:(pid 2): a wording of the future",
        "mlx5_core 0000:01:00.0 eth2: Link down",
        "rxe_eth0: qp#4 sample: a wording of the future",
        "bnxt_en 0000:01:00.0 rocep1s0: a wording of the future"
      })
  void aLineThatIsNotUnderstoodRulesOutHealth(String line) {
    for (String healthy : List.of(Samples.SOCKET, text(EXCHANGE))) {
      String log = healthy + text("99 " + line);
      for (Report report : List.of(judge(log), judge(log.replaceAll("(?m)^\\[[ \\d.]*] ", "")))) {
        assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(report.outcome()).isEqualTo(Outcome.UNKNOWN);
        assertThat(cause(report).figures()).containsEntry("unreadLines", 1L);
        assertThat(told(report, "gap")).doesNotContain("no failure is logged");
      }
    }
  }

  @Test
  void whatDriversSayAtBootSpoilsNothingUnlessItIsAnError() {
    String boot =
        text(
            "1 mlx5_core 0000:01:00.0: a wording of the future; 1 mlx5_core 0000:01:00.0 eth2: Link down; 1 rdma_rxe: loaded; 1 smbdirect: subsystem loaded; 1 ksmbd: running; 1 CIFS: No dialect specified on mount.");
    Report report = judge(boot + Samples.SOCKET + text("99 infiniband rxe1: set active"));
    assertThat(report.verdict()).isEqualTo(Verdict.CONFORMS);
    assertThat(report.outcome()).isEqualTo(Outcome.WORKED);
    assertThat(judge(text("1 irdma 0000:03:00.0: probe failed") + Samples.SOCKET).outcome())
        .isEqualTo(Outcome.UNKNOWN);
  }

  @Test
  void anUnsignedDriverAndNoPortMapperAreNoFailures() {
    for (String line :
        List.of(
            "siw: module verification failed: signature and/or required key missing",
            "irdma: loading out-of-tree module taints kernel.",
            "iwpm_register_pid: Unable to send a nlmsg (client = 2)")) {
      assertThat(judge(Samples.SOCKET + "[ 99.0] " + line + "\n").outcome())
          .as(line)
          .isEqualTo(Outcome.WORKED);
    }
  }

  @Test
  void aModuleThatDoesNotLoadIsWhyRdmaIsNotUsed() {
    for (String module : List.of("ksmbd", "cifs")) {
      assertThat(
              Samples.judge("[ 5.0] " + module + ": Unknown symbol rdma_connect (err -22)\n")
                  .cause()
                  .orElseThrow()
                  .text())
          .contains("does not load");
    }
  }
}
