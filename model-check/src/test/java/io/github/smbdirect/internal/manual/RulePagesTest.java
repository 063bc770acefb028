package io.github.smbdirect.internal.manual;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.bugs.BugFiles;
import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.tla.source.Rule;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Writes a page under docs/reference/rules for each module that has rules. */
class RulePagesTest {
  private static final Path PAGES = Path.of("../docs/reference/rules");
  private static final SpecFiles SPEC = SpecFiles.bundled();
  private static final List<Rule> RULES = Rule.readAll(SPEC);
  private static final String READING =
      "([reading $1](../../internals/spec.md#our-readings-of-ms-smbd))";

  /** ReadWrite.tla has read-write.md. */
  private static Path page(Rule rule) {
    String words = rule.file().replaceAll("(?<=[a-z])(?=[A-Z])", "-").toLowerCase(Locale.ROOT);
    return PAGES.resolve(words.replace(".tla", ".md"));
  }

  private static String entry(Rule rule) {
    return GeneratedPage.joined(
        "\n\n",
        "## " + rule.name(),
        rule.text().replaceAll("\\((A\\d+)\\)", READING),
        GeneratedPage.joined(" ", note(rule), bugs(rule)),
        "%s, section %s: [`%s`](../../../spec/%s)"
            .formatted(rule.level(), rule.section(), rule.definition(), rule.file()));
  }

  /** Returns the second paragraph of the rule's comment, if it has one. */
  private static String note(Rule rule) {
    return SPEC.text(rule.file())
        .lines()
        .skip(rule.line())
        .takeWhile(line -> line.startsWith("\\*"))
        .map(line -> line.substring(2).strip())
        .dropWhile(line -> !line.isEmpty())
        .collect(joining(" "))
        .strip();
  }

  private static String bugs(Rule rule) {
    return Stream.of(KnownBug.values())
        .map(KnownBug::name)
        .filter(bug -> BugFiles.BUNDLED.field(bug, "rule").equals(rule.name()))
        .map(bug ->
            "See [%s (%s)](../bugs.md#%s)."
                .formatted(bug, BugFiles.BUNDLED.summary(bug), bug.toLowerCase(Locale.ROOT)))
        .collect(joining(" "));
  }

  @Test
  void eachPageShowsTheRulesOfItsModule() throws IOException {
    for (var page : RULES.stream().collect(groupingBy(RulePagesTest::page)).entrySet()) {
      String entries = page.getValue().stream().map(RulePagesTest::entry).collect(joining("\n\n"));
      GeneratedPage.assertHas(page.getKey(), Map.of("rules", entries));
    }
  }

  @Test
  void noPageOutlivesItsModule() throws IOException {
    try (Stream<Path> pages = Files.list(PAGES)) {
      assertThat(pages).hasSameElementsAs(RULES.stream().map(RulePagesTest::page).toList());
    }
  }

  @Test
  void aNoteIsNoPartOfTheTextThatReportsShow() {
    assertThat(RULES)
        .filteredOn(rule -> !note(rule).isEmpty())
        .isNotEmpty()
        .allSatisfy(rule -> assertThat(rule.text()).doesNotContain(note(rule)).endsWith("."));
  }
}
