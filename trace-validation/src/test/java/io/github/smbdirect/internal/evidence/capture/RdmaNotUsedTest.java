package io.github.smbdirect.internal.evidence.capture;

import static io.github.smbdirect.internal.protocol.Side.INITIATOR;
import static io.github.smbdirect.internal.protocol.Side.LISTENER;
import static io.github.smbdirect.internal.results.Outcome.FAILED;
import static io.github.smbdirect.internal.results.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder.Entry;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Captures without an SMB Direct message. */
class RdmaNotUsedTest {
  private static final String NO_INTERFACE = "lists no RDMA-capable interface";
  private static final CaptureBuilder ROCE = CaptureBuilder.load("7.3-rxe-guest-small");

  private static Report validate(CaptureBuilder... parts) throws IOException {
    var all = new CaptureBuilder(Arrays.stream(parts).flatMap(p -> p.entries().stream()).toList());
    return Validator.bundled().validate(List.of(all.source()));
  }

  private static Observation assertCause(Report report, Outcome outcome, String words) {
    Observation cause = report.cause().orElseThrow();
    assertThat(cause.text()).contains(words);
    assertThat(cause.kind()).isEqualTo(ObservationKind.RDMA_NOT_USED);
    assertThat(report.outcome()).isEqualTo(outcome);
    return cause;
  }

  private static SmbScript sound() {
    return new SmbScript().negotiated(0x311, true, true).session(0);
  }

  /** Gives the server the address 10.9.{@code network}.2. */
  private static CaptureBuilder at(int network, SmbScript script) {
    return script
        .capture()
        .map(e -> e.edited(bytes -> bytes.put(e.fromInitiator() ? 32 : 28, (byte) network)));
  }

  private static CaptureBuilder bare(Side from, int flags, long millis) {
    byte[] frame = Wire.tcp(from, 50_001, 5445, 7, 0, flags, new byte[0]);
    return new CaptureBuilder(List.of(new Entry(millis * 1_000_000, frame)));
  }

  @ParameterizedTest
  @CsvSource({
    "0x210, true, 0x210, true, INITIATOR, 3, offers at most SMB 2.1",
    "0x311, true, 0x202, false, LISTENER, 4, chose SMB 2.0.2",
    "0x311, false, 0x311, false, INITIATOR, 3, -o rdma",
    "0x311, true, 0x302, false, LISTENER, 4, server multi channel support = yes"
  })
  void negotiation(
      int offered, boolean client, int chosen, boolean server, Side side, long frame, String words)
      throws IOException {
    Report report =
        validate(new SmbScript().offers(offered, client).chooses(chosen, server).capture());

    Observation cause = assertCause(report, FAILED, words);
    assertThat(cause.side()).isEqualTo(side);
    assertThat(cause.place().orElseThrow().number()).isEqualTo(frame);
    assertThat(report.observations()).containsExactly(cause);
  }

  @Test
  void smb1CountsOnlyIfTheServerChoosesIt() throws IOException {
    byte[] request = Arrays.copyOf(Wire.hex("ff534d42 72 00000000 18"), 60);
    byte[] response = Arrays.copyOf(Wire.hex("ff534d42 72 00000000 98"), 60);
    SmbScript old = new SmbScript().send(INITIATOR, request).send(LISTENER, response);
    SmbScript upgraded = new SmbScript().send(INITIATOR, request).chooses(0x2ff, false);

    assertCause(validate(old.capture()), FAILED, "chose SMB 1.0");
    assertCause(validate(upgraded.capture()), UNKNOWN, "speak SMB over TCP");
  }

