package io.github.smbdirect.internal.evidence.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.internal.input.Packing;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.internal.simulation.Scenario;
import io.github.smbdirect.internal.validation.Reports;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Traces as files: cut, damaged, foreign, and saved by other tools. */
class TraceFileTest {
  private static final Run RUN = Run.small();
  private static final String TEXT = new String(Run.bytes(RUN.initiator()), StandardCharsets.UTF_8);

  private static Report validate(String text) throws IOException {
    return Run.validate(text.getBytes(StandardCharsets.UTF_8));
  }

  private static void assertInconclusive(Report report, String... phrases) {
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.allObservations())
        .anySatisfy(observation -> assertThat(observation.text()).contains(phrases));
  }

  @Test
  void aTraceCutAtAnyByteNeitherConformsNorViolates() throws IOException {
    byte[] whole = TEXT.strip().getBytes(StandardCharsets.UTF_8);
    int firstLine = TEXT.indexOf('\n');
    for (int length = 0; length < whole.length; length += length < whole.length - 40 ? 37 : 1) {
      byte[] cut = Arrays.copyOf(whole, length);
      if (length < firstLine) {
        assertThatThrownBy(() -> Run.validate(cut)).isInstanceOf(UnreadableException.class);
      } else {
        assertThat(Run.validate(cut, Run.bytes(RUN.listener())).verdict())
            .as("cut at %d", length)
            .isEqualTo(Verdict.INCONCLUSIVE);
      }
    }
  }

  @Test
  void aCutTraceIsStillConvicted() throws IOException {
    List<String> lines =
        new ArrayList<>(RUN.initiator().subList(0, Run.indexOf(RUN.initiator(), "SendData") + 1));
    lines.add(Run.with(lines.removeLast(), "creditsRequested", 0));
    assertThat(Run.validate(Run.bytes(lines)).findings().getFirst().rule().name())
        .isEqualTo("credits-requested-zero");
  }

  @Test
  void aNegativeBalanceIsJudgedAndNotTakenForDamage() throws IOException {
    assertThat(
            Reports.rules(validate(TEXT.replaceFirst("\"sendCredits\":0", "\"sendCredits\":-1"))))
        .containsExactly("ledger-send-credits");
  }

  @Test
  void aCutGzipFileGivesWhatCameBefore() throws IOException {
    byte[] zipped = Packing.compressed("gz", Run.bytes(RUN.initiator()));
    assertInconclusive(Run.validate(Arrays.copyOf(zipped, zipped.length - 60)), "cut short");
    assertInconclusive(Run.validate(Arrays.copyOf(zipped, zipped.length - 2)), "line");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "seq":7,            | "seq":8,                    | step 8 stands where step 7 belongs
          "seq":7,            | "seq":7,"seq":7,            | Duplicate
          "seq":7,            | oops                        | not valid JSON
          "step":"SendData"   | "step":"Teleport"           | no step "Teleport"
          "creditsGranted":2, | "creditsGranted":65536,     | from 0 to 65535, not 65536
          "creditsGranted":2, | "creditsGranted":-1,        | from 0 to 65535, not -1
          "creditsGranted":2, | "creditsGranted":2.5,       | must be a whole number
          "creditsGranted":2, | "creditsGranted":"2",       | not "2"
          "creditsGranted":2, | "granted":2,                | "creditsGranted" is missing
          "posted":           | "post":                     | "posted" is missing
          "end":true          | "end":false                 | the last line must say
          "steps":            | "steps":1                   | the last line must say
          """)
  void damageIsNamedAndNeverConforms(String before, String after, String message)
      throws IOException {
    assertInconclusive(
        validate(TEXT.replaceFirst(Pattern.quote(before), after)), "damaged at line", message);
  }

  @Test
  void twoTracesInOneFileDoNotConform() throws IOException {
    assertInconclusive(validate(TEXT + TEXT), "a file of its own");
  }

  @Test
  void inputPastTheLimitsIsRefused() throws IOException {
    assertInconclusive(
        validate(TEXT.replace("\"seq\":7,", "\"seq\":7,\"x\":" + "[".repeat(100_000))), "depth");
    assertInconclusive(
        validate(TEXT.replace("\"seq\":7,", "\"seq\":7,\"x\":\"" + "x".repeat(1 << 20) + "\",")),
        "length");
  }

  @Test
  void aHeaderAndAnEndAloneDoNotConform() throws IOException {
    assertThat(Reports.rules(validate(RUN.initiator().getFirst() + "\n{\"end\":true,\"steps\":0}")))
        .containsExactly("trace-end");
  }

  @Test
  void unusableFilesAreRefusedWithTheCause() {
    assertThatThrownBy(() -> validate("")).hasMessage("file0: the file is empty");
    assertThatThrownBy(() -> validate("hello\n")).isInstanceOf(UnreadableException.class);
    assertThatThrownBy(() -> validate(TEXT.replace("\"version\":1", "\"version\":2")))
        .hasMessageContaining("format version 2");
    assertThatThrownBy(() -> validate(TEXT.substring(TEXT.indexOf('\n'))))
        .hasMessageContaining("a trace starts with");
  }

  @Test
  void howTheFileWasSavedMakesNoDifference() throws IOException {
    List<String> expected = TextReport.lines(validate(TEXT));
    assertThat(expected.getFirst()).contains("conforms");
    for (byte[] saved :
        List.of(
            ("\uFEFF" + TEXT.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_8),
            ("\uFEFF" + TEXT).getBytes(StandardCharsets.UTF_16LE),
            TEXT.getBytes(StandardCharsets.UTF_16BE),
            ("\n" + TEXT.replace("\n", "  \n\n")).getBytes(StandardCharsets.UTF_8),
            TEXT.replace(",\"", ",\n  \"").getBytes(StandardCharsets.UTF_8),
            ("[" + TEXT.strip().replace("\n", ",\n") + "]").getBytes(StandardCharsets.UTF_8),
            Packing.compressed("gz", TEXT.getBytes(StandardCharsets.UTF_8)))) {
      assertThat(TextReport.lines(Run.validate(saved))).isEqualTo(expected);
    }
  }

  @Test
  void aForeignPolicyIsJudgedByTheEndpointLayerAlone() throws IOException {
    String otherGrants = TEXT.replace("\"sendCreditTarget\":2", "\"sendCreditTarget\":9");
    assertThat(validate(otherGrants).verdict()).isEqualTo(Verdict.VIOLATES);

    String foreign =
        otherGrants.replace("Reference/2", "Other").replaceAll(",\"sendCredits\":[^}]*", "");
    assertThat(validate(foreign).verdict()).isEqualTo(Verdict.CONFORMS);
    assertThat(
            validate(
                    foreign.replaceAll(
                        "\"creditsGranted\":[12],\"flags\"", "\"creditsGranted\":0,\"flags\""))
                .findings())
        .anyMatch(finding -> finding.rule().name().equals("last-credit"));
  }

  @Test
  void endsOfDifferentRunsAreNeitherComparedNorCalledConforming() throws IOException {
    Run other = Run.of(Scenario.plain(2, 2, 5));
    assertInconclusive(
        Run.validate(Run.bytes(RUN.initiator()), Run.bytes(other.listener())), "judged alone");
    Report both =
        Run.validate(
            Run.bytes(RUN.initiator()),
            Run.bytes(other.listener()),
            Run.bytes(other.initiator()),
            Run.bytes(RUN.listener()));
    assertThat(both.verdict()).isEqualTo(Verdict.CONFORMS);
    assertThat(both.connections()).hasSize(2);
  }

  @Test
  void controlCharactersInATraceStayText() throws IOException {
    String report =
        String.join(
            "\n",
            TextReport.lines(
                validate(TEXT.replace("\"fabric\":\"sim\"", "\"fabric\":\"\\u001b[2J\""))));
    assertThat(report).contains("\\u001b[2J").doesNotContain("\u001b");
  }

  @Test
  void anotherProgramsJsonInALogIsNoTrace() throws IOException {
    byte[] log = "Dec 1 10:00:00 host agent: {\"seq\":41}\n".getBytes(StandardCharsets.UTF_8);
    assertThat(Traces.recognises(Source.of("syslog", log))).isFalse();
  }
}
