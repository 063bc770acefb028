package io.github.smbdirect.internal.evidence.capture;

import static io.github.smbdirect.internal.protocol.Side.INITIATOR;
import static io.github.smbdirect.internal.validation.Reports.kinds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder.Entry;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.validation.Reports;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault of a capture, applied to real captures that have findings, through the validator. */
class ImperfectCapturesTest {
  private static final long SECOND = 1_000_000_000;

  /**
   * A capture cut between messages, where it has shown several findings, with what the whole of
   * that gives.
   */
  record Sample(String name, CaptureBuilder capture, Report report) {
    static Sample of(String name, int frames) {
      CaptureBuilder capture = CaptureBuilder.load(name).frames(1, frames);
      return new Sample(name, capture, validate(capture.pcap()));
    }

    boolean isIwarp() {
      return capture.frame(1).isTcp();
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private static final List<Sample> SAMPLES =
      List.of(
          Sample.of("6.12-siw-lowcredit10", 2661),
          Sample.of("7.3-siw-lowcredit3-2k", 601),
          Sample.of("6.12-rxe-lowcredit10-8k", 4600));

  static List<Sample> samples() {
    return SAMPLES;
  }

  static Stream<Arguments> harmless() {
    return SAMPLES.stream()
        .flatMap(sample ->
            Stream.of(
                fault(sample, "each frame twice", r -> Faults.duplicated(r, 0)),
                fault(sample, "late copies", r -> Faults.duplicated(r, 7)),
                fault(sample, "shuffled", r -> Faults.shuffled(r, 16, 1)),
                fault(sample, "overtaken", Faults::overtaken),
                fault(sample, "taps appended", Faults::appended),
                fault(sample, "uptime stamps", r -> Faults.wrongStamps(r, -1_798_000_000 * SECOND)),
                fault(sample, "other traffic", Faults::mixed),
                sample.isIwarp()
                    ? fault(sample, "offload", Faults::offloaded)
                    : fault(sample, "snap length 128", r -> Faults.snapped(r, 128))));
  }

  static Stream<Arguments> lossy() {
    return SAMPLES.stream()
        .flatMap(sample ->
            Stream.of(
                fault(sample, "a burst lost", r -> r.without(100, 160)),
                fault(sample, "one in ten lost", r -> Faults.lossy(r, 0.1, 1)),
                fault(sample, "late start", r -> r.without(1, 150)),
                fault(sample, "initiator only", r -> r.filter(Entry::fromInitiator)),
                fault(sample, "listener only", r -> r.filter(e -> !e.fromInitiator())),
                fault(
                    sample,
                    "short snap length",
                    r -> Faults.snapped(r, sample.isIwarp() ? 128 : 64))));
  }

  private static Arguments fault(Sample sample, String name, UnaryOperator<CaptureBuilder> fault) {
    return Arguments.of(sample, Named.of(name, fault));
  }

  @ParameterizedTest
  @MethodSource("harmless")
  void aFaultThatLosesNothingChangesNothing(Sample sample, UnaryOperator<CaptureBuilder> fault) {
    Report report = validate(fault.apply(sample.capture).pcap());

    assertThat(counts(report)).isNotEmpty().isEqualTo(counts(sample.report));
    assertThat(report.connections())
        .extracting(ConnectionReport::messages)
        .containsExactly(sample.report.connections().getFirst().messages());
    assertThat(kinds(report)).hasSameElementsAs(kinds(sample.report)).doesNotContain("gap");
  }

  @ParameterizedTest
  @MethodSource("lossy")
  void aFaultThatLosesSomethingGivesAGapAndNoFalseFinding(
      Sample sample, UnaryOperator<CaptureBuilder> fault) {
    Report report = validate(fault.apply(sample.capture).pcap());

    assertThat(kinds(report)).contains("gap");
    assertNoFalseFinding(report, sample);
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aFileCutInMidRecordGivesTheOffsetAndWhatCameBefore(Sample sample) {
    int whole = sample.capture.size() - 100;
    byte[] before = sample.capture.frames(1, whole).pcap();
    Report report = validate(Arrays.copyOf(sample.capture.pcap(), before.length + 30));

    assertThat(counts(report)).isNotEmpty().isEqualTo(counts(validate(before)));
    assertThat(report.observations())
        .anyMatch(o -> o.name().equals("gap") && o.text().contains("offset " + before.length));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aRuleThatNeedsNoHistoryIsJudgedAgainAfterAGap(Sample sample) {
    CaptureBuilder whole = sample.capture;
    for (CaptureBuilder faulty :
        List.of(
            whole.without(100, 160),
            whole.without(1, 150),
            whole.filter(Entry::fromInitiator),
            Faults.snapped(whole.without(100, 160), 128))) {
      // CreditsRequested is the first field of a data message.
      long frame = lastLoneSend(faulty);
      int field = faulty.frame(frame).sendOffset();
      Report report =
          validate(faulty.edit(frame, bytes -> bytes.putShort(field, (short) 0)).pcap());

      assertThat(report.findings())
          .filteredOn(finding -> finding.rule().name().equals("credits-requested-zero"))
          .extracting(finding -> finding.side() + " " + finding.first() + " " + finding.count())
          .containsExactly("initiator frame " + frame + " 1");
    }
  }

  @ParameterizedTest
  @MethodSource("samples")
  void differingClocksGiveNoFalseFinding(Sample sample) {
    for (long nanos : List.of(20_000L, 300_000L, 5_000_000L, 3600 * SECOND)) {
      for (long sign : List.of(1L, -1L)) {
        Report report = validate(Faults.skewed(sample.capture, sign * nanos).pcap());

        assertThat(counts(report).keySet())
            .as("%d ns", sign * nanos)
            .isSubsetOf(counts(sample.report).keySet());
        assertThat(report.connections())
            .extracting(ConnectionReport::messages)
            .containsExactly(sample.report.connections().getFirst().messages());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"6.12-siw-guest-small", "7.3-rxe-guest-small"})
  void noMixtureOfFaultsConvictsAHealthyMount(String name) {
    CaptureBuilder healthy = CaptureBuilder.load(name);
    for (int seed = 0; seed < Integer.getInteger("mixtures", 300); seed++) {
      Random random = new Random(seed * 7919L);
      long skew = (long) (random.nextGaussian() * Math.pow(10, 4 + random.nextInt(7)));
      CaptureBuilder faulty = Faults.skewed(healthy, seed % 3 == 0 ? 0 : skew);
      faulty = Faults.lossy(faulty, random.nextDouble() * 0.3, seed);
      faulty = seed % 2 == 0 ? Faults.duplicated(Faults.shuffled(faulty, 5, seed), 2) : faulty;
      faulty = seed % 5 == 0 ? Faults.snapped(faulty, 128) : faulty;
      Report report = validate(faulty.pcap());

      assertThat(counts(report)).as("seed %d", seed).isEmpty();
      assertThat(kinds(report)).as("seed %d", seed).doesNotContain("stall");
      assertThat(report.connections()).as("seed %d", seed).hasSize(1);
    }
  }

  /** Returns the initiator's last frame that holds one whole Send and nothing else. */
  private static long lastLoneSend(CaptureBuilder capture) {
    return CollectedEvents.of(capture).only().sends(INITIATOR).stream()
        .filter(send -> {
          Entry entry = capture.frame(send.frame().number());
          return entry.length() == entry.sendOffset() + send.length() + 4;
        })
        .toList()
        .getLast()
        .frame()
        .number();
  }

  private static void assertNoFalseFinding(Report report, Sample sample) {
    Map<String, Long> genuine = counts(sample.report);
    counts(report)
        .forEach((rule, count) ->
            assertThat(count).as(rule).isLessThanOrEqualTo(genuine.getOrDefault(rule, 0L)));
  }

  private static Report validate(byte[] file) {
    return Reports.judge("test.pcap", file);
  }

  private static Map<String, Long> counts(Report report) {
    return report.findings().stream()
        .collect(
            Collectors.toMap(f -> f.side() + " " + f.rule().name(), Finding::count, Long::sum));
  }
}
