package io.github.smbdirect.internal.learn;

import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.internal.protocol.Side;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

final class ReceivesLesson implements Experiments {
  @Override
  public Results run(LessonTools tools) throws IOException, InterruptedException {
    Run run =
        tools.run(
            Run.end(Run.credits(4), Run.PAUSE, Run.send(100), Run.PAUSE), Run.end(Run.credits(4)));
    return new Results()
        .show("too-few", sends(2, List.of(10, 10, 10, 10)))
        .show("too-small", sends(3, List.of(100, 101, 10)))
        .show(
            "engine",
            new Diagram(run)
                .ofMessages()
                .of("PostReceive", "SendRequest", "ReceiveRequest", "ReceiveData")
                .gauging(Diagram.Gauge.POSTED)
                .draw())
        .quote("granted", run.first(Side.LISTENER, "SendResponse").number("creditsGranted"))
        .quote("posted", run.first(Side.LISTENER, "SendResponse").stateOf(Side.LISTENER, "posted"));
  }

  private static Exhibit sends(int receives, List<Integer> lengths)
      throws IOException, InterruptedException {
    List<CompletionStatus> results = BareLink.send(receives, 100, lengths);
    return Exhibit.grid(
        List.of("Send", "bytes", "the sender's adapter reports"),
        IntStream.range(0, lengths.size())
            .mapToObj(i -> List.of("" + (i + 1), "" + lengths.get(i), results.get(i).name()))
            .toList());
  }

  @Override
  public Question question(LessonTools tools) throws IOException, InterruptedException {
    List<CompletionStatus> results = BareLink.send(3, 1000, List.of(10, 20, 30, 40, 50));
    return Question.ofNumber(
            "An end posts three receives of 1,000 bytes each, and no more. Its peer makes five Sends, of 10, 20, 30, 40 and 50 bytes. How many of them arrive?",
            Question.Unit.SENDS,
            Collections.frequency(results, CompletionStatus.SUCCESS),
            "Each Send uses up a whole receive, however little it carries. The adapter reported "
                + results.stream().map(CompletionStatus::name).collect(Collectors.joining(", "))
                + ".",
            "Take the Sends in order, and ask of each whether a receive is still posted for it.")
        .mistake(
            5,
            "The bytes of all five would fit into one receive, as they would into a TCP buffer. But two Sends never share a receive.")
        .mistake(4, "The Send that finds no receive does not arrive. It breaks the connection.")
        .mistake(
            0,
            "The connection does break, but the Sends that came before that have arrived. A Send may be smaller than its receive.");
  }
}
