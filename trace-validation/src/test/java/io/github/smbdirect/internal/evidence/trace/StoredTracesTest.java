package io.github.smbdirect.internal.evidence.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.internal.validation.Reports;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** Traces that the first release wrote, under the policy Reference/1. */
class StoredTracesTest {
  private static String stored(String side) {
    return Reports.storedText("traces/reference-1-" + side + ".jsonl.gz");
  }

  private static byte[] bytes(String trace) {
    return trace.getBytes(StandardCharsets.UTF_8);
  }

  @Test
  void theyConformAndAreStillJudgedByTheirPolicy() throws IOException {
    assertThat(Run.validate(bytes(stored("initiator")), bytes(stored("listener"))).verdict())
        .isEqualTo(Verdict.CONFORMS);
    Report otherLimit =
        Run.validate(
            bytes(stored("listener").replace("\"receiveCreditMax\":2", "\"receiveCreditMax\":3")));
    assertThat(Reports.rules(otherLimit)).contains("reference-queues");
  }
}
