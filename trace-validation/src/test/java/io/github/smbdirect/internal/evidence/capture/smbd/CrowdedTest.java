package io.github.smbdirect.internal.evidence.capture.smbd;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.evidence.capture.Capture;
import io.github.smbdirect.internal.evidence.capture.CaptureBuilder;
import io.github.smbdirect.internal.evidence.capture.CaptureReader;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of connections that together hold more than they may. */
class CrowdedTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"6.12-siw-lowcredit10", "6.12-rxe-lowcredit10-8k", "7.3-rxe-user-offload"})
  void theyGetAGapAndNoNewFinding(String name) throws IOException {
    CaptureBuilder capture = CaptureBuilder.load(name);
    ConnectionReport roomy = judge(capture, Long.MAX_VALUE);
    assertThat(roomy.observations()).noneMatch(CrowdedTest::blamesTheHeap);
    for (long limit : new long[] {1000, 2000, 3000}) {
      ConnectionReport crowded = judge(capture, limit);
      assertThat(crowded.observations())
          .filteredOn(CrowdedTest::blamesTheHeap)
          .isNotEmpty()
          .allMatch(Observation::inconclusive);
      assertThat(crowded.messages()).isEqualTo(roomy.messages());
      assertThat(rules(roomy)).containsAll(rules(crowded));
    }
  }

  @Test
  void aGapBeforeANegotiateMessageDoesNotMakeItADataTransfer() throws IOException {
    List<CaptureBuilder.Entry> frames = CaptureBuilder.load("6.12-siw-guest-small").entries();
    List<ConnectionReport> reports = new ArrayList<>();
    // One or two of the frames up to the negotiation are lost.
    for (int first = 0; first < 9; first++) {
      for (int second = first; second < 9; second++) {
        var lossy = new ArrayList<>(frames.subList(0, 40));
        lossy.removeAll(List.of(frames.get(first), frames.get(second)));
        for (long limit : new long[] {700, 940, 1180}) {
          reports.addAll(reports(new CaptureBuilder(lossy), limit));
        }
      }
    }
    assertThat(reports).hasSizeGreaterThan(50).flatMap(CrowdedTest::rules).isEmpty();
  }

  private static boolean blamesTheHeap(Observation observation) {
    return observation.text().contains("a quarter of the heap");
  }

  private static List<String> rules(ConnectionReport report) {
    return report.findings().stream().map(found -> found.side() + found.rule().name()).toList();
  }

  private static ConnectionReport judge(CaptureBuilder capture, long limit) throws IOException {
    return reports(capture, limit).getFirst();
  }

  private static List<ConnectionReport> reports(CaptureBuilder capture, long limit)
      throws IOException {
    var tap = new SmbDirectFilter(Specification.bundled(), "f", false, Timelines.NONE, limit);
    CaptureReader.read(Capture.of(capture.source()), tap);
    return tap.results().stream().map(SmbDirectFilter.Result::report).toList();
  }
}
