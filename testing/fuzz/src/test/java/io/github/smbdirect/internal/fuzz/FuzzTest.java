package io.github.smbdirect.internal.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FuzzTest {
  private static final int RUNS = 3000;

  static List<String> names() {
    return Fuzz.NAMES;
  }

  /** A seed that is turned away at the door would leave its parser unfuzzed. */
  @ParameterizedTest
  @MethodSource("names")
  void everySeedIsParsedAndAnEmptyInputIsNot(String name) throws IOException {
    Target target = Fuzz.target(name);
    List<byte[]> seeds = target.seeds();
    assertThat(seeds).isNotEmpty();
    for (byte[] seed : seeds) {
      assertThat(target.run(seed)).as("seed %d", seeds.indexOf(seed)).isTrue();
    }
    assertThat(target.run(new byte[0])).isFalse();
  }

  @Test
  @Tag("slow")
  void aShortSeededRunFindsNothing(@TempDir Path directory) throws Exception {
    Campaign.Result result =
        Campaign.Run.start("all", directory, Campaign.Length.SHORT, "-seed=1", "-runs=" + RUNS)
            .await();
    String log = Files.readString(result.log(), ISO_8859_1);
    assertThat(result.clean()).as(log.substring(Math.max(0, log.length() - 30_000))).isTrue();
    assertThat(result.executions()).isEqualTo(RUNS);
    assertThat(result.cpu()).isPositive();
    assertThat(result.edges()).isGreaterThan(3000);
  }
}
