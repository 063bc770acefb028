package io.github.smbdirect.internal.evidence.recording;

import static io.github.smbdirect.internal.validation.Reports.words;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Report;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What a whole recording convicts of, and what it tells about a hang. */
class RulesTest {
  @Test
  void aGrantOfAllThatIsPostedConforms() throws IOException {
    Report report = Script.judge(Script.listener().send(1, 100, 0).text());
    ConnectionReport connection = report.connections().getFirst();
    assertThat(Script.outcome(report)).isEqualTo("conforms");
    assertThat(connection.title())
        .isEqualTo("192.0.2.1:40000 -> 192.0.2.2:5445, recorded at the listener (smbdirect)");
    assertThat(connection.notJudged())
        .contains("connection-state", "accepted-bad-data")
        .doesNotContain("grant-without-receive", "receive-too-small", "send-queue-overflow");
  }

  @Test
  void oneMoreIsConvictedAtItsLine() throws IOException {
    String text = Script.listener().send(2, 100, 0).text();
    Finding finding = Script.judge(text).findings().getFirst();
    assertThat(Script.outcome(Script.judge(text)))
        .isEqualTo("violates grant-without-receive:listener:1");
    assertThat(text.lines().toList().get((int) finding.first().number() - 1)).contains("send(n=2,");
    assertThat(finding.values()).containsEntry("posted", "10");
  }

  @Test
  void theReceiveThatHeldTheRequestBacksNoCredit() throws IOException {
    assertThat(Script.asked(20).post(9).send(32, Script.response(10)).outcome())
        .isEqualTo("violates grant-without-receive:listener:1");
  }

  @Test
  void aSmallReceiveBacksNoCredit() throws IOException {
    assertThat(Script.listener().beginPost(1363).endPost().send(2, 0, 0).outcome())
        .isEqualTo("violates receive-too-small:listener:1");
  }

  @Test
  void theReceiveQueueHoldsAsManyAsWereAskedFor() throws IOException {
    assertThat(Script.listener().post(10).outcome()).isEqualTo("conforms");
    assertThat(Script.listener().post(11).outcome())
        .isEqualTo("violates receive-queue-overflow:listener:1");
  }

  @Test
  void theSendQueueIsJudgedUntilItHoldsOtherWork() throws IOException {
    Script script = Script.listener(2);
    for (int i = 0; i < 3; i++) {
      script.returns(script.begin(0, 8, 0));
    }
    assertThat(script.outcome()).isEqualTo("violates send-queue-overflow:listener:1");
    // The last completion stands for all three.
    assertThat(script.completes(4).send(0, 8, 0).outcome())
        .isEqualTo("violates send-queue-overflow:listener:1");
    String text = Script.listener().add("other-work()").send(0, 8, 0).text();
    assertThat(Script.judge(text).connections().getFirst().notJudged())
        .contains("send-queue-overflow");
  }

  @Test
  void aBadMessageCountsAgainstItsSenderAlone() throws IOException {
    assertThat(Script.listener().arrive(30, Script.header(0, 100, 0)).outcome())
        .isEqualTo("violates data-bounds:initiator:1");
    assertThat(Script.listener().arrive(4, "ff000000").outcome())
        .contains("short-message:initiator:1")
        .doesNotContain("listener");
    assertThat(Script.asked(20).post(1).receive(1, 0, 0).outcome())
        .contains("negotiate-order:initiator:1")
        .doesNotContain("listener");
  }

  @Test
  void aHangNamesTheStarvedSideAndTheReceives() throws IOException {
    Script script = Script.listener();
    for (int i = 0; i < 9; i++) {
      script.receive(i == 8 ? 1 : 0, 1000, 20_000 - 1000 * i);
    }
    Report report = Script.judge(script.pass(7).text());
    assertThat(Script.outcome(report)).isEqualTo("inconclusive stall");
    assertThat(words(report))
        .contains(
            "the initiator has no credit and 12,000 bytes unsent. The listener has 1 receive posted. No message follows for about 7 s.");
  }

  @Test
  void aLongWaitForCreditIsAStallEvenBetweenMessages() throws IOException {
    Script script = Script.listener();
    for (int i = 0; i < 9; i++) {
      script.receive(i == 8 ? 1 : 0, 8, 0);
    }
    assertThat(script.pass(9).outcome()).isEqualTo("conforms");
    assertThat(script.pass(1).outcome()).isEqualTo("inconclusive stall");
  }

  @Test
  void aTrainThatIsCutDoesNotConform() throws IOException {
    assertThat(Script.listener().send(0, 8, 8).outcome()).isEqualTo("inconclusive gap");
    assertThat(Script.listener().send(0, 8, 8).pass(3).outcome()).isEqualTo("inconclusive timeout");
    assertThat(Script.listener().send(0, 8, 8).add("disconnect()").outcome())
        .isEqualTo("inconclusive disconnect");
  }

  @Test
  void failuresRuleOutConforms() throws IOException {
    assertThat(Script.listener().add("sent(n=0, status=13)").outcome())
        .isEqualTo("inconclusive receiver-not-ready");
    assertThat(Script.listener().add("other-failed(status=10)").outcome())
        .isEqualTo("inconclusive completion-error");
    assertThat(Script.listener().add("other-refused(result=-12)").outcome())
        .isEqualTo("inconclusive post-failed");
    assertThat(Script.asked(20).outcome()).isEqualTo("inconclusive negotiation-failed");
    assertThat(new Script().outcome()).isEqualTo("inconclusive gap");
  }

  @Test
  void whatRacesWithTheCloseIsNotJudged() throws IOException {
    Script script = Script.listener().add("receive-failed(status=5)").send(9, 0, 0);
    assertThat(script.add("receive-posted(n=99, result=-107)").outcome()).isEqualTo("conforms");
  }
}
