package io.github.smbdirect.internal.evidence.capture.smbd;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.compare.Comparison;
import io.github.smbdirect.internal.diagnosis.LinuxDepartures;
import io.github.smbdirect.internal.evidence.capture.CaptureBuilder;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.input.Position;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Section;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.validation.Reports;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether it worked is another question than who broke which rule. */
class OutcomeTest {
  private static final String SMALL = "6.12-siw-guest-small";
  private static final long SECOND = 1_000_000_000L;
  private static final int FIN = 1;
  private static final int RESET = 4;

  private static Report judge(CaptureBuilder capture) throws IOException {
    return new Validator(Specification.bundled(), Set.of("last-credit", "empty-in-train"))
        .validate(List.of(capture.source()));
  }

  private static Report stored(String name) throws IOException {
    return Validator.bundled()
        .validate(List.of(Source.of("test.pcap", CaptureBuilder.resource(name + ".pcap.gz"))));
  }

  /** Returns the small mount up to a message in the middle of its session. */
  private static CaptureBuilder upTo(Side sender) {
    Specimen specimen = Specimen.load(SMALL);
    return specimen.capture().frames(1, (int) specimen.sends(sender).get(12).frame().number());
  }

  /** Joins connections of one client, each from a port of its own, some seconds apart. */
  private static CaptureBuilder inTurn(int seconds, CaptureBuilder... connections) {
    List<CaptureBuilder.Entry> all = new ArrayList<>();
    for (CaptureBuilder next : connections) {
      long shift =
          all.isEmpty() ? 0 : all.getLast().nanos() + seconds * SECOND - next.frame(1).nanos();
      char port = (char) (40_000 + all.size());
      next.entries().stream()
          .filter(CaptureBuilder.Entry::isTcp)
          .forEach(frame ->
              all.add(
                  frame
                      .at(frame.nanos() + shift)
                      .edited(bytes -> bytes.putChar(frame.fromInitiator() ? 34 : 36, port))));
    }
    return new CaptureBuilder(all);
  }

  @ParameterizedTest
  @CsvSource({
    "6.12-siw-guest-small, worked",
    "7.3-rxe-guest-small, worked",
    "7.3-rxe-user-offload, worked",
    "6.12-rxe-lowcredit10-8k, worked: it breaks only rules that healthy Linux does",
    "6.12-siw-lowcredit10, failed: both ends ran out of credits",
    "7.3-siw-locks-255, failed: the listener was left without credit for 93.6 s",
    "7.3-siw-killed, failed: the listener reset the TCP connection",
    "6.12-rxe-killed, failed: the transport gave up resending"
  })
  void theFirstLineSaysWhetherItWorked(String name, String summary) throws IOException {
    assertThat(TextReport.lines(stored(name)).getFirst())
        .startsWith("test.pcap: " + summary + " (");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {SMALL, "7.3-rxe-guest-small", "6.12-rxe-lowcredit10-8k", "7.3-siw-lowcredit3-2k"})
  void noCutTurnsWorkedIntoFailed(String name) throws IOException {
    CaptureBuilder whole = CaptureBuilder.load(name);
    var random = new Random(1);
    Set<Outcome> seen = EnumSet.noneOf(Outcome.class);
    for (int i = 0; i < 40; i++) {
      int at = 1 + random.nextInt(whole.size());
      for (CaptureBuilder cut : List.of(whole.frames(1, at), whole.frames(at, whole.size()))) {
        Outcome outcome = judge(cut).outcome();
        assertThat(outcome).as("cut at frame %d", at).isNotEqualTo(Outcome.FAILED);
        seen.add(outcome);
      }
    }
    assertThat(seen).containsExactly(Outcome.WORKED, Outcome.UNKNOWN);
  }

  @Test
  void aLateStartHidesNothingUnlessTheTrafficPauses() throws IOException {
    CaptureBuilder whole = CaptureBuilder.load(SMALL);
    CaptureBuilder late = whole.frames(30, whole.size());
    assertThat(judge(late).outcome()).isEqualTo(Outcome.WORKED);
    long middle = whole.frame(60).nanos();
    assertThat(
            judge(
                    late.map(frame ->
                        frame.nanos() > middle ? frame.at(frame.nanos() + 60 * SECOND) : frame))
                .outcome())
        .isEqualTo(Outcome.UNKNOWN);
  }

