package io.github.smbdirect.internal.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.regex.Pattern;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

record Chromium(ChromeDriver driver) implements Headless {
  private static final String CURE = "On Debian: apt install chromium chromium-driver";
  private static final Pattern ADDRESS = Pattern.compile("\"url\":\"([^\"]*)\"");

  static Chromium start() {
    var logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.WARNING);
    logs.enable(LogType.PERFORMANCE, Level.ALL);
    var options =
        new ChromeOptions()
            .setBinary(Headless.onPath(CURE, "chromium", "chromium-browser", "google-chrome"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
    var service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Headless.onPath(CURE, "chromedriver"));
    return new Chromium(new ChromeDriver(service.build(), options));
  }

  @Override
  public void view(int width, int height, boolean dark) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of(
            "features",
            List.of(Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light"))));
  }

  @Override
  public List<String> complaints() {
    List<String> found = new ArrayList<>();
    driver.manage().logs().get(LogType.BROWSER).forEach(entry -> found.add(entry.getMessage()));
    for (var entry : driver.manage().logs().get(LogType.PERFORMANCE)) {
      if (entry.getMessage().contains("\"Network.requestWillBeSent\"")) {
        ADDRESS
            .matcher(entry.getMessage())
            .results()
            .map(url -> url.group(1))
            .filter(Headless::isForeign)
            .forEach(url -> found.add("request for " + url));
      }
    }
    return found;
  }
}
