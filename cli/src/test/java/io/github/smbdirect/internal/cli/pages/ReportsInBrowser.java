package io.github.smbdirect.internal.cli.pages;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.cli.Result;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** What the page of {@code validate} says, and what it leaves as text. */
class ReportsInBrowser extends PageTests {
  private static final String MARKUP = "<img/src=x/onerror=alert(1)></script><b>&amp;";

  @Test
  @Tag("firefox")
  void theFirstScreenSaysWhyTheMountHungAndTheDiagramStartsThere() {
    open("validate", HUNG);
    assertThat(BROWSER.text("h1")).contains("failed");
    List<WebElement> cards = BROWSER.findAll(".card");
    assertThat(cards.get(0).getText())
        .contains("Both ends ran out of credits", "52,136 bytes unsent");
    assertThat(cards.get(1).getText()).contains("10 receives", "65,616 bytes");
    assertThat(cards.get(1).getRect().getY() + cards.get(1).getRect().getHeight()).isLessThan(600);
    assertThat(BROWSER.text(CHOSEN)).contains("2660", "9,256 to follow");
    assertThat(BROWSER.findAll(CHOSEN + " .starved")).hasSize(2);
    assertThat(cards.get(1).getText())
        .contains("B4 (a message larger than the receive pool)", "4a93d1ee2d02");
    assertThat(cards.get(1).findElement(By.cssSelector("a.step")).getText())
        .isEqualTo("frame 2660");
    assertThat(BROWSER.findAll(".finding").getLast().findElements(By.cssSelector("a.step")))
        .extracting(WebElement::getText)
        .containsExactly("frame 2613", "frame 2637", "frame 2651");
    assertSoundInEveryView();
  }

  @Test
  void aHealthyMountSaysWorkedFirstAndNothingOnItIsRed() {
    open("validate", HEALTHY);
    assertThat(BROWSER.driver().getTitle()).startsWith("worked");
    assertThat(BROWSER.text("h1")).contains("worked").doesNotContain("violates");
    assertThat(BROWSER.text(".detail")).contains("Negotiate Request");
    BROWSER.find(".finding a.step").click();
    assertThat(BROWSER.text(".detail")).contains("breaks last-credit, as healthy Linux does");
    assertThat(BROWSER.findAll(".bad, .row.broken, b.fault")).isEmpty();
    assertSoundInEveryView();
  }

  @Test
  @Tag("firefox")
  void aLogHasItsCauseNextStepAndAftermathApartAndCitesItsLines() throws IOException {
    Path log =
        Files.writeString(
            directory.resolve("dmesg.txt"),
            """
            [  90.000001] usb 1-1: new device
            [ 100.000001] ksmbd: smb_direct: Send error. status='WR flushed (5)', opcode=0
            [ 100.000002] ksmbd: smb_direct: disconnected
            [ 100.000003] ksmbd: Failed to send message: -107
            """);
    open("validate", log);
    assertThat(BROWSER.text("h2")).isEqualTo("The server's log");
    assertThat(BROWSER.findAll(".card.bad dt"))
        .extracting(WebElement::getText)
        .containsExactly("Cause", "Next step", "Aftermath", "Known bugs", "In the log");
    List<String> parts = BROWSER.findAll(".card.bad dd").stream().map(WebElement::getText).toList();
    assertThat(parts.get(0)).contains("ended at line 3").doesNotContain("Record", "ENOTCONN");
    assertThat(parts.get(1)).startsWith("Record a capture").doesNotContain("ENOTCONN");
    assertThat(parts.get(2)).contains("ENOTCONN", "line 4").doesNotContain("Record");
    assertThat(parts.get(4))
        .containsPattern("line 3\\s+smb_direct: disconnected")
        .containsPattern("line 4\\s+ksmbd: Failed to send message: -107")
        .doesNotContain("usb");
    assertSoundInEveryView();
  }

  @Test
  void splatsLeadAPageOfSeveralFilesAndEveryCardHasAHeadline() {
    open(
        "validate",
        SMALL,
        EVIDENCE.resolve("logs/splats.txt"),
        EVIDENCE.resolve("logs/windows.txt"));
    assertThat(BROWSER.text(".card")).startsWith("The kernel reports").contains("In the log");
    assertSoundInEveryView();
    assertThat(BROWSER.findAll(".card, .note"))
        .hasSizeGreaterThan(5)
        .allSatisfy(card ->
            assertThat(card.findElement(By.cssSelector("p > strong")).getText()).contains(" "));
  }

  @Test
  void theDetailGivesTheValueThatAPolicyExpected() throws IOException {
    Result.of("run", "--messages", 3, "--trace", directory);
    Path trace = directory.resolve("initiator.jsonl");
    Files.writeString(
        trace,
        Files.readString(trace).replaceFirst("(\"SendData\".*\"creditsGranted\"):255", "$1:254"));
    Path page = open("validate", trace);
    assertThat(BROWSER.text(".chief"))
        .contains("breaks reference-grant", "creditsGranted = 254 (expected 255)");
    assertSoundInEveryView();
    BROWSER.open(page, "#line=2");
    assertThat(BROWSER.text(".chief h3")).startsWith("Line 2: The initiator creates its queues");
  }

