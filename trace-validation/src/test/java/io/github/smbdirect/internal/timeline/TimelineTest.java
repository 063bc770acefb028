package io.github.smbdirect.internal.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimelineTest {
  private static final Specification SPEC = Specification.bundled();

  private static ConnectionReport judge(String capture, Timelines timelines) throws IOException {
    return new Validator(SPEC, Set.of(), timelines)
        .validate(List.of(CaptureBuilder.load(capture).source()))
        .connections()
        .getFirst();
  }

  private static List<Moment> moments(Timeline timeline) {
    return timeline.spans().stream()
        .filter(Moment.class::isInstance)
        .map(Moment.class::cast)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"6.12-siw-lowcredit10", "6.12-rxe-killed", "7.3-rxe-user-offload"})
  void aTimelineHasEveryMessageAndEveryCaseOfTheReport(String capture) throws IOException {
    ConnectionReport report = judge(capture, Timelines.kept());
    List<Moment> moments = moments(report.timelines().getFirst());
    for (Side side : Side.values()) {
      assertThat(moments.stream().filter(m -> m.kind() == Moment.Kind.SENT && m.side() == side))
          .hasSize((int) report.messagesOf(side));
    }
    for (Finding finding : report.findings()) {
      List<Moment> cases =
          moments.stream()
              .filter(m ->
                  m.cases().stream()
                      .anyMatch(c ->
                          c.side() == finding.side() && c.breach().rule().equals(finding.rule())))
              .toList();
      assertThat(cases).hasSize((int) finding.count());
      assertThat(cases.getFirst().place()).isEqualTo(finding.first().number());
    }
    assertThat(moments).isSortedAccordingTo(Comparator.comparingLong(Moment::nanos));
  }

  @Test
  void theFragmentsOfATrainShareTheNameAndNumbersOfTheirMessage() throws IOException {
    List<UpperMessage> parts =
        moments(judge("6.12-siw-lowcredit10", Timelines.kept()).timelines().getFirst()).stream()
            .filter(moment -> moment.side() == Side.INITIATOR && moment.partOf() != null)
            .map(Moment::partOf)
            .toList();
    List<UpperMessage> messages = parts.stream().distinct().toList();
    assertThat(parts.size()).isGreaterThan(10 * messages.size());
    assertThat(messages.getFirst()).isEqualTo(new UpperMessage(1, "SMB2 NEGOTIATE request", 1));
    assertThat(messages.getLast().number()).isEqualTo(messages.size());
    assertThat(messages.getLast().name()).isEqualTo("SMB2 WRITE request");
    assertThat(messages.getLast().numberOfName())
        .isEqualTo(messages.stream().filter(one -> one.name().contains("WRITE")).count());
  }

  @Test
  void theHungMountEndsWithBothSidesStarvedInMidTrain() throws IOException {
    List<Moment> moments =
        moments(judge("6.12-siw-lowcredit10", Timelines.kept()).timelines().getFirst());
    assertThat(moments.getFirst().initiator().starved()).isFalse();
    assertThat(moments.getLast().place()).isEqualTo(2660);
    assertThat(moments.getLast().initiator())
        .isEqualTo(new Balance(0, Balance.UNKNOWN, true, 9256));
    assertThat(moments.getLast().listener())
        .isEqualTo(new Balance(0, Balance.UNKNOWN, true, 52136));
    assertThat(moments)
        .extracting(Moment::note)
        .contains("SMB2 NEGOTIATE request", "SMB2 READ response");
  }

  @Test
  void thinningKeepsWhatSurroundsEachFindingAndTheExtremesOfTheRest() throws IOException {
    List<Moment> all =
        moments(judge("6.12-siw-lowcredit10", Timelines.kept()).timelines().getFirst());
    ConnectionReport report = judge("6.12-siw-lowcredit10", new Timelines(100));
    Timeline thinned = report.timelines().getFirst();
    assertThat(thinned.spans()).hasSizeLessThan(all.size() / 4);
    long next = 0;
    for (Span span : thinned.spans()) {
      Stretch stretch = Stretch.of(span);
      assertThat(stretch)
          .isEqualTo(
              all.subList((int) next, (int) (next + stretch.count())).stream()
                  .map(Stretch::of)
                  .reduce(Stretch::and)
                  .orElseThrow());
      next += stretch.count();
    }
    assertThat(next).isEqualTo(all.size());
    List<Long> kept = moments(thinned).stream().map(Moment::index).toList();
    assertThat(report.findings()).hasSize(3);
    for (Finding finding : report.findings()) {
      long at =
          all.stream()
              .filter(m -> m.place() == finding.first().number() && !m.cases().isEmpty())
              .findFirst()
              .orElseThrow()
              .index();
      assertThat(kept).containsAll(LongStream.rangeClosed(at - 8, at + 8).boxed().toList());
    }
  }

  @Test
  void nothingIsKeptUnlessAskedFor() throws IOException {
    assertThat(judge("6.12-siw-lowcredit10", Timelines.NONE).timelines()).isEmpty();
  }
}