  @Test
  void aListWithoutRdmaIsTheAnswerEvenWithoutTheNegotiation() throws IOException {
    Report report = validate(new SmbScript(4450).listed(false, false).capture());

    Observation cause = assertCause(report, FAILED, NO_INTERFACE);
    assertThat(cause.text()).contains("10.9.0.2, 10.9.1.2").doesNotContain("tcpdump");
    assertThat(cause.place().orElseThrow().number()).isEqualTo(4);
    assertThat(report.observations()).containsExactly(cause);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 7, 100})
  void segmentsMayBeSmallRepeatedAndSwapped(int size) throws IOException {
    CaptureBuilder capture = sound().inSegmentsOf(size).listed(false, false).capture();
    CaptureBuilder swapped =
        capture.rearranged(list -> Collections.swap(list, list.size() - 1, list.size() - 3));

    for (CaptureBuilder each : List.of(capture, Faults.duplicated(capture, 2), swapped)) {
      assertCause(validate(each), FAILED, NO_INTERFACE);
    }
  }

  @Test
  void aListInACompoundAfterFileData() throws IOException {
    byte[] first = SmbScript.message(LISTENER, 5, 88).putInt(20, 152).array();
    SmbScript script = sound().send(LISTENER, SmbScript.message(LISTENER, 8, 200_000).array());
    script.send(LISTENER, Wire.join(first, SmbScript.interfaces(false)));

    assertCause(validate(script.capture()), FAILED, NO_INTERFACE);
    assertCause(validate(script.capture().without(6, 30)), FAILED, NO_INTERFACE);
  }

  @Test
  void noCutLossOrSnapLengthHidesTheInterfaceThatHasRdma() throws IOException {
    CaptureBuilder whole = sound().inSegmentsOf(90).listed(false, false, true).capture();
    for (int frame = 1; frame <= whole.size(); frame++) {
      assertThat(validate(whole.frames(1, frame)).outcome()).isEqualTo(UNKNOWN);
      assertThat(validate(whole.without(frame, frame)).outcome()).isEqualTo(UNKNOWN);
    }
    for (int snap = 54; snap < 650; snap += 3) {
      CaptureBuilder cut = Faults.snapped(sound().listed(false, false, true).capture(), snap);
      assertThat(validate(cut).outcome()).isEqualTo(UNKNOWN);
    }
  }

  @Test
  void anOfferWithoutRdmaMayBeTheTapsFault() throws IOException {
    CaptureBuilder offer = sound().listed(false, true).capture();
    CaptureBuilder other = new IwarpScript().started().send(INITIATOR, 100).capture();

    assertThat(assertCause(validate(offer), UNKNOWN, "RDMA on 10.9.1.2").text())
        .contains("tcpdump");
    assertThat(assertCause(validate(offer, other), UNKNOWN, "sees RDMA").text())
        .doesNotContain("tcpdump");
  }

  @Test
  void encryptionHidesTheListButNotTheNegotiation() throws IOException {
    byte[] sealed = Wire.join(Wire.hex("fd534d42"), Wire.pattern(300));
    SmbScript off = new SmbScript().negotiated(0x311, true, false);

    assertCause(validate(sound().send(LISTENER, sealed).capture()), UNKNOWN, "encrypted");
    assertCause(validate(off.send(LISTENER, sealed).capture()), FAILED, "multichannel capability");
  }

  @Test
  void aRefusedQuery() throws IOException {
    byte[] error = SmbScript.message(LISTENER, 11, 9).putInt(8, 0xc00000bb).array();

    assertCause(validate(sound().asks().send(LISTENER, error).capture()), FAILED, "0xc00000bb");
    assertCause(validate(sound().send(LISTENER, error).capture()), UNKNOWN, "lacks the server's");
  }

  @Test
  void aGuestUnlessAUserLogsOnToo() throws IOException {
    SmbScript script = new SmbScript().negotiated(0x311, true, true).session(1).listed(true);

    assertCause(validate(script.capture()), FAILED, "guest");
    assertCause(validate(script.session(0).capture()), UNKNOWN, "offers");
  }

  @Test
  void anotherServerMayHaveRdmaButAnotherChannelChangesNothing() throws IOException {
    CaptureBuilder plain = sound().listed(false, false).capture();

    assertCause(validate(plain, at(7, sound().listed(true))), UNKNOWN, "10.9.7.2 offers");
    assertCause(validate(plain, at(7, sound())), UNKNOWN, NO_INTERFACE);
    assertCause(validate(plain, at(1, sound())), FAILED, NO_INTERFACE);
  }

  @Test
  void tcpBesideSmbDirectIsNoFailure() throws IOException {
    Report alone = validate(ROCE);
    Report beside =
        validate(
            ROCE,
            sound().listed(false).capture(),
            bare(INITIATOR, Wire.SYN, 0),
            bare(LISTENER, Wire.RST, 1));

    assertThat(beside.outcome()).isEqualTo(Outcome.WORKED);
    assertThat(beside.observations()).isEqualTo(alone.observations());
  }

  @Test
  void iwarpsPortRefusesOrIsSilent() throws IOException {
    CaptureBuilder syn = bare(INITIATOR, Wire.SYN, 0);
    CaptureBuilder offer = sound().listed(true).capture();

    assertCause(validate(offer, syn, bare(LISTENER, Wire.RST | Wire.ACK, 1)), FAILED, "refused");
    assertCause(validate(syn, bare(INITIATOR, Wire.SYN, 1020)), FAILED, "did not answer");
    assertCause(validate(syn), UNKNOWN, "did not answer");
    assertThat(validate(syn, bare(INITIATOR, Wire.ACK, 2000)).outcome()).isEqualTo(UNKNOWN);
  }

  @Test
  void onRoceOnlyARefusalOfPort445Fails() throws IOException {
    CaptureBuilder first = CaptureBuilder.load("6.12-rxe-killed").frames(1, 2);
    int port = first.frame(1).payloadOffset() + 58;
    assertThat((int) ByteBuffer.wrap(first.frame(1).bytes()).getChar(port)).isEqualTo(5445);

    assertThat(validate(first).outcome()).isEqualTo(UNKNOWN);
    assertCause(validate(first.edit(1, b -> b.putChar(port, (char) 445))), FAILED, "turned the");
  }

  @Test
  void otherRdmaIsInPlainView() throws IOException {
    Report report = validate(new IwarpScript().started().send(INITIATOR, 100).capture());

    assertThat(report.outcome()).isEqualTo(UNKNOWN);
    assertThat(report.cause().orElseThrow().text())
        .contains("shows RDMA")
        .doesNotContain("tcpdump");
  }

  @ParameterizedTest
  @CsvSource({
    "47, 0000 abcd, GRE type 0xabcd",
    "50, 00000001, IPsec (IP protocol 50)",
    "17, c000 17c1 0000 0000 0000 894f 00000100, Geneve type 0x894f"
  })
  void anUnknownTunnelIsNamed(int protocol, String header, String name) throws IOException {
    CaptureBuilder siw = CaptureBuilder.load("6.12-siw-guest-small");
    CaptureBuilder hidden =
        siw.rewrapped(e -> Wire.ip(LISTENER, protocol, Wire.join(Wire.hex(header), e.bytes())));

    assertThat(validate(hidden).observations())
        .singleElement()
        .extracting(Observation::text)
        .asString()
        .startsWith(siw.size() + " frames in " + name)
        .doesNotContain("tcpdump");
    assertThat(validate(siw, hidden).outcome()).isEqualTo(validate(siw).outcome());
  }
}
