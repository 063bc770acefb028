package io.github.smbdirect.internal.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class QuestionTest {
  private static final Question NUMBER =
      Question.ofNumber("How large?", Question.Unit.BYTES, 2048, "It fits.", "Compare them.")
          .mistake(4096, "It would not fit.");
  private static final Question CHOICE = Question.ofChoices("Which?", choices(false, true, false));

  private static Question.Choice[] choices(boolean... right) {
    return IntStream.range(0, right.length)
        .mapToObj(i -> new Question.Choice("", right[i], "reason " + i))
        .toArray(Question.Choice[]::new);
  }

  /** The site's script is held to the same replies. */
  static final List<String> RIGHT =
      List.of(
          "2048",
          " 2048 ",
          "2,048",
          "2 048",
          "02048",
          "2048.",
          "2048 B",
          "2048b",
          "2,048 bytes",
          "2 KiB",
          "2k",
          "2.0 KB");

  static final List<String> NO_ANSWER =
      List.of(
          "",
          "b",
          "-2048",
          "20,48",
          "2.048",
          "2048 or 980",
          "2048 s",
          "2048 credits",
          "2048 bits",
          "0.1 KiB",
          "2048 constructor");

  @ParameterizedTest
  @FieldSource("RIGHT")
  void aNumberIsRightHoweverItIsTyped(String reply) {
    assertThat(NUMBER.judge(reply)).contains(new Question.Mark(true, "It fits."));
  }

  @ParameterizedTest
  @FieldSource("NO_ANSWER")
  void whatIsNoWholeNumberOfTheRightThingIsNotMarked(String reply) {
    assertThat(NUMBER.judge(reply)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "4096, It would not fit.",
    "4 KiB, It would not fit.",
    "0, That is too few. Compare them.",
    "1.5 KiB, That is too few. Compare them.",
    "2048 KiB, That is too many. Compare them.",
    "99999999999999999999999, That is too many. Compare them."
  })
  void aWrongNumberGetsAReason(String reply, String reason) {
    assertThat(NUMBER.judge(reply)).contains(new Question.Mark(false, reason));
  }

  @Test
  void aChoiceIsGivenByItsLetterAndHasItsOwnReason() {
    assertThat(Stream.of("b", "B", "b)", "(b)\r").map(CHOICE::judge))
        .containsOnly(Optional.of(new Question.Mark(true, "reason 1")));
    assertThat(CHOICE.judge("a")).contains(new Question.Mark(false, "reason 0"));
    assertThat(CHOICE.judge("c")).contains(new Question.Mark(false, "reason 2"));
    assertThat(Stream.of("d", "2", "ab", "").map(CHOICE::judge)).containsOnly(Optional.empty());
  }

  @Test
  void exactlyOneAnswerMustBeRight() {
    assertThatThrownBy(() -> Question.ofChoices("Which?", choices(true, true)))
        .hasMessageContaining("2 choices");
    assertThatThrownBy(() -> Question.ofChoices("Which?", choices(false)))
        .hasMessageContaining("0 choices");
    assertThatThrownBy(() -> NUMBER.mistake(2048, "")).hasMessageContaining("two meanings");
  }
}
