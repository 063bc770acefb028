package io.github.smbdirect.internal.cli.pages;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.cli.Result;
import io.github.smbdirect.internal.pages.Browser;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** What the tests of the reports' pages share. */
abstract class PageTests {
  @RegisterExtension static final Browser BROWSER = new Browser();
  static final Path EVIDENCE = Path.of("../trace-validation/src/test/resources");
  static final Path HUNG = EVIDENCE.resolve("captures/6.12-siw-lowcredit10.pcap.gz");
  static final Path MUTE = EVIDENCE.resolve("captures/7.3-siw-H1.pcapng");
  static final Path SMALL = EVIDENCE.resolve("captures/6.12-siw-guest-small.pcap.gz");

  /** It works, and breaks last-credit as healthy Linux does. */
  static final Path HEALTHY = EVIDENCE.resolve("captures/7.3-siw-lowcredit3-2k.pcap.gz");

  static final String CHOSEN = ".row[aria-selected=true]";
  static final List<int[]> WINDOWS = List.of(new int[] {1280, 800}, new int[] {390, 720});

  @TempDir Path directory;

  Path open(Object... command) {
    Path page = directory.resolve("page.html");
    Result result =
        Result.of(Stream.concat(Stream.of(command), Stream.of("--html", page)).toArray());
    assertThat(result.err()).contains("wrote ");
    BROWSER.open(page);
    return page;
  }

  static void follow(String link) {
    BROWSER.driver().findElement(By.linkText(link)).click();
    BROWSER.settle();
  }

  static void push(String button) {
    BROWSER.find("[data-do=" + button + "]").click();
  }

  /** Types a number into the box of the pane that a selector names. */
  static void goTo(String pane, long place) {
    WebElement box = BROWSER.find(pane + " [name=place]");
    box.clear();
    box.sendKeys(String.valueOf(place), Keys.ENTER);
  }

  static int chosenPlace(String pane) {
    return Integer.parseInt(BROWSER.text(pane + " " + CHOSEN + " .place"));
  }

  /** Returns the two ends of what the charts show. */
  static double[] range() {
    Matcher range =
        Pattern.compile("([\\d.]+) (?:s )?to ([\\d.]+)").matcher(BROWSER.text(".range"));
    assertThat(range.find()).isTrue();
    return new double[] {Double.parseDouble(range.group(1)), Double.parseDouble(range.group(2))};
  }

  static double shown() {
    return range()[1] - range()[0];
  }

  /** The chosen row, and its detail's heading, rules and bytes, need no scrolling. */
  static void assertChosenIsInView(String pane) {
    assertThat(BROWSER.inView(BROWSER.find(pane + " " + CHOSEN))).as("the row").isTrue();
    assertThat(BROWSER.findAll(pane + " .chief > *"))
        .isNotEmpty()
        .allSatisfy(part -> assertThat(BROWSER.inView(part)).as(part.getText()).isTrue());
  }

  /** Looks at the page wide and light, and then narrow and dark, with everything unfolded. */
  static void assertSoundInEveryView() {
    BROWSER
        .driver()
        .executeScript("document.querySelectorAll('details').forEach(d => d.open = true)");
    BROWSER.assertAccessible();
    BROWSER.view(360, 720, true);
    assertThat(BROWSER.scrollsSideways()).as("scrolls sideways").isFalse();
    BROWSER.assertAccessible();
    // A code is followed by its bug's name, unless it is a model's name.
    assertThat(BROWSER.text("main").replaceAll("(?m)(^|model )[BH]\\d+:", ""))
        .doesNotContainPattern("(?<![-\\w/])[ABH]\\d{1,2}(?![-\\w]| \\()");
    BROWSER.view(1280, 800, false);
  }
}
