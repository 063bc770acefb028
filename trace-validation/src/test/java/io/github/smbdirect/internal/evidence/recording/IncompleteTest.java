package io.github.smbdirect.internal.evidence.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/**
 * A recording that lacks something neither convicts nor conforms. One that was pasted lacks
 * nothing.
 */
class IncompleteTest {
  private static final String LAWFUL =
      Script.listener()
          .send(1, 1340, 1400)
          .receive(1, 8, 8)
          .send(0, 1340, 60)
          .receive(1, 8, 0)
          .post(2)
          .send(0, 60, 0)
          .send(2, 0, 0)
          .text();
  private static final String GUILTY = Script.listener().send(2, 0, 0).text();

  private static String outcome(String text) throws IOException {
    return Script.outcome(Script.judge(text));
  }

  @Test
  void anyRunOfLinesMayBeMissing() throws IOException {
    assertThat(outcome(LAWFUL)).isEqualTo("conforms");
    List<String> lines = LAWFUL.lines().toList();
    for (int from = 0; from < lines.size(); from++) {
      for (int count : List.of(1, 3, 30, from == 0 ? 45 : lines.size())) {
        List<String> left = new ArrayList<>(lines);
        left.subList(from, Math.min(from + count, lines.size())).clear();
        assertThat(outcome(String.join("\n", left)))
            .as("without %d from #%d", count, from)
            .startsWith("inconclusive");
      }
    }
  }

  @Test
  void aLineThatIsCutIsMissing() throws IOException {
    for (int width : List.of(30, 50, 70)) {
      assertThat(outcome(LAWFUL.replaceAll("(?m)^(.{" + width + "}).+", "$1")))
          .startsWith("inconclusive");
    }
  }

  @Test
  void aLossInTheKernelEndsTheCounting() throws IOException {
    assertThat(Script.listener().whole("lost()").send(2, 0, 0).outcome())
        .isEqualTo("inconclusive gap");
    assertThat(Script.listener().add("missing(cause=chain)").send(2, 0, 0).outcome())
        .isEqualTo("inconclusive gap");
    assertThat(Script.listener().arrive(20, "unread").send(3, 0, 0).outcome())
        .isEqualTo("inconclusive gap");
    assertThat(outcome(LAWFUL.replace("lost=0", "lost=1"))).isEqualTo("inconclusive gap");
  }

  @Test
  void whatCameBeforeALossStands() throws IOException {
    assertThat(Script.listener().send(2, 0, 0).whole("lost()").outcome())
        .isEqualTo("violates grant-without-receive:listener:1 gap");
  }

  @Test
  void aTrainIsJudgedAgainAfterALossButNotNearOne() throws IOException {
    assertThat(Script.listener().whole("lost()").receive(0, 8, 8).receive(0, 0, 0).outcome())
        .isEqualTo("violates empty-in-train:initiator:1 gap");
    assertThat(Script.listener().receive(0, 8, 8).unsure().receive(0, 0, 0).outcome())
        .isEqualTo("inconclusive gap");
    assertThat(Script.listener().receive(0, 8, 8).receive(0, 0, 0).unsure().outcome())
        .isEqualTo("inconclusive gap");
  }

  @Test
  void aCompletionWithoutItsPostWithdrawsTheFindings() throws IOException {
    String arrival = "received(n=0, length=20, header=" + Script.header(0, 0, 0) + ")";
    assertThat(Script.listener().send(2, 0, 0).add(arrival).outcome())
        .isEqualTo("inconclusive gap");
  }

  @Test
  void aNegotiationThatIsJoinedLateIsNotTakenForData() throws IOException {
    Script script = new Script().add("open(module=ksmbd)").arrive(20, Script.REQUEST);
    assertThat(script.send(32, Script.response(10)).receive(5, 0, 0).outcome())
        .isEqualTo("inconclusive gap");
  }

  @Test
  void pastingChangesNothing() throws IOException {
    Map<String, UnaryOperator<String>> ways =
        Map.of(
            "CRLF and a mark", text -> "\uFEFF" + text.replace("\n", "\r\n"),
            "quoted in prose", text -> "See #12 (below):\n\n" + text.replaceAll("(?m)^", "> > "),
            "wrapped at blanks", text -> text.replaceAll("(.{30,40}) ", "$1\n"),
            "folded", text -> text.replaceAll(".{33}", "$0\n"),
            "joined", text -> text.replace("\n", " "),
            "numbered", text -> text.replaceAll("(?m)^", "  17\t"),
            "coloured", text -> text.replace("send", "\033[01;31msend\033[m"),
            "quoted-printable", text -> text.replace("=", "=3D").replaceAll("(.{60}),", "$1=\n,"),
            "quoted again below", text -> text + text.replaceAll("(?m)^", "> "));
    for (String text : List.of(LAWFUL, GUILTY)) {
      for (var way : ways.entrySet()) {
        assertThat(outcome(way.getValue().apply(text))).as(way.getKey()).isEqualTo(outcome(text));
      }
      Source wide = Source.of("recording", text.getBytes(StandardCharsets.UTF_16));
      assertThat(Script.outcome(Validator.bundled().validate(List.of(wide))))
          .isEqualTo(outcome(text));
    }
  }

  @Test
  void aSecondRecordingInTheFileIsNotOverlooked() throws IOException {
    Report both = Script.judge(LAWFUL + GUILTY.replace("2026", "2027"));
    assertThat(both.connections()).hasSize(2);
    assertThat(Script.outcome(both)).isEqualTo("violates grant-without-receive:listener:1");
    assertThat(outcome(LAWFUL + GUILTY.substring(GUILTY.indexOf('\n'))))
        .isEqualTo("inconclusive gap");
  }

  @Test
  void aSplatBesideARecordingIsNotOverlooked() throws IOException {
    String splat = "[ 9.000001] kernel BUG at lib/sample.c:29!\n";
    for (String paste :
        List.of(LAWFUL + splat, splat + LAWFUL, (LAWFUL + splat).replace('\n', ' '))) {
      Report report = Script.judge(paste);

      assertThat(Script.outcome(report)).isEqualTo("inconclusive kernel-warning");
      assertThat(report.outcome()).isEqualTo(Outcome.FAILED);
      assertThat(report.connections()).hasSize(1);
    }
  }

  @Test
  void norIsARecordingBelowALongLog() throws IOException {
    String log =
        "[ 5.000001] CIFS: VFS: RDMA transport established\n"
            + "[ 6.000001] usb 1-1: new device\n".repeat(2000);

    assertThat(outcome(log + GUILTY)).isEqualTo("violates grant-without-receive:listener:1 gap");
  }

  @Test
  void anotherVersionIsRefused() {
    assertThatThrownBy(() -> outcome(LAWFUL.replace("version=1", "version=2")))
        .isInstanceOf(UnreadableException.class)
        .hasMessageContaining("version 2");
  }

  @Test
  void queuePairsBeyondTheLimitAreAGap() throws IOException {
    Script script = new Script();
    for (int i = 1; i <= Recording.MOST_ENDS + 1; i++) {
      script.whole("c" + i + " open(module=cifs)");
    }
    Report report = Script.judge(script.text());
    assertThat(report.connections()).hasSize(Recording.MOST_ENDS);
    assertThat(report.observations().getFirst().text()).contains("more than 2000 queue pairs");
  }
}
