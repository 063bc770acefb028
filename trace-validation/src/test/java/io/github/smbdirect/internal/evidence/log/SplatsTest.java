package io.github.smbdirect.internal.evidence.log;

import static io.github.smbdirect.internal.validation.Reports.kinds;
import static io.github.smbdirect.internal.validation.Reports.told;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.report.JsonReport;
import io.github.smbdirect.internal.results.KernelFunction;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SplatsTest {
  private static final String WARNING =
      "WARNING: CPU: 1 PID: 7 at a/b.c:1 smb_direct_sample+0x1/0x2 [ksmbd]\n";

  /** A sample's first line is "== function | words of the report | known bugs". */
  private record Sample(String function, String words, List<String> bugs, List<String> lines) {
    @Override
    public String toString() {
      return function + ": " + words;
    }
  }

  static Stream<Sample> samples() {
    return Stream.of(Samples.recorded("splats.txt").split("(?m)^== "))
        .skip(1)
        .map(text -> {
          List<String> lines = text.stripTrailing().lines().toList();
          String[] head = lines.getFirst().split(" ?\\| ?", -1);
          List<String> bugs = head[2].isEmpty() ? List.of() : List.of(head[2].split(" "));
          return new Sample(head[0], head[1], bugs, lines.subList(1, lines.size()));
        });
  }

  private static List<Observation> splats(Report report) {
    return report.allObservations().stream().filter(o -> o.function().isPresent()).toList();
  }

  private static List<String> pastings(List<String> lines) {
    List<UnaryOperator<String>> forms =
        List.of(
            line -> line,
            line -> "[  12.000001] " + line,
            line -> "> > [  12.000001] [  T90] " + line,
            line -> "<4>[+0,000012] " + line + "\r",
            line -> "Mar 03 10:00:00 host kernel: " + line,
            line -> "{\"PRIORITY\":\"4\",\"MESSAGE\":\"" + line + "\"}",
            line -> ("[  12.000001] " + line).replaceAll("(.{30}\\S*) ", "$1\n"),
            line -> "[  12.000001] " + line + "\n[  12.000001] ksmbd: smb_direct: running");
    List<String> texts = new ArrayList<>();
    forms.forEach(form -> texts.add(lines.stream().map(form).collect(Collectors.joining("\n"))));
    return texts;
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[<0>] ", ">    "})
  void aBareStackIsAWaitingTaskAndNoFailure(String prefix) {
    Report report =
        Samples.judge(
            Stream.of(
                    "wait_for_completion+0x86/0x150",
                    "ib_drain_qp+0x12/0x30 [ib_core]",
                    "smbd_destroy+0x1a0/0x400 [cifs]")
                .map(frame -> prefix + frame + "\n")
                .collect(Collectors.joining()));
    assertThat(report.outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(report.cause().orElseThrow().function())
        .map(Object::toString)
        .contains("smbd_destroy");
    assertThat(report.cause().orElseThrow().splat().orElseThrow().name()).isEqualTo("task-dump");
  }

  @Test
  void aWarningThatIsCodeInASentenceCounts() {
    assertThat(splats(Samples.judge("Then it logs `" + WARNING.strip() + "` and stops.\n")))
        .hasSize(1);
  }

  @Test
  void lockdepsOwnFramesAreNotWhereItStruck() {
    Report report =
        Samples.judge(
"""
WARNING: inconsistent lock state
Call Trace:
 dump_stack_lvl+0x40/0x60
 valid_state+0x50/0x60
 mark_lock+0x90/0x200
 _raw_spin_lock_irqsave+0x40/0x50
 siw_qp_llp_close+0x20/0x80 [siw]
""");
    assertThat(report.cause().orElseThrow().function())
        .map(Object::toString)
        .contains("siw_qp_llp_close");
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aSplatIsOneObservationThatLeadsHoweverItWasPasted(Sample sample) {
    for (String text : pastings(sample.lines())) {
      Report report = Samples.judge(text + "\n");
      assertThat(splats(report)).as(text).hasSize(1);
      Observation splat = report.cause().orElseThrow();
      assertThat(report.outcome()).isEqualTo(Outcome.FAILED);
      assertThat(splat.function()).as(text).contains(new KernelFunction(sample.function()));
      assertThat(splat.headline()).endsWith(sample.function());
      assertThat(splat.text()).as(text).contains(sample.words()).doesNotContain("times");
      assertThat(splat.bugs().stream().map(KnownBug::name)).as(text).isEqualTo(sample.bugs());
    }
  }

  @Test
  void aSplatOutweighsAHealthySocketAndAnEarlierError() {
    Report healthy = Samples.judge(Samples.SOCKET + WARNING);
    assertThat(healthy.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(healthy.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(Samples.judge(Samples.FAILURE + WARNING).cause().orElseThrow().function())
        .contains(new KernelFunction("smb_direct_sample"));
  }

  @Test
  void aSplatIsTheFirstObservationInJson() {
    assertThat(JsonReport.of(Samples.judge(Samples.FAILURE + WARNING)).toString())
        .containsSubsequence("smb_direct_sample", "completion-error");
  }

  @Test
  void linesWithinASplatAreStillRead() {
    Report report =
        Samples.judgeLines(
            "BUG: KASAN: use-after-free in sample+0x1/0x2",
            "Call Trace:",
            "siw: got TERMINATE. layer 1, type 1, code 0",
            "ksmbd: smb_direct: Recv error. status='local protection error (4)' opcode=0",
            " smb_direct_sample+0x1/0x2 [ksmbd]");
    assertThat(kinds(report))
        .contains("terminate", "completion-error", "use-after-destroy")
        .doesNotContain("skipped");
    assertThat(splats(report).getFirst().function())
        .contains(new KernelFunction("smb_direct_sample"));
  }

  @Test
  void repeatsAreCountedAndThoseOfSmbDirectComeFirst() {
    String others =
        IntStream.range(0, 20)
            .mapToObj("WARNING: CPU: 1 PID: 7 at a/b.c:1 other%d+0x1/0x2\n"::formatted)
            .collect(Collectors.joining());
    Report report = Samples.judge(others + WARNING.repeat(3));
    Observation first = report.cause().orElseThrow();
    assertThat(first.function()).contains(new KernelFunction("smb_direct_sample"));
    assertThat(first.figures()).containsEntry("times", 3L);
    assertThat(splats(report)).hasSize(9);
    assertThat(told(report, "gap")).contains("12 more splats");
  }

  @Test
  void aFailedDrainKeepsItsKindWhenTwoCpusPrintAtOnce() {
    Report report =
        Samples.judgeLines(
            "------------[ cut here ]------------",
            "failed to drain send queue: -22",
            "WARNING: CPU: 1 PID: 7 at a/verbs.c:1 __ib_drain_sq+0x1/0x2 [ib_core]",
            "------------[ cut here ]------------",
            "Modules linked in: one",
            "failed to drain recv queue: -22",
            "two three",
            "WARNING: CPU: 2 PID: 8 at a/verbs.c:2 __ib_drain_rq+0x1/0x2 [ib_core]");
    assertThat(splats(report))
        .singleElement()
        .satisfies(splat -> assertThat(splat.kind()).isEqualTo(ObservationKind.DRAIN_FAILED));
  }

  @Test
  void aSplatIsCitedByItsHeading() {
    Report report = Samples.judge("------------[ cut here ]------------\n" + WARNING);
    assertThat(report.cause().orElseThrow().place().orElseThrow().number()).isEqualTo(2);
  }

  @Test
  void aWarningOfWhichOnlyTheMessageIsLeftIsToldOnce() {
    Report report = Samples.judgeLines("------------[ cut here ]------------", "needed:12 > max:9");
    assertThat(kinds(report)).contains("rw-credits-exceeded").doesNotContain("kernel-warning");
  }

  @Test
  void aDumpThatWasAskedForIsNoFailure() {
    Report report =
        Samples.judgeLines(
            "task:sleep state:S stack:0 pid:5 ppid:1 flags:0x0",
            "Call Trace:",
            " do_nanosleep+0x1/0x2",
            "task:kworker/0:1 state:S stack:0 pid:9 ppid:2 flags:0x0",
            "Call Trace:",
            " schedule+0x1/0x2",
            " wait_for_credits+0x1/0x2 [ksmbd]",
            " smb_direct_rdma_xmit+0x1/0x2 [ksmbd]");
    assertThat(report.outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(splats(report))
        .singleElement()
        .satisfies(splat -> assertThat(splat.bugs()).containsExactly(KnownBug.B7));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Oops, I forgot the log. Is a general protection fault possible here?",
        "Last week it said \"BUG: KASAN: use-after-free in smbd_reconnect+0x1/0x2\", but no more.",
        "Subject: [syzbot] KASAN: slab-use-after-free Read in smbd_recv",
        "---[ cut here, and paste ]---",
        "[<0>] ksmbd_conn_handler_loop+0x1/0x2 [ksmbd]",
        "WARN_ONCE(ret, \"failed to drain send queue: %d\\n\", ret);"
      })
  void proseIsNoSplat(String line) {
    assertThat(kinds(Samples.judge(Samples.SOCKET + "\n" + line + "\n")))
        .doesNotContain("kernel-warning", "use-after-destroy", "drain-failed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a", "a.", "a/", "Oops ", "BUG ", "a (a.c:1 ", "WARNING: ", "at: ", "[# "})
  @Timeout(20)
  void aHugeLineWithinASplatIsReadQuickly(String piece) {
    assertThat(splats(Samples.judge(WARNING + piece.repeat(500_000 / piece.length()) + "\n")))
        .hasSize(1);
  }
}
