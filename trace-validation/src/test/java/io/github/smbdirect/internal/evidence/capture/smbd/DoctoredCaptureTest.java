package io.github.smbdirect.internal.evidence.capture.smbd;

import static io.github.smbdirect.internal.protocol.Side.INITIATOR;
import static io.github.smbdirect.internal.protocol.Side.LISTENER;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.Rule;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** For each rule that a capture can show: one changed field of a real one, caught at its frame. */
class DoctoredCaptureTest {
  private static final String SIW = "6.12-siw-guest-small";
  private static final String RXE = "7.3-rxe-guest-small";
  private static final String OFFLOAD = "7.3-rxe-user-offload";

  /** A changed capture, and the event at which the rule must be broken first. */
  record Case(String rule, CaptureBuilder capture, RdmaEvent culprit) {
    @Override
    public String toString() {
      return rule + " at frame " + culprit.frame().number();
    }
  }

  private static Case at(
      String rule, Specimen specimen, RdmaEvent.Send send, Consumer<ByteBuffer> edit) {
    return new Case(rule, specimen.edit(send, edit), send);
  }

  private static List<Case> negotiation(Specimen s) {
    RdmaEvent.Send request = s.sends(INITIATOR).getFirst();
    RdmaEvent.Send response = s.sends(LISTENER).getFirst();
    return List.of(
        at("negotiate-version", s, request, m -> m.putChar(2, (char) 0x200)),
        at("request-limits", s, request, m -> m.putInt(16, 131071)),
        at("reserved-not-zero", s, request, m -> m.putChar(4, (char) 1)),
        new Case("version-not-refused", s.edit(request, m -> m.putChar(0, (char) 0x101)), response),
        at("failure-response", s, response, m -> m.putInt(12, 0xC000009A)),
        new Case(
            "negotiate-order",
            s.edit(response, m -> m.putInt(12, 0xC000009A)),
            s.sends(INITIATOR).get(1)),
        at("response-limits", s, response, m -> m.putInt(28, 130560)),
        at("response-send-size", s, response, m -> m.putInt(20, 1365)),
        at("response-receive-size", s, response, m -> m.putInt(24, 8192)));
  }

  private static List<Case> data(Specimen s) {
    RdmaEvent.Send whole = s.data(INITIATOR, m -> m.getInt(16) > 0 && m.getInt(8) == 0);
    RdmaEvent.Send first = s.data(INITIATOR, m -> m.getInt(8) > 1400);
    List<RdmaEvent.Send> sends = s.sends(INITIATOR);
    RdmaEvent.Send middle = sends.get(sends.indexOf(first) + 1);
    RdmaEvent.Send response = s.sends(LISTENER).getFirst();
    return List.of(
        at("credits-requested-zero", s, whole, m -> m.putChar(0, (char) 0)),
        at("unknown-flags", s, whole, m -> m.putChar(4, (char) 2)),
        at("data-offset", s, whole, m -> m.putInt(12, 20)),
        at("data-bounds", s, whole, m -> m.putInt(16, -1)),
        at("empty-length", s, whole, m -> m.putInt(16, 0)),
        at("oversize-message", s, first, m -> m.putInt(8, 0x8000_0000)),
        at("fragment-length", s, middle, m -> m.putInt(8, m.getInt(8) + 1)),
        new Case(
            "oversize-send",
            s.edit(response, m -> m.putInt(24, 1363)),
            s.data(INITIATOR, m -> m.getInt(16) == 1340)),
        new Case(
            "send-without-credit", s.edit(response, m -> m.putChar(10, (char) 0)), sends.get(1)));
  }

  /** These need an empty message that the client sends between two others. */
  private static List<Case> credits() {
    Specimen s = Specimen.load("7.3-siw-lowcredit3-2k");
    RdmaEvent.Send empty = s.data(INITIATOR, m -> m.getInt(16) == 0);
    Specimen siw = Specimen.load(SIW);
    RdmaEvent.Send grant = siw.data(LISTENER, m -> true);
    Specimen quiet = Specimen.of(siw.edit(grant, m -> m.putChar(2, (char) 0)));
    RdmaEvent.Send opening = siw.data(INITIATOR, m -> m.getChar(2) > 0);
    RdmaEvent.Send lastFragment = lastOfTrain(siw);
    return List.of(
        new Case("last-credit", quiet.edit(opening, m -> m.putChar(2, (char) 1)), grant),
        at("empty-in-train", siw, lastFragment, m -> m.putInt(16, 0)),
        at("data-offset", s, empty, m -> m.putInt(12, 8)));
  }

  private static RdmaEvent.Send lastOfTrain(Specimen s) {
    List<RdmaEvent.Send> sends = s.sends(INITIATOR);
    return sends.stream()
        .skip(sends.indexOf(s.data(INITIATOR, m -> m.getInt(8) > 0)))
        .filter(send -> Specimen.bytes(send).getInt(8) == 0)
        .findFirst()
        .orElseThrow();
  }

