package io.github.smbdirect.internal.cli;

import static io.github.smbdirect.internal.cli.Samples.CAPTURES;
import static io.github.smbdirect.internal.cli.Samples.HEALTHY;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BisectTest {

  @ParameterizedTest
  @CsvSource({
    "6.12-siw-guest-small.pcap.gz, 0",
    "6.12-rxe-lowcredit10-8k.pcap.gz, 0",
    "6.12-siw-lowcredit10.pcap.gz, 1",
    "7.3-siw-locks-255.pcap.gz, 1",
    "7.3-siw-killed.pcap.gz, 1",
    "README.md, 125",
    "missing.pcap, 125"
  })
  void theOutcomeDecides(String file, int exit) {
    assertThat(Result.of("validate", "--bisect", CAPTURES.resolve(file)).exit()).isEqualTo(exit);
  }

  @Test
  void neitherACutFileNorATypingErrorBlamesACommit() throws IOException {
    byte[] whole = Files.readAllBytes(CAPTURES.resolve("6.12-rxe-lowcredit10-8k.pcap.gz"));
    assertThat(
            Result.withInput(Arrays.copyOf(whole, whole.length / 2), "validate", "--bisect", "-")
                .exit())
        .isEqualTo(125);
    assertThat(Result.withInput(whole, "validate", "--bisect", "--alow", "-").exit())
        .isEqualTo(125);
  }

  @Test
  void rulesThatWereNotJudgedAreListedOnRequest() {

    assertThat(Result.of("validate", HEALTHY).out()).doesNotContain("not judged");
    assertThat(Result.of("validate", "--verbose", HEALTHY).out())
        .contains("not judged: connection-state");
  }
}
