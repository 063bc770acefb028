package io.github.smbdirect.internal.playground;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.pages.Browser;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

class PlaygroundInBrowser {
  @RegisterExtension static final Browser BROWSER = new Browser();
  private static final String WON = "Goal reached";

  @TempDir static Path directory;

  @BeforeAll
  static void writeThePage() throws IOException {
    Explored.page().write(directory.resolve("playground.html"));
  }

  /** Opens a round in a tab that has played none. */
  private static void open(String id) {
    BROWSER.open(directory.resolve("playground.html"));
    BROWSER.driver().executeScript("sessionStorage.clear()");
    BROWSER.open(directory.resolve("playground.html"), "#" + id);
  }

  /** A student scrolls to a button that the console covers. */
  private static void click(String selector) {
    WebElement target = BROWSER.find(selector);
    BROWSER.driver().executeScript("arguments[0].scrollIntoView({block: 'center'})", target);
    target.click();
    BROWSER.settle();
  }

  /** Takes each button's name as a screen reader says it. */
  private static void play(String... moves) {
    for (String move : moves) {
      click("#board button[aria-label^='" + move + "']");
    }
  }

  /** A hint puts the focus on its move. */
  private static void winByKeyboard(String id) {
    BROWSER.press(("h" + Keys.ENTER).repeat(Explored.round(id).distances().getFirst()));
  }

  private static String message() {
    return BROWSER.text("#message");
  }

  private static String refusal() {
    return BROWSER.text("#refusal");
  }

  private static String fact(String role, String name) {
    return BROWSER.text("." + role + "-end [data-fact=" + name + "]").replace('\n', ' ');
  }

  @Test
  @Tag("firefox")
  void aStudentLeavesBothEndsMuteAndIsStoppedByTheFix() {
    open("both-mute");
    play(
        "Client, Send no data, Grant 0, breaks a rule",
        "Client, Deliver",
        "Server, Receives",
        "Client, Receives");
    assertThat(message()).doesNotContain(WON);
    play("Client, Receives");
    assertThat(message()).contains(WON + " in 5 moves");
    assertThat(fact("initiator", "credits")).isEqualTo("0");
    assertThat(fact("listener", "buffers")).isEqualTo("posted posted");

    assertThat(BROWSER.text("#onward")).isEqualTo("Try it against the fix");
    click("#onward");
    assertThat(BROWSER.driver().getCurrentUrl()).endsWith("#both-mute-fixed");
    assertThat(BROWSER.text("#verdict")).startsWith("It cannot be done");
    play("Client, Send no data, Grant 0, forbidden");
    assertThat(BROWSER.inView(BROWSER.find("#replay"))).isTrue();
    click(".close");
    click("#replay");
    assertThat(message()).contains("stops at move 1 of 5");
    assertThat(refusal()).contains("Forbidden", "last-credit");
  }

  @Test
  void aSendIsDrawnOnTheWireAndCanBeUndoneAndRedone() {
    open("free-play");
    String start = BROWSER.text("#board");
    play("Client, Receives", "Client, Send data, Grant 1");
    assertThat(BROWSER.text(".from-initiator .packet")).contains("first fragment", "grants 1");
    assertThat(fact("initiator", "buffers")).isEqualTo("granted free");
    play("Client, Deliver");
    assertThat(fact("listener", "credits")).isEqualTo("1");

    click("#undo");
    assertThat(fact("listener", "credits")).isEqualTo("0");
    assertThat(BROWSER.findAll(".packet")).hasSize(1);
    BROWSER.press("uuu");
    assertThat(BROWSER.text("#board")).isEqualTo(start);
    BROWSER.press("yyyy");
    assertThat(fact("listener", "credits")).isEqualTo("1");

    click("#history li:first-child button");
    play("Client, Receives");
    assertThat(BROWSER.findAll("#history li")).hasSize(2);
  }

