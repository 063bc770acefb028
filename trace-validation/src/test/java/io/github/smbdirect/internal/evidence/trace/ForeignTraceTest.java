package io.github.smbdirect.internal.evidence.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.internal.validation.Reports;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other implementations may do whatever MS-SMBD allows, however unlike ours, and nothing else. */
class ForeignTraceTest {
  private static final String OFFER =
      "minVersion=256 maxVersion=256 reserved=0 creditsRequested=9 preferredSendSize=1024 maxReceiveSize=1024 maxFragmentedSize=131072";
  private static final String RESPONSE =
      "length=32 negotiatedVersion=256 creditsGranted=5 status=0 maxReadWriteSize=1048576 " + OFFER;
  private static final String QUEUES = "CreateQueues sendDepth=16 receiveDepth=16";
  private static final String SENT = "SendCompleted result=\"SUCCESS\"";

  /** A listener that accepts before it posts, in the order of 3.1.7.2. */
  private static final List<String> LISTENER =
      List.of(
          QUEUES,
          "Accept inboundReads=1 outboundReads=1",
          "PostReceive count=1 size=512",
          "Established peerInboundReads=1",
          "ReceiveRequest length=20 " + OFFER,
          "PostReceive count=5 size=1024",
          "SendResponse " + RESPONSE,
          SENT);

  private static String data(String step, int granted, int flags, int length, int remaining) {
    return "%s length=%d creditsRequested=9 creditsGranted=%d flags=%d reserved=0 remainingDataLength=%d dataOffset=%d dataLength=%d invalidate=false token=0"
        .formatted(
            step,
            length == 0 ? 20 : 24 + length,
            granted,
            flags,
            remaining,
            length == 0 ? 0 : 24,
            length);
  }

  private static String fragment(int length, int remaining) {
    return data("ReceiveData", 1, 0, length, remaining);
  }

  /** Returns the rules broken by these steps and a teardown without a drain. */
  private static List<String> broken(
      String role, List<String> start, int outstanding, String... rest) throws IOException {
    Report report = judge(role, start, outstanding, rest);
    assertThat(report.verdict())
        .as("%s", TextReport.lines(report))
        .isNotEqualTo(Verdict.INCONCLUSIVE);
    return Reports.rules(report);
  }

