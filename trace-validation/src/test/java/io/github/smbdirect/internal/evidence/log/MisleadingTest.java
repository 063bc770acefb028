package io.github.smbdirect.internal.evidence.log;

import static io.github.smbdirect.internal.evidence.log.Samples.CLIENT;
import static io.github.smbdirect.internal.evidence.log.Samples.SOCKET;
import static io.github.smbdirect.internal.evidence.log.Samples.judge;
import static io.github.smbdirect.internal.evidence.log.Samples.judgeLines;
import static io.github.smbdirect.internal.validation.Reports.cause;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text that looks healthier, or worse, than it shows the connection to be. */
class MisleadingTest {
  private static final String REQUEST = CLIENT + "num_rqst=1 total length=90\n";
  private static final String EXCHANGE = REQUEST + CLIENT + "returning rfc1002 length 70\n";
  private static final String CLOSED = CLIENT + "rdma session destroyed\n";
  private static final String ESTABLISHED = "CIFS: VFS: RDMA transport established\n";

  private static List<KnownBug> bugs(String log) {
    return judge(log).allObservations().stream().flatMap(one -> one.bugs().stream()).toList();
  }

  @Test
  void aClientsLogHasWorkedOnlyIfItCannotHideAHang() {
    assertThat(judge(EXCHANGE.repeat(3)).outcome()).isEqualTo(Outcome.WORKED);
    for (String open :
        List.of(
            EXCHANGE + REQUEST,
            EXCHANGE.repeat(10),
            "smbd_send: 70 callbacks suppressed\n" + EXCHANGE,
            EXCHANGE + CLOSED + EXCHANGE.repeat(10))) {
      assertThat(judge(open).outcome()).as(open).isEqualTo(Outcome.UNKNOWN);
      assertThat(judge(open + CLOSED).outcome()).as(open).isEqualTo(Outcome.WORKED);
    }
  }

