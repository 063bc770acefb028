package io.github.smbdirect.internal.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each check of the manual can fail. */
class FaultyPagesTest {
  private static final Mentions MENTIONS = new Mentions(List.of());

  private static Page page(String text) {
    return Page.of(Checkout.ROOT.resolve("docs/internals/spec.md"), text);
  }

  /** A slash between spaces is a line end. The commands that are refused name no address. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sh / ls                                                   | is no mark
          ' / ls'                                                   | is no mark
          sh not-run=lazy / ls                                      | the reason
          sh not-run=root / echo "                                  | matching
          sh not-run=root / sudo ./smbdirect validate --jsn x       | --jsn
          sh not-run=root / ./smbdirect run                         | --trace
          sh not-run=minutes / ./smbdirect check B99                | B99
          sh not-run=root / smbdirect validate --allow no-rule x    | no-rule
          sh not-run=server / ./smbdirect probe HOST --case none    | no case or group
          sh not-run=lab / lab/run --kernal mainline test           | --kernal
          sh not-run=lab / lab/run interop no-scenario              | no-scenario
          sh not-run=lab / lab/run exec rxe ./smbdirect run --x     | --trace
          sh not-run=minutes / mvn -Pnone verify                    | a profile
          sh ci / testing/faults/run --slowly                       | --slowly
          sh run / cat absent                                       | the exit code
          sh run exit=1 / echo fine                                 | the exit code
          sh run / echo one / ``` / ```text output / two            | the page shows
          sh run / echo one two / ``` / ```text output / one        | the page shows
          sh run / echo one / ``` / ```text output / ...            | something to compare
          text output / one                                         | a block that is run
          sh run / true                                             | a program that may be run
          sh run / echo $(true)                                     | not to contain
          sh run / ./smbdirect connect                              | a listen before
          sh run / ./smbdirect probe                                | own listener
          sh run / ./smbdirect gateway --to=                        | own listener
          sh run / ./smbdirect run --trace out --address=           | own listener
          java compile / SmbDirect.off();                           | cannot find symbol
          tla from=spec/Credits.tla / HasCredit(s, m) == TRUE       | in the file
          text by=LICENSE / anything                                | spec.md
          """)
  void aFaultyBlockFails(String block, String complaint, @TempDir Path scratch) {
    Page page = page("```" + block.replace(" / ", "\n") + "\n```");
    assertThatThrownBy(() -> Blocks.check(page, scratch))
        .hasMessageStartingWith("docs/internals/spec.md:")
        .hasMessageContaining(complaint);
  }

  /** Names are cut in two, since this file is among the sources. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [a](absent.md)           | [a](models.md)
          [a](models.md#absent)    | [a](models.md#properties)
          ![a](absent.png)         | [a](#reading-a-rule)
          `validate --jsn`         | `validate --json`
          `check B99`              | `check NAME`
          `./smbdirect check`      | `./smbdirect`
          `--no-su+ch-flag`        | `--policy FILE`
          `spec/Absent.tla`        | `spec/*.tla`
          `NoSu+chTest`            | `FaultyPagesTest`
          """)
  void aFaultyMentionIsFound(String faulty, String sound) {
    assertThat(MENTIONS.faults(page(faulty.replace("+", "")))).hasSize(1);
    assertThat(MENTIONS.faults(page(sound))).isEmpty();
  }
}
