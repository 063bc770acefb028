package io.github.smbdirect.internal.pages;

import static j2html.TagCreator.img;
import static j2html.TagCreator.p;
import static j2html.TagCreator.rawHtml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import j2html.tags.DomContent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class PageInBrowser {
  @RegisterExtension static final Browser BROWSER = new Browser();
  private static final String MARKUP =
      "</script><!--<script>document.title='ran'</script><img src=x>&amp;\"'";

  @TempDir Path directory;

  private void open(Page page) throws IOException {
    Path file = directory.resolve("page.html");
    page.write(file);
    BROWSER.open(file);
  }

  @Test
  @Tag("firefox")
  void markupInTheTitleTheContentAndTheDataStaysText() throws IOException {
    DomContent paragraph = p(MARKUP);
    open(new Page(MARKUP).with(paragraph).withData("data", MARKUP));
    assertThat(BROWSER.driver().getTitle()).isEqualTo(MARKUP);
    assertThat(BROWSER.text("main")).isEqualTo(MARKUP);
    assertThat(
            BROWSER
                .driver()
                .executeScript("return JSON.parse(document.getElementById('data').textContent)"))
        .isEqualTo(MARKUP);
  }

  @Test
  void aScriptThatSlippedIntoTheContentWouldNotRun() throws IOException {
    open(new Page("ours").with(rawHtml("<script>document.title='ran'</script>")));
    assertThat(BROWSER.driver().getTitle()).isEqualTo("ours");
    assertThat(BROWSER.complaints()).anyMatch(line -> line.contains("Content Security Policy"));
  }

  @Test
  @Tag("firefox")
  void theTestsNoticeAScriptThatFailsAndTheSizeAndSchemeThatTheySet() throws IOException {
    BROWSER.view(390, 720, true);
    BROWSER.open(
        Files.writeString(
            directory.resolve("throws.html"), "<!DOCTYPE html><script>absent()</script>"));
    assertThat(
            BROWSER
                .driver()
                .executeScript(
                    "return `${innerWidth} ${innerHeight} ${matchMedia('(prefers-color-scheme: dark)').matches}`"))
        .isEqualTo("390 720 true");
    assertThat(BROWSER.complaints()).anyMatch(line -> line.contains("absent"));
  }

  @Test
  void theTestsNoticeWhatIsOutOfViewOrHardToRead() throws IOException {
    open(
        new Page("faulty")
            .with(
                p("pale").withId("top").withStyle("color: #eee; margin-bottom: 900px"),
                p("far").withId("below")));
    assertThat(BROWSER.inView(BROWSER.find("#top"))).isTrue();
    assertThat(BROWSER.inView(BROWSER.find("#below"))).isFalse();
    assertThatThrownBy(BROWSER::assertAccessible).hasMessageContaining("color-contrast at #top");
  }

  @Test
  void theTestsNoticeARequest() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("plain.html"),
            "<!DOCTYPE html>" + img().withSrc("other.png").render());
    BROWSER.open(file);
    assertThat(BROWSER.complaints()).anyMatch(line -> line.matches("request for .*other.png"));
  }
}
