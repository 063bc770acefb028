package io.github.smbdirect.internal.cli.pages;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The page of {@code check}. */
class CounterexampleInBrowser extends PageTests {
  @Test
  @Tag("firefox")
  void eachStepIsASentenceWithItsSideAndTheLastSaysWhatIsBroken() {
    Path page = open("check", "B3");
    assertThat(BROWSER.text("h1")).contains("B3: a last credit spent without a grant");
    assertThat(BROWSER.text(".card"))
        .contains("40 steps breaks NeverBothMute", "breaks the rule last-credit at step");
    BROWSER.view(390, 720, false);
    follow("Step through it");
    BROWSER.find(".changes summary").click();
    List<String> sentences = new ArrayList<>();
    for (int step = 1; step <= 40; step++) {
      assertThat(BROWSER.findAll(".ending")).isEmpty();
      push("step");
      sentences.add(BROWSER.text(".chief h3"));
      assertThat(sentences.getLast())
          .matches("Step " + step + ": The (initiator|listener)('s)? [a-z].*\\.")
          .doesNotContain("its own step");
      if (step % 13 == 0) {
        assertChosenIsInView(".pane");
      }
    }
    assertThat(sentences.getFirst()).endsWith("starts, and will behave as Linux 6.18.0.");
    assertThat(sentences.getLast()).contains("waits for a credit");
    assertThat(BROWSER.text(".ending"))
        .contains("NeverBothMute is now broken", "at least one end can send", "holds 0 credits");
    assertChosenIsInView(".pane");
    assertThat(BROWSER.text(".changes")).contains("policy.listener.job.at");
    assertThat(BROWSER.text(".whole")).isEqualTo("The whole state");
    push("step");
    assertThat(BROWSER.text(".notice")).isEqualTo("This is the last step.");

    BROWSER.view(1280, 800, false);
    BROWSER.open(page);
    push("next");
    assertThat(BROWSER.text(".detail"))
        .contains("breaks last-credit", "Credits in hand 1 \u2192 0");
    assertSoundInEveryView();
  }

  @Test
  void anEndlessRunShowsWhichStepsRepeat() {
    open("check", "A2");
    follow("go to its loop");
    assertThat(BROWSER.text(".chief")).contains("repeat for ever, and this is one of them");
    push("back");
    assertThat(BROWSER.text(".chief")).doesNotContain("repeat for ever");
    follow("go to its last step");
    assertThat(BROWSER.text(".ending")).contains("this run never ends");
  }

  @Test
  void everyStepOfTheSpecificationHasItsWords() {
    open("validate", SMALL);
    Set<String> steps = new TreeSet<>(Specification.bundled().steps().keySet());
    // Steps are made as records, or named as what a thread does next.
    Pattern made =
        Pattern.compile("(?:step \\|->|\\bop =|e\\.step =|<<|Then\\(\\w+,) ?\"([A-Z][a-z]\\w+)\"");
    SpecFiles.bundled()
        .files()
        .forEach((name, text) -> {
          if (name.matches(
              "(Fabric|System|Pairs|Literal|Linux|LinuxSender|LinuxLifecycle)\\.tla")) {
            made.matcher(text).results().forEach(step -> steps.add(step.group(1)));
          }
        });
    assertThat(steps).contains("Boot", "PutBack", "ReadOldStatus");
    // The first is nobody's step, and the second ends in a SendData.
    steps.removeAll(Set.of("Rest", "Post"));
    assertThat(BROWSER.driver().executeScript("return Object.keys(smbd.SENTENCES)"))
        .asInstanceOf(InstanceOfAssertFactories.LIST)
        .containsAll(steps);
  }
}
