package io.github.smbdirect.internal.cli.pages;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.cli.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The page of {@code compare}. */
class ComparisonInBrowser extends PageTests {
  private static final String A = ".pane:first-child";
  private static final String B = ".pane:last-child";

  private static String carried(String pane) {
    return BROWSER.text(pane + " .chief > p").replaceFirst("\\. Credits.*", "");
  }

  @Test
  void whatMattersComesFirstUnderShortHeadings() {
    open("compare", SMALL.toAbsolutePath(), HUNG.toAbsolutePath());
    assertThat(BROWSER.driver().getTitle()).startsWith("A worked, B failed");
    assertThat(BROWSER.findAll("h1, h2, h3")).noneMatch(heading -> heading.getText().contains("/"));
    assertThat(BROWSER.inView(BROWSER.find(".card.bad"))).isTrue();
    List<WebElement> rows =
        BROWSER.findAll("main > * tbody tr").stream()
            .filter(row -> row.findElements(By.xpath("ancestor::*[@id='steps']")).isEmpty())
            .filter(WebElement::isDisplayed)
            .toList();
    assertThat(rows).hasSizeBetween(2, 10);
    assertThat(rows.getFirst().getText()).isEqualTo("initiator CreditsRequested 255 10");
    assertSoundInEveryView();
  }

  @Test
  @Tag("firefox")
  void theRunThatHasTheFocusMovesAndTheOtherGoesToTheSameRequest() {
    open("compare", HEALTHY, HUNG);
    assertThat(chosenPlace(B)).isEqualTo(2660);
    BROWSER.find(B + " " + CHOSEN).click();
    BROWSER.press("n");
    assertThat(BROWSER.text(B + " " + CHOSEN)).contains("205", "empty-in-train");
    BROWSER.press(Keys.ARROW_UP);
    assertThat(carried(A)).contains("2nd SMB2 WRITE request").isEqualTo(carried(B));
    assertChosenIsInView(A);
    assertChosenIsInView(B);

    goTo(B, 2613);
    assertThat(chosenPlace(B)).isEqualTo(2613);
    BROWSER.driver().navigate().refresh();
    assertThat(chosenPlace(B)).isEqualTo(2613);

    BROWSER.find(A + " " + CHOSEN).click();
    BROWSER.press(Keys.HOME, Keys.ARROW_DOWN);
    assertThat(BROWSER.text(B + " " + CHOSEN)).contains("Negotiate Response");
    for (int i = 0; i < 12; i++) {
      BROWSER.press(Keys.PAGE_DOWN);
      if (carried(A).contains("SMB2")) {
        assertThat(carried(B)).isEqualTo(carried(A));
      }
    }
    assertThat(chosenPlace(B)).isGreaterThan(60);
  }

  @Test
  void aRequestThatTheOtherRunLacksIsSaidToBeMissing() {
    open("compare", SMALL, HUNG);
    assertThat(chosenPlace(B)).isEqualTo(2660);
    assertThat(BROWSER.text(A + " .notice"))
        .containsPattern(
            "A shows no \\d+.. SMB2 WRITE request. This is its \\d+.. SMB2 WRITE request");
    assertThat(carried(A)).contains("WRITE request");
  }

  @Test
  void itDrawsAConnectionThatFailedAndTellsOfTroubleOnTheOthers() throws IOException {
    Path both = directory.resolve("both.pcapng");
    Files.write(both, Files.readAllBytes(MUTE));
    Result.of(
        "run",
        "--fabric",
        "iwarp",
        "--trace",
        directory,
        "--capture",
        directory.resolve("next.pcapng"));
    Files.write(
        both, Files.readAllBytes(directory.resolve("next.pcapng")), StandardOpenOption.APPEND);
    open("compare", SMALL, both);
    assertThat(BROWSER.text("main"))
        .contains("neither can ever send again", "those of the busiest that went wrong")
        .doesNotContainIgnoringCase("On another connection");
    open("compare", SMALL, zip(MUTE, HUNG));
    assertThat(BROWSER.text("main")).containsIgnoringCase("On another connection");
  }

  private Path zip(Path... files) throws IOException {
    Path archive = directory.resolve("several.zip");
    try (var out = new ZipOutputStream(Files.newOutputStream(archive))) {
      for (Path file : files) {
        out.putNextEntry(new ZipEntry(file.getFileName().toString()));
        Files.copy(file, out);
      }
    }
    return archive;
  }

  @Test
  void runsAreSaidToAgreeOnlyInWhatBothShow() throws IOException {
    open("compare", SMALL, SMALL);
    assertThat(BROWSER.text("main")).contains("agree in every setting", "time without credit");
    Path log = directory.resolve("one.log");
    Files.writeString(log, "[ 50.100000] CIFS: VFS: RDMA transport established\n");
    open("compare", SMALL, log);
    assertThat(BROWSER.text("main")).contains("cannot be compared").doesNotContain("agree");
  }

  @Test
  void aReplayIsAlignedByCountAndALogHasNothingToDraw() {
    open("compare", "--replay", HUNG);
    goTo(A, 2017);
    assertThat(BROWSER.text(A + " .detail")).contains("breaks last-credit", "WRITE request");
    assertThat(carried(B)).contains("message of the initiator");
    assertThat(BROWSER.text(B + " .notice")).isEmpty();
    open("compare", EVIDENCE.resolve("logs/7.3-rxe-guest-small.dmesg.txt.gz"), HUNG);
    follow("frame 2660");
    assertThat(BROWSER.findAll("canvas")).hasSize(2);
    assertChosenIsInView(".pane");
  }
}