  /** On RoCE the pad count shortens a message by up to three bytes. */
  private static Case padded(String rule, Specimen s, RdmaEvent.Send send) {
    int flags = s.capture().frame(send.frame().number()).payloadOffset() + 1;
    return new Case(
        rule,
        s.capture()
            .edit(
                send.frame().number(), frame -> frame.put(flags, (byte) (frame.get(flags) | 0x10))),
        send);
  }

  private static List<Case> lengths() {
    Specimen s = Specimen.load(RXE);
    return List.of(
        padded("negotiate-length", s, s.sends(INITIATOR).getFirst()),
        padded("short-message", s, s.data(INITIATOR, m -> m.limit() == 20)));
  }

  private static Case access(
      String rule, Specimen s, RdmaEvent.Access access, Consumer<ByteBuffer> edit) {
    ByteBuffer header =
        ByteBuffer.allocate(12).putLong(access.address()).putInt(access.token()).flip();
    return new Case(rule, s.editAt(access.frame(), header, edit), access);
  }

  private static List<Case> rdma() {
    Specimen s = Specimen.load(OFFLOAD);
    List<RdmaEvent.Access> accesses = s.all(RdmaEvent.Access.class, LISTENER);
    RdmaEvent.Access read = accesses.getFirst();
    RdmaEvent.Access write =
        accesses.stream().filter(access -> !access.read()).findFirst().orElseThrow();
    RdmaEvent.Send request =
        s.data(INITIATOR, m -> m.limit() >= 152 && m.getInt(24 + 112 + 8) == read.token());
    return List.of(
        access("unknown-token", s, read, header -> header.putInt(8, read.token() ^ 0x5500_0000)),
        access("outside-descriptor", s, read, header -> header.putLong(0, read.address() - 8)),
        access("invalidated-token", s, write, header -> header.putInt(8, read.token())),
        access("wrong-direction", s, write, header -> header.putInt(8, read.token())),
        new Case("outside-descriptor", s.edit(request, m -> m.putInt(24 + 112 + 12, 1)), read),
        new Case("read-depth", noInboundReads(s), read));
  }

  /** Byte 35 of a connection request, after the 20 and 24 of the headers, is its IRD. */
  private static CaptureBuilder noInboundReads(Specimen s) {
    long frame = s.all(RdmaEvent.ReadDepths.class, INITIATOR).getLast().frame().number();
    return s.capture()
        .edit(
            frame,
            bytes -> bytes.put(s.capture().frame(frame).payloadOffset() + 20 + 24 + 35, (byte) 0));
  }

  static List<Case> cases() {
    return Stream.of(
            negotiation(Specimen.load(SIW)),
            negotiation(Specimen.load(RXE)),
            data(Specimen.load(SIW)),
            data(Specimen.load(RXE)),
            credits(),
            lengths(),
            rdma())
        .flatMap(List::stream)
        .toList();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void isCaughtAtItsFrame(Case doctored) throws IOException {
    Report report = Specimen.validate(doctored.capture());
    long frame = doctored.culprit().frame().number();
    if (Specification.bundled().rules().stream()
        .anyMatch(
            rule -> rule.name().equals(doctored.rule()) && rule.level() == Rule.Level.SHOULD)) {
      assertThat(report.allObservations())
          .anyMatch(
              o -> o.name().equals(doctored.rule()) && o.place().orElseThrow().number() == frame);
    } else {
      assertThat(report.findings())
          .map(finding ->
              finding.rule().name() + " " + finding.side() + " " + finding.first().number())
          .contains(doctored.rule() + " " + doctored.culprit().side() + " " + frame);
    }
  }

  @Test
  void aSecondInvalidateInATrainIsCaught() throws IOException {
    Specimen s = Specimen.load(SIW);
    RdmaEvent.Send first = s.data(INITIATOR, m -> m.getInt(8) > 0);
    RdmaEvent.Send second = lastOfTrain(s);
    CaptureBuilder capture = s.capture();
    for (RdmaEvent.Send send : List.of(first, second)) {
      // RDMAP's control byte stands 17 bytes before the payload; opcode 4 is Send with Invalidate.
      int at = capture.frame(send.frame().number()).sendOffset() - 17;
      capture = capture.edit(send.frame().number(), frame -> frame.put(at, (byte) 0x44));
    }
    assertThat(Specimen.validate(capture).findings())
        .map(finding -> finding.rule().name() + " " + finding.first().number())
        .containsExactly("invalidate-twice " + second.frame().number());
  }

  @Test
  void theCasesCoverEveryRuleThatACaptureCanShow() throws IOException {
    Specification spec = Specification.bundled();
    Set<String> rules = new TreeSet<>();
    Stream.of("SendRequest", "SendResponse", "SendData", "PostRead", "PostWrite")
        .forEach(step -> spec.rulesOf("Allowed", step).forEach(rule -> rules.add(rule.name())));
    Stream.of("MayUseToken", "MayStartRead")
        .forEach(operator -> spec.rulesOf(operator, "").forEach(rule -> rules.add(rule.name())));
    rules.removeAll(
        Specimen.validate(Specimen.load(OFFLOAD).capture()).connections().getFirst().notJudged());
    cases().forEach(doctored -> rules.remove(doctored.rule()));
    assertThat(rules).containsExactly("invalidate-twice");
  }
}
