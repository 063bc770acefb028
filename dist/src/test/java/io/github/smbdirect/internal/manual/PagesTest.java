package io.github.smbdirect.internal.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.smbdirect.internal.results.ObservationKind;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.IndentedCodeBlock;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The README and docs/ show what the product does. */
class PagesTest {
  private static final List<Page> PAGES = Page.all();
  private static final Path DOCS = Checkout.ROOT.resolve("docs");
  private static final Path README = Checkout.ROOT.resolve("README.md");

  /** {@code -Dpage=NAME.md} picks one. */
  @TestFactory
  @Tag("slow")
  Stream<DynamicTest> eachBlockDoesWhatItsMarkSays(@TempDir Path scratch) {
    List<Page> pages =
        PAGES.stream()
            .filter(page -> page.toString().endsWith(System.getProperty("page", "")))
            .toList();
    assertThat(pages).isNotEmpty();
    return pages.stream()
        .filter(page ->
            !page.find(FencedCodeBlock.class).isEmpty()
                || !page.find(IndentedCodeBlock.class).isEmpty())
        .map(page -> dynamicTest(page.toString(), () -> Blocks.check(page, scratch)));
  }

  @Test
  void whatTheTextNamesExists() {
    var mentions = new Mentions(PAGES);
    assertThat(PAGES.stream().flatMap(page -> mentions.faults(page).stream())).isEmpty();
  }

  @Test
  void theIndexLeadsToEachPage() {
    Page index = Page.read(DOCS.resolve("README.md"));
    List<Path> linked = index.localLinks().stream().map(index::target).toList();
    assertThat(
            PAGES.stream()
                .map(Page::file)
                .filter(file -> file.startsWith(DOCS) && !file.equals(index.file())))
        .isNotEmpty()
        .isSubsetOf(linked);
  }

  @Test
  void eachCommandIsListed() {
    assertThat(spans("README.md")).containsAll(Usage.COMMANDS);
  }

  @Test
  void eachModuleOfTheSpecificationIsListed() {
    assertThat(
            Checkout.files(".tla")
                .filter(file -> file.getParent().equals(Checkout.ROOT.resolve("spec")))
                .map(file -> file.getFileName().toString().replace(".tla", "")))
        .isNotEmpty()
        .isSubsetOf(spans("../spec/README.md").toList());
  }

  @Test
  void eachMavenModuleIsInTheArchitecture() {
    assertThat(
            Pattern.compile("<module>(.*)</module>")
                .matcher(Checkout.read(Checkout.ROOT.resolve("pom.xml")))
                .results()
                .map(module -> module.group(1) + "/"))
        .isNotEmpty()
        .isSubsetOf(spans("internals/architecture.md").toList());
  }

  private static Stream<String> spans(String page) {
    return Page.spans(Page.read(DOCS.resolve(page)).document()).stream();
  }

  /** Reports print such paths, and comments and scripts name them. */
  @Test
  void eachPageThatTheSourcesNameExists() {
    Pattern path = Pattern.compile("\\bdocs/[\\w/-]+\\.(md|png)(#[\\w-]+)?");
    Page top = Page.read(README);
    assertThat(
            Checkout.FILES.stream()
                .filter(file -> !file.toString().matches(".*\\.(gz|png|pcap|pcapng)"))
                .flatMap(file -> path.matcher(Checkout.read(file)).results())
                .map(MatchResult::group)
                .distinct())
        .isNotEmpty()
        .allSatisfy(link -> Mentions.checkLink(top, link));
  }

  @Test
  void eachKindOfObservationIsExplained() {
    assertThat(
            Stream.of("guides/validate.md", "reference/logs.md", "guides/explore.md")
                .flatMap(page -> spans(page)))
        .containsAll(
            EnumSet.complementOf(EnumSet.of(ObservationKind.ADVICE)).stream()
                .map(ObservationKind::toString)
                .toList());
  }

  /** Words are counted as wc counts them. */
  @Test
  void theManualStaysShort() {
    List<Path> files = Checkout.FILES.stream().filter(file -> file.startsWith(DOCS)).toList();
    assertThat(files).isNotEmpty().hasSizeLessThanOrEqualTo(40);
    assertThat(
            Stream.concat(Stream.of(README), files.stream())
                .filter(file -> file.toString().endsWith(".md"))
                .mapToInt(file -> Checkout.read(file).strip().split("\\s+").length)
                .sum())
        .as("words")
        .isLessThanOrEqualTo(25_000);
  }
}
