package io.github.smbdirect.internal.learn;

import io.github.smbdirect.Settings;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.simulation.Scenario;
import io.github.smbdirect.sim.Fault;
import java.io.IOException;
import java.time.Duration;

final class KeepaliveLesson implements Experiments {
  /** Lets the negotiation and the opening grant pass. */
  private static final Scenario.Injection CUT = new Scenario.Injection(Fault.SILENT_CUT, 3);

  @Override
  public Results run(LessonTools tools) throws IOException {
    Run alive = idle(tools, Settings.builder());
    Run dead = idle(tools, Settings.builder(), CUT);
    Duration idle = dead.first(Side.INITIATOR, "IdleTimeout").time();
    Duration gaveUp = dead.first(Side.INITIATOR, "KeepaliveTimeout").time();
    return new Results()
        .show("alive", diagram(alive))
        .show("dead", diagram(dead))
        .quote("idle", Diagram.seconds(idle))
        .quote("reply", Diagram.seconds(gaveUp.minus(idle)))
        .quote("gaveUp", Diagram.seconds(gaveUp))
        .quote("topUp", alive.first(Side.LISTENER, "SendData").number("creditsGranted"));
  }

  /** The listener's own timer is long, so that only one end sends keepalives. */
  private static Run idle(
      LessonTools tools, Settings.Builder initiator, Scenario.Injection... faults)
      throws IOException {
    return tools.run(
        Run.end(initiator.credits(10), new Scenario.Idle(Duration.ofSeconds(130))),
        Run.end(Run.credits(10).keepaliveInterval(Duration.ofSeconds(300))),
        faults);
  }

  private static Exhibit diagram(Run run) {
    return new Diagram(run).ofMessages().of("IdleTimeout", "KeepaliveTimeout").timed().draw();
  }

  @Override
  public Question question(LessonTools tools) throws IOException {
    Run run =
        idle(
            tools,
            Settings.builder()
                .keepaliveInterval(Duration.ofSeconds(30))
                .replyTimeout(Duration.ofSeconds(8)),
            CUT);
    Duration heard = run.first(Side.INITIATOR, "ReceiveResponse").time();
    Duration gaveUp = run.first(Side.INITIATOR, "KeepaliveTimeout").time();
    return Question.ofNumber(
            "An end has an idle timer of 30 s and a reply timer of 8 s, and nothing to send. A Send arrives, and 10 s later the peer loses power. How many seconds after that Send does the end give up?",
            Question.Unit.SECONDS,
            Diagram.seconds(gaveUp.minus(heard)),
            "The end cannot see when the peer died. It waits out the idle timer from the last arrival, sends a keepalive, and then waits out the reply timer.",
            "Ask what starts each of the two timers, and add up the time from the last arrival.")
        .mistake(
            30,
            "That is when the idle timer fires. The end then only sends a keepalive, and waits for an answer.")
        .mistake(
            48,
            "The idle timer starts at the last arrival, and not when the peer dies. The end cannot see that moment.")
        .mistake(
            28,
            "That is the time from the loss of power. The question counts from the last Send that arrived.")
        .mistake(
            18,
            "The loss of power starts no timer, for the end cannot see it. The reply timer starts when the idle timer fires.")
        .mistake(
            8, "That is the reply timer alone. It does not start until the idle timer has fired.");
  }
}
