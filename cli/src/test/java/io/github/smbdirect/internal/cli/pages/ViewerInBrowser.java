package io.github.smbdirect.internal.cli.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.PointerInput;
import org.openqa.selenium.interactions.Sequence;

/** The charts, the diagram and the detail of one run. */
class ViewerInBrowser extends PageTests {
  private static Object picture() {
    BROWSER.settle();
    return BROWSER.driver().executeScript("return document.querySelector('canvas').toDataURL()");
  }

  /** Drags from the middle of the first chart, over a tenth of it. */
  private static void drag(PointerInput.Kind kind) {
    WebElement chart = BROWSER.find(".u-over");
    BROWSER.driver().executeScript("arguments[0].scrollIntoView({block: 'center'})", chart);
    var pointer = new PointerInput(kind, kind.name());
    var middle = PointerInput.Origin.fromElement(chart);
    int tenth = chart.getRect().getWidth() / 10;
    BROWSER
        .driver()
        .perform(
            List.of(
                new Sequence(pointer, 0)
                    .addAction(pointer.createPointerMove(Duration.ZERO, middle, 0, 0))
                    .addAction(pointer.createPointerDown(0))
                    .addAction(pointer.createPointerMove(Duration.ZERO, middle, tenth / 2, 0))
                    .addAction(pointer.createPointerMove(Duration.ZERO, middle, tenth, 0))
                    .addAction(pointer.createPointerUp(0))));
    BROWSER.settle();
  }

  /** The charts' range and captions, the diagram and the detail are all of one step. */
  private static void assertAllAgree() {
    int frame = chosenPlace(".pane");
    assertThat((double) frame).isBetween(range()[0], range()[1]);
    assertThat(BROWSER.findAll("figcaption"))
        .hasSize(2)
        .allSatisfy(caption -> assertThat(caption.getText()).endsWith("after frame " + frame));
    assertThat(BROWSER.text(".detail h3")).startsWith("Frame " + frame + ":");
  }

  @Test
  @Tag("firefox")
  void aLinkOrAStepBringsTheMessageItsRuleAndItsBytesIntoView() {
    Path page = open("validate", HUNG);
    for (int[] window : WINDOWS) {
      BROWSER.view(window[0], window[1], false);
      BROWSER.open(page);
      follow("frame 2613");
      assertThat(BROWSER.text(CHOSEN)).contains("2613", "last-credit");
      assertThat(BROWSER.text(".chief").replace('\u00a0', ' '))
          .contains("Frame 2613: Data Transfer from the listener", "listener 1 \u2192 0")
          .contains("breaks last-credit", "3c 05 00 00 DataLength 1,340");
      assertThat(BROWSER.text(".detail"))
          .contains("s.sendCredits = 1 => m.creditsGranted > 0", "== 1 = 1 => 0 > 0");
      assertChosenIsInView(".pane");

      // The longest header, with the button at the window's lower edge.
      BROWSER.press(Keys.HOME);
      BROWSER.driver().executeScript("document.querySelector('.steps').scrollIntoView(false)");
      push("step");
      assertThat(BROWSER.text(".chief")).contains("Negotiate Response", "MaxFragmentedSize");
      assertChosenIsInView(".pane");
    }
  }

  @Test
  @Tag("firefox")
  void theDiagramAndTheDetailFollowAZoomOrAPanToElsewhere() {
    open("validate", HUNG);
    follow("frame 205");
    push("all");
    assertThat(range()).containsExactly(8, 2660);
    assertThat(chosenPlace(".pane")).isEqualTo(205);
    Object whole = picture();
    push("in");
    assertThat(shown()).isBetween(1100.0, 1500.0);
    assertThat(picture()).isNotEqualTo(whole);
    push("all");
    assertThat(picture()).isEqualTo(whole);

    drag(PointerInput.Kind.MOUSE);
    assertThat(shown()).isBetween(200.0, 330.0);
    int zoomed = chosenPlace(".pane");
    assertThat(zoomed).isBetween(1200, 1700);
    assertAllAgree();
    BROWSER.press(Keys.ARROW_LEFT, Keys.ARROW_LEFT, Keys.ARROW_LEFT, Keys.ARROW_LEFT);
    assertThat(chosenPlace(".pane")).isLessThan(zoomed);
    assertAllAgree();

    BROWSER.find("option[value=time]").click();
    assertThat(shown()).isBetween(1.19, 1.2);
  }

