package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.protocol.Side;
import java.io.IOException;
import java.util.List;

final class LastCreditLesson implements Experiments {
  @Override
  public Results run(LessonTools tools) throws IOException {
    Run run =
        tools.run(
            Run.end(Run.credits(1), Run.send(100), Run.send(200), Run.PAUSE),
            Run.end(Run.credits(1)));
    Run.Step opening = run.first(Side.INITIATOR, "SendData");
    return new Results()
        .show("limit-one", new Diagram(run).ofMessages().draw())
        .quote("posted", opening.stateOf(Side.INITIATOR, "posted"))
        .quote("opening", opening.number("creditsGranted"))
        .quote("later", run.fragments(Side.INITIATOR).getFirst().number("creditsGranted"));
  }

  @Override
  public Question question(LessonTools tools) throws IOException {
    AlteredSend end =
        AlteredSend.start(tools)
            .holding("sendCredits", 1)
            .holding("posted", 3)
            .holding("receiveCredits", 2);
    return Question.ofChoices(
        "An end has one credit left. It has 3 receives posted, and its peer holds credits for 2 of them. Which of these may it send?",
        choice(
            "payload, and no grant",
            end,
            "The peer seems to hold credits, but it may have spent them on Sends that are still on their way. So a last credit must always grant."),
        choice(
            "payload, and a grant of 2",
            end.sending("creditsGranted", 2),
            "Two of the three receives are promised already, so a grant of 2 would promise one that is not there."),
        choice(
            "payload, and a grant of 1",
            end.sending("creditsGranted", 1),
            "The last credit must grant something, and just one receive is not promised yet."),
        choice(
            "an empty Data Transfer with no grant",
            end.sending("length", 20).sending("dataOffset", 0).sending("dataLength", 0),
            "An empty Data Transfer costs a credit like any other, so this would spend the last one without a grant."));
  }

  private static Question.Choice choice(String text, AlteredSend send, String reason) {
    List<String> broken = send.broken();
    return new Question.Choice(
        text,
        broken.isEmpty(),
        reason
            + (broken.isEmpty()
                ? ""
                : " It breaks the rule " + String.join(" and ", broken) + "."));
  }
}
