package io.github.smbdirect.internal.cli;

import static io.github.smbdirect.internal.cli.Samples.HUNG;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlOptionTest {

  @TempDir Path directory;

  @Test
  void thePageChangesNeitherTheOutputNorTheExitCodeAndMayBeWrittenAgain() throws IOException {
    Path page = directory.resolve("a report.html");
    Result plain = Result.of("validate", "--json", HUNG);
    for (int i = 0; i < 2; i++) {
      Result result = Result.of("validate", "--json", HUNG, "--html", page);
      assertThat(result.exit()).isEqualTo(plain.exit()).isEqualTo(1);
      assertThat(result.out()).isEqualTo(plain.out());
      assertThat(Files.readString(page)).contains("52,136 bytes unsent");
    }
  }

  @Test
  void evidenceThatIsNamedInThePlaceOfThePageSurvives() throws IOException {
    Path capture = Files.copy(HUNG, directory.resolve("hang.pcap.gz"));
    Result result = Result.of("validate", "--html", capture, HUNG);
    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains("would overwrite", "hang.pcap.gz");
    assertThat(capture).hasSameBinaryContentAs(HUNG);
  }

  @Test
  void aPlaceThatCannotBeWrittenIsRefusedBeforeTheWork() {
    Result missing = Result.of("check", "--deep", "--html", directory.resolve("no/such.html"));
    assertThat(missing.exit()).isEqualTo(2);
    assertThat(missing.err()).contains("no such file or directory").doesNotContain("checking");
    assertThat(Result.of("compare", HUNG, HUNG, "--html", directory).err())
        .contains("needs the name of a file");
    assertThat(Result.of("check", "--list", "--html", directory.resolve("a.html")).exit())
        .isEqualTo(2);
  }

  @Test
  void aFullDiskIsToldAfterTheReport() {
    Result result = Result.of("validate", HUNG, "--html", "/dev/full");
    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.out()).contains("violates");
    assertThat(result.err()).contains("/dev/full is incomplete");
  }

  @Test
  void thePageShowsTheRuleOfAnEditedSpecification() throws IOException {
    SpecFiles.bundled()
        .edited(
            "Credits.tla",
            "s.sendCredits = 1 => m.creditsGranted > 0",
            "s.sendCredits = 1 => m.creditsGranted > 4242")
        .writeTo(directory);
    Path page = directory.resolve("page.html");
    Result.of("validate", "--spec", directory, HUNG, "--html", page);
    assertThat(Files.readString(page)).contains(" > 4242");
  }
}