  @Test
  void aRequestWithoutAResponseHasNotWorked() throws IOException {
    assertThat(judge(upTo(Side.LISTENER)).outcome()).isEqualTo(Outcome.WORKED);
    Report cut = judge(upTo(Side.INITIATOR));
    assertThat(cut.outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(cut.verdict()).isEqualTo(Verdict.CONFORMS);
    assertThat(judge(upTo(Side.INITIATOR).repeatingLast(60, 0)).verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(judge(upTo(Side.INITIATOR).repeatingLast(0, FIN)).outcome())
        .isEqualTo(Outcome.FAILED);
  }

  @Test
  void aResetIsAFailureUnlessItEndsAnUnmount() throws IOException {
    assertThat(judge(upTo(Side.LISTENER).repeatingLast(1, RESET)).outcome())
        .isEqualTo(Outcome.FAILED);
    Specimen specimen = Specimen.load(SMALL);
    CaptureBuilder unmounted =
        specimen
            .capture()
            .frames(1, (int) specimen.sends(Side.LISTENER).getLast().frame().number());
    assertThat(judge(unmounted.repeatingLast(1, RESET)).outcome()).isEqualTo(Outcome.WORKED);
  }

  @Test
  void aConnectionThatFallsSilentAndIsReplacedDidNotSimplyWork() throws IOException {
    CaptureBuilder whole = CaptureBuilder.load(SMALL);
    Report idle = judge(inTurn(5, upTo(Side.LISTENER), whole));
    assertThat(idle.connections())
        .map(ConnectionReport::outcome)
        .containsExactly(Outcome.UNKNOWN, Outcome.WORKED);
    assertThat(idle.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(Comparison.compared(idle)).contains(idle.connections().getFirst());
    assertThat(judge(inTurn(5, upTo(Side.INITIATOR), whole)).outcome()).isEqualTo(Outcome.FAILED);
  }

  @Test
  void threeDropsInARowAreALoopAndThreeUnmountsAreNot() throws IOException {
    CaptureBuilder whole = CaptureBuilder.load(SMALL);
    CaptureBuilder dropped = upTo(Side.LISTENER).repeatingLast(0, FIN);
    assertThat(judge(inTurn(2, whole, whole, whole, whole)).outcome()).isEqualTo(Outcome.WORKED);
    assertThat(judge(inTurn(2, dropped, whole)).outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(judge(inTurn(2, dropped, dropped, dropped, whole)).outcome())
        .isEqualTo(Outcome.FAILED);
    assertThat(judge(inTurn(600, dropped, dropped, dropped, whole)).outcome())
        .isEqualTo(Outcome.WORKED);
  }

  @Test
  void aKnownBugMakesAWaitCertainOnlyInAPeerThatNegotiatesAsLinux() throws IOException {
    Specimen specimen = Specimen.load("6.12-siw-lowcredit10");
    // Only the listener is out of credit here, and the capture stops at once.
    assertThat(judge(specimen.capture().frames(1, 2654)).outcome()).isEqualTo(Outcome.FAILED);
    CaptureBuilder other =
        specimen.edit(
            specimen.sends(Side.INITIATOR).getFirst(), request -> request.putInt(16, 1 << 19));
    assertThat(judge(other.frames(1, 2654)).outcome()).isEqualTo(Outcome.UNKNOWN);
  }

  @Test
  void aCaptureThatStopsDuringAStallHasNotWorked() throws IOException {

    byte[] cut =
        CaptureBuilder.load("7.3-siw-locks-255")
            .frames(1, 4460)
            .pcap(276, ByteOrder.LITTLE_ENDIAN, true);
    Report report = Reports.judge("cut", cut);
    assertThat(report.outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(report.cause().orElseThrow().kind()).isEqualTo(ObservationKind.OUT_OF_CREDIT);
  }

  @Test
  void aLongFreezeThatEndsIsTold() throws IOException {
    Specimen specimen = Specimen.load(SMALL);
    for (RdmaEvent.Send last :
        List.of(
            specimen.data(Side.LISTENER, bytes -> bytes.getInt(8) > 0),
            specimen.sends(Side.INITIATOR).get(12))) {
      long before = last.frame().nanos();
      Report report =
          judge(
              specimen
                  .capture()
                  .map(frame ->
                      frame.nanos() > before ? frame.at(frame.nanos() + 100 * SECOND) : frame));
      assertThat(report.outcome()).isEqualTo(Outcome.UNKNOWN);
      assertThat(report.cause().orElseThrow().kind()).isEqualTo(ObservationKind.PAUSE);
    }
  }

  @Test
  void aWholeCaptureSettlesWhatALogLeavesOpenButNotItsErrors() throws IOException {
    String stock = "[ 9.000001] CIFS: VFS: RDMA transport established\n";
    assertThat(withLog(CaptureBuilder.load(SMALL), stock)).isEqualTo(Outcome.WORKED);
    assertThat(withLog(upTo(Side.LISTENER), stock))
        .as("the capture may have ended early")
        .isEqualTo(Outcome.UNKNOWN);
    assertThat(
            withLog(
                CaptureBuilder.load(SMALL),
                stock + "[ 9.000002] CIFS: VFS: smbd_x:1 something new is wrong\n"))
        .isEqualTo(Outcome.UNKNOWN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CIFS: VFS: RDMA transport established",
        "ksmbd: smb_direct: RDMA CM event. cm_id=00000000661900f4 event=established (9)",
        "cm_event_handler: cm.id=1 src=10.9.0.1:57928 dst=10.9.0.2:445 tos=0 ESTABLISHED (9/0)"
      })
  void aCaptureOfOneConnectionSettlesNoLogOfTwo(String setUp) throws IOException {
    String one = "[ 9.000001] " + setUp + "\n";
    String two = one + "[ 700.000001] " + setUp.replace("57928", "57929") + "\n";
    assertThat(withLog(CaptureBuilder.load(SMALL), one)).isEqualTo(Outcome.WORKED);
    assertThat(withLog(CaptureBuilder.load(SMALL), two)).isEqualTo(Outcome.UNKNOWN);
  }

  @Test
  void aCaptureOfOneConnectionSettlesNoReconnect() throws IOException {
    CaptureBuilder capture = CaptureBuilder.load("7.3-rxe-guest-small");
    String dump = Reports.storedText("logs/7.3-rxe-guest-small.DebugData.txt");
    String busy = dump.replace("Req On Wire: 0", "Req On Wire: 1");
    assertThat(withLog(capture, busy)).isEqualTo(Outcome.WORKED);
    assertThat(withLog(capture, dump.replace("Instance: 1", "Instance: 2")))
        .isEqualTo(Outcome.UNKNOWN);
    assertThat(withLog(capture, "[ 9.000001] CIFS: VFS: RDMA transport re-established\n"))
        .isEqualTo(Outcome.FAILED);
  }

  @Test
  void aSettledLogOfBothEndsAsksForNoCapture() throws IOException {
    String trace = Reports.storedText("logs/7.3-rxe-guest-small.trace.txt.gz");
    Report report = together(CaptureBuilder.load("7.3-rxe-guest-small"), trace);
    assertThat(report.outcome()).isEqualTo(Outcome.WORKED);
    assertThat(report.connections().getLast().observations())
        .isNotEmpty()
        .noneMatch(one -> one.statement().sections().containsKey(Section.NEXT_STEP));
  }

  @Test
  void aHealthyCaptureClearsNoLogThatLooksHungOrHasASplat() throws IOException {
    String log = Reports.storedText("logs/6.12-siw-guest-small.dmesg.txt.gz");
    String hung =
        log.substring(0, log.indexOf('\n', log.indexOf("remaining_data_length=1660")) + 1);
    assertThat(
            Reports.cause(Reports.judge("log", hung.getBytes(StandardCharsets.UTF_8))).headline())
        .isEqualTo("a message is left unfinished");
    assertThat(withLog(CaptureBuilder.load(SMALL), hung)).isEqualTo(Outcome.UNKNOWN);

    String splat =
        """
        [ 99.000001] BUG: kernel NULL pointer dereference, address: 0000000000000008
        [ 99.000002] RIP: 0010:smbd_recv+0x12/0x80 [cifs]
        """;
    for (String before :
        List.of(
            "[ 9.000001] CIFS: VFS: RDMA transport established\n",
            Reports.storedText("logs/7.3-rxe-guest-small.dmesg.txt.gz"))) {
      Report report = together(CaptureBuilder.load(SMALL), before + splat);
      assertThat(report.connections().stream().skip(1).map(ConnectionReport::outcome))
          .containsOnly(Outcome.UNKNOWN);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, LISTENER, true", "2, LISTENER, false", "0, INITIATOR, false"})
  void aDisconnectRightAfterAnEmptyMessageInATrainIsTiedToIt(int seconds, Side closer, boolean tied)
      throws IOException {
    CaptureBuilder upToIt = CaptureBuilder.load("6.12-siw-lowcredit10").frames(1, 205);
    CaptureBuilder.Entry reset =
        upToIt.entries().stream()
            .filter(frame -> frame.isTcp() && frame.fromInitiator() == (closer == Side.INITIATOR))
            .toList()
            .getLast()
            .at(upToIt.frame(205).nanos() + 50_000 + seconds * SECOND)
            .edited(frame -> frame.put(47, (byte) (frame.get(47) | RESET)));
    Report report = judge(upToIt.rearranged(frames -> frames.add(reset)));
    ConnectionReport connection = report.connections().getFirst();
    assertThat(report.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(Reports.cause(report).bugs().contains(KnownBug.B5)).isEqualTo(tied);
    assertThat(LinuxDepartures.remark(connection, connection.findings().getFirst()).isEmpty())
        .isEqualTo(tied);
  }

  @Test
  void bothEndsTrainsAreToldThoughFramesAreLost() throws IOException {
    Report report = judge(CaptureBuilder.load("6.12-siw-lowcredit10").without(800, 830));
    assertThat(Reports.cause(report).figures())
        .containsEntry("listenerUnsent", 52_136L)
        .containsEntry("initiatorUnsent", 9_256L);
  }

  private static Outcome withLog(CaptureBuilder capture, String log) throws IOException {
    return together(capture, log).outcome();
  }

  private static Report together(CaptureBuilder capture, String log) throws IOException {
    return Validator.bundled()
        .validate(
            List.of(capture.source(), Source.of("log", log.getBytes(StandardCharsets.UTF_8))));
  }

  @Test
  void aGrantOnAnEchoEndsAStallToo() throws IOException {
    Observation stall = stored("7.3-siw-locks-255").cause().orElseThrow();
    assertThat(stall.kind()).isEqualTo(ObservationKind.STALL);
    assertThat(stall.bugs()).containsExactly(KnownBug.H2);
    assertThat(stall.statement().all(Position.class).map(Position::number))
        .containsExactly(4459L, 4461L);
  }
}
