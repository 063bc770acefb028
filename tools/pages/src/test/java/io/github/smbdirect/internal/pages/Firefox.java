package io.github.smbdirect.internal.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.openqa.selenium.bidi.browsingcontext.BrowsingContext;
import org.openqa.selenium.bidi.module.LogInspector;
import org.openqa.selenium.firefox.FirefoxCommandContext;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;

/** It reports what scripts throw or log. Requests are watched in Chromium only. */
record Firefox(FirefoxDriver driver, BlockingQueue<String> console) implements Headless {
  static Firefox start() {
    var options =
        new FirefoxOptions()
            .setBinary(
                Headless.onPath("On Debian: apt install firefox-esr", "firefox-esr", "firefox")
                    .toPath())
            .addArguments("-headless")
            .addPreference("network.dns.disabled", true)
            .enableBiDi();
    var service =
        new GeckoDriverService.Builder()
            .usingDriverExecutable(Headless.onPath("conda-forge has it.", "geckodriver"))
            // The colour scheme is a preference, which only the browser's own context may set.
            .withEnvironment(Map.of("MOZ_REMOTE_ALLOW_SYSTEM_ACCESS", "1"));
    var firefox =
        new Firefox(new FirefoxDriver(service.build(), options), new LinkedBlockingQueue<>());
    var log = new LogInspector(firefox.driver);
    log.onJavaScriptException(entry -> firefox.console.add(entry.getText()));
    log.onConsoleEntry(entry -> firefox.console.add(entry.getText()));
    return firefox;
  }

  @Override
  public void view(int width, int height, boolean dark) {
    new BrowsingContext(driver, driver.getWindowHandle()).setViewport(width, height);
    driver.setContext(FirefoxCommandContext.CHROME);
    driver.executeScript(
        "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', arguments[0])",
        dark ? 0 : 1);
    driver.setContext(FirefoxCommandContext.CONTENT);
  }

  @Override
  public List<String> complaints() {
    List<String> found = new ArrayList<>();
    console.drainTo(found);
    return found;
  }
}
