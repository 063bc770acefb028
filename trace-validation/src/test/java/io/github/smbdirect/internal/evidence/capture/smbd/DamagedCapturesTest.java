package io.github.smbdirect.internal.evidence.capture.smbd;

import static io.github.smbdirect.internal.validation.Reports.findings;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fault of the capture convicts nobody, and does not pass for a whole capture. */
class DamagedCapturesTest {
  private static final String ROCE = "7.3-rxe-guest-small";
  private static final String IWARP = "6.12-siw-guest-small";
  private static final int FLIPS = Integer.getInteger("flips", 400);

  private static Report judge(CaptureBuilder capture) throws IOException {
    return Validator.bundled().validate(List.of(capture.source()));
  }

  /** Returns the frames up to the 60th message, which is quick to judge. */
  private static CaptureBuilder start(String name) {
    Specimen specimen = Specimen.load(name);
    return specimen
        .capture()
        .frames(1, (int) specimen.sends(Side.LISTENER).get(30).frame().number() + 1);
  }

  /** Linux does not ask for CRCs. This fills them in, as if it had. */
  private static CaptureBuilder withCrcs(CaptureBuilder capture) {
    List<CaptureBuilder.Entry> frames = capture.map(frame -> frame.edited(_ -> {})).entries();
    for (boolean initiator : List.of(true, false)) {
      List<CaptureBuilder.Entry> own =
          frames.stream().filter(f -> f.isTcp() && f.fromInitiator() == initiator).toList();
      ByteBuffer stream =
          ByteBuffer.allocate(own.stream().mapToInt(f -> f.length() - f.payloadOffset()).sum());
      own.forEach(f -> stream.put(f.bytes(), f.payloadOffset(), f.length() - f.payloadOffset()));
      for (int at = 20 + stream.getChar(18); at + 2 < stream.limit(); at += 4) {
        int covered = (stream.getChar(at) + 5) & ~3;
        if (at + covered + 4 > stream.limit()) {
          break;
        }
        var crc = new CRC32C();
        crc.update(stream.array(), at, covered);
        at += covered;
        stream.putInt(at, Integer.reverseBytes((int) crc.getValue()));
      }
      stream.rewind();
      own.forEach(f -> stream.get(f.bytes(), f.payloadOffset(), f.length() - f.payloadOffset()));
    }
    return new CaptureBuilder(frames);
  }

  @ParameterizedTest
  @ValueSource(strings = {ROCE, IWARP})
  void noFlippedBitConvictsWhereThereAreChecksums(String name) throws IOException {
    CaptureBuilder whole = name.equals(ROCE) ? start(name) : withCrcs(start(name));
    Report clean = judge(whole);
    assertThat(clean.verdict()).isEqualTo(Verdict.CONFORMS);
    var random = new Random(1);
    int noticed = 0;
    for (int i = 0; i < FLIPS; i++) {
      int index = random.nextInt(whole.size());
      CaptureBuilder.Entry frame = whole.entries().get(index);
      // The headers are where a bit matters.
      int bit = random.nextInt(8 * Math.min(frame.length(), 130));
      Report report = judge(whole.flip(index + 1, bit));
      assertThat(findings(report)).as("frame %d, bit %d", index + 1, bit).isEmpty();
      if (report.verdict() == Verdict.CONFORMS) {
        assertThat(report.messages())
            .as("frame %d, bit %d", index + 1, bit)
            .isGreaterThanOrEqualTo(clean.messages() - 1);
      } else {
        noticed++;
      }
    }
    assertThat(noticed).isGreaterThan(FLIPS / 4);
  }

