package io.github.smbdirect.internal.evidence.log;

import static io.github.smbdirect.internal.evidence.log.Samples.judge;
import static io.github.smbdirect.internal.evidence.log.Samples.recorded;
import static io.github.smbdirect.internal.validation.Reports.findings;
import static io.github.smbdirect.internal.validation.Reports.kinds;
import static io.github.smbdirect.internal.validation.Reports.told;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Linux 6.12 and 7.3 printed in the lab. */
class RecordedLogsTest {
  private static final Map<String, String> FILES =
      Map.of(
          "old", "6.12-siw-guest-small.dmesg.txt.gz",
          "new", "7.3-rxe-guest-small.dmesg.txt.gz",
          "hung", "6.12-siw-lowcredit10.DebugData.txt",
          "dump", "7.3-rxe-guest-small.DebugData.txt",
          "trace", "7.3-rxe-guest-small.trace.txt.gz");

  private static String text(String name) {
    return recorded(FILES.getOrDefault(name, name));
  }

  @ParameterizedTest
  @ValueSource(strings = {"old", "new", "hung", "dump", "trace"})
  void nobodyIsConvictedOrSuspected(String name) {
    for (Report report : new Report[] {judge(text(name)), judge(text(name).repeat(2))}) {
      assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
      assertThat(kinds(report)).doesNotContain("suspect", "completion-error");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          old   | data_offset=24 data_length=296 | data_offset=20 data_length=296 | data-offset listener
          old   | credits_requested=255          | credits_requested=0            | credits-requested-zero initiator
          old   | data flags 0                   | data flags 2                   | unknown-flags listener
          old   | MaxRecvSize: 1364              | MaxRecvSize: 127               | request-limits initiator
          old   | credits_granted 254            | credits_granted 0              | response-limits listener
          old   | status 0 max                   | status 3221225626 max          | failure-response listener
          new   | ReqIn: MinVersion=0x100        | ReqIn: MinVersion=0x101        | negotiate-version initiator
          new   | MaxRecvSize=1364               | MaxRecvSize=127                | request-limits initiator
          new   | DataOffset=24                  | DataOffset=0                   | data-offset listener
          new   | DataLength=312                 | DataLength=4294967295          | data-bounds listener
          new   | RDMA_CONNECT_RUNNING           | CONNECTED                      | linux-status-event listener
          new   | status=RESOLVE_ADDR_FAILED     | status=LISTENING               | linux-status-role initiator
          hung  | send_size: 2a756               | send_size: 1ffff               | response-limits listener
          dump  | send_credit_target: 255        | send_credit_target: 0          | request-limits initiator
          dump  | version: 0x100                 | version: 0x200                 | response-limits listener
          trace | recv_wr=511                    | recv_wr=0                      | queues-once initiator
          trace | DISCONNECTED .10/0.            | ESTABLISHED (9/0)              | established-once listener
          """)
  void oneDoctoredFieldConvicts(String name, String before, String after, String finding) {
    assertThat(findings(judge(text(name).replaceFirst(before, after)))).containsExactly(finding);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          new | DataLength=312                | DataLength=1341               | oversize-send
          new | RemainingDataLength=0         | RemainingDataLength=9         | fragment-length
          old | data_length=296               | data_length=1341              | oversize-send
          """)
  void whatNeedsTwoLinesOfOneConnectionIsOnlySuspected(
      String name, String before, String after, String rule) {
    Report report = judge(text(name).replaceFirst(before, after));
    assertThat(report.findings()).isEmpty();
    assertThat(told(report, "suspect")).contains(rule);
  }

  @Test
  void bothGenerationsGiveTheNegotiatedValues() {
    for (String name : new String[] {"old", "new"}) {
      assertThat(judge(text(name)).connections().getFirst().shownFacts())
          .containsEntry("initiator CreditsRequested", "255")
          .containsEntry("initiator MaxFragmentedSize", "173910")
          .containsEntry("listener PreferredSendSize", "1364")
          .containsEntry("listener MaxReadWriteSize", "8388608");
    }
    // As the capture of that run has it.
    assertThat(judge(text("old")).connections().getFirst().messagesOf(Side.LISTENER)).isEqualTo(46);
  }

  @Test
  void aFirstAttemptOnTheWrongPortIsHarmless() {
    assertThat(told(judge(text("new")), "connect-failed"))
        .contains("ENODEV", "A later attempt succeeded");
  }

  @Test
  void theDumpOfAHungMountShowsWhy() {
    Report report = judge(text("hung"));
    assertThat(kinds(report)).startsWith("stall", "reassembly-exceeds-receives");
    assertThat(told(report, "reassembly-exceeds-receives")).contains("173,910", "13,400", "B4");
    assertThat(kinds(judge(text("dump"))))
        .containsExactly("rdma-in-use", "gap", "kernel", "skipped");
  }
}
