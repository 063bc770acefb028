package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.protocol.Side;
import java.io.IOException;
import java.util.stream.IntStream;

final class CreditsLesson implements Experiments {
  private static final int POSTED = 8;
  private static final int PROMISED = 5;

  @Override
  public Results run(LessonTools tools) throws IOException {
    Run run =
        tools.run(
            Run.end(
                Run.credits(4),
                Run.PAUSE,
                Run.send(100),
                Run.PAUSE,
                Run.send(200),
                Run.PAUSE,
                Run.send(300),
                Run.PAUSE),
            Run.end(Run.credits(4)));
    Run.Step grant = run.first(Side.LISTENER, "SendData");
    return new Results()
        .show("one-way", new Diagram(run).ofMessages().draw())
        .quote("left", grant.stateOf(Side.INITIATOR, "sendCredits"))
        .quote("topUp", grant.number("creditsGranted"))
        .quote("returned", run.fragments(Side.INITIATOR).getLast().number("creditsGranted"));
  }

  @Override
  public Question question(LessonTools tools) throws IOException {
    AlteredSend end =
        AlteredSend.start(tools).holding("posted", POSTED).holding("receiveCredits", PROMISED);
    return Question.ofNumber(
            "An end has 8 receives posted. Its peer still holds 5 of the credits that it was granted. What is the most that the end's next Data Transfer may grant?",
            Question.Unit.CREDITS,
            IntStream.rangeClosed(0, 2 * POSTED)
                .filter(grant -> end.sending("creditsGranted", grant).broken().isEmpty())
                .max()
                .orElseThrow(),
            "Five of the eight receives are promised already, and each of the others can back one new credit.",
            "Each credit needs a posted receive of its own. Count the receives that are not promised yet.")
        .mistake(
            POSTED,
            "A grant is added to what the peer holds, and does not replace it. The peer could then make 13 Sends into 8 receives.")
        .mistake(
            PROMISED,
            "Those are the credits that the peer holds already. Their receives cannot be promised a second time.")
        .mistake(
            2,
            "The rules allow more. Our engine keeps one receive in reserve, but no rule asks for that.")
        .mistake(
            0,
            "An end need not wait until its peer has spent everything. It may grant whenever it has a receive that is not promised.");
  }
}
