package io.github.smbdirect.internal.evidence.recording;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A probe sees a call begin and return, and not the instant between them at which it works. */
class SkewTest {
  @Test
  void aReceiveMayCompleteBeforeItsPostReturns() throws IOException {
    Script script =
        new Script()
            .add("open(module=ksmbd)")
            .add("create(sends=9, receives=9)")
            .add("accept()")
            .beginPost(512)
            .arrive(20, Script.REQUEST)
            .endPost();
    assertThat(script.post(3).send(32, Script.response(3)).outcome()).isEqualTo("conforms");
    assertThat(script.receive(5, 0, 0).send(1, 0, 0).outcome())
        .isEqualTo("violates grant-without-receive:listener:1");
  }

  @Test
  void aGrantOfAReceiveThatIsBeingPostedIsNeitherConvictedNorPassed() throws IOException {
    assertThat(Script.listener().beginPost(1364).send(1, 0, 0).endPost().outcome())
        .isEqualTo("conforms");
    assertThat(Script.listener().beginPost(1364).send(2, 0, 0).endPost().outcome())
        .isEqualTo("inconclusive suspect");
    assertThat(Script.listener().beginPost(1364).send(3, 0, 0).endPost().outcome())
        .isEqualTo("violates grant-without-receive:listener:1");
  }

  /** An empty message and the last fragment of a train are posted at once. */
  private static String race(boolean emptyBeginsFirst, boolean emptyIsQueuedFirst)
      throws IOException {
    Script script = Script.listener().send(0, 8, 8);
    int first = script.begin(0, emptyBeginsFirst ? 0 : 8, 0);
    int second = script.begin(0, emptyBeginsFirst ? 8 : 0, 0);
    boolean kept = emptyBeginsFirst == emptyIsQueuedFirst;
    script.returns(first).returns(second);
    return script.completes(kept ? first : second).completes(kept ? second : first).outcome();
  }

  @Test
  void overlappingSendsAreJudgedInTheOrderOfTheirCompletions() throws IOException {
    for (boolean emptyBeginsFirst : List.of(true, false)) {
      assertThat(race(emptyBeginsFirst, false)).isEqualTo("conforms");
      assertThat(race(emptyBeginsFirst, true)).isEqualTo("violates empty-in-train:listener:1");
    }
  }

  @Test
  void overlappingSendsThatNeverCompleteConvictNobody() throws IOException {
    Script script = Script.listener().send(0, 8, 8);
    int empty = script.begin(0, 0, 0);
    int fragment = script.begin(0, 8, 0);
    assertThat(script.returns(empty).returns(fragment).outcome()).isEqualTo("inconclusive gap");
  }

  @Test
  void aCallThatNeverReturnsHoldsUpOnlySoMuch() throws IOException {
    Script script = Script.listener();
    int call = script.begin(0, 0, 0);
    for (int i = 0; i < SendOrder.MOST_HELD; i++) {
      script.add("other-work()");
    }
    assertThat(script.returns(call).completes(call).outcome()).isEqualTo("inconclusive gap");
  }

  @Test
  void theQueuesOrderIsFoundUnderAnySchedule() throws IOException {
    int overtaken = 0;
    for (int seed = 0; seed < 100; seed++) {
      Script script = Script.listener().receive(100, 0, 0);
      List<Integer> queued = schedule(script, new Random(seed));
      List<Integer> judged = new ArrayList<>();
      Agreement.judge(
          Script.source(script.text()),
          message -> judged.add(message.sent().number("dataLength").orElse(0)));
      judged.removeIf(length -> length == 0);
      assertThat(judged).as("seed " + seed).isEqualTo(queued);
      overtaken += queued.equals(queued.stream().sorted().toList()) ? 0 : 1;
    }
    assertThat(overtaken).isGreaterThan(50);
  }

  /**
   * Posts 12 Sends, each as long as its number, and returns the order in which they were queued.
   */
  private static List<Integer> schedule(Script script, Random random) {
    List<Integer> begun = new ArrayList<>();
    List<Integer> returning = new ArrayList<>();
    List<Integer> queued = new ArrayList<>();
    Deque<Integer> completing = new ArrayDeque<>();
    for (int next = 2; queued.size() < 12 || !returning.isEmpty() || !completing.isEmpty(); ) {
      int move = random.nextInt(4);
      if (move == 0 && next < 14) {
        begun.add(script.begin(0, next++, 0));
      } else if (move == 1 && !begun.isEmpty()) {
        int call = begun.remove(random.nextInt(begun.size()));
        queued.add(call);
        returning.add(call);
        completing.addLast(call);
      } else if (move == 2 && !returning.isEmpty()) {
        script.returns(returning.remove(random.nextInt(returning.size())));
      } else if (move == 3 && !completing.isEmpty()) {
        script.completes(completing.removeFirst());
      }
    }
    return queued;
  }
}