  @Test
  void aFailureThatExploreFindsHasTheSamePage() throws IOException {
    Path spec = Files.createDirectory(directory.resolve("spec"));
    SpecFiles.bundled()
        .edited(
            "Reference.tla",
            "Pool(p) == p.settings.receiveCreditMax + 1",
            "Pool(p) == p.settings.receiveCreditMax + 2")
        .writeTo(spec);
    Result found = Result.of("explore", "--runs", 1, "--spec", spec, "--out", directory);
    BROWSER.open(
        Path.of(
            found
                .out()
                .lines()
                .filter(line -> line.endsWith(".html"))
                .findFirst()
                .orElseThrow()
                .strip()));
    assertThat(BROWSER.text("h1")).contains("failed");
    assertThat(BROWSER.text(".card"))
        .contains("far end breaks reference-queues", "--seed 1 --moves");
    assertThat(BROWSER.text(".card a.step")).isEqualTo(BROWSER.text(".finding a.step"));
    BROWSER.find(".finding a.step").click();
    assertThat(BROWSER.text(".chief")).contains("breaks reference-queues", "(expected ");
    assertSoundInEveryView();
  }

  @Test
  void anAllowedRuleIsNoFaultInTheDiagramEither() {
    open(
        "validate",
        EVIDENCE.resolve("recordings/7.3-siw-over-grant.txt.gz"),
        "--allow",
        "grant-without-receive");
    follow("line 1051");
    assertThat(BROWSER.text(".chief")).contains("which you have allowed");
    assertThat(BROWSER.findAll(".chief .card.bad")).isEmpty();
  }

  @Test
  void aLastCreditThatCausedTheHangIsNotFiledAsUsual() {
    open("validate", MUTE);
    assertThat(BROWSER.text("main"))
        .contains("B3", "H1", "A MUST of MS-SMBD 3.1.5.1")
        .doesNotContain("Usual for Linux");
    assertThat(BROWSER.text(".card")).contains("H1 (two last credits that cross)");
    WebElement figures =
        BROWSER.driver().findElement(By.xpath("//details[starts-with(summary, 'Negotiated')]"));
    figures.findElement(By.tagName("summary")).click();
    assertThat(figures.getText())
        .contains("initiator time out of credit 126.1 s", "initiator out of credit at the end yes");
  }

  @Test
  void aFindingOpensTheViewOfTheEndThatRecordedIt() {
    open("validate", EVIDENCE.resolve("recordings/7.3-siw-over-grant.txt.gz"));
    follow("line 1057");
    assertThat(BROWSER.text("[name=run] option:checked")).contains("the listener's view");
    assertThat(BROWSER.text(".detail")).contains("The listener breaks grant-without-receive");
  }

  @Test
  void aLongTraceGivesASmallPageWithEveryStepAroundItsFinding() throws IOException {
    Result.of("run", "--credits", 4, "--messages", 5000, "--trace", directory);
    Path trace = directory.resolve("listener.jsonl");
    List<String> lines = new ArrayList<>(Files.readAllLines(trace));
    assertThat(2 * lines.size()).as("steps of both ends").isGreaterThan(80_000);
    int doctored =
        IntStream.range(lines.size() / 2, lines.size())
            .filter(i -> lines.get(i).contains("\"SendData\""))
            .findFirst()
            .orElseThrow();
    lines.set(doctored, lines.get(doctored).replace("\"flags\":0", "\"flags\":6"));
    Files.write(trace, lines);

    assertThat(Files.size(open("validate", directory.resolve("initiator.jsonl"), trace)))
        .isLessThan(10_000_000);
    follow("line " + (doctored + 1));
    assertThat(BROWSER.text(".detail"))
        .contains("of the listener's trace", "breaks unknown-flags", "06 00 Flags 0x0006");
    BROWSER.press(Keys.PAGE_UP, Keys.PAGE_UP, Keys.PAGE_UP);
    assertThat(BROWSER.findAll(".row.stretch")).isEmpty();
    goTo(".pane", doctored / 2);
    assertThat(BROWSER.text(CHOSEN)).contains("left out");
  }

  @Test
  void aLogFullOfMarkupShowsAsText() throws IOException {
    String name = MARKUP.replace('/', '_');
    Path log =
        Files.writeString(
            directory.resolve(name),
            """
            [ 1.0] CIFS: VFS: smbd_ia_open:1 Fast Registration Work Requests %1$s
            [ 1.1] ksmbd: smb_direct: MinVersion: 256, MaxVersion: 256, CreditRequested: 0, MaxSendSize: 1364, MaxRecvSize: 1364, MaxFragmentedSize: 1048576 %1$s
            [ 1.2] %1$s \u202e <!--
            """
                .formatted(MARKUP));
    for (Object[] command :
        List.of(new Object[] {"validate", log}, new Object[] {"compare", log, log})) {
      open(command);
      BROWSER
          .driver()
          .executeScript("document.querySelectorAll('details').forEach(d => d.open = true)");
      assertThat(BROWSER.text("main")).contains(MARKUP, name).doesNotContain("\u202e");
      assertThat(BROWSER.driver().getTitle()).contains(name);
      assertThat(BROWSER.findAll("img, main b, main script")).isEmpty();
    }
  }

  @Test
  void markupInATraceShowsAsTextInTheDiagram() throws IOException {
    Result.of("run", "--messages", 1, "--trace", directory);
    Path trace = directory.resolve("initiator.jsonl");
    Files.writeString(
        trace,
        Files.readString(trace)
            .replace("\"sim\"", '"' + MARKUP + '"')
            .replaceFirst("\"SUCCESS\"", '"' + MARKUP + '"'));
    open("validate", trace);
    assertThat(BROWSER.text("h2")).contains(MARKUP);
    goTo(".pane", 7);
    assertThat(BROWSER.text(".detail")).contains(MARKUP);
    assertThat(BROWSER.findAll("img")).isEmpty();
  }
}
