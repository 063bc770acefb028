package io.github.smbdirect.internal.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds what the prose says of each exhibit to what the product shows. */
class LessonsTest {
  private static final LessonTools TOOLS = SharedTools.SHARED;

  /** Returns a lesson on one line, without the arrows of its diagrams. */
  private static String text(Lesson lesson) throws Exception {
    return String.join(" ", LessonText.of(lesson, TOOLS)).replaceAll(" *<?-{2,}>? *| +", " ");
  }

  /** These answers were worked out from MS-SMBD and the documents, without the product. */
  @ParameterizedTest
  @CsvSource({
    "receives, 3",
    "negotiation, 2048",
    "credits, 3",
    "last-credit, c",
    "fragments, 2320",
    "keepalive, 38",
    "rdma, 1",
    "lifetime, 9",
    "spec, d",
    "proof, b",
    "hang, 49",
    "stall, 75",
    "policy, d"
  })
  void theProductGivesTheRightAnswerAndEachWrongOneHasItsOwnReason(String lesson, String answer)
      throws Exception {
    Question question = Lesson.named(lesson).question(TOOLS);
    assertThat(question.answer()).isEqualTo(answer);
    assertThat(question.mistakes().values()).hasSizeGreaterThanOrEqualTo(3).doesNotHaveDuplicates();
  }

  @Test
  void theThirdSendFindsNoReceiveAndTheFourthIsFlushed() throws Exception {
    assertThat(text(Lesson.RECEIVES))
        .containsSubsequence("2 10 SUCCESS", "3 10 RECEIVER_NOT_READY", "4 10 FLUSHED")
        .containsSubsequence("1 100 SUCCESS", "2 101 REMOTE_INVALID_REQUEST")
        .containsSubsequence("1 posts 1 receive 0", "1 posts 1 receive 1", "Negotiate Request")
        .contains("Then it posts 5: 4 that it grants");
  }

  @Test
  void eachSizeThatTheNegotiationChangesHasItsReason() throws Exception {
    assertThat(text(Lesson.NEGOTIATION))
        .contains(
            "54 05 00 00 PreferredSendSize = 1,364",
            "may make 1,024 4,096",
            "size of its receives 4,096 1,024",
            "credits that it holds 10 0",
            "must keep to 1,024",
            "will ever need 8,192 bytes. To save memory it makes its receives only 4,096");
  }

  @Test
  void theListenerGrantsWhenTheInitiatorRunsLow() throws Exception {
    assertThat(text(Lesson.CREDITS))
        .containsSubsequence("2 100 B, grants 0", "1 200 B, grants 0", "1 empty, grants 3", "300 B")
        .contains("down to 1, the listener grants 3", "0 0 empty, grants 1 0 2 TLC found");
  }

  @Test
  void theMuteEndsHaveReceivesAndEveryLastCreditOfOursGrants() throws Exception {
    String text = text(Lesson.LAST_CREDIT);
    assertThat(text).containsSubsequence("0 2 empty, grants 0 0 2", "0 2 posts 1 receive 0 2 TLC");
    assertThat(text.substring(text.indexOf("With a limit of 1")))
        .containsSubsequence("0 empty, grants 2", "0 100 B, grants 1", "0 200 B, grants 1")
        .contains("first Send grant 2, when the limit is 1?")
        .doesNotContain("grants 0");
  }

  @Test
  void aTrainCountsDown() throws Exception {
    assertThat(text(Lesson.FRAGMENTS))
        .containsSubsequence(
            "1,340 B, 1,660 follow", "1,340 B, 320 follow", "320 B", "hands up 3,000 B")
        .contains("18 00 00 00 DataOffset = 24");
  }

  @Test
  void aKeepaliveIsAnsweredOrTheReplyTimerFires() throws Exception {
    assertThat(text(Lesson.KEEPALIVE))
        .containsSubsequence(
            "120 s 8 empty, grants 0, keepalive",
            "120 s 8 empty, grants 2",
            "dead link",
            "125 s 8 reply timer fires",
            "300 s 8 empty, grants 1, keepalive",
            "305 s 8 reply timer fires");
  }

  @Test
  void anRdmaReadMovesNoCredit() throws Exception {
    assertThat(text(Lesson.RDMA))
        .contains(
            "8 RDMA Read of 1,048,576 B 10",
            "8 has the data 10",
            "in fragments 783 0",
            "a reply 1 1");
  }

  @Test
  void eachEndGetsItsThreeReceivesBackBeforeItFreesThem() throws Exception {
    String text = text(Lesson.LIFETIME);
    assertThat(text)
        .containsSubsequence("asks to connect", "accepts", "Negotiate Request", "3 disconnects 3")
        .contains("0 frees its buffers 0", "0 1 disconnects 0 0 0 0 frees its buffers");
    assertThat(Pattern.compile("a receive is FLUSHED").matcher(text).results()).hasSize(6);
  }

  @Test
  void theDoctoredTraceIsConvicted() throws Exception {
    assertThat(text(Lesson.SPEC))
        .contains(
            "1 0 FALSE last-credit",
            "0 0 TRUE send-without-credit",
            "broke the rule data-offset once",
            "broke the rule reference-fragment once");
  }

  @Test
  void theProofFailsOnceTheLastCreditNeedNotGrant() throws Exception {
    assertThat(text(Lesson.PROOF))
        .containsSubsequence(
            "never both mute. proved", "SendData can break last-credit", "is refuted");
  }

  @Test
  void theHungResponseHasAHeaderAndTenFragments() throws Exception {
    assertThat(text(Lesson.HANG))
        .containsSubsequence(
            "both ends ran out of credits",
            "known bug B4",
            "2596 80 65,536",
            "After 10 fragments, or 13,400 bytes",
            "messages of 173,910 bytes",
            "65,536 B, 983,040 follow",
            "4 0 empty, grants 0 0 5",
            "nothing goes wrong in any");
  }

  @Test
  void theStallIsPredictedSeenCuredAndProvedGone() throws Exception {
    assertThat(text(Lesson.STALL))
        .containsSubsequence(
            "0 3 1 B, grants 0 0 3",
            "0 3 posts 1 receive 3 3 TLC found",
            "usual credit limit of 255",
            "known bug H2",
            "made 255 Sends in a row",
            "0 s 255 68 B, grants 0 0",
            "94 s 254 68 B, grants 255 255",
            "nothing goes wrong in any",
            "The policy is proved");
  }

  @Test
  void theStarterIsRefutedAndTheSolutionProved() throws Exception {
    assertThat(text(Lesson.POLICY))
        .containsSubsequence(
            "MyGrant(s, p) == Missing(s, p)",
            "The policy is refuted",
            "grants 0 Before the last",
            "`s.sendCredits = 1` and `s.receiveCredits = 2`",
            "The policy is proved");
  }

  @Test
  void aLessonIsFoundByNumberOrName() {
    assertThat(Stream.of("4", "04", "Last-Credit").map(Lesson::named))
        .containsOnly(Lesson.LAST_CREDIT);
    assertThatThrownBy(() -> Lesson.named("14")).hasMessageContaining("from 1 to 13");
  }
}
