package io.github.smbdirect.internal.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.input.Position;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.report.JsonReport;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.text.Json;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import io.github.smbdirect.internal.validation.Reports;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the observations hold as values, and that the specification decides them. */
class DiagnosisTest {
  private static final String EVIDENCE = "src/test/resources/";
  private static final Path HANG = Path.of(EVIDENCE + "captures/6.12-siw-lowcredit10.pcap.gz");

  private static Observation only(Report report, ObservationKind kind) {
    List<Observation> found =
        report.allObservations().stream().filter(o -> o.kind() == kind).toList();
    assertThat(found).hasSize(1);
    return found.getFirst();
  }

  private static Report judge(String text) {
    return Reports.judge("log", text.getBytes(StandardCharsets.UTF_8));
  }

  @Test
  void aStallAndItsCauseHaveTheirSidesFiguresAndBug() throws IOException {
    Report report = Validator.bundled().validate(HANG);

    Observation stall = only(report, ObservationKind.STALL);
    assertThat(stall.certainty()).isEqualTo(Certainty.SHOWN);
    assertThat(stall.figures()).containsEntry("listenerUnsent", 52_136L);
    assertThat(stall.bugs()).isEmpty();
    assertThat(stall.place().orElseThrow().unit()).isEqualTo(Position.Unit.FRAME);
    assertThat(Long.toString(stall.place().orElseThrow().number()))
        .isEqualTo(stall.context().rows().getLast().getFirst());

    Observation cause = only(report, ObservationKind.REASSEMBLY_EXCEEDS_RECEIVES);
    assertThat(cause.side()).isEqualTo(Side.INITIATOR);
    assertThat(cause.bugs()).containsExactly(KnownBug.B4);
    assertThat(cause.figures())
        .contains(entry("offered", 173_910L), entry("receives", 10L), entry("room", 13_400L));
    assertThat(Json.of(JsonReport.of(report)))
        .contains(
            "{\"kind\":\"reassembly-exceeds-receives\",\"connection\":0,\"certainty\":\"shown\",\"side\":\"initiator\",\"figures\":{\"offered\":173910,")
        .contains("\"bugs\":[\"B4\"]");
  }

  @ParameterizedTest
  @CsvSource({
    "Stalls.tla, s.sendCredits <= 0, FALSE, STALL",
    "LinuxPools.tla, (size - PayloadOffset), size * 100, REASSEMBLY_EXCEEDS_RECEIVES"
  })
  void anEditedDefinitionChangesTheDiagnosis(
      String file, String before, String after, ObservationKind gone) throws IOException {
    Specification edited = Specification.load(SpecFiles.bundled().edited(file, before, after));
    assertThat(new Validator(edited, Set.of()).validate(HANG).allObservations())
        .extracting(Observation::kind)
        .doesNotContain(gone);
    assertThat(Validator.bundled().validate(HANG).allObservations())
        .extracting(Observation::kind)
        .contains(gone);
  }

  @Test
  void aPoolMayHoldMoreThan32BitsCanCount() {
    var pool = new ReceivePool(Specification.bundled(), 65_535, 1 << 20);
    assertThat(pool.room()).isEqualTo(65_535L * ((1 << 20) - 24));
    assertThat(pool.isExceededBy(0xFFFF_FFFFL)).isFalse();
  }

  @Test
  void aDisconnectIsTroubleOnlyIfItCutSomethingOff() throws IOException {
    String ended = "[ 5.000001] ksmbd: smb_direct: disconnected\n";
    Observation quiet = only(judge(ended), ObservationKind.DISCONNECT);
    assertThat(quiet.certainty()).isEqualTo(Certainty.UNKNOWN);
    assertThat(quiet.side()).isEqualTo(Side.LISTENER);

    Observation cut =
        only(
            judge(ended + "[ 5.000002] ksmbd: Failed to send message: -107\n"),
            ObservationKind.DISCONNECT);
    assertThat(cut.certainty()).isEqualTo(Certainty.SHOWN);
    assertThat(cut.bugs()).containsExactly(KnownBug.B1, KnownBug.B5);
  }

  @Test
  void ourOwnFindsAreAmongTheBugsThatFit() throws IOException {
    Report h1 = Validator.bundled().validate(Path.of(EVIDENCE + "captures/7.3-siw-H1.pcapng"));
    Report h2 = Validator.bundled().validate(Path.of(EVIDENCE + "captures/7.3-siw-H2.pcapng"));
    assertThat(only(h1, ObservationKind.STALL).bugs()).containsExactly(KnownBug.B3, KnownBug.H1);
    assertThat(only(h2, ObservationKind.STALL).bugs()).containsExactly(KnownBug.H2);
  }

  @Test
  void noEvidenceOfAHealthyMountShowsTrouble() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(EVIDENCE))) {
      List<Path> healthy =
          files.filter(file -> file.getFileName().toString().contains("small")).toList();
      assertThat(healthy).hasSizeGreaterThan(5);
      for (Path file : healthy) {
        assertThat(Validator.bundled().validate(file).allObservations())
            .as("%s", file)
            .noneMatch(o -> o.certainty() == Certainty.SHOWN);
      }
    }
  }

  @Test
  void aPredicateThatGivesANumberIsRefused() {
    SpecFiles edited = SpecFiles.bundled().edited("LinuxPools.tla", "needed > credits", "needed");
    assertThatThrownBy(() -> new RwCredits(Specification.load(edited)).areExceeded(17, 9))
        .hasMessage("ExceedsRwCredits must give TRUE or FALSE");
  }

  @Test
  void wordsFromTheInputAreNeverTakenForValues() {
    Observation quoting = Observation.gap("%s is damaged.", "frame 7 of %s " + KnownBug.B3);
    assertThat(quoting.text()).startsWith("frame 7 of %s B3");
    assertThat(quoting.place()).isEmpty();
    assertThat(quoting.bugs()).isEmpty();
  }
}
