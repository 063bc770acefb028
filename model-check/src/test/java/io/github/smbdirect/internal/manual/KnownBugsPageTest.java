package io.github.smbdirect.internal.manual;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.bugs.BugFiles;
import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Writes the entries of docs/reference/bugs.md from spec/bugs/. */
class KnownBugsPageTest {
  private static final Path PAGE = Path.of("../docs/reference/bugs.md");
  private static final SpecFiles SPEC = SpecFiles.bundled();
  private static final BugFiles BUGS = BugFiles.BUNDLED;

  private static Stream<String> named(String pattern) {
    return SPEC.files().keySet().stream()
        .filter(file -> file.matches("bugs/(" + pattern + ")\\.txt"))
        .map(file -> file.replaceAll("bugs/|\\.txt", ""))
        .sorted();
  }

  private static String entry(String bug) {
    return "### %s\n\n**%s** %s"
        .formatted(bug, sentence("%s.", BUGS.summary(bug)), BUGS.field(bug, "about"));
  }

  private static String entryWithKernels(String bug) {
    return entry(bug)
        + "\n\n"
        + GeneratedPage.joined(
            " ",
            sentence("Affects %s.", BUGS.affects(bug)),
            sentence("Came with %s.", BUGS.field(bug, "cause")),
            sentence("%s.", BUGS.field(bug, "status")),
            BUGS.field(bug, "note"));
  }

  private static String sentence(String form, String words) {
    String text = form.formatted(words);
    return words.isEmpty() ? "" : text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
  }

  @Test
  void thePageShowsTheBugsAsTheyAre() throws IOException {
    GeneratedPage.assertHas(
        PAGE,
        Map.of(
            "today",
            named("H\\d+|[a-z-]+").map(KnownBugsPageTest::entry).collect(joining("\n\n")),
            "reported",
            named("B\\d+")
                .sorted(comparingInt(bug -> Integer.parseInt(bug.substring(1))))
                .map(KnownBugsPageTest::entryWithKernels)
                .collect(joining("\n\n"))));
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
