package io.github.smbdirect.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.RemoteWebDriver;

/**
 * A headless browser for the tests of one class: register it as a static extension. It is Chromium,
 * or Firefox with {@code -Dbrowser=firefox}; the tests of the main paths have the tag "firefox". A
 * test fails if a page writes to the console, or asks for anything but a page's own file.
 */
public final class Browser implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
  /** Held, or its level would be collected with it. It warns of DevTools bindings that we skip. */
  private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

  private static final String AUDIT =
      """
      axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => arguments[0](
        violations
          .filter(({impact}) => impact === "serious" || impact === "critical")
          .flatMap(({id, nodes}) => nodes.map((at) => `${id} at ${at.target}: ${at.failureSummary}`))))
      """;

  /** The part that a scrolling box or another element hides is not in view either. */
  private static final String IN_VIEW =
      """
      const node = arguments[0];
      const {left, top, right, bottom} = node.getBoundingClientRect();
      const isAt = (y) => document.elementFromPoint((left + right) / 2, y);
      const shows = (y) => isAt(y) !== null && (node.contains(isAt(y)) || isAt(y).contains(node));
      return bottom > top && left > -1 && right < innerWidth + 1
        && shows(top + 2) && shows(bottom - 2);
      """;

  private Headless headless;
  private RemoteWebDriver driver;

  @Override
  public void beforeAll(ExtensionContext context) {
    SELENIUM.setLevel(Level.SEVERE);
    headless =
        switch (System.getProperty("browser", "chromium")) {
          case "chromium" -> Chromium.start();
          case "firefox" -> Firefox.start();
          default -> throw new AssertionError("-Dbrowser takes chromium or firefox");
        };
    driver = headless.driver();
    driver.manage().timeouts().scriptTimeout(Duration.ofMinutes(2));
    view(1280, 800, false);
    complaints();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    List<String> complaints = complaints();
    Pattern.compile("undefined|NaN|\\[object ")
        .matcher((String) driver.executeScript("return document.body?.innerText ?? ''"))
        .results()
        .forEach(slip -> complaints.add("the page shows " + slip.group()));
    view(1280, 800, false);
    assertThat(complaints).as("console errors, requests and slips").isEmpty();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (driver != null) {
      driver.quit();
    }
  }

  /** Returns the console's errors and the requests since the last call. */
  public List<String> complaints() {
    return headless.complaints();
  }

  public RemoteWebDriver driver() {
    return driver;
  }

  public void open(Path file) {
    open(file, "");
  }

  /** Loads a file afresh. {@code fragment} is empty or starts with "#". */
  public void open(Path file, String fragment) {
    driver.get("about:blank");
    driver.get(file.toUri() + fragment);
  }

  /** Sets the window's size and colour scheme. */
  public void view(int width, int height, boolean dark) {
    headless.view(width, height, dark);
  }

  public WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  public List<WebElement> findAll(String selector) {
    return driver.findElements(By.cssSelector(selector));
  }

  /** Returns the visible text of the first match. */
  public String text(String selector) {
    return find(selector).getText();
  }

  /** Types at whatever has the focus. */
  public void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Waits until the page has drawn what it had scheduled. */
  public void settle() {
    driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))");
  }

  /** Tells whether the page is wider than its window. */
  public boolean scrollsSideways() {
    settle();
    return (Boolean)
        driver.executeScript(
            "return document.documentElement.scrollWidth > document.documentElement.clientWidth");
  }

  /** Tells whether a reader sees the whole of an element without scrolling. */
  public boolean inView(WebElement element) {
    settle();
    return (Boolean) driver.executeScript(IN_VIEW, element);
  }

  /** Fails if axe-core finds a serious or critical fault in the page as it now stands. */
  public void assertAccessible() {
    settle();
    if (driver.executeScript("return window.axe === undefined").equals(true)) {
      driver.executeScript(Resources.read(Browser.class, "/axe.min.js"));
    }
    assertThat((List<?>) driver.executeAsyncScript(AUDIT)).as("axe-core's findings").isEmpty();
  }

  public void screenshot(Path png) throws IOException {
    settle();
    Files.write(png, driver.getScreenshotAs(OutputType.BYTES));
  }
}
