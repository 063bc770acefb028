package io.github.smbdirect.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.cli.transport.Addresses;
import io.github.smbdirect.internal.support.Endpoints;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTest {
  @TempDir Path directory;

  private Path run(int seed, String name) {
    Path traces = directory.resolve(name);
    assertThat(
            Result.of(
                    "run",
                    "--fabric",
                    "sim",
                    "--seed",
                    seed,
                    "--credits",
                    2,
                    "--messages",
                    5,
                    "--trace",
                    traces)
                .exit())
        .isZero();
    return traces.resolve("initiator.jsonl");
  }

  @Test
  void aRunOnIwarpLeavesTracesAndACaptureThatConform(@TempDir Path out) {
    Path capture = out.resolve("new/run.pcapng");
    Result run =
        Result.of("run", "--fabric", "iwarp", "--credits", 2, "--trace", out, "--capture", capture);
    assertThat(run.out()).contains("100 messages on iwarp");

    Result traces =
        Result.of(
            "validate", "--json", out.resolve("initiator.jsonl"), out.resolve("listener.jsonl"));
    Result wire = Result.of("validate", "--json", capture);
    assertThat(traces.exit()).as(traces.out()).isZero();
    assertThat(wire.exit()).as(wire.out()).isZero();
    assertThat(wire.out().split("\"messages\"")).as("one connection").hasSize(2);
  }

  @Test
  void theDemoDoesTheWholeLoop() {
    Result demo = Result.of("demo");
    assertThat(demo.out())
        .containsSubsequence(
            "holds",
            "NeverBothMute",
            "conforms",
            "violates",
            "last-credit: broken by the initiator");
    assertThat(demo.exit()).isZero();
  }

  @Test
  @Tag("slow")
  void everyDefaultModelComesOutAsExpected() {
    Result check = Result.of("check");
    assertThat(check.out())
        .contains("Reference takes each of its 36 actions", "bounds: limits {(1 1)")
        .doesNotContain("UNEXPECTED");
    assertThat(check.err()).contains("[1/");
    assertThat(check.exit()).isZero();
  }

  @Test
  void checkListsAndRunsModelsAsJson() {
    assertThat(Result.of("check", "--list", "--json").out())
        .startsWith("{\"models\":[{\"name\":\"any-endpoint\",\"expect\":\"holds\"")
        .contains("{\"name\":\"without-last-credit\",\"expect\":\"fails\"");
    Result one = Result.of("check", "without-last-credit", "--json");
    assertThat(one.out())
        .startsWith("{\"asExpected\":true")
        .contains("\"broken\":\"NeverBothMute\"");
    assertThat(one.exit()).isZero();
  }

  @Test
  void checkExitsWithOneWhenAnEditedSpecBreaks() throws IOException {
    SpecFiles.bundled()
        .edited("Reference.tla", "receiveCreditMax + 1", "receiveCreditMax")
        .writeTo(directory);
    assertThat(Result.of("check", "write-first", "--spec", directory).exit()).isEqualTo(1);
  }

  @Test
  void aSeedRepeatsItsRun() {
    assertThat(run(7, "a")).hasSameBinaryContentAs(run(7, "b"));
  }

  @Test
  void validateExitsWithItsVerdict() throws IOException {
    Path initiator = run(1, "a");
    String trace = Files.readString(initiator);
    Result good =
        Result.of("validate", "--json", initiator, initiator.resolveSibling("listener.jsonl"));
    assertThat(good.out())
        .startsWith(
            "{\"verdict\":\"conforms\",\"outcome\":\"worked\",\"connections\":[{\"verdict\":\"conforms\"")
        .contains("\"messages\":{\"initiator\":");
    assertThat(good.exit()).isZero();

    byte[] cut = trace.substring(0, trace.length() / 2).getBytes(StandardCharsets.UTF_8);
    assertThat(Result.withInput(cut, "validate", "-").exit()).isEqualTo(3);

    byte[] doctored =
        trace.replaceFirst("\"pending\":0", "\"pending\":9").getBytes(StandardCharsets.UTF_8);
    Result bad = Result.withInput(doctored, "validate", "--json", "-");
    assertThat(bad.out())
        .contains(
            "{\"rule\":\"ledger-pending\",\"section\":\"3.1.1.1\",\"side\":\"initiator\",\"count\":1,\"line\":2,");
    assertThat(bad.exit()).isEqualTo(1);
    assertThat(Result.withInput(doctored, "validate", "--allow", "ledger-pending", "-").exit())
        .isZero();
  }

  @Test
  void anUnreadableFileDoesNotHideTheOthersResults() throws IOException {
    Result result =
        Result.of(
            "validate", run(1, "a"), Files.writeString(directory.resolve("note.txt"), "hello\n"));
    assertThat(result.out()).contains("(inconclusive; 1 connection", "unreadable: ");
    assertThat(result.err()).contains("note.txt");
    assertThat(result.exit()).isEqualTo(2);
  }

  @Test
  void compareTakesDirectoriesOfTraces() {
    Path one = run(1, "a").getParent();
    assertThat(Result.of("compare", one, one).out()).contains("No differences");
    Result other = Result.of("compare", "--json", one, run(2, "b").getParent());
    assertThat(other.out())
        .contains(
            "\"differences\":[{\"subject\":",
            "{\"subject\":\"verdict\",\"a\":\"conforms\",\"b\":\"conforms\"}");
    assertThat(other.exit()).isZero();
  }

  @Test
  void validateJudgesByAnEditedSpec() throws IOException {
    Path spec = directory.resolve("spec");
    SpecFiles.bundled()
        .edited("Credits.tla", "s.sendCredits > 0", "s.sendCredits > 1")
        .writeTo(spec);
    Result result = Result.of("validate", "--spec", spec, run(1, "a"));
    assertThat(result.out()).contains("send-without-credit: broken by the initiator");
    assertThat(result.exit()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          validate                                | Missing required parameter
          validate nowhere.jsonl                  | nowhere.jsonl: no such file
          validate .                              | is a directory
          validate -                              | standard input: the file is empty
          validate --allow lastcredit x           | there is no rule "lastcredit"
          validate --spec nowhere x               | not a copy of spec/
          check nothing                           | there is no model "nothing"
          run                                     | --trace
          run --trace t --credits 0               | --credits is 0, outside 1 to 65535
          run --trace t --messages -1             | --messages is -1
          run --trace t --fabric tcp              | expected one of
          run --trace pom.xml                     | pom.xml: a file is in the way
          connect 127.0.0.1:70000                 | from 0 to 65535
          connect 5445 --fabric verbs             | names no host
          run --trace t --capture c               | --capture needs --fabric iwarp
          listen --fabric verbs --capture c       | record verbs with tcpdump
          connect --mpa-revision 3                | the MPA revision is 3, not 1 or 2
          listen --capture src                    | src: Is a directory
          listen --fabric sim                     | within one process
          compare a                               | give two pieces of evidence
          compare --replay pom.xml                | only a capture can be replayed
          compare src src                         | has no *.jsonl traces
          frobnicate                              | frobnicate
          """)
  void badUsageGivesOneClearMessage(String arguments, String message) {
    Result result = Result.of((Object[]) arguments.split(" "));
    assertThat(result.err())
        .startsWith("smbdirect: ")
        .contains(message)
        .doesNotContain("Exception");
    assertThat(result.out()).isEmpty();
    assertThat(result.exit()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "'', 0.0.0.0:5445",
    "445, 0.0.0.0:445",
    "127.0.0.1, 127.0.0.1:5445",
    "127.0.0.1:9, 127.0.0.1:9",
    "::1, [0:0:0:0:0:0:0:1]:5445",
    "[::1]:9, [0:0:0:0:0:0:0:1]:9",
    "[::1], [0:0:0:0:0:0:0:1]:5445"
  })
  void addressesAreRead(String text, String address) {
    assertThat(Endpoints.show(Addresses.parse(text, Addresses.WILDCARD))).isEqualTo(address);
  }
}
