package io.github.smbdirect.internal.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The ways in which a check can come out wrong. The command's own test runs the whole catalogue.
 */
class CheckerTest {
  private static CheckReport check(SpecFiles spec, String name, String... stepsSought)
      throws Exception {
    List<Model> models = List.of(Model.named(spec, name));
    return new CheckReport(new Checker(spec).check(models), List.of(stepsSought), Duration.ZERO);
  }

  @Test
  void anActionThatNoModelTakesIsUnexpected() throws Exception {
    CheckReport report = check(SpecFiles.bundled(), "stalled-readers", "SendData", "PostRead");
    assertThat(report.stepsNotTaken()).containsExactly("PostRead");
    assertThat(report.asExpected()).isFalse();
  }

  @Test
  void anEvaluationErrorIsNotTakenForTheExpectedFailure() throws Exception {
    SpecFiles spec =
        SpecFiles.bundled()
            .edited("Waivers.tla", "Waived(s, e)          == TRUE", "Waived(s, e) == s.nowhere");
    CheckReport report = check(spec, "without-last-credit");
    assertThat(report.outcomes().getFirst().result()).isEqualTo(Outcome.Result.ERROR);
    assertThat(report.outcomes().getFirst().error()).contains("nowhere");
    assertThat(report.asExpected()).isFalse();
  }
}