  private static Report judge(String role, List<String> start, int outstanding, String... rest)
      throws IOException {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "{\"format\":\"smbdirect-trace\",\"version\":1,\"policy\":\"other\",\"role\":\""
                    + role
                    + "\"}"));
    Stream.of(start, List.of(rest), List.of("Disconnect", "Destroy reclaimed=" + outstanding))
        .flatMap(List::stream)
        .forEach(step ->
            lines.add(
                "{\"seq\":"
                    + lines.size()
                    + ","
                    + step.replaceFirst("\\w+", "\"step\":\"$0\"")
                        .replaceAll(" (\\w+)=", ",\"$1\":")
                    + "}"));
    lines.add("{\"end\":true,\"steps\":" + (lines.size() - 1) + "}");
    return Run.validate(Run.bytes(lines));
  }

  private static List<String> listener(int outstanding, String... steps) throws IOException {
    return broken("listener", LISTENER, outstanding, steps);
  }

  @Test
  void acceptingBeforePostingAndDestroyingWithoutADrainAreLawful() throws IOException {
    assertThat(listener(5)).isEmpty();
    assertThat(listener(4)).containsExactly("destroy-with-work-outstanding");
  }

  @ParameterizedTest
  @CsvSource({"1024, ''", "512, receive-too-small"})
  void thePoolMayBePostedBehindTheSmallNegotiateReceive(int size, String rule) throws IOException {
    List<String> start =
        List.of(
            QUEUES,
            "PostReceive count=1 size=512",
            "PostReceive count=4 size=" + size,
            "Connect inboundReads=1 outboundReads=1",
            "Established peerInboundReads=1",
            "SendRequest length=20 " + OFFER,
            SENT,
            "ReceiveResponse " + RESPONSE);
    assertThat(String.join("", broken("initiator", start, 4, data("SendData", 4, 0, 0, 0), SENT)))
        .isEqualTo(rule);
  }

  /** The peer spends all five credits on a train of six fragments. */
  private static List<String> starving() {
    return Stream.concat(
            LISTENER.stream(), IntStream.range(0, 5).mapToObj(i -> fragment(100, 500 - 100 * i)))
        .toList();
  }

  @Test
  void anEndThatLeavesItsPeerWithoutCreditUntilItTimesOutHasStalled() throws IOException {
    Report report =
        judge(
            "listener",
            starving(),
            0,
            "IdleTimeout",
            data("SendData", 0, 1, 0, 0),
            SENT,
            "KeepaliveTimeout");
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(report.cause().orElseThrow())
        .returns(ObservationKind.STALL, Observation::kind)
        .returns(Side.INITIATOR, Observation::side);
  }

  @ParameterizedTest
  @CsvSource({"1000, WORKED", "9000000, FAILED"})
  void soHasOneThatGrantsSecondsLate(long micros, Outcome outcome) throws IOException {
    String late = " micros=" + micros;
    assertThat(
            judge(
                    "listener",
                    starving(),
                    0,
                    "PostReceive count=1 size=1024" + late,
                    data("SendData", 1, 0, 0, 0) + late,
                    SENT + late,
                    fragment(100, 0) + late,
                    "Deliver invalidate=false token=0 length=600" + late)
                .outcome())
        .isEqualTo(outcome);
  }

  @Test
  void anEndThatIsStarvedByItsPeerHasFailedAndStillConforms() throws IOException {
    Report report =
        judge(
            "listener",
            LISTENER,
            4,
            data("ReceiveData", 0, 0, 0, 0),
            "IdleTimeout",
            "KeepaliveTimeout");
    assertThat(report.verdict()).isEqualTo(Verdict.CONFORMS);
    assertThat(report.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(report.cause().orElseThrow().kind()).isEqualTo(ObservationKind.STALL);
  }

  @Test
  void aCloseInMidTrainCutsWorkShort() throws IOException {
    assertThat(judge("listener", LISTENER, 4, fragment(100, 200)).outcome())
        .isEqualTo(Outcome.FAILED);
  }

  @Test
  void readsBeyondTheDepthMayBePosted() throws IOException {
    String read = "PostRead offset=0 length=8 descriptorLength=8";
    assertThat(listener(8, read, read, read)).isEmpty();
  }

  @Test
  void anEchoedFlagMayTimeOut() throws IOException {
    assertThat(
            listener(
                4,
                data("ReceiveData", 3, 1, 0, 0),
                data("SendData", 0, 1, 0, 0),
                SENT,
                "KeepaliveTimeout"))
        .isEmpty();
  }

  @Test
  void aProbeMustBeAnsweredIfThereIsCredit() throws IOException {
    assertThat(listener(4, data("ReceiveData", 3, 1, 0, 0), "IdleTimeout"))
        .containsExactly("probe-unanswered");
    assertThat(listener(4, data("ReceiveData", 0, 1, 0, 0), "IdleTimeout")).isEmpty();
  }

  @Test
  void theReceiverCountsDownFromTheFirstFragment() throws IOException {
    String deliver = "Deliver invalidate=false token=0 length=";
    assertThat(listener(2, fragment(100, 200), fragment(100, 500), fragment(100, 0), deliver + 300))
        .isEmpty();
    assertThat(listener(2, fragment(100, 200), fragment(100, 50), fragment(50, 0), deliver + 250))
        .containsExactly("accepted-bad-data");
  }

  @Test
  void aWholeMessageMustBeDelivered() throws IOException {
    assertThat(listener(4, fragment(100, 0))).containsExactly("message-not-delivered");
  }

  @Test
  void otherVersionsMustGetAResponse() throws IOException {
    String request = "RefuseRequest length=20 " + OFFER.replace("256", "512");
    assertThat(broken("listener", LISTENER.subList(0, 4), 0, request))
        .containsExactly("version-unanswered");
  }
}
