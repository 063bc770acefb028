package io.github.smbdirect.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.cli.shared.Terminal;
import io.github.smbdirect.internal.learn.PolicyLesson;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LearnCommandTest {
  private static String typing(String keys, String lesson) {
    var out = new ByteArrayOutputStream();
    var screen = new PrintStream(out, true, StandardCharsets.UTF_8);
    var in = new ByteArrayInputStream(keys.getBytes(StandardCharsets.UTF_8));
    assertThat(Main.run(new Terminal(in, screen, screen, true), "learn", lesson)).isZero();
    return out.toString(StandardCharsets.UTF_8);
  }

  @Test
  void withoutALessonTheyAreListed() {
    assertThat(Result.of("learn").out())
        .containsSubsequence(
            "memory access", "1  receives", "11  hang", "13  policy", "learn --html");
  }

  @Test
  void aPipeGetsTheLessonAndItsQuestionButNotTheAnswer() {
    Result result = Result.of("learn", "fragments");
    assertThat(result.exit()).isZero();
    assertThat(result.out())
        .containsSubsequence("5. Fragments", "Question", "learn 5 --answer")
        .doesNotContain("2,320");
  }

  @Test
  void theExitCodeTellsWhetherTheAnswerIsRight() {
    Result right = Result.of("learn", 5, "--answer", "2320");
    assertThat(right.exit()).isZero();
    assertThat(right.out()).startsWith("Right.").contains("learn 6");
    Result wrong = Result.of("learn", 5, "--answer", "3660");
    assertThat(wrong.exit()).isEqualTo(1);
    assertThat(wrong.out())
        .startsWith("No. That is what follows the first")
        .doesNotContain("2,320");
    Result odd = Result.of("learn", 5, "--answer", "\u001b[2J");
    assertThat(odd.exit()).isEqualTo(2);
    assertThat(odd.err()).contains("a whole number").doesNotContain("\u001b");
  }

  @Test
  void aPersonIsAskedUntilTheAnswerIsRightOrShownOrLeft() {
    assertThat(typing("2320 s\n1\n2320 B\n", "5"))
        .containsSubsequence("That is not a whole number of bytes", "too few", "Right.");
    assertThat(typing("?\n", "5")).contains("It is 2320.");
    assertThat(typing("1\n", "5")).contains("--answer").doesNotContain("2,320");
  }

  @Test
  @Tag("slow")
  void theStarterIsRefutedAndTheSolutionProvedAsTheLessonSays(@TempDir Path directory)
      throws IOException {
    Path policy = directory.resolve("FirstPolicy.tla");
    assertThat(Result.of("learn", "--starter", policy).exit()).isZero();
    Result refuted = Result.of("prove", "--policy", policy);
    assertThat(refuted.exit()).isEqualTo(1);
    assertThat(refuted.out()).contains("breaks last-credit", "Verdict: refuted");
    Files.writeString(
        policy, Files.readString(policy).replaceFirst("(?m)^MyGrant.*", PolicyLesson.SOLUTION));
    Result proved = Result.of("prove", "--policy", policy);
    assertThat(proved.exit()).isZero();
    assertThat(proved.out()).contains("Verdict: safe, and makes progress");
  }

  @Test
  void badUsageIsRefusedBeforeAnyWork(@TempDir Path directory) throws IOException {
    Path index = Files.writeString(directory.resolve("index.html"), "<!DOCTYPE html>mine");
    Map.of(
            List.of("learn", "credit"), "one of: receives, negotiation, credits",
            List.of("learn", "--answer", "3"), "needs the lesson",
            List.of("learn", "3", "--html", directory), "every lesson",
            List.of("learn", "--html", directory), "would overwrite",
            List.of("learn", "--starter", index), "index.html",
            List.of("learn", "--html", index), "a file is in the way")
        .forEach((command, cause) -> {
          Result result = Result.of(command.toArray());
          assertThat(result.exit()).isEqualTo(2);
          assertThat(result.err()).contains(cause).hasLineCount(1);
        });
    assertThat(index).content().endsWith("mine");
  }
}
