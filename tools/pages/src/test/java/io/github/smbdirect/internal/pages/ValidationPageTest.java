package io.github.smbdirect.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ValidationPageTest {
  private static final Path EVIDENCE = Path.of("../../trace-validation/src/test/resources");

  private static Report judge(List<Source> sources) throws IOException {
    return new Validator(Specification.bundled(), Set.of(), Timelines.kept()).validate(sources);
  }

  @Test
  void tooManyConnectionsCostTheHealthyOnesTheirPlaceAndThePageSaysSo() throws IOException {
    List<Source> sources = new ArrayList<>();
    for (int i = 0; i < 150; i++) {
      sources.add(Source.open(EVIDENCE.resolve("captures/7.3-rxe-guest-small.pcap.gz")));
    }
    sources.add(Source.open(EVIDENCE.resolve("captures/6.12-siw-lowcredit10.pcap.gz")));
    String page = ValidationPage.of(judge(sources), Rulebook.bundled(), 200_000).render();
    assertThat(page)
        .hasSizeLessThanOrEqualTo(200_000)
        .contains("151 connections", "52,136 bytes unsent", "The MIT License")
        .containsPattern("it leaves out \\d+ connections");
  }

  @Test
  void aCutFileIsNotCalledWhole() throws IOException {
    byte[] capture;
    try (Source whole = Source.open(EVIDENCE.resolve("captures/7.3-rxe-guest-small.pcap.gz"))) {
      capture = whole.bytes().readAllBytes();
    }
    Report report = judge(List.of(Source.of("cut", Arrays.copyOf(capture, capture.length - 1))));
    assertThat(ValidationPage.of(report, Rulebook.bundled()).render())
        .contains("the evidence is not whole")
        .doesNotContain("it has no gap");
  }

  @Test
  void aCaseThatTheReportWithdrawsIsNotMarked() throws IOException {
    Report report =
        judge(List.of(Source.open(EVIDENCE.resolve("recordings/7.3-siw-over-grant.txt.gz"))));
    assertThat(ValidationPage.of(report, Rulebook.bundled()).render())
        .contains("grant-without-receive");

    ConnectionReport found = report.connections().getFirst();
    var withdrawn =
        new ConnectionReport(
            found.title(),
            found.messages(),
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            Map.of(),
            found.timelines());
    assertThat(
            ValidationPage.of(
                    new Report(report.files(), List.of(withdrawn), List.of(), Set.of()),
                    Rulebook.bundled())
                .render())
        .contains("RECORDING")
        .doesNotContain("grant-without-receive");
  }
}
