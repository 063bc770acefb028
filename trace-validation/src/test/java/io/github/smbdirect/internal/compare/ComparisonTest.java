package io.github.smbdirect.internal.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.monitor.Traffic;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Fact;
import io.github.smbdirect.internal.results.Quantity;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static final CaptureBuilder HEALTHY = CaptureBuilder.load("6.12-siw-guest-small");
  private static final CaptureBuilder HUNG = CaptureBuilder.load("6.12-siw-lowcredit10");

  private static Comparison compare(CaptureBuilder a, CaptureBuilder b) throws IOException {
    Validator validator = Validator.bundled();
    return Comparison.of(
        "a",
        validator.validate(List.of(a.source())),
        "b",
        validator.validate(List.of(b.source())),
        List.of());
  }

  private static List<String> text(List<Comparison.Row> rows) {
    return rows.stream()
        .map(row -> row.subject() + ": " + row.a().orElse("-") + " | " + row.b().orElse("-"))
        .toList();
  }

  @Test
  void aGoodAndABadRunDifferInWhatMatters() throws IOException {
    Comparison comparison = compare(HEALTHY, HUNG);
    assertThat(text(comparison.differences()))
        .startsWith(
            "outcome: worked | failed",
            "verdict: conforms | violates",
            "observation stall: 0 | 1",
            "observation reassembly-exceeds-receives: 0 | 1",
            "initiator CreditsRequested: 255 | 10")
        .contains(
            "finding last-credit (listener): 0 | 3",
            "listener highest credit balance: 255 | 10",
            "initiator lowest credit balance: 196 | 0");
    assertThat(ComparisonSummary.of(comparison))
        .startsWith(
            "A worked. B failed: both ends ran out of credits.",
            "They were set up differently: initiator CreditsRequested is 255 in A and 10 in B.");
    assertThat(text(comparison.same()))
        .contains(
            "initiator MaxFragmentedSize: 173910 | 173910", "listener CreditsGranted: 254 | 254");
  }

  @Test
  void aConnectionThatFailedIsComparedThoughAnotherCarriedMore() throws IOException {
    var both =
        Validator.bundled()
            .validate(
                List.of(CaptureBuilder.load("6.12-rxe-lowcredit10-8k").source(), HUNG.source()));
    var compared = Comparison.compared(both).orElseThrow();
    assertThat(compared).isEqualTo(both.connections().getLast());
    assertThat(compared.messageCount()).isLessThan(both.connections().getFirst().messageCount());
  }

  @Test
  void aRuleThatWasNotJudgedIsNotCountedAsKept() throws IOException {
    assertThat(text(compare(HUNG, HUNG.frames(1000, HUNG.size())).differences()))
        .contains("finding last-credit (listener): 3 | not judged");
  }

  @Test
  void balancesFromBeforeAGapAreNotCompared() throws IOException {
    assertThat(compare(HUNG, HUNG.without(1000, 1010)).inOneOnly())
        .extracting(Comparison.Row::subject)
        .contains("listener lowest credit balance");
  }

  @Test
  void ourEngineFinishesTheWorkOnWhichLinuxHung() throws IOException {
    Comparison comparison = Replay.compare(Specification.bundled(), HUNG.source(), Timelines.NONE);
    assertThat(text(comparison.differences()))
        .contains("verdict: violates | conforms", "observation stall: 1 | 0");
    assertThat(text(comparison.same()))
        .contains("listener PreferredSendSize: 1364 | 1364", "initiator largest grant: 10 | 10");
    assertThat(comparison.remarks())
        .singleElement()
        .asString()
        .startsWith("Our engine delivered the");
  }

  @Test
  void aReplayCarriesTheSameBytes() throws IOException {
    assertThat(Replay.compare(Specification.bundled(), HEALTHY.source(), Timelines.NONE).same())
        .extracting(Comparison.Row::subject)
        .contains("initiator payload bytes", "listener payload bytes");
  }

  @Test
  void aReplayNeedsTheNegotiation() {
    assertThatThrownBy(() ->
            Replay.compare(
                Specification.bundled(), HUNG.frames(1000, HUNG.size()).source(), Timelines.NONE))
        .isInstanceOf(UnreadableException.class)
        .hasMessageContaining("from a successful negotiation on");
  }

  @Test
  void starvationIsCountedFromTheFirstCreditOn() {
    Specification spec = Specification.bundled();
    Traffic traffic = new Traffic();
    int[][] balanceAtMillis = {
      {0, 0}, {2, 10}, {1, 11}, {0, 12}, {0, 14}, {3, 17}, {0, 20}, {0, 21}
    };
    for (int[] point : balanceAtMillis) {
      traffic.state(
          Side.LISTENER,
          spec.shape("EndpointState").builder().set("sendCredits", point[0]).build(),
          point[1] * 1_000_000L);
    }
    assertThat(traffic.facts())
        .containsEntry(Quantity.TIME_OUT_OF_CREDIT.of(Side.LISTENER), new Fact.Measured(6e6))
        .containsEntry(Quantity.TIMES_OUT_OF_CREDIT.of(Side.LISTENER), new Fact.Measured(2))
        .containsEntry(Quantity.HIGHEST_BALANCE.of(Side.LISTENER), new Fact.Measured(3));
  }
}
