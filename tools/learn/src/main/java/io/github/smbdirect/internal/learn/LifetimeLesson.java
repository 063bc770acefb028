package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.simulation.Scenario;
import java.io.IOException;

final class LifetimeLesson implements Experiments {
  @Override
  public Results run(LessonTools tools) throws IOException {
    Run run = openAndClose(tools, 2);
    return new Results()
        .show(
            "set-up",
            new Diagram(run)
                .of("CreateQueues", "Connect", "Accept", "Established")
                .of("SendRequest", "SendResponse")
                .of(step ->
                    step.is("PostReceive") && step.before().text("status").equals("CREATED"))
                .gauging()
                .draw())
        .show(
            "teardown",
            new Diagram(run)
                .of("Disconnect", "Disconnected", "DiscardReceive", "Destroy")
                .gauging(Diagram.Gauge.POSTED)
                .draw())
        .quote("posted", run.first(Side.INITIATOR, "Disconnect").stateOf(Side.INITIATOR, "posted"));
  }

  private static Run openAndClose(LessonTools tools, int limit) throws IOException {
    return tools.run(
        Run.end(Run.credits(limit), Run.PAUSE, new Scenario.Close()),
        Run.end(Run.credits(limit), Run.PAUSE, Run.PAUSE));
  }

  @Override
  public Question question(LessonTools tools) throws IOException {
    return Question.ofNumber(
            "Two of our engines have a quiet connection with a credit limit of 8. The initiator closes it. How many receives come back FLUSHED to the initiator?",
            Question.Unit.RECEIVES,
            openAndClose(tools, 8).all(Side.INITIATOR, "DiscardReceive").size(),
            "Every posted receive comes back: one for each credit of the limit, and the spare that lets a last credit grant.",
            "Every receive that is posted comes back. Work out how many our engine keeps posted at this limit.")
        .mistake(
            8, "Those are the receives behind the credits. Our engine keeps the spare posted too.")
        .mistake(
            7,
            "No receive is missing at the end, because our engine posts each used one again at once.")
        .mistake(
            0,
            "No Send has used them, but the adapter still has them. It gives each one back, marked FLUSHED.")
        .mistake(
            18,
            "That counts both ends. Each adapter gives back only the receives that its own end posted.");
  }
}
