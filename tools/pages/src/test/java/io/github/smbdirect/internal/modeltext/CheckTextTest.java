package io.github.smbdirect.internal.modeltext;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.check.CheckReport;
import io.github.smbdirect.internal.check.Checker;
import io.github.smbdirect.internal.check.Model;
import io.github.smbdirect.internal.check.Outcome;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckTextTest {
  private static CheckReport check(SpecFiles spec, String name) throws Exception {
    List<Model> models = List.of(Model.named(spec, name));
    return CheckReport.of(new Checker(spec).check(models).getFirst());
  }

  @Test
  void aWitnessThatIsNeverReachedIsUnexpected() throws Exception {
    SpecFiles spec =
        SpecFiles.bundled()
            .edited("Models.tla", "{\"reader stalled\"}", "{\"reader stalled\", \"probes cross\"}");
    CheckReport report = check(spec, "stalled-readers");
    assertThat(report.outcomes().getFirst().result()).isEqualTo(Outcome.Result.HOLDS);
    assertThat(report.asExpected()).isFalse();
    assertThat(CheckText.lines(report, false)).contains("  NOT REACHED: probes cross");
  }

  @Test
  void aBrokenPolicyIsShownAsAChart() throws Exception {
    SpecFiles spec =
        SpecFiles.bundled().edited("Reference.tla", "Max(1, 2 - s.receiveCredits)", "0");
    CheckReport report = check(spec, "write-first");
    assertThat(report.asExpected()).isFalse();
    assertThat(String.join("\n", CheckText.lines(report, false)))
        .contains("UNEXPECTED", "grant 0", "-->", "This breaks KeepsToEndpoint")
        .doesNotContain("|->");
  }

  @Test
  void anEndlessRunShowsWhereItRepeats() throws Exception {
    CheckReport report = check(SpecFiles.bundled(), "reference-grants-one");
    assertThat(report.asExpected()).isTrue();
    assertThat(CheckText.lines(report, true))
        .anyMatch(line -> line.matches("  Steps \\d+ to \\d+ repeat for ever\\."));
  }
}
