package io.github.smbdirect.internal.evidence.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.simulation.Scenario;
import io.github.smbdirect.internal.validation.Validator;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file is read ahead in batches, and a pipe step by step. */
class StepsAheadTest {
  private static final List<String> TRACE = Run.of(Scenario.plain(1, 8, 700)).initiator();

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1, StepsAhead.BATCH})
  void aFileReadsLikeAPipeWhereverInABatchItEnds(int beyondFirstBatch) throws IOException {
    int steps = StepsAhead.BATCH + beyondFirstBatch;
    assertThat(TRACE).hasSizeGreaterThan(steps + 2);
    for (String ending : List.of("", "oops", Run.with(TRACE.getLast(), "steps", steps))) {
      List<String> lines = new ArrayList<>(TRACE.subList(0, 1 + steps));
      lines.add(ending);
      byte[] bytes = Run.bytes(lines);
      assertThat(report(Source.of("trace", bytes)))
          .isEqualTo(report(Source.of("trace", new ByteArrayInputStream(bytes))));
    }
  }

  private static List<String> report(Source source) throws IOException {
    return TextReport.lines(Validator.bundled().validate(List.of(source)), true);
  }
}