  @Test
  void aClientThatLogsOnlyItsRequestsIsNotCalledSilent() {
    assertThat(cause(judge(ESTABLISHED + REQUEST)).headline()).contains("no answer");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[ 90.000001] bnxt_en 0000:02:00.1: QPLIB: made-up words",
        "[ 90.000001] [qedr_sample:12(qedr1)]made-up words",
        "[ 90.000001] hns3 0000:02:00.1 hns_2: made-up words",
        "[ 90.000001] mana 1234:00:00.0 mana_1: made-up words",
        "[ 90.000001] efa 0000:02:00.1: made-up words",
        "[ 90.000001] future 0000:02:00.1: QP 7 is broken",
        "[ 90.001] infiniband sample0: made-up words",
        "2025-03-03T10:00:00,000001+00:00 infiniband sample0: made-up words"
      })
  void anyProvidersLineRulesOutHealth(String line) {
    Report report = judge(SOCKET + line + "\n");
    assertThat(report.outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          WORKED  | Subject: Re: kernel BUG at lib/sample.c:29!
          WORKED  | Subject: Re: a long story of a~ kernel BUG at lib/sample.c:29!
          WORKED  | With the patch the~BUG: soft lockup has gone.
          UNKNOWN | With the patch the~kernel BUG at lib/sample.c:29! has gone.
          UNKNOWN | There is no Call Trace: this time.
          FAILED  | Subject: help~[ 3.000001] kernel BUG at lib/sample.c:29!
          FAILED  | [ 3.1] kernel BUG at lib/sample.c:29!
          FAILED  | <2>kernel BUG at lib/sample.c:29!
          FAILED  | watchdog: BUG: soft lockup - CPU#1 stuck for 30s!
          FAILED  | kernel BUG at lib/sample.c:29!~RIP: 0010:sample+0x1/0x2
          """)
  void aHeadingFailsOnlyWithASignThatTheKernelPrintedIt(Outcome outcome, String text) {
    assertThat(judge(text.replace('~', '\n') + "\n\n" + SOCKET).outcome()).isEqualTo(outcome);
  }

  @Test
  void aSplatInBothAlternativesOfAMailIsOne() {
    String splat = "WARNING: CPU: 1 PID: 7 at a/b.c:1 smbd_sample+0x1/0x2 [cifs]";
    String head = "From: a@example.org\nContent-Type: multipart/alternative; boundary=b\n\n";
    String plain = "--b\nContent-Type: text/plain\n\n" + splat + "\n";
    String html = "--b\nContent-Type: text/html\n\n<pre>" + splat + "\n</pre>\n--b--\n";
    for (String mail : List.of(head + plain + html, head + html)) {
      assertThat(cause(judge(mail)).text()).contains("smbd_sample").doesNotContain("times");
    }
  }

  @Test
  void aFrameFitsABugOnlyByItsWholeName() {
    String lockdep =
        """
        WARNING: possible circular locking dependency detected
        ffff0001 (sk_lock-AF_INET){+.+.}-{0:0}, at: sample+0x1/0x2
        Call Trace:
         %s+0x1/0x2 [ksmbd]
        """;
    assertThat(bugs(lockdep.formatted("ksmbd_tcp_sample"))).isEmpty();
    assertThat(bugs(lockdep.formatted("smb_direct_sample"))).containsExactly(KnownBug.B23);
  }

  @Test
  void aTaskThatHangsInPostingASendFitsTheBugsOfCredits() {
    String hung =
        "task cp:9 blocked for more than 120 seconds.\nCall Trace:\n schedule+0x1/0x2\n%s smbd_post_send_iter+0x1/0x2 [cifs]\n";
    assertThat(bugs(hung.formatted(""))).containsExactly(KnownBug.B3, KnownBug.B4, KnownBug.B6);
    assertThat(bugs(hung.formatted(" mempool_alloc+0x1/0x2\n"))).isEmpty();
  }

  @Test
  void loongArchsReturnAddressIsNotWhereItStruck() {
    Report report =
        judgeLines(
            "CPU 0 Unable to handle kernel paging request at virtual address 0000000000000008",
            "ra: ffff800000001000 smbd_caller+0x1/0x2 [cifs]",
            "ERA: ffff800000002000 smbd_sample+0x1/0x2 [cifs]");
    assertThat(cause(report).function()).map(Object::toString).contains("smbd_sample");
  }

  @Test
  void theOomKillerIsCalledByItsName() {
    Report report =
        judgeLines("cp invoked oom-killer: gfp_mask=0x1", "Call Trace:", " sample+0x1/0x2");
    assertThat(cause(report).headline()).contains("OOM killer");
  }

  @ParameterizedTest
  @CsvSource({"Fast, FAILED", "slow, UNKNOWN"})
  void aSilentServerFailsOnlyIfItMayBeTheOneOnRdma(String server, Outcome outcome) {
    String silent = "CIFS: VFS: \\\\" + server + " has not responded in 180 seconds.\n";
    String mount = "CIFS: Attempting to mount //fast/share\n" + ESTABLISHED + EXCHANGE;
    assertThat(judge(mount + silent).outcome()).isEqualTo(outcome);
    assertThat(judge(ESTABLISHED + mount + silent).outcome()).isEqualTo(Outcome.FAILED);
  }

  @Test
  void aDisconnectIsOfTheKernelThatWasBootedThen() {
    String old = "[ 0.000000] Linux version 6.10.3 (a@b)\n" + ESTABLISHED;
    String recent = "[ 0.000000] Linux version 6.17.3 (a@b)\n" + ESTABLISHED;
    String lost = CLIENT + "disconnected\nCIFS: VFS: RDMA transport re-established\n";
    assertThat(bugs(old + recent + lost)).contains(KnownBug.B5).doesNotContain(KnownBug.B13);
    assertThat(bugs(old + lost + recent)).contains(KnownBug.B13);
  }

  @Test
  void theSharedModuleHasNoneOfTheBugsThatWereFixedBeforeIt() {
    String lost = "ksmbd: smb_direct: disconnected\nksmbd: Failed to send message: -107\n";
    String shared = "ksmbd: smb_direct: smbdirect_connection_put_recv_io offset=0\n";
    assertThat(bugs(lost)).contains(KnownBug.B1, KnownBug.B5);
    assertThat(bugs(shared + lost)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"rdma, The server lists an", "None, It lists no"})
  void aDumpOfATcpMountSaysHowToUseRdma(String capabilities, String words) {
    Report report =
        judgeLines(
            "1) ConnectionId: 0x2 Hostname: sample",
            "TCP status: 1 Instance: 1",
            "Capabilities: " + capabilities);
    assertThat(cause(report).name()).isEqualTo("rdma-not-used");
    assertThat(cause(report).text()).contains(words, "-o rdma");
  }

  @Test
  void aDumpThatHasLostItsLinesOfSmbDirectIsNotOfTcp() {
    Report report =
        judgeLines("1) ConnectionId: 0x2 Hostname: sample", "RDMA ", "TCP status: 1 Instance: 1");
    assertThat(report.outcome()).isEqualTo(Outcome.UNKNOWN);
  }

  @Test
  void startingACaptureSpoilsNothing() {
    String line = "[ 90.1] mlx5_core 0000:02:00.1 eth2: entered promiscuous mode\n";
    assertThat(judge(SOCKET + line).outcome()).isEqualTo(Outcome.WORKED);
  }

  @Test
  void windowsIsNotSaidToLackTheCapableInterfaceThatItLists() {
    Report report =
        judgeLines(
            "InterfaceIndex : 4",
            "RdmaCapable : True",
            "",
            "ServerName : sample",
            "ClientInterfaceIndex : 9",
            "ClientRdmaCapable : False");
    assertThat(cause(report).headline()).contains("avoids the client's RDMA-capable interface");
  }
}