  @Test
  void aForbiddenMoveNamesItsRuleAndChangesNothing() {
    open("free-play");
    String start = BROWSER.text("#board");
    play("Client, Send data, Grant 1, forbidden");
    click("#refusal summary");
    assertThat(refusal())
        .contains(
            "The client may not send a first fragment",
            "grant-without-receive",
            "MS-SMBD 3.1.5.9",
            "GrantIsBacked(s, m) ==",
            "posted = 0")
        .doesNotContain("last-credit");
    assertThat(BROWSER.text("#board")).isEqualTo(start);
    assertThat(BROWSER.findAll("#history li")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1280, 800", "390, 720"})
  @Tag("firefox")
  void aRefusalHidesNoMoveAndCanBeClosed(int width, int height) {
    BROWSER.view(width, height, false);
    open("free-play");
    play("Client, Send data, Grant 0, forbidden");
    assertThat(BROWSER.inView(BROWSER.find("#refusal"))).isTrue();
    assertThat(BROWSER.findAll(".move")).hasSizeGreaterThan(10).allMatch(BROWSER::inView);
    BROWSER.find(".close").click();
    assertThat(refusal()).isEmpty();
    BROWSER.press(Keys.ENTER);
    assertThat(refusal()).as("the focus is back on the move").contains("last-credit");
    BROWSER.press(Keys.ESCAPE);
    assertThat(refusal()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "both-mute, Client, send-without-credit",
    "linux-mute, Server, send-without-credit",
    "stall, Client, send-without-credit",
    "stall, Server, no rule forbids a Send",
    "no-receive, Client, connection is broken"
  })
  void afterAWinASendCanBeTried(String id, String end, String why) {
    open(id);
    winByKeyboard(id);
    play(end + ", Can it still send?");
    assertThat(refusal()).contains(why);
    assertThat(message()).contains(WON);
  }

  @Test
  @Tag("firefox")
  void aReloadKeepsTheGameAndTheWins() {
    open("both-mute");
    winByKeyboard("both-mute");
    click("#onward");
    play("Client, Receives", "Client, Send no data, Grant 1", "Client, Deliver");
    click("#undo");
    String board = BROWSER.text("#board");
    BROWSER.driver().navigate().refresh();
    assertThat(BROWSER.text("#board")).isEqualTo(board);
    click("#redo");
    assertThat(fact("listener", "credits")).isEqualTo("1");
    click("#replay");
    assertThat(message()).startsWith("The replay stops");
  }

  @Test
  void aKeptGameThatDoesNotFitIsFollowedAsFarAsItGoes() {
    open("free-play");
    BROWSER
        .driver()
        .executeScript(
            """
            sessionStorage['playground stall'] = '{';
            sessionStorage['playground free-play'] =
                JSON.stringify({win: [], path: ['0 POST Post 1 receive', 'gone'], made: 2});
            """);
    BROWSER.driver().navigate().refresh();
    assertThat(BROWSER.findAll("#history li")).hasSize(1);
  }

  @Test
  void whatIsPressedSuitsAFinger() {
    BROWSER.view(390, 720, false);
    open("both-mute");
    play("Client, Send no data, Grant 0", "Server, Send data, Grant 0");
    assertThat(BROWSER.findAll("button:not([hidden]), summary, nav a"))
        .hasSizeGreaterThan(20)
        .allMatch(it -> it.getSize().getHeight() >= 44 && it.getSize().getWidth() >= 44);
  }

  @ParameterizedTest
  @CsvSource({"1280, false", "1280, true", "390, false", "390, true"})
  void thePageIsAccessible(int width, boolean dark) {
    BROWSER.view(width, 720, dark);
    open("both-mute");
    play("Client, Send no data, Grant 0", "Server, Send data, Grant 0");
    BROWSER.assertAccessible();
    open("over-grant");
    winByKeyboard("over-grant");
    BROWSER.assertAccessible();
  }

  @Test
  void eachChallengeIsWonByKeyboardAndItsReplayLosesAgainstTheFix() {
    for (String id : ChallengeTest.WINNABLE) {
      open(id);
      winByKeyboard(id);
      assertThat(message()).as(id).contains(WON, Explored.round(id).about().moral());
      if (!id.equals("free-play")) {
        BROWSER.press(Keys.ENTER);
        BROWSER.settle();
        click("#replay");
        assertThat(message()).as(id).startsWith("The replay").doesNotContain(WON);
        assertThat(BROWSER.text("main")).doesNotContain("undefined", "null", "false");
      }
    }
  }

  @Test
  void aReplaySaysWhereTheFixedKernelActsDifferently() {
    open("linux-mute");
    winByKeyboard("linux-mute");
    click("#onward");
    click("#replay");
    assertThat(message())
        .containsPattern("differs: .* holds the last credit back. Before: .* granting 0");
  }

  @Test
  void aDeadEndSaysHowFarToGoBack() {
    open("broken-train");
    play("Client, Sender", "Client, Deliver", "Server, Writer");
    assertThat(message()).doesNotContain("No way");
    play("Server, Writer");
    assertThat(message()).contains("No way to the goal");
    play("Server, Deliver");
    BROWSER.press("h");
    assertThat(message()).endsWith("Undo 2 moves.");
  }

  @Test
  void aLinkToNoChallengeSaysSoAsText() {
    open("<b>nothing");
    assertThat(BROWSER.text("#title")).isEqualTo("Free play");
    assertThat(message()).contains("There is no challenge", "nothing");
    assertThat(BROWSER.findAll("#message b")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"free-play", "both-mute", "stall"})
  void aPhonesFirstScreenShowsTheChallengeAndTheBoard(String id) {
    BROWSER.view(390, 720, false);
    open(id);
    assertThat(BROWSER.inView(BROWSER.find("#challenges [aria-current]"))).isTrue();
    assertThat(BROWSER.inView(BROWSER.find(".wire"))).isTrue();
  }

  @Test
  void thePageFitsAPhoneAndFollowsItsColours() {
    open("over-grant");
    String light = BROWSER.find("body").getCssValue("background-color");
    BROWSER.view(360, 700, true);
    assertThat(BROWSER.find("body").getCssValue("background-color")).isNotEqualTo(light);
    winByKeyboard("over-grant");
    assertThat(fact("listener", "buffers")).contains("missing");
    assertThat(BROWSER.scrollsSideways()).isFalse();
    open("free-play");
    play("Client, Send it all at once, Grant 2");
    assertThat(BROWSER.scrollsSideways()).isFalse();
  }
}
