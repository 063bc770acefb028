package io.github.smbdirect.internal.learn;

import static io.github.smbdirect.internal.learn.Evidence.number;
import static java.util.Objects.requireNonNull;

import io.github.smbdirect.internal.pages.Resources;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.timeline.Moment;
import io.github.smbdirect.internal.tla.Specification;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

final class StallLesson implements Experiments {
  private static final String CAPTURE = "7.3-siw-locks-255.pcap.gz";
  private static final int LIMIT = 100;

  /** Asks the cure's own definition about an end that has posted all its receives. */
  private static final String CURE =
      """
      ---- MODULE Cure ----
      EXTENDS LinuxRepair
      DueAt(limit, left) ==
          GrantIsDue([posted |-> limit, receiveCreditTarget |-> limit,
                      receiveCredits |-> left, receiveRemaining |-> 0],
                     [settings |-> [receiveCreditMax |-> limit]])
      ====
      """;

  @Override
  public Results run(LessonTools tools) throws IOException {
    Report report = tools.capture(CAPTURE);
    List<Moment> sends =
        Evidence.steps(report).stream().filter(step -> step.kind() == Moment.Kind.SENT).toList();
    int after =
        IntStream.range(1, sends.size())
            .boxed()
            .max(Comparator.comparingLong(i -> sends.get(i).nanos() - sends.get(i - 1).nanos()))
            .orElseThrow();
    Moment last = sends.get(after - 1);
    long unanswered =
        sends.subList(0, after).reversed().stream()
            .takeWhile(send -> send.side() == Side.LISTENER)
            .count();
    List<Exhibit.Row> rows =
        sends.subList(after - 3, after + 2).stream().map(send -> row(send, last)).toList();
    String repaired = Resources.read(StallLesson.class, "LinuxRepaired.tla");
    return new Results()
        .show("report", Evidence.summary(report, tools.rulebook()))
        .show("silence", new Exhibit.Sequence(List.of("credits"), rows))
        .show("proof", ProofLesson.verdict(ProofLesson.proved(tools.prove(repaired))))
        .quote("limit", number(sends.getFirst(), "creditsRequested"))
        .quote("unanswered", unanswered)
        .quote("silence", secondsBetween(last, sends.get(after)))
        .quote("granted", number(sends.get(after), "creditsGranted"));
  }

  private static Exhibit.Row row(Moment send, Moment origin) {
    return new Exhibit.Row(
        secondsBetween(origin, send) + " s",
        send.side(),
        true,
        Diagram.dataTransfer(requireNonNull(send.step())),
        List.of(send.initiator().credits()),
        List.of(send.listener().credits()));
  }

  private static long secondsBetween(Moment first, Moment second) {
    return Diagram.seconds(Duration.ofNanos(second.nanos() - first.nanos()));
  }

  @Override
  public Question question(LessonTools tools) {
    Specification cure = Specification.load(tools.files().with("Cure.tla", CURE), "Cure");
    int left =
        IntStream.rangeClosed(0, LIMIT)
            .filter(credits -> cure.holdsOf("DueAt", LIMIT, credits))
            .max()
            .orElseThrow();
    return Question.ofNumber(
            "A client has the cure, and a credit limit of 100. The server holds all 100 credits, and starts to make Sends that need no reply. After how many of them does the client grant?",
            Question.Unit.SENDS,
            LIMIT - left,
            "The server is then down to %d credits, a quarter of the limit, so the grant leaves well before it runs out."
                .formatted(left),
            "Work out how many credits the server has left when the grant is due, and then how many it has spent.")
        .mistake(
            left,
            "That is how many credits the server has left at that moment. The question is how many it has spent.")
        .mistake(
            LIMIT,
            "Then the server would have to stop and wait. The cure grants while the server still has some credits.")
        .mistake(
            LIMIT / 2,
            "Our engine grants at about half the limit, but the cure for Linux waits longer.")
        .mistake(
            1,
            "A grant for each Send would bring back the endless exchange of grants that Linux set out to avoid.");
  }
}
