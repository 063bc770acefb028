package io.github.smbdirect.internal.evidence.log;

import static io.github.smbdirect.internal.validation.Reports.told;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What no line form reads must still not pass for health. */
class AlarmsTest {
  private static Report afterAHealthySocket(String line) {
    return Samples.judge(Samples.SOCKET + line + "\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Unable to handle kernel paging request at virtual address ffff000000000010",
        "Internal error: Oops: 96000006 [#1] PREEMPT SMP",
        "BUG: unable to handle page fault for address: ffffffffffffff88",
        "BUG sample_cache (Not tainted): Objects remaining on shutdown",
        "Oops: Kernel access of bad area, sig: 11 [#1]",
        "general protection fault, probably for non-canonical address 0xdead000000000108",
        "kernel BUG at lib/sample.c:29!",
        "Kernel panic - not syncing: Fatal exception in interrupt",
        "WARNING: CPU: 2 PID: 7 at drivers/sample.c:10 sample+0x1/0x2",
        "WARNING: drivers/sample.c:10 at sample+0x1/0x2, CPU#2: kworker/2:0/7",
        "WARNING: possible circular locking dependency detected",
        "watchdog: BUG: soft lockup - CPU#1 stuck for 22s! [sample:7]",
        "rcu: INFO: rcu_preempt self-detected stall on CPU",
        "INFO: task sample:7 blocked for more than 120 seconds.",
        "UBSAN: shift-out-of-bounds in lib/sample.c:1:2",
        "epc : sample+0x10/0x20"
      })
  void aSplatRulesOutConformsWithOrWithoutItsTimeStamp(String line) {
    for (String stamp : List.of("", "[   41.000000] ", "> [   41.000000] [   T7] ")) {
      Report report = afterAHealthySocket(stamp + line);
      assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
      assertThat(report.observations())
          .filteredOn(o -> o.kind() == ObservationKind.KERNEL_WARNING)
          .singleElement()
          .satisfies(splat -> assertThat(splat.place().orElseThrow().number()).isEqualTo(7));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "infiniband mlx5_1: dump_cqe:100:(pid 0): WC error: 4, Message: local protection error",
        "cxgb4 0000:02:00.4: AE qpid 9 opcode 1 status 0x2",
        "irdma 0000:03:00.0: sample failed",
        "ksmbd: smb_direct: queue wedged, error -110",
        "CIFS: VFS: smbd_sample:5 failed to do something new"
      })
  void soDoesAnUnknownErrorOfADriverOrOfEitherEnd(String line) {
    Report report = afterAHealthySocket("[   41.000000] " + line);
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.outcome()).isNotEqualTo(Outcome.WORKED);
    assertThat(told(report, "gap")).doesNotContain("no failure is logged");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WARNING: this mail is long. The BUG is elsewhere.",
        "[   41.000000] CIFS: VFS: smbd_negotiate:5 wait_for_completion_timeout rc=29995",
        "[   41.000000] mlx5_core 0000:01:00.0: firmware version: 16.35.1",
        "[   41.000000] usb 1-1: device descriptor read/64, error -71"
      })
  void otherLinesDoNot(String line) {
    assertThat(afterAHealthySocket(line).verdict()).isEqualTo(Verdict.CONFORMS);
  }

  @Test
  void noFailureIsLoggedIsNotSaidBesideASplat() {
    String connected = "[ 5.000001] CIFS: VFS: RDMA transport established\n";
    assertThat(told(Samples.judge(connected), "gap")).contains("no failure is logged");
    assertThat(
            told(Samples.judge(connected + "[ 6.000001] kernel BUG at lib/sample.c:29!\n"), "gap"))
        .doesNotContain("no failure is logged");
  }
}
