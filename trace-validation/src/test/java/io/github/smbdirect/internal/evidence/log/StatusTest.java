package io.github.smbdirect.internal.evidence.log;

import static io.github.smbdirect.internal.evidence.log.Samples.CLIENT;
import static io.github.smbdirect.internal.evidence.log.Samples.SERVER;
import static io.github.smbdirect.internal.evidence.log.Samples.SOCKET;
import static io.github.smbdirect.internal.evidence.log.Samples.judge;
import static io.github.smbdirect.internal.evidence.log.Samples.judgeLines;
import static io.github.smbdirect.internal.validation.Reports.findings;
import static io.github.smbdirect.internal.validation.Reports.kinds;
import static io.github.smbdirect.internal.validation.Reports.told;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import io.github.smbdirect.internal.validation.Reports;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatusTest {
  private static final String BACKWARDS =
      SOCKET.replace(
          "40: 00000000cafe0001 0 0 11 NEGOTIATE_RUNNING",
          "40: 00000000cafe0001 0 0 8 RDMA_CONNECT_RUNNING");

  private static String unstamped(String log) {
    return log.replaceAll("\\[[^]]*] ", "");
  }

  @Test
  void anUnbrokenPathConforms() {
    Report report = judge(SOCKET);
    assertThat(report.verdict()).isEqualTo(Verdict.CONFORMS);
    assertThat(kinds(report)).containsExactly("rdma-in-use", "statuses");
  }

  @Test
  void aPathWithAStatusMissingIsInconclusive() {
    for (String status :
        List.of(
            "CONNECT_NEEDED",
            "CONNECT_RUNNING",
            "NEGOTIATE_NEEDED",
            "NEGOTIATE_RUNNING",
            "CONNECTED")) {
      Report report = judge(SOCKET.replaceAll(".*" + status + ".*\n", ""));
      assertThat(report.verdict()).as(status).isEqualTo(Verdict.INCONCLUSIVE);
    }
  }

  @Test
  void anErrorOrLostLinesRuleOutConforms() {
    for (String line :
        List.of(
            SERVER + "later:60: 00000000cafe0001 -104 -ECONNRESET 16 DISCONNECTED",
            SERVER + "later:60: 00000000cafe0001 0 0 14 ERROR",
            SERVER + "Send error. status='remote access error (10)', opcode=0",
            "smb_direct_later: 3 callbacks suppressed")) {
      assertThat(judge(SOCKET + line + "\n").verdict()).as(line).isEqualTo(Verdict.INCONCLUSIVE);
    }
    assertThat(
            judge(
                    SOCKET
                        + "net_ratelimit: 3 callbacks suppressed\n"
                        + SERVER
                        + "max_rw_credits:9\n")
                .verdict())
        .isEqualTo(Verdict.CONFORMS);
  }

  @Test
  void anEarlyReceiveIsToldAndConforms() {
    Report report =
        judge(
            SOCKET.replace(
                "[   40.000300]",
                "[   40.000250] [  T33] "
                    + SERVER
                    + "first_recv_done: 00000000cafe0001 RDMA_CONNECT_RUNNING\n[   40.000300]"));
    assertThat(report.verdict()).isEqualTo(Verdict.CONFORMS);
    assertThat(told(report, "receive-before-established")).contains("line 3", "B9", "425c32750b48");
  }

  @Test
  void aThreadThatSeesTheStatusGoBackConvicts() {
    for (String log : List.of(BACKWARDS, unstamped(BACKWARDS))) {
      Report report = judge(log);
      assertThat(findings(report)).containsExactly("linux-status-order listener");
      assertThat(report.findings().getFirst().first().number()).isEqualTo(5);
    }
  }

  @Test
  void theRuleIsTheSpecifications() throws IOException {
    Specification lenient =
        Specification.load(
            SpecFiles.bundled()
                .edited("LinuxSocket.tla", "Progress(o.before) <= Progress(o.status)", "TRUE"));
    Report report =
        Reports.judge(new Validator(lenient, Set.of()), "log", BACKWARDS.getBytes(UTF_8));
    assertThat(report.findings()).isEmpty();
  }

  @Test
  void anotherCpuMayPrintAnOldStatusButNotMuchLater() {
    String stale = "] [  T33] " + SERVER + "other:5: 00000000cafe0001 0 0 10 NEGOTIATE_NEEDED\n";
    assertThat(judge(SOCKET + "[   40.000700" + stale).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(judge(SOCKET + "[   40.500000" + stale).verdict()).isEqualTo(Verdict.VIOLATES);
  }

  @Test
  void aPointerMayBeUsedAgain() {
    for (String log :
        List.of(SOCKET + SOCKET.replace("40.000", "40.003"), unstamped(SOCKET + SOCKET))) {
      Report report = judge(log);
      assertThat(report.connections()).hasSize(2);
      assertThat(report.verdict()).isEqualTo(Verdict.CONFORMS);
    }
  }

  @Test
  void hiddenPointersTieNothingTogether() {
    for (String hidden : List.of("0000000000000000", "(____ptrval____)")) {
      assertThat(judge(BACKWARDS.replace("00000000cafe0001", hidden)).verdict())
          .isEqualTo(Verdict.INCONCLUSIVE);
    }
  }

  @Test
  void aLogInReverseDoesNotConvict() {
    for (String log : List.of(SOCKET, unstamped(SOCKET))) {
      assertThat(judgeLines(log.lines().toList().reversed().toArray(String[]::new)).findings())
          .isEmpty();
    }
  }

  @Test
  void noExcerptsOfALawfulLogConvict() {
    Random random = new Random(1);
    List<String> lines = (SOCKET + SOCKET.replace("40.000", "43.000")).lines().toList();
    for (int round = 0; round < 200; round++) {
      List<String> mail = new ArrayList<>(List.of(lines.getFirst()));
      for (int excerpt = 0; excerpt < 3; excerpt++) {
        mail.add("And then:");
        lines.stream().filter(_ -> random.nextBoolean()).forEach(mail::add);
      }
      String text = String.join("\n", mail) + "\n";
      assertThat(judge(text).findings()).as(text).isEmpty();
    }
  }

  @Test
  void aLineThatNamesNoSocketIsJudgedOnItsOwnFields() {
    assertThat(findings(judgeLines(SERVER + "status=RESOLVE_ROUTE_RUNNING first_error=0")))
        .containsExactly("linux-status-role listener");
    assertThat(findings(judgeLines(CLIENT + "CONNECTED (first_error=0) event=established")))
        .containsExactly("linux-status-event initiator");
    assertThat(
            findings(
                judgeLines(
                    SERVER
                        + "clean(-ECONNRESET, DISCONNECTED) called from f in line=9 status=DESTROYED")))
        .containsExactly("linux-status-order listener");
    assertThat(
            judgeLines(
                    SERVER + "status=DESTROYED first_error=-ECONNRESET",
                    SERVER + "RDMA_CONNECT_RUNNING (first_error=0) event=established",
                    SERVER + "DISCONNECTED (first_error=-ETIMEDOUT) event=established")
                .findings())
        .isEmpty();
  }

  @Test
  void connectionsBeyondTheLimitAreAGap() {
    Report report =
        judge(
            IntStream.rangeClosed(1, LineSorter.MOST_CONNECTIONS + 1)
                .mapToObj(i -> SERVER + "f:1: %016x 0 0 13 CONNECTED\n".formatted(i))
                .collect(Collectors.joining()));
    assertThat(report.observations().getFirst().text())
        .contains("more than 1,000 connections", "line 1001");
  }
}
