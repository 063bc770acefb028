package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

final class FragmentsLesson implements Experiments {
  private static final int ASKED = 5000;

  @Override
  public Results run(LessonTools tools) throws IOException {
    Run run = train(tools, 3000);
    List<Run.Step> fragments = run.fragments(Side.INITIATOR);
    Run.Step first = fragments.getFirst();
    return new Results()
        .show("train", new Diagram(run).ofMessages().of("Deliver").draw())
        .show("header", Exhibit.Header.of(tools.spec(), fragments.get(1)))
        .quote("sendSize", first.number("length"))
        .quote("offset", first.number("dataOffset"))
        .quote("payload", first.number("dataLength"))
        .quote("afterFirst", first.number("remainingDataLength"))
        .quote("last", fragments.getLast().number("dataLength"));
  }

  private static Run train(LessonTools tools, int length) throws IOException {
    return tools.run(
        Run.end(Run.credits(10), Run.PAUSE, Run.send(length)), Run.end(Run.credits(10)));
  }

  @Override
  public Question question(LessonTools tools) throws IOException {
    List<Run.Step> fragments = train(tools, ASKED).fragments(Side.INITIATOR);
    Run.Step second = fragments.get(1);
    return Question.ofNumber(
            "With the same sizes, a message of 5,000 bytes is sent. What is RemainingDataLength in its second fragment?",
            Question.Unit.BYTES,
            second.number("remainingDataLength"),
            fragments.stream()
                .map(step ->
                    Text.number(step.number("dataLength"))
                        + " bytes with "
                        + Text.number(step.number("remainingDataLength"))
                        + " to follow")
                .collect(Collectors.joining("; ", "The engine sent ", ".")),
            "Start from the length of the message, and take off the payload of each fragment up to and including the second.")
        .mistake(
            fragments.getFirst().number("remainingDataLength"),
            "That is what follows the first fragment. The field does not count the payload of the fragment that it is in.")
        .mistake(
            fragments.get(2).number("remainingDataLength"),
            "That is what follows the third fragment, so you have taken off one fragment too many.")
        .mistake(
            second.number("dataLength"),
            "That is DataLength, the fragment's own payload. The question is how much comes after it.")
        .mistake(
            2L * second.number("dataLength"),
            "That is how much has been sent so far. The field says how much is still to come.")
        .mistake(
            ASKED - 2L * second.number("length"),
            "You have taken off two whole Sends. The header and the padding are not part of the message.")
        .mistake(
            ASKED - 2L * (second.number("length") - 20),
            "You have allowed for the header, but not for the padding that follows it.");
  }
}
