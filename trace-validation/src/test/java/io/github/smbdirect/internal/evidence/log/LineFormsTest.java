package io.github.smbdirect.internal.evidence.log;

import static io.github.smbdirect.internal.evidence.log.Samples.CLIENT;
import static io.github.smbdirect.internal.evidence.log.Samples.FAILURE;
import static io.github.smbdirect.internal.evidence.log.Samples.SERVER;
import static io.github.smbdirect.internal.evidence.log.Samples.judge;
import static io.github.smbdirect.internal.evidence.log.Samples.judgeLines;
import static io.github.smbdirect.internal.validation.Reports.kinds;
import static io.github.smbdirect.internal.validation.Reports.told;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.input.PastedText;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineFormsTest {
  private static String example(LineForm form) {
    String prefix =
        switch (form.where) {
          case SERVER, EITHER -> SERVER;
          case CLIENT -> CLIENT;
          case BARE -> "";
        };
    return prefix
        + Pattern.compile("<([a-z]+)(:\\w+)?>")
            .matcher(form.wording)
            .replaceAll(value ->
                switch (value.group(1)) {
                  case "n", "v", "err" -> "12";
                  case "x", "c" -> "0x1f";
                  case "xerr" -> "ffffffea";
                  case "p" -> "00000000cafe0001";
                  case "pairs", "limits" -> "max_cqe=7";
                  case "status" -> "CONNECTED";
                  case "event" -> "address error";
                  case "wc" -> "local length error";
                  case "fault" -> "CQ error";
                  case "post" -> "ib_post_recv";
                  case "ours" -> "smbd_send";
                  default -> "thing";
                });
  }

  /** Returns a line of each form. */
  static String examples() {
    return LineForm.ALL.stream()
        .map(LineFormsTest::example)
        .collect(Collectors.joining("\n", "", "\n"));
  }

  @Test
  void noRowIsHiddenByAnEarlierOne() {
    for (LineForm form : LineForm.ALL) {
      List<String> read = new ArrayList<>();
      var reader = new LogReader("log", line -> read.add(line.form().wording));
      reader.take(new PastedText.Line(1, example(form), 0, false, false));
      reader.end();
      assertThat(read).as(example(form)).containsExactly(form.wording);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          S Recv error. status='local QP operation error (2)' opcode=-7     | completion-error    | 1944f6ab4967
          S Send error. status='invalid request error (9)', opcode=0        | completion-error    | status 9 (remote invalid
          S read/write error. opcode = 2, status = remote access error(10)  | completion-error    | its token was wrong
          S wc->status=RNR retry counter exceeded (13) wc->opcode=0         | receiver-not-ready  | 26ad87a2cfb8
          C wc->status=12 wc->opcode=0                                      | retry-exhausted     | stopped acknowledging
          C wc->status=local length error opcode=128                        | completion-error    | status 1 (
          C wc->status=77 opcode=128                                        | completion-error    | status 77 (unknown)
          S Send error. status='WR flushed (5)', opcode=0                   | disconnect          | Aftermath, not the cause
          ksmbd: sock_read failed: -107                                     | gap                 | TCP has
          C disconnected not sending on wait_credit                         | disconnect          | already down
          S RDMA CM event. cm_id=00000000cafe0001 event=disconnected (10)   | disconnect          | an unmount
          C event=10 status=0                                               | disconnect          | an unmount
          S Unexpected RDMA CM event. cm_id=00000000cafe0001, event=address change (14) | connection-event | address change
          S failed to post send: -12                                        | post-failed         | ENOMEM
          C ib_post_recv failed ret=-22 (-EINVAL)                           | post-failed         | EINVAL
          S Can't create RDMA QP: -22                                       | setup-failed        | EINVAL
          S Can't create transport: -12                                     | setup-failed        | ENOMEM
          S Possible CQE overrun, device reporting max_cqe 9 max_qp_wr 9    | setup-failed        | max_cqe 9
          S warning: device max_send_sge = 4 too small                      | sge-limit           | B10
          C device sample0 max_send_sge/max_recv_sge = 3/3 too small        | sge-limit           | allows 3
          C rdma_connect failed port=445                                    | connect-failed      | If both ports fail
          C connecting failed event=8                                       | connect-failed      | connecting failed
          C error: credits_granted==0                                       | message-refused     | credits_granted==0
          C CONNECTED => timeout sc->idle.keepalive=PENDING                 | timeout             | It had no credit
          S NEGOTIATE_NEEDED => timeout sc->idle.keepalive=PENDING          | timeout             | did not finish
          C QP fatal error on device sample0 info 00000000cafe0001          | adapter-event       | QP fatal error
          expected[NEGOTIATE_NEEDED] != RDMA_CONNECT_RUNNING first_error=0 local=192.0.2.1:445 remote=192.0.2.2:9 | receive-before-established | B9
          expected[CONNECTED] != CREATED first_error=0 local=(null) remote=(null) | unexpected-status | found CREATED
          siw: got TERMINATE. layer 1, type 2, code 5                       | terminate           | B13
          failed to drain send queue: -22                                   | drain-failed        | db4657afd10e
          BUG: KASAN: slab-use-after-free in smbd_reconnect+0x10/0x200 [cifs] | use-after-destroy | b7ab9161cf5d
          BUG: KASAN: use-after-free in recv_done+0x10/0x200                | use-after-destroy   | No known bug
          WARNING: CPU: 0 PID: 9 at a/b.c:1 smb_direct_cm_handler+0x1/0x2 [ksmbd] | kernel-warning | smb_direct_cm_handler
          S status=DISCONNECTED first_error=-ECONNRESET => -ENOTCONN        | disconnect          | ended by the peer
          S clean(-ESHUTDOWN) called from stop in line=1 status=LISTENING   | gap                 | no failure is logged
          needed:10 > max:9                                                 | rw-credits-exceeded | no fix is known
          smbd_recv: 1200 callbacks suppressed                              | gap                 | 1,200 lines
          """)
  void aLineIsExplained(String line, String kind, String words) {
    Report report = judgeLines(line.replaceFirst("^S ", SERVER).replaceFirst("^C ", CLIENT));
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(told(report, kind)).contains(words);
  }

  @Test
  void theCauseComesBeforeItsAftermath() {
    Report report = judge(FAILURE);
    assertThat(kinds(report))
        .containsExactly("completion-error", "rw-credits-exceeded", "disconnect", "gap");
    assertThat(told(report, "completion-error"))
        .contains("status 4 (local protection error) at line 5");
    assertThat(told(report, "disconnect"))
        .contains("follows from the error above")
        .doesNotContain("B1");
  }

  @Test
  void aDisconnectWithNoCauseNamesTheCandidates() {
    Report report =
        judge((SERVER + "disconnected\nksmbd: Failed to send message: -107\n").repeat(3));
    assertThat(told(report, "disconnect"))
        .contains("3 times", "B1 ", "B5 ", "Next step: Record a capture");
  }

  @Test
  void creditsNeededAreHeldAgainstThePoolThatTheLogGives() {
    String transfer = SERVER + "RDMA read, len 0x0, needed credits 0x11";
    assertThat(told(judgeLines(SERVER + "max_rw_credits:9", transfer), "rw-credits-exceeded"))
        .contains("17", "of 9");
    assertThat(kinds(judgeLines(SERVER + "max_rw_credits:17", transfer)))
        .containsExactly("rdma-in-use", "gap");
    assertThat(kinds(judgeLines(transfer))).containsExactly("rdma-in-use", "gap");
  }

  @Test
  void renamedKeysGiveTheSameFacts() {
    Map<String, String> facts =
        Map.of(
            "listener MaxReadWriteSize",
            "524224",
            "pages per RDMA read/write credit",
            "64",
            "RDMA read/write credits",
            "3");
    assertThat(
            judgeLines(SERVER + "max_rdma_rw_size:524224 pages_per_rw_credit:64 max_rw_credits:3")
                .connections()
                .getFirst()
                .shownFacts())
        .isEqualTo(facts);
    assertThat(
            judgeLines(
                    SERVER + "max_read_write_size=524224",
                    SERVER + "sc->rw_io.credits.num_pages=64 sc->rw_io.credits.max:3")
                .connections()
                .getFirst()
                .shownFacts())
        .isEqualTo(facts);
  }
}
