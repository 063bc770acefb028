package io.github.smbdirect.internal.bugs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Writes the entries of docs/reference/bugs.md from spec/bugs/. The text before them is kept. */
class KnownBugsPageTest {
  private static final Path PAGE = Path.of("../docs/reference/bugs.md");
  private static final String MARK =
      "<!-- KnownBugsPageTest writes the rest from spec/bugs/. -->\n";
  private static final SpecFiles SPEC = SpecFiles.bundled();
  private static final BugFiles BUGS = BugFiles.BUNDLED;

  private static String entry(String bug) {
    String summary = BUGS.summary(bug);
    String text =
        "\n## %s\n\n**%s.** %s"
                .formatted(
                    bug,
                    summary.substring(0, 1).toUpperCase(Locale.ROOT) + summary.substring(1),
                    BUGS.field(bug, "about"))
            + part(" Rule: [%1$s](rules/%1$s.md).", bug, "rule")
            + part("\n\nIn the model: %s", bug, "story")
            + "\n\n- **Affects:** "
            + BUGS.affects(bug)
            + part("\n- **Came with:** %s", bug, "cause")
            + part("\n- **Fix:** %s", bug, "fix")
            + part(" %s", bug, "note");
    return text + "\n";
  }

  private static String part(String form, String bug, String key) {
    String value = BUGS.field(bug, key);
    return value.isEmpty() ? "" : form.formatted(value);
  }

  @Test
  void thePageShowsTheBugsAsTheyAre() throws IOException {
    String old = Files.readString(PAGE);
    String page =
        SPEC.files().keySet().stream()
            .filter(file -> file.startsWith("bugs/B"))
            .map(file -> file.replaceAll("bugs/|\\.txt", ""))
            .sorted(Comparator.comparing(bug -> Integer.parseInt(bug.substring(1))))
            .map(KnownBugsPageTest::entry)
            .collect(Collectors.joining("", old.substring(0, old.indexOf(MARK)) + MARK, ""));
    if (Boolean.getBoolean("redraw")) {
      Files.writeString(PAGE, page);
    }
    assertThat(Files.readString(PAGE))
        .as(
            "docs/reference/bugs.md is stale. Run: mvn -pl model-check test -Dtest=KnownBugsPageTest -Dredraw")
        .isEqualTo(page);
  }

  @Test
  void eachCommitStandsOnceInTheSpecification() {
    Pattern commit = Pattern.compile("\\b[0-9a-f]{12}\\b");
    assertThat(
            SPEC.files().values().stream()
                .flatMap(text -> commit.matcher(text).results())
                .map(MatchResult::group))
        .isNotEmpty()
        .doesNotHaveDuplicates();
  }

  @Test
  void aReportCitesEachBugOfOthersWithACommit() {
    assertThat(EnumSet.complementOf(EnumSet.of(KnownBug.H1, KnownBug.H2)))
        .allSatisfy(
            bug -> assertThat(bug.toString()).matches(bug.name() + " \\(.+; .*[0-9a-f]{12}.*\\)"));
  }
}
