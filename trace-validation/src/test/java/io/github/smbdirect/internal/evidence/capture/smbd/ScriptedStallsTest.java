package io.github.smbdirect.internal.evidence.capture.smbd;

import static io.github.smbdirect.internal.validation.Reports.findings;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.internal.validation.Reports;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** H1 and H2 as a real ksmbd showed them. */
class ScriptedStallsTest {
  private static final int LAST_CREDIT = 16;
  private static final int KEEPALIVE = 17;

  /** Returns the blocks of a big-endian pcapng. Frame n is at index n + 1. */
  private static List<ByteBuffer> load(String script) throws IOException {
    try (InputStream in = CaptureBuilder.resource("7.3-siw-" + script + ".pcapng")) {
      ByteBuffer file = ByteBuffer.wrap(in.readAllBytes());
      List<ByteBuffer> blocks = new ArrayList<>();
      while (file.hasRemaining()) {
        byte[] block = new byte[file.getInt(file.position() + 4)];
        file.get(block);
        blocks.add(ByteBuffer.wrap(block));
      }
      return blocks;
    }
  }

  private static long micros(List<ByteBuffer> blocks, int frame) {
    return blocks.get(frame + 1).getLong(12);
  }

  private static List<ByteBuffer> delayedFrom(int frame, long micros, List<ByteBuffer> blocks) {
    blocks.stream().skip(frame + 1).forEach(b -> b.putLong(12, b.getLong(12) + micros));
    return blocks;
  }

  /** Ends the capture some time after a frame, with that frame repeated. */
  private static List<ByteBuffer> silentAfter(int frame, int seconds) throws IOException {
    List<ByteBuffer> blocks = new ArrayList<>(load("H2").subList(0, frame + 2));
    blocks.add(ByteBuffer.wrap(blocks.getLast().array().clone()));
    return delayedFrom(frame + 1, seconds * 1_000_000L, blocks);
  }

  private static Report validate(List<ByteBuffer> blocks) throws IOException {
    var file = new ByteArrayOutputStream();
    blocks.forEach(block -> file.writeBytes(block.array()));
    return Reports.judge("test", file.toByteArray());
  }

  private static List<String> stalls(Report report) {
    return report.allObservations().stream()
        .filter(observation -> observation.name().equals("stall"))
        .map(Observation::text)
        .toList();
  }

  @Test
  void twoLastCreditsThatGrantNothingLeaveBothEndsMute() throws IOException {
    Report report = validate(load("H1"));
    assertThat(findings(report)).containsExactly("last-credit listener", "last-credit initiator");
    assertThat(stalls(report)).singleElement().asString().contains("neither can ever send again");

    Report control = validate(load("H1-control"));
    assertThat(findings(control)).containsExactly("last-credit listener");
    assertThat(stalls(control)).isEmpty();
  }

  @Test
  void aStallThatAKeepaliveEndsBreaksNoRuleAndDoesNotConform() throws IOException {
    Report report = validate(load("H2"));
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(stalls(report))
        .singleElement()
        .asString()
        .contains("the initiator had no credit", "after frame 16", "keepalive at frame 17", "H2");
    assertThat(validate(load("H2-control")).verdict()).isEqualTo(Verdict.CONFORMS);
  }

  @Test
  void aSideThatWasNotWaitingOrNotForLongHasNotStalled() throws IOException {
    assertThat(validate(delayedFrom(KEEPALIVE + 1, 5_000_000, load("H2"))).verdict())
        .isEqualTo(Verdict.CONFORMS);
    List<ByteBuffer> brief = load("H2");
    long wait = micros(brief, KEEPALIVE) - micros(brief, LAST_CREDIT);
    assertThat(validate(delayedFrom(KEEPALIVE, 2_000_000 - wait, brief)).verdict())
        .isEqualTo(Verdict.CONFORMS);
  }

  @Test
  void aCaptureThatEndsDuringTheStallShowsItToo() throws IOException {
    assertThat(stalls(validate(silentAfter(LAST_CREDIT, 30))))
        .singleElement()
        .asString()
        .contains("the initiator has no credit", "H2");
    assertThat(stalls(validate(silentAfter(LAST_CREDIT, 2)))).isEmpty();
    assertThat(stalls(validate(silentAfter(LAST_CREDIT - 1, 30)))).isEmpty();
  }
}
