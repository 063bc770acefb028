package io.github.smbdirect.internal.evidence.capture.smbd;

import static io.github.smbdirect.internal.validation.Reports.words;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.github.smbdirect.internal.evidence.capture.CaptureBuilder;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaSink;
import io.github.smbdirect.internal.evidence.capture.rdma.Transport;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import io.github.smbdirect.internal.validation.Reports;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Linux against Linux, beside the results of an independent decoder. */
class RealCapturesTest {
  public record Expected(String file, List<Connection> connections) {}

  public record Connection(Map<String, Long> messages, List<Breach> findings) {
    public Connection {
      findings = findings.stream().sorted(Comparator.comparing(Breach::toString)).toList();
    }
  }

  public record Breach(String rule, String side, long frame, long count) {}

  static List<Expected> expected() throws IOException {
    return JSON.std
        .beanSequenceFrom(Expected.class, Reports.storedText("captures/expected.jsonl"))
        .readAll();
  }

  private static Report validate(String name) throws IOException {
    return Reports.byBothEngines()
        .validate(List.of(Source.of(name, CaptureBuilder.resource(name + ".pcap.gz"))));
  }

  private static List<String> causes(Report report) {
    return report.allObservations().stream()
        .filter(Observation::inconclusive)
        .map(Observation::name)
        .toList();
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("expected")
  void countsAndFindingsAgree(Expected expected) throws IOException {
    assertThat(validate(expected.file().replace(".pcap.gz", "")).connections())
        .isNotEmpty()
        .map(RealCapturesTest::counted)
        .isEqualTo(expected.connections());
  }

  private static Connection counted(ConnectionReport report) {
    return new Connection(
        Map.of(
            "initiator",
            report.messagesOf(Side.INITIATOR),
            "listener",
            report.messagesOf(Side.LISTENER)),
        report.findings().stream()
            .map(f ->
                new Breach(f.rule().name(), f.side().toString(), f.first().number(), f.count()))
            .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"6.12-siw-guest-small", "7.3-rxe-guest-small", "7.3-rxe-user-offload"})
  void healthyMountsConform(String name) throws IOException {
    Report report = validate(name);
    assertThat(report.verdict()).isEqualTo(Verdict.CONFORMS);
    assertThat(report.connections().getFirst().notJudged())
        .contains("grant-without-receive")
        .doesNotContain("last-credit", "unknown-token", "read-depth");
  }

  @Test
  void theHangIsExplainedBeforeTheUsualDepartures() throws IOException {
    Report report = validate("6.12-siw-lowcredit10");
    assertThat(causes(report)).containsExactly("stall", "reassembly-exceeds-receives");
    assertThat(words(report))
        .containsSubsequence(
            "stall: the listener has no credit and 52,136 bytes unsent",
            "the initiator offered to reassemble 173,910 bytes",
            "10 receives (13,400 bytes)",
            "last-credit",
            "Usual for Linux");
  }

  @Test
  void aBrokenLinkIsNoStall() throws IOException {
    assertThat(causes(validate("7.3-siw-killed"))).containsExactly("disconnect");
    assertThat(causes(validate("6.12-rxe-killed")))
        .contains("retry-exhausted")
        .doesNotContain("stall");
  }

  @Test
  void aCaptureCutInMidTrainWithCreditLeftIsNoStall() throws IOException {
    Specimen specimen = Specimen.load("6.12-siw-lowcredit10");
    RdmaEvent.Send fragment = specimen.data(Side.INITIATOR, bytes -> bytes.getInt(8) > 0);
    assertThat(
            causes(
                Specimen.validate(specimen.capture().frames(1, (int) fragment.frame().number()))))
        .doesNotContain("stall");
  }

  @Test
  void allowingTheUsualDeparturesLeavesTheRestOfTheVerdict() throws IOException {
    Validator lenient =
        new Validator(Specification.bundled(), Set.of("last-credit", "empty-in-train"));
    assertThat(
            lenient
                .validate(List.of(CaptureBuilder.load("7.3-siw-lowcredit3-2k").source()))
                .verdict())
        .isEqualTo(Verdict.CONFORMS);
    assertThat(
            lenient
                .validate(List.of(CaptureBuilder.load("6.12-siw-lowcredit10").source()))
                .verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"6.12-siw-guest-small", "7.3-rxe-guest-small", "7.3-rxe-user-offload"})
  void aMissingDirectionOrNegotiateMessageConvictsNobody(String name) throws IOException {
    Specimen specimen = Specimen.load(name);
    CaptureBuilder whole = specimen.capture();
    List<CaptureBuilder> damaged =
        new ArrayList<>(
            List.of(
                whole.filter(CaptureBuilder.Entry::fromInitiator),
                whole.filter(frame -> !frame.fromInitiator())));
    for (Side side : Side.values()) {
      int frame = (int) specimen.sends(side).getFirst().frame().number();
      damaged.add(whole.without(frame, frame));
    }
    for (CaptureBuilder capture : damaged) {
      Report report = Specimen.validate(capture);
      assertThat(report.findings()).isEmpty();
      assertThat(causes(report)).containsOnly("gap");
    }
  }

  @Test
  void aCaptureThatStartsInALongTrainBlamesTheRightEnd() throws IOException {
    CaptureBuilder whole = CaptureBuilder.load("6.12-rxe-killed");
    for (int start : List.of(1100, 1101, 1102)) {
      Report report = Specimen.validate(whole.frames(start, 5000));
      assertThat(report.connections().getFirst().title()).startsWith("10.9.0.1");
      assertThat(report.findings())
          .isNotEmpty()
          .allMatch(finding -> finding.side() == Side.INITIATOR);
    }
  }

  /** Judges some events as those of one RoCE connection. */
  private static List<Finding> findingsIn(List<RdmaEvent> events) {
    var filter = new SmbDirectFilter(Specification.bundled(), "test", false, Timelines.NONE);
    RdmaSink.Connection connection =
        filter.open(
            new RdmaSink.Route("a", "b", Transport.ROCE_V2, 445, true, events.getFirst().frame()));
    events.forEach(connection::accept);
    connection.end(events.getLast().frame());
    assertThat(filter.results()).hasSize(1);
    return filter.results().getFirst().report().findings();
  }

  @Test
  void aResponseRecordedBeforeItsRequestConvictsNobody() {
    Specimen specimen = Specimen.load("7.3-rxe-guest-small");
    List<RdmaEvent> events =
        new ArrayList<>(
            specimen.events().stream().filter(RdmaEvent.Send.class::isInstance).toList());
    Collections.swap(events, 0, 1);

    assertThat(findingsIn(events)).isEmpty();
  }

  /** Repeats the last frame later, as a FIN or as it is. */
  private static CaptureBuilder thenSilence(CaptureBuilder capture, boolean close) {
    return capture.repeatingLast(125, close ? 1 : 0);
  }

  @Test
  void aHangKeepsItsDiagnosisWhenItEndsInACloseOrWasRecordedLate() throws IOException {
    CaptureBuilder hung = CaptureBuilder.load("6.12-siw-lowcredit10");
    assertThat(causes(Specimen.validate(thenSilence(hung, true))))
        .containsExactly("stall", "reassembly-exceeds-receives", "disconnect");
    assertThat(causes(Specimen.validate(thenSilence(hung.frames(101, hung.size()), false))))
        .containsExactly("stall", "gap");
  }

  @Test
  void aKeepaliveThatIsNeverAnsweredDoesNotConform() throws IOException {
    Specimen specimen = Specimen.load("6.12-siw-guest-small");
    RdmaEvent.Send last = specimen.sends(Side.INITIATOR).get(5);
    int frame = (int) last.frame().number();
    assertThat(causes(Specimen.validate(thenSilence(specimen.capture().frames(1, frame), false))))
        .containsExactly("unanswered");
    CaptureBuilder probing =
        specimen.edit(last, message -> message.putChar(4, (char) 1)).frames(1, frame);
    assertThat(causes(Specimen.validate(thenSilence(probing, false)))).containsExactly("timeout");
  }

  @Test
  void withoutAcknowledgementsSkewedClocksConvictNobody() throws IOException {
    CaptureBuilder skewed =
        CaptureBuilder.load("6.12-rxe-lowcredit10-8k")
            .filter(frame -> frame.bytes()[frame.payloadOffset()] != 0x11)
            .map(frame -> frame.fromInitiator() ? frame : frame.at(frame.nanos() - 3_000_000))
            .rearranged(
                frames -> frames.sort(Comparator.comparingLong(CaptureBuilder.Entry::nanos)));
    Report report = Specimen.validate(skewed);
    assertThat(Reports.rules(report))
        .contains("empty-in-train")
        .doesNotContain("send-without-credit");
    assertThat(causes(report)).contains("gap");
  }

  @Test
  void theTokenOfAnOperationWithoutBytesIsNotJudged() throws IOException {
    Specimen specimen = Specimen.load("7.3-rxe-user-offload");
    RdmaEvent.Access read = specimen.all(RdmaEvent.Access.class, Side.LISTENER).getFirst();
    List<RdmaEvent> events =
        new ArrayList<>(specimen.events().subList(0, specimen.events().indexOf(read)));
    events.add(new RdmaEvent.Access(Side.LISTENER, read.frame(), false, 0, 0, 0));

    assertThat(findingsIn(events)).isEmpty();
  }

  @Test
  void aSnapLengthThatCutsTheHeadersIsNamed() throws IOException {
    Report report =
        Specimen.validate(
            CaptureBuilder.load("7.3-rxe-guest-small").map(frame -> frame.snapped(64)));
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.allObservations())
        .anyMatch(observation -> observation.text().contains("snap length"));
  }

  @Test
  void anEditedRuleChangesTheFindings() throws IOException {
    SpecFiles edited =
        SpecFiles.bundled()
            .edited("Credits.tla", "s.sendCredits = 1 => m.creditsGranted > 0", "TRUE");
    Report report =
        new Validator(Specification.load(edited), Set.of())
            .validate(List.of(CaptureBuilder.load("6.12-siw-lowcredit10").source()));
    assertThat(Reports.rules(report)).containsExactly("empty-in-train");
  }
}
