package io.github.smbdirect.internal.evidence.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The pages that reports send their readers to say what the product does. */
class ManualTest {
  private static final Path DOCS = Path.of("..", "docs", "reference");
  private static final List<Rule> RULES = Specification.bundled().rules();

  private static boolean hasPage(Rule rule) {
    return Set.of(Rule.Level.MUST, Rule.Level.SHOULD).contains(rule.level());
  }

  @Test
  void eachRulesPageQuotesTheSpecification() throws IOException {
    for (Rule rule : RULES.stream().filter(ManualTest::hasPage).toList()) {
      String page = Files.readString(DOCS.resolve("rules/" + rule.name() + ".md"));
      assertThat(page.replaceAll("(?<!\n)\n> ", " "))
          .startsWith(
              "# %s\n\n> %s\n\n%s, MS-SMBD %s. `%s` in [spec/%s]"
                  .formatted(
                      rule.name(),
                      rule.text(),
                      rule.level(),
                      rule.section(),
                      rule.definition(),
                      rule.file()))
          .contains("**Why it matters.**", "**Evidence.**", "**Linux.**");
    }
  }

  @Test
  void theIndexHasARowForEachRuleAndNoOther() throws IOException {
    assertThat(Files.readAllLines(DOCS.resolve("rules/README.md")))
        .filteredOn(line -> line.matches("\\| [\\[`].*"))
        .containsExactlyInAnyOrderElementsOf(RULES.stream().map(ManualTest::row).toList());
  }

  private static String row(Rule rule) {
    return hasPage(rule)
        ? "| [%s](%s.md) | %s | %s |"
            .formatted(rule.name(), rule.name(), rule.level(), rule.section())
        : "| `%s` | %s | %s | %s |"
            .formatted(rule.name(), rule.level(), rule.section(), rule.text());
  }

  @Test
  void noPageOutlivesItsRule() throws IOException {
    try (Stream<Path> pages = Files.list(DOCS.resolve("rules"))) {
      assertThat(
              pages
                  .map(page -> page.getFileName().toString())
                  .filter(name -> !name.equals("README.md")))
          .isSubsetOf(
              RULES.stream().filter(ManualTest::hasPage).map(rule -> rule.name() + ".md").toList());
    }
  }
}