  @Test
  void aFingerZoomsTheChartAndSoDoesAKeyAfterAClickOnIt() {
    open("validate", HUNG);
    push("all");
    BROWSER.find("h1").click();
    new Actions(BROWSER.driver()).moveToElement(BROWSER.find(".u-over")).click().perform();
    assertThat(chosenPlace(".pane")).isBetween(1200, 1500);
    BROWSER.press("+");
    assertThat(shown()).isBetween(1100.0, 1500.0);

    BROWSER.view(390, 720, false);
    push("all");
    drag(PointerInput.Kind.TOUCH);
    assertThat(shown()).isBetween(200.0, 330.0);
    assertAllAgree();
  }

  @Test
  @Tag("firefox")
  void theAddressKeepsTheFrameAndAFrameThatIsNotThereIsSaidToBeMissing() {
    Path page = open("validate", HUNG);
    follow("frame 2613");
    push("step");
    assertThat(BROWSER.driver().getCurrentUrl()).endsWith("#frame=2614");
    BROWSER.driver().navigate().refresh();
    assertThat(chosenPlace(".pane")).isEqualTo(2614);
    assertChosenIsInView(".pane");

    goTo(".pane", 99999);
    assertThat(BROWSER.text(".notice")).contains("No frame 99999", "frames 8 to 2660");
    assertThat(chosenPlace(".pane")).isEqualTo(2614);
    goTo(".pane", 2655);
    assertThat(BROWSER.text(".notice"))
        .contains("no step at frame 2655", "nearest is at frame 2656");
    goTo(".pane", 2617);
    assertThat(BROWSER.text(".notice")).isEmpty();
    assertThat(BROWSER.driver().getCurrentUrl()).endsWith("#frame=2617");

    BROWSER.open(page, "#frame=99999");
    assertThat(BROWSER.text(".notice")).contains("No frame 99999");
    BROWSER.open(page, "#run=7&frame=x");
    assertThat(chosenPlace(".pane")).isEqualTo(2660);
  }

  @Test
  void goingBackReturnsToTheFirstView() {
    open("validate", HUNG);
    follow("frame 2613");
    BROWSER.driver().navigate().back();
    BROWSER.settle();
    assertThat(chosenPlace(".pane")).isEqualTo(2660);
    assertThat(BROWSER.text(".chief")).contains("Both ends ran out of credits.");
  }

  @Test
  void aFrameIsFoundInWhicheverConnectionHasIt() {
    Path page = open("validate", SMALL, HEALTHY, HUNG);
    BROWSER.open(page, "#run=2&frame=20");
    assertThat(BROWSER.find(".pane").getAttribute("aria-label")).contains("guest-small");
    goTo(".pane", 2613);
    assertThat(BROWSER.text(".notice")).contains("another connection", "lowcredit10");
    assertThat(chosenPlace(".pane")).isEqualTo(2613);
    goTo(".pane", 999_999);
    assertThat(BROWSER.text(".notice")).contains("No frame 999999");
  }

  @Test
  void theKeyboardAloneReachesAFindingAndMovesAndZooms() {
    open("validate", HUNG);
    BROWSER.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER);
    BROWSER.settle();
    assertThat(BROWSER.text(CHOSEN)).contains("205", "empty-in-train");
    double near = shown();
    BROWSER.press("+");
    assertThat(shown()).isLessThan(near);
    BROWSER.press(Keys.END, "p");
    assertThat(BROWSER.text(CHOSEN)).contains("2651");
    BROWSER.press(Keys.HOME, Keys.ARROW_DOWN);
    assertThat(BROWSER.text(".detail"))
        .contains("Negotiate Response from the listener", "fe 00 CreditsGranted 254");
  }

  @Test
  void itFitsAPhoneAndRedrawsInTheDark() {
    open("validate", HUNG);
    Object light = picture();
    BROWSER.view(1280, 800, true);
    BROWSER.settle();
    assertThat(picture()).isNotEqualTo(light);
    BROWSER.view(360, 800, true);
    assertThat(BROWSER.scrollsSideways()).isFalse();
    assertThat(BROWSER.find("canvas").getRect().getWidth()).isBetween(280, 360);
  }
}
