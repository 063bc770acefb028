package io.github.smbdirect.internal.evidence.recording;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.validation.Reports;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RealRecordingsTest {
  private static final Path FILES = Path.of("src", "test", "resources", "recordings");
  private static final Path CAPTURE = FILES.resolve("6.12-siw-small.pcap.gz");
  private static final String SMALL = "recordings/6.12-siw-small.txt.gz";
  private static final String USUAL = "violates negotiate-receive:initiator:1";

  private static String outcome(String name) throws IOException {
    return Script.outcome(Validator.bundled().validate(FILES.resolve(name + ".txt.gz")));
  }

  @Test
  void bothEndsOfAMountAreOneConnectionWithTheCapturesMessages() throws IOException {
    Report report = Script.judge(Reports.storedText(SMALL));
    ConnectionReport captured = Validator.bundled().validate(CAPTURE).connections().getFirst();
    assertThat(Script.outcome(report)).isEqualTo(USUAL);
    assertThat(report.connections())
        .singleElement()
        .satisfies(recorded -> {
          assertThat(recorded.messages()).isEqualTo(captured.messages());
          assertThat(recorded.messagesOf(Side.LISTENER)).isPositive();
          assertThat(recorded.title()).contains("initiator (cifs) and the listener (ksmbd)");
          assertThat(captured.notJudged()).contains("grant-without-receive");
          assertThat(recorded.notJudged()).doesNotContain("grant-without-receive");
        });
  }

  @Test
  void theLedgersAgreeWithTheCaptureUntilOneFieldDiffers() throws IOException {
    String text = Reports.storedText(SMALL);
    assertThat(Agreement.differences(Script.source(text), CAPTURE)).isEmpty();
    String doctored = text.replaceFirst("(c1 send\\(n=9,.*header=)ff", "$1fe");
    assertThat(Agreement.differences(Script.source(doctored), CAPTURE))
        .singleElement()
        .asString()
        .startsWith("the listener's messages at the listener of connection 1: number 9 ");
  }

  @Test
  void anEditedModuleIsConvictedInBothRoles() throws IOException {
    assertThat(outcome("7.3-siw-over-grant"))
        .matches(
            USUAL + " grant-without-receive:initiator:\\d+ grant-without-receive:listener:\\d+");
  }

  @Test
  void aHangIsExplained() throws IOException {
    assertThat(outcome("6.12-siw-hang"))
        .endsWith(" stall reassembly-exceeds-receives")
        .doesNotContain("grant-without-receive");
  }

  @Test
  void aLateStartAndAnOverrunConvictOfNothingNew() throws IOException {
    assertThat(outcome("7.3-siw-joined")).isEqualTo("inconclusive gap");
    assertThat(outcome("7.3-siw-overrun")).isEqualTo("inconclusive gap");
  }
}
