package io.github.smbdirect.internal.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.internal.pages.Browser;
import io.github.smbdirect.internal.pages.Page;
import io.github.smbdirect.internal.playground.Explored;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

class SiteInBrowser {
  @RegisterExtension static final Browser BROWSER = new Browser();
  @TempDir static Path site;
  private static @Nullable Map<String, Page> whole;

  /** Writes the whole site, once. The tests that run in Firefox too do without it. */
  private static Map<String, Page> wholeSite() throws Exception {
    if (whole == null) {
      whole = new Site(SharedTools.SHARED).with(Lesson.values()).with(Explored.page()).pages();
      Site.write(whole, site);
    }
    return whole;
  }

  private static void open(Lesson lesson) throws Exception {
    Site.write(new Site(SharedTools.SHARED).with(lesson).pages(), site);
    BROWSER.open(site.resolve(lesson.id() + ".html"));
  }

  private static void follow(String words) {
    BROWSER.driver().findElement(By.partialLinkText(words)).click();
  }

  private static String reply(String typed) {
    BROWSER.find("[name=reply]").clear();
    BROWSER.find("[name=reply]").sendKeys(typed, Keys.ENTER);
    return verdict();
  }

  private static String verdict() {
    return BROWSER.text("[role=status]");
  }

  @Test
  void theLessonsLeadFromTheIndexToThePlaygroundAndFitAPhone() throws Exception {
    wholeSite();
    BROWSER.view(360, 720, false);
    BROWSER.open(site.resolve(Site.INDEX));
    assertThat(BROWSER.text(".lead")).contains("remote direct memory access");
    follow("posted receives");
    for (Lesson lesson : Lesson.values()) {
      assertThat(BROWSER.text("h1")).isEqualTo(lesson.outline().title());
      assertThat(BROWSER.scrollsSideways()).as(lesson.id()).isFalse();
      assertThat(
              BROWSER
                  .driver()
                  .executeScript(
                      "return [...document.querySelectorAll('main pre, main .scrolls')].filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.innerText)"))
          .as("what is cut off in " + lesson.id())
          .isEqualTo(List.of());
      follow("\u2192");
    }
    assertThat(BROWSER.driver().getTitle()).contains("playground");
  }

  @Test
  @Tag("firefox")
  void aTypedAnswerIsMarkedAsInTheTerminal() throws Exception {
    open(Lesson.NEGOTIATION);
    Question question = Lesson.NEGOTIATION.question(SharedTools.SHARED);
    for (String wrong : List.of("4096", "8 KiB", "1,364 B", "7", "1.5 MiB")) {
      assertThat(reply(wrong)).endsWith("No. " + question.judge(wrong).orElseThrow().reason());
    }
    assertThat(BROWSER.text(".question")).doesNotContain(question.explanation());
    for (String odd : QuestionTest.NO_ANSWER) {
      assertThat(reply(odd)).as(odd).isEqualTo("Give a whole number of bytes.");
    }
    for (String right : QuestionTest.RIGHT) {
      assertThat(reply(right)).as(right).endsWith("Right. " + question.explanation());
    }
    BROWSER.find("[name=reply]").sendKeys("0");
    assertThat(verdict()).isEmpty();
  }

  @Test
  @Tag("firefox")
  void eachChoiceHasItsOwnReasonWhichGoesWithIt() throws Exception {
    open(Lesson.LAST_CREDIT);
    List<String> verdicts = new ArrayList<>();
    for (WebElement choice : BROWSER.findAll("[name=reply]")) {
      choice.click();
      assertThat(verdict()).isEmpty();
      BROWSER.find("button").click();
      verdicts.add(verdict());
    }
    assertThat(verdicts)
        .satisfiesExactly(
            a -> assertThat(a).contains("No.", "on their way", "last-credit"),
            b -> assertThat(b).contains("No.", "grant-without-receive"),
            c -> assertThat(c).contains("Right."),
            d -> assertThat(d).contains("No.", "empty", "last-credit"));
  }

  @Test
  @Tag("firefox")
  void aPhoneShowsBothEndsOfACounterexampleTogether() throws Exception {
    BROWSER.view(390, 720, false);
    open(Lesson.LAST_CREDIT);
    WebElement counterexample = BROWSER.find(".ladder");
    BROWSER
        .driver()
        .executeScript("arguments[0].scrollIntoView({block: 'center'})", counterexample);
    assertThat(counterexample.getText()).contains("initiator", "listener", "empty, grants 0");
    assertThat(counterexample.findElements(By.cssSelector("th, td"))).allMatch(BROWSER::inView);
  }

