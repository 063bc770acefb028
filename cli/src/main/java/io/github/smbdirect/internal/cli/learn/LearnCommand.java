package io.github.smbdirect.internal.cli.learn;

import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.learn.Lesson;
import io.github.smbdirect.internal.learn.LessonText;
import io.github.smbdirect.internal.learn.LessonTools;
import io.github.smbdirect.internal.learn.PolicyLesson;
import io.github.smbdirect.internal.learn.Question;
import io.github.smbdirect.internal.learn.Site;
import io.github.smbdirect.internal.text.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "learn",
    description = "Learn the protocol, from short lessons that run the real engine and checker.")
public final class LearnCommand extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "LESSON",
      description = "A lesson's number or name. Without one, they are listed.")
  private @Nullable String name;

  @Option(
      names = "--answer",
      paramLabel = "ANSWER",
      description = "Only check this answer to the lesson's question. Exits 1 if it is wrong.")
  private @Nullable String answer;

  @Option(
      names = "--html",
      paramLabel = "DIR",
      description = "Write all lessons and the playground as a site that works offline.")
  private @Nullable Path site;

  @Option(
      names = "--starter",
      paramLabel = "FILE",
      description = "Write the policy that the lesson \"policy\" starts from, as a new file.")
  private @Nullable Path starter;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (starter != null) {
      return writeStarter(starter);
    }
    if (site != null && (name != null || answer != null)) {
      throw new IllegalArgumentException(
          "--html writes every lesson, and takes no LESSON or --answer");
    }
    if (site != null) {
      return write(site);
    }
    if (name != null) {
      return take(Lesson.named(name));
    }
    if (answer != null) {
      throw new IllegalArgumentException("--answer needs the lesson, as in: learn 1 --answer 7");
    }
    terminal().print(LessonText.contents());
    print(
        "",
        "Start with:        smbdirect learn 1",
        "Or in a browser:   smbdirect learn --html DIR, which adds a playground");
    return Exit.EXPECTED;
  }

  private LessonTools tools() {
    return new LessonTools(terminal()::tell);
  }

  private int writeStarter(Path file) throws IOException {
    if (site != null || answer != null || name != null) {
      throw new IllegalArgumentException(
          "--starter only writes a file, and takes no LESSON, --answer or --html");
    }
    Files.writeString(file, PolicyLesson.starter(), StandardOpenOption.CREATE_NEW);
    print(
        "Wrote " + Text.printable(file.toString()) + ". Give it to: smbdirect prove --policy FILE");
    return Exit.EXPECTED;
  }

  private int write(Path directory) throws IOException, InterruptedException {
    Files.createDirectories(directory);
    if (!Files.isWritable(directory)) {
      throw new AccessDeniedException(directory.toString());
    }
    Path index = directory.resolve(Site.INDEX);
    Site.refuseForeign(index);
    Site.write(Site.build(tools()), directory);
    print("Open " + Text.printable(index.toString()) + " in a browser.");
    return Exit.EXPECTED;
  }

  private int take(Lesson lesson) throws IOException, InterruptedException {
    LessonTools tools = tools();
    Question question = lesson.question(tools);
    if (answer != null) {
      return mark(lesson, question, answer);
    }
    terminal().print(LessonText.of(lesson, tools));
    say("");
    terminal().print(LessonText.of(question));
    say("");
    if (terminal().typed()) {
      converse(lesson, question);
    } else {
      say(howToAnswer(lesson));
    }
    return Exit.EXPECTED;
  }

  private int mark(Lesson lesson, Question question, String reply) {
    Question.Mark mark =
        question
            .judge(reply)
            .orElseThrow(() ->
                new IllegalArgumentException(
                    "the answer must be " + question.form() + ", and not " + Text.quote(reply)));
    announce(lesson, mark);
    return mark.right() ? Exit.EXPECTED : Exit.UNEXPECTED;
  }

  private void converse(Lesson lesson, Question question) throws IOException {
    var keys = new BufferedReader(new InputStreamReader(terminal().in(), StandardCharsets.UTF_8));
    while (true) {
      terminal().out().print("Your answer (" + question.form() + "; ? shows it, Enter leaves): ");
      terminal().out().flush();
      String reply = keys.readLine();
      if (reply == null || reply.isBlank()) {
        say(howToAnswer(lesson));
        return;
      }
      if (reply.strip().equals("?")) {
        say("It is " + question.answer() + ". " + question.explanation());
        pointOn(lesson);
        return;
      }
      Optional<Question.Mark> mark = question.judge(reply);
      if (mark.isEmpty()) {
        say("That is not " + question.form() + ".");
        continue;
      }
      announce(lesson, mark.get());
      if (mark.get().right()) {
        return;
      }
    }
  }

  private void announce(Lesson lesson, Question.Mark mark) {
    say((mark.right() ? "Right. " : "No. ") + mark.reason());
    if (mark.right()) {
      pointOn(lesson);
    }
  }

  private void pointOn(Lesson lesson) {
    say("");
    say(
        lesson
            .next()
            .map(next -> "Next: smbdirect learn " + next.number())
            .orElse("That was the last lesson. For the playground: smbdirect learn --html DIR"));
  }

  private static String howToAnswer(Lesson lesson) {
    return "To answer: smbdirect learn " + lesson.number() + " --answer ANSWER";
  }

  private void say(String words) {
    terminal().print(LessonText.paragraph(words));
  }
}
