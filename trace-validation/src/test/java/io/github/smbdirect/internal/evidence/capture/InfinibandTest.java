package io.github.smbdirect.internal.evidence.capture;

import static io.github.smbdirect.internal.protocol.Side.LISTENER;
import static io.github.smbdirect.internal.validation.Reports.words;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder.Entry;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.validation.Reports;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** RoCE captures, rewrapped as InfiniBand. */
class InfinibandTest {
  private static final int ERF = 197;
  private static final int INFINIBAND = 247;
  private static final CaptureBuilder SMALL = CaptureBuilder.load("7.3-rxe-guest-small");

  private static byte[] transport(Entry roce) {
    return Arrays.copyOfRange(roce.bytes(), roce.payloadOffset(), roce.length());
  }

  /** Puts route headers and a VCRC around a packet, and leaves its ICRC as it is. */
  private static byte[] routed(boolean fromInitiator, byte[] transport, boolean global) {
    int from = fromInitiator ? 1 : 2;
    String gid = "fe80" + "00".repeat(13) + "%02x";
    String grh = ("61234567 %04x 1b 40" + gid + gid).formatted(transport.length, from, 3 - from);
    int words = (transport.length + (global ? 48 : 8)) / 4;
    String lrh = "20 1%x %04x %04x %04x".formatted(global ? 3 : 2, 3 - from, words, from);
    return Wire.join(Wire.hex(global ? lrh + grh : lrh), transport, Wire.hex("abcd"));
  }

  private static byte[] packet(Entry roce, boolean global) {
    byte[] packet = routed(roce.fromInitiator(), transport(roce), global);
    byte[] masked = packet.clone();
    if (global) {
      Arrays.fill(masked, 0, 12, (byte) -1);
      masked[8] = 0x6f;
      masked[15] = -1;
    } else {
      masked[0] |= (byte) 0xf0;
    }
    masked[(global ? 48 : 8) + 4] = -1;
    var crc = new CRC32();
    crc.update(masked, 0, packet.length - 6);
    ByteBuffer.wrap(packet).order(LITTLE_ENDIAN).putInt(packet.length - 6, (int) crc.getValue());
    return packet;
  }

  private static byte[] erf(byte[] packet, String extensions) {
    byte[] more = Wire.hex(extensions);
    int padding = -packet.length & 7;
    String header =
        "0000000000000000 %02x 04 %04x 0000 %04x"
            .formatted(
                more.length == 0 ? 21 : 0x80 | 21,
                16 + more.length + packet.length + padding,
                packet.length);
    return Wire.join(Wire.hex(header), more, packet, new byte[padding]);
  }

  private static Report validate(CaptureBuilder capture, int linkType) throws IOException {
    return Reports.judge("test", capture.pcap(linkType, LITTLE_ENDIAN, true));
  }

  private static void assertSameReport(CaptureBuilder roce, Report report) throws IOException {
    assertThat(report.messages()).isPositive();
    assertThat(words(report))
        .isEqualTo(words(Reports.judge("test", roce.pcap())).replace("RoCEv2", "InfiniBand"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"7.3-rxe-guest-small", "6.12-rxe-lowcredit10-8k", "7.3-rxe-user-offload"})
  void theReportIsThatOfRoce(String name) throws IOException {
    CaptureBuilder roce = CaptureBuilder.load(name);
    assertSameReport(roce, validate(roce.rewrapped(e -> erf(packet(e, false), "")), ERF));
    assertSameReport(roce, validate(roce.rewrapped(e -> packet(e, true)), INFINIBAND));
  }

  @Test
  void extensionHeadersInPcapng() throws IOException {
    CaptureBuilder capture =
        SMALL.rewrapped(e -> erf(packet(e, true), "9000000000000001 1100000000000002"));

    assertSameReport(SMALL, Reports.judge("test", capture.pcapng(ERF)));
  }

  @Test
  void onlySomePacketsHaveAGlobalHeader() throws IOException {
    assertSameReport(
        SMALL, validate(SMALL.rewrapped(e -> packet(e, transport(e)[0] == 0x64)), INFINIBAND));
  }

  @Test
  void icrcsThatAreAllWrongSayNothing() throws IOException {
    CaptureBuilder capture =
        SMALL.rewrapped(e -> erf(routed(e.fromInitiator(), transport(e), false), ""));
    assertSameReport(SMALL, validate(capture, ERF));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneWrongIcrcIsAGap(boolean global) throws IOException {
    CaptureBuilder capture =
        SMALL.rewrapped(e -> packet(e, global)).flip(8, 8 * (global ? 62 : 22));

    assertThat(validate(capture, INFINIBAND).observations())
        .filteredOn(one -> one.text().contains("wrong ICRC"))
        .extracting(one -> one.place().orElseThrow().number())
        .containsExactly(8L);
  }

  @Test
  void withoutTheRequestHostsGoByTheirLids() throws IOException {
    CaptureBuilder late = SMALL.frames(20, 100).rewrapped(e -> packet(e, false));

    assertThat(validate(late, INFINIBAND).connections().getFirst().title())
        .isEqualTo("LID 1 -> LID 2, InfiniBand");
  }

  @Test
  void anotherProtocolGetsNoAdviceToRecordElsewhere() throws IOException {
    byte[] send = Wire.hex("0400ffff 00000011 00000001" + "00".repeat(16));
    var capture = new CaptureBuilder(List.of(new Entry(0, erf(routed(true, send, false), ""))));
    Report report = validate(capture, ERF);

    assertThat(report.outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(report.observations())
        .extracting(Observation::kind)
        .containsExactly(ObservationKind.OTHER_TRAFFIC, ObservationKind.GAP);
    assertThat(words(report)).contains("shows RDMA traffic").doesNotContain("tcpdump", "Ethernet");
  }

  @ParameterizedTest
  @ValueSource(strings = {"6400ffff 00000048 %08x 00000b1b00000049", "0400ffff 00000048 %08x"})
  void tcpInIpOverInfinibandIsRead(String headers) throws IOException {
    CaptureBuilder tcp = new SmbScript().negotiated(0x311, true, true).listed(false).capture();
    int[] psn = {100, 9000};
    CaptureBuilder capture =
        tcp.rewrapped(e -> {
          byte[] ip = Arrays.copyOfRange(e.bytes(), 14, 14 + (e.length() - 11) / 4 * 4);
          byte[] packet =
              Wire.join(
                  Wire.hex(headers.formatted(psn[e.fromInitiator() ? 0 : 1]++) + "08000000"),
                  ip,
                  new byte[4]);
          return routed(e.fromInitiator(), packet, false);
        });

    assertThat(validate(capture, INFINIBAND).cause().orElseThrow().side()).isEqualTo(LISTENER);
  }
}
