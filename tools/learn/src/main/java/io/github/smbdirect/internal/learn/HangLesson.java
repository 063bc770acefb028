package io.github.smbdirect.internal.learn;

import static io.github.smbdirect.internal.learn.Evidence.number;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Moment;
import java.io.IOException;
import java.util.List;

final class HangLesson implements Experiments {
  private static final String CAPTURE = "6.12-siw-lowcredit10.pcap.gz";

  @Override
  public Results run(LessonTools tools) throws IOException {
    Report report = tools.capture(CAPTURE);
    List<Moment> train = lastTrain(report);
    List<Moment> data = train.subList(1, train.size());
    return new Results()
        .show("report", Evidence.summary(report, tools.rulebook()))
        .show(
            "train",
            Exhibit.grid(
                List.of("frame", "payload", "bytes to follow"),
                train.stream()
                    .map(moment ->
                        List.of(
                            "" + moment.place(),
                            Text.number(number(moment, "dataLength")),
                            Text.number(number(moment, "remainingDataLength"))))
                    .toList()))
        .quote("header", number(train.getFirst(), "dataLength"))
        .quote("length", number(train.getFirst(), "remainingDataLength"))
        .quote("fragments", data.size())
        .quote("held", data.stream().mapToInt(moment -> number(moment, "dataLength")).sum())
        .quote("offer", number(Evidence.steps(report).getFirst(), "maxFragmentedSize"));
  }

  /** Returns the fragments that the listener sent after its last whole message. */
  private static List<Moment> lastTrain(Report report) {
    return Evidence.steps(report).reversed().stream()
        .filter(moment -> moment.side() == Side.LISTENER && number(moment, "dataLength") > 0)
        .takeWhile(moment -> number(moment, "remainingDataLength") > 0)
        .toList()
        .reversed();
  }

  @Override
  public Question question(LessonTools tools) throws IOException {
    List<Moment> train = lastTrain(tools.capture(CAPTURE));
    int length = number(train.getFirst(), "remainingDataLength");
    Run ours = tools.run(Run.end(Run.credits(10)), Run.end(Run.credits(10), Run.send(length)));
    int needed = ours.fragments(Side.LISTENER).size();
    int held = train.size() - 1;
    return Question.ofNumber(
            "The stuck response has %s bytes of data, and a fragment carries %s. How many receives would the client need to hold that data all at once?"
                .formatted(Text.number(length), Text.number(number(train.getLast(), "dataLength"))),
            Question.Unit.RECEIVES,
            needed,
            "It needs one for each fragment. Our engine, which copies each fragment out, has just delivered "
                + Text.number(ours.first(Side.INITIATOR, "Deliver").number("length"))
                + " bytes in that many fragments, with the same 10 credits.",
            "Each fragment fills one receive. Divide the data by what one fragment carries.")
        .mistake(
            needed - 1,
            "You have rounded down. The bytes that are left over need a fragment too, and so a receive.")
        .mistake(
            needed + 1,
            "The SMB header came in a fragment of its own, but the client has read that and freed its receive. Count only the data.")
        .mistake(held, "That is how many the client has, and they were too few.")
        .mistake(
            needed - held, "That is how many more it would need. Count those that it has as well.");
  }
}