  /**
   * No right CRC has gone before these: the MPA frames' key and length, and the first FPDUs'
   * length.
   */
  @Test
  void noFlippedBitAtTheStartOfAStreamConvicts() throws IOException {
    CaptureBuilder whole = withCrcs(start(IWARP)).frames(1, 60);
    for (int index : List.of(3, 5, 7, 8)) {
      CaptureBuilder.Entry frame = whole.entries().get(index);
      for (int at : List.of(0, 1, 9, 18, 19)) {
        for (int bit = 0; bit < 8; bit++) {
          var damaged = whole.flip(index + 1, 8 * (frame.payloadOffset() + at) + bit);
          assertThat(findings(judge(damaged)))
              .as("frame %d, byte %d, bit %d", index + 1, at, bit)
              .isEmpty();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {ROCE, IWARP})
  void twoCopiesThatDifferAreAGapWithoutAnyChecksum(String name) throws IOException {
    CaptureBuilder whole = start(name);
    if (name.equals(ROCE)) {
      whole = whole.map(frame -> frame.flipped(8 * frame.length() - 1));
    }
    assertThat(judge(whole).verdict())
        .as("ICRCs that are all wrong mean nothing")
        .isEqualTo(Verdict.CONFORMS);
    int index =
        (int) Specimen.load(name).data(Side.INITIATOR, data -> data.limit() < 400).frame().number()
            - 1;
    CaptureBuilder.Entry good = whole.entries().get(index);
    CaptureBuilder.Entry bad = good.flipped(8 * (good.sendOffset() + 18));
    assertThat(findings(judge(whole.rearranged(frames -> frames.set(index, bad))))).isNotEmpty();

    Report report = judge(whole.rearranged(frames -> frames.add(index, bad)));
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.allObservations()).anyMatch(o -> o.text().contains("two copies"));
  }

  @Test
  void aFlagThatBecomesSynDoesNotHideTheRest() throws IOException {
    CaptureBuilder whole = start(IWARP);
    for (int index : List.of(73, 74, 75)) {
      Report report = judge(whole.flip(index + 1, 8 * 47 + 1));
      assertThat(report.messages()).isGreaterThanOrEqualTo(judge(whole).messages() - 1);
    }
  }

  @Test
  void aDamagedLengthThatSwallowsMessagesIsAGapWithoutAnyChecksum() throws IOException {
    CaptureBuilder whole = start(IWARP);
    int index = (int) Specimen.load(IWARP).sends(Side.INITIATOR).get(26).frame().number() - 1;
    CaptureBuilder.Entry frame = whole.entries().get(index);
    Report report = judge(whole.flip(index + 1, 8 * frame.payloadOffset() + 7));
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.messages()).isEqualTo(judge(whole).messages() - 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {ROCE, IWARP, "7.3-rxe-user-offload"})
  void noCutConformsWhileAMessageIsIncomplete(String name) throws IOException {
    Specimen specimen = Specimen.load(name);
    RdmaEvent.Send fragment =
        specimen.data(Side.INITIATOR, data -> data.getInt(8) > 0 || data.getInt(16) > 1024);
    List<String> rules = findings(judge(specimen.capture()));
    int last = (int) fragment.frame().number();
    int cuts = 0;
    for (int frames = last - 1; frames <= last; frames++) {
      CaptureBuilder cut = specimen.capture().frames(1, frames);
      boolean inTrain = frames == last && Specimen.bytes(fragment).getInt(8) > 0;
      // "Send First" and "Send Middle".
      boolean inSend = !cut.frame(frames).isTcp() && cut.frame(frames).bytes()[42] <= 1;
      if (inTrain || inSend) {
        cuts++;
        Report report =
            new Validator(Specification.bundled(), Set.of("last-credit"))
                .validate(List.of(cut.source()));
        assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(findings(report)).isSubsetOf(rules);
      }
    }
    assertThat(cuts).isPositive();
  }

  @Test
  void aStreamThatEndsInsideAnFpduIsNotWhole() throws IOException {
    CaptureBuilder whole = start(IWARP);
    int last = (int) Specimen.load(IWARP).sends(Side.INITIATOR).get(3).frame().number();
    assertThat(judge(whole.frames(1, last)).verdict()).isEqualTo(Verdict.CONFORMS);
    CaptureBuilder.Entry frame = whole.frame(last);
    for (int kept : List.of(1, 19, 40)) {
      int length = frame.payloadOffset() + kept;
      var part =
          new CaptureBuilder.Entry(frame.nanos(), Arrays.copyOf(frame.bytes(), length))
              .edited(bytes -> bytes.putChar(16, (char) (length - 14)));
      Report report = judge(whole.frames(1, last).rearranged(frames -> frames.set(last - 1, part)));
      assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
      assertThat(report.allObservations())
          .anyMatch(o -> o.text().contains("in the middle of a message"));
    }
  }
}
