package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.results.Report;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

final class SpecLesson implements Experiments {
  @Override
  public Results run(LessonTools tools) throws IOException {
    AlteredSend end = AlteredSend.start(tools);
    List<List<String>> rows = new ArrayList<>();
    for (int credits = 2; credits >= 0; credits--) {
      for (int grant = 0; grant <= 1; grant++) {
        AlteredSend option = end.holding("sendCredits", credits).sending("creditsGranted", grant);
        boolean holds = tools.spec().holds("LastCreditGrants", option.state(), option.message());
        rows.add(
            List.of(
                "" + credits,
                "" + grant,
                holds ? "TRUE" : "FALSE",
                String.join(", ", option.broken())));
      }
    }
    byte[] trace =
        LessonTools.traces(Run.end(Run.credits(4), Run.send(3000)), Run.end(Run.credits(4)))
            .getFirst();
    Report doctored =
        tools.validate(
            Source.of(
                "doctored.jsonl",
                new String(trace, StandardCharsets.UTF_8)
                    .replaceFirst("\"dataOffset\":24", "\"dataOffset\":20")
                    .getBytes(StandardCharsets.UTF_8)));
    return new Results()
        .show("truth", Exhibit.grid(List.of("credits", "grant", "this rule", "rules broken"), rows))
        .show("doctored", Evidence.summary(doctored, tools.rulebook()));
  }

  @Override
  public Question question(LessonTools tools) throws IOException {
    List<String> broken =
        AlteredSend.start(tools)
            .holding("sendCredits", 1)
            .holding("posted", 4)
            .holding("receiveCredits", 4)
            .sending("creditsGranted", 1)
            .broken();
    return Question.ofChoices(
        "In state s, sendCredits is 1, and posted and receiveCredits are both 4. In message m, creditsGranted is 1. Which of this lesson's two rules does m break?",
        new Question.Choice(
            "neither",
            broken.isEmpty(),
            "Put the numbers into GrantIsBacked. The grant is above 0, so the right side of => must be true as well."),
        new Question.Choice(
            "last-credit",
            broken.equals(List.of("last-credit")),
            "This is the last credit, but m grants 1, and 1 > 0 is true. So last-credit holds."),
        new Question.Choice(
            "both",
            broken.size() == 2,
            "One of them holds. LastCreditGrants asks only that something is granted, and not whether a receive is behind it."),
        new Question.Choice(
            "grant-without-receive",
            broken.equals(List.of("grant-without-receive")),
            "The grant satisfies last-credit, but 1 <= 4 - 4 is false. This end may send nothing at all until it posts another receive."));
  }
}