  @Test
  void whatIsPressedSuitsAFinger() throws Exception {
    BROWSER.view(390, 720, false);
    for (Lesson lesson : List.of(Lesson.FRAGMENTS, Lesson.LAST_CREDIT)) {
      open(lesson);
      assertThat(BROWSER.findAll("button, input[size], .choice, summary, nav a, .further a"))
          .isNotEmpty()
          .allMatch(control -> control.getSize().getHeight() >= 44);
    }
  }

  /** Between them these lessons have each kind of exhibit and of question. */
  @ParameterizedTest
  @CsvSource({"1280, false", "1280, true", "390, false", "390, true"})
  void eachKindOfPageIsAccessible(int width, boolean dark) throws Exception {
    wholeSite();
    BROWSER.view(width, 720, dark);
    BROWSER.open(site.resolve(Site.INDEX));
    BROWSER.assertAccessible();
    BROWSER.open(site.resolve("negotiation.html"));
    reply("2048");
    BROWSER.assertAccessible();
    BROWSER.open(site.resolve("policy.html"));
    BROWSER.find("[name=reply]").sendKeys(Keys.SPACE, Keys.ENTER);
    assertThat(verdict()).contains("No.");
    BROWSER.assertAccessible();
    BROWSER.open(site.resolve("stall.html"));
    BROWSER.assertAccessible();
  }

  @Test
  void thePagesOfEarlierSitesKeepTheirNames() throws Exception {
    assertThat(wholeSite().keySet().stream().map(file -> file.replace(".html", "")))
        .contains(
            """
            index playground receives receives-engine negotiation credits credits-one-way \
            credits-without-grant-without-receive last-credit last-credit-limit-one \
            last-credit-without-last-credit fragments fragments-train keepalive keepalive-alive \
            keepalive-dead rdma rdma-read lifetime lifetime-set-up lifetime-teardown \
            lifetime-reference-early-destroy spec spec-doctored proof hang hang-b4 hang-report\
            """
                .split(" "));
  }

  @Test
  void anExhibitOpensItsWholeReportAndLeadsBack() throws Exception {
    wholeSite();
    BROWSER.open(site.resolve("hang.html"));
    follow("Step through it");
    assertThat(BROWSER.text("main")).containsIgnoringCase("both ends ran out of credits");
    follow("Back to");
    assertThat(BROWSER.text("h1")).contains("kernel hang");
  }

  @Test
  void everyLinkLeadsToAPageAndEveryInvitationToItsRound() throws Exception {
    Map<String, Page> pages = wholeSite();
    Set<String> rounds = new TreeSet<>();
    for (String file : pages.keySet()) {
      Matcher link =
          Pattern.compile("href=\"([\\w-]+\\.html)(#[\\w-]+)?\"")
              .matcher(Files.readString(site.resolve(file)));
      while (link.find()) {
        assertThat(pages).containsKey(link.group(1));
        Optional.ofNullable(link.group(2)).ifPresent(rounds::add);
      }
    }
    Set<String> shown = new HashSet<>();
    for (String round : rounds) {
      BROWSER.open(site.resolve("playground.html"), round);
      shown.add(BROWSER.text("main"));
    }
    BROWSER.open(site.resolve("playground.html"), "#no-such-round");
    assertThat(rounds).hasSizeGreaterThan(3);
    assertThat(shown.size()).isEqualTo(rounds.size());
    assertThat(shown.contains(BROWSER.text("main"))).isFalse();
  }

  @Test
  void anEarlierSiteIsReplacedButNoOtherFile(@TempDir Path other) throws Exception {
    Map<String, Page> pages = new Site(SharedTools.SHARED).with(Lesson.FRAGMENTS).pages();
    Site.write(pages, site);
    Site.write(pages, site);
    Path own = Files.writeString(other.resolve("fragments.html"), "<!DOCTYPE html><p>my report");
    assertThatThrownBy(() -> Site.write(pages, other))
        .hasMessageContaining("would overwrite " + own);
    assertThat(other.toFile().list()).containsExactly("fragments.html");
    assertThat(own).content().endsWith("my report");
  }
}
