package io.github.smbdirect.internal.results;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SectionTest {
  @Test
  void theSectionsComeApartWhereverTheyWerePut() {
    Phrase reason = Phrase.of("It is full. %s", Section.NEXT_STEP.of("Enlarge it."));
    Observation one =
        ObservationKind.DISCONNECT
            .observed(
                "it ended.%s %s It did so %s.",
                Section.AFTERMATH.of("a send failed."), reason, Figure.count("times", 2, "time"))
            .advising("Record it.");
    assertThat(one.paragraphs())
        .containsExactly(
            "it ended. It is full. It did so 2 times.",
            "Next step: Enlarge it. Record it.",
            "Aftermath, not the cause: a send failed.");
    assertThat(one.figures()).containsEntry("times", 2L);
  }
}
