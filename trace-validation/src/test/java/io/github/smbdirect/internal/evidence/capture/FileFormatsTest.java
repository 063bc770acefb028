package io.github.smbdirect.internal.evidence.capture;

import static io.github.smbdirect.internal.protocol.Side.INITIATOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder.Entry;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class FileFormatsTest {
  private static final CaptureBuilder REAL = CaptureBuilder.load("6.12-siw-guest-small");
  private static final List<RdmaEvent> TRUTH = CollectedEvents.of(REAL).only().events;
  private static final List<ByteOrder> ORDERS =
      List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN);

  @Test
  void pcapInEitherOrderAndResolution() {
    for (ByteOrder order : ORDERS) {
      for (boolean nanoseconds : List.of(true, false)) {
        // The upper bits of the link type speak of a frame check sequence.
        assertThat(CollectedEvents.of(REAL.pcap(0x24000001, order, nanoseconds)).only().events)
            .isEqualTo(TRUTH);
      }
    }
  }

  @Test
  void pcapngWithSeveralSectionsInterfacesAndKindsOfBlock() {
    Pcapng file = new Pcapng();
    for (int i = 0; i < REAL.size(); i++) {
      if (i % 30 == 0) {
        file.section(ORDERS.get(i / 30 % 2))
            .tap(1, -1, 0)
            .tap(101, 9, 1_700_000_000)
            .block(5, new byte[12]);
      }
      Entry entry = REAL.entries().get(i);
      byte[] ip = Arrays.copyOfRange(entry.bytes(), 14, entry.length());
      switch (i % 3) {
        case 0 -> file.packet(6, 0, entry.nanos() / 1000, entry.bytes());
        case 1 -> file.packet(6, 1, entry.nanos() - 1_700_000_000_000_000_000L, ip);
        default -> file.packet(2, 1, entry.nanos() - 1_700_000_000_000_000_000L, ip);
      }
    }

    assertThat(CollectedEvents.of(file.bytes()).only().events).isEqualTo(TRUTH);
  }

  @Test
  void simplePacketsHaveNoTimeAndCustomBlocksTakeAFrameNumber() {
    Pcapng file = new Pcapng().section(ByteOrder.BIG_ENDIAN).tap(1, 0x80 | 10, 0);
    file.block(0xbad, new byte[8]).packet(6, 0, 1536, REAL.frame(1).bytes());
    REAL.without(1, 1).entries().forEach(entry -> file.simple(entry.bytes()));

    assertThat(CollectedEvents.of(file.bytes()).only().events)
        .extracting(RdmaEvent::frame)
        .isEqualTo(
            TRUTH.stream().map(e -> new Frame(e.frame().number() + 1, 1_500_000_000)).toList());
  }

  @Test
  void aFileCutAnywhereGivesTheOffsetOfItsLastRecordAndAllBefore() {

    Map<Integer, byte[]> files =
        Map.of(
            REAL.frames(1, 9).pcap().length, REAL.frames(1, 10).pcap(),
            REAL.frames(1, 9).pcapng(CaptureBuilder.ETHERNET).length,
                REAL.frames(1, 10).pcapng(CaptureBuilder.ETHERNET));

    files.forEach((offset, file) -> {
      for (int length = offset + 1; length < file.length; length++) {
        CollectedEvents heard = CollectedEvents.of(Arrays.copyOf(file, length));
        assertThat(heard.only().events).isEqualTo(TRUTH.subList(0, 4));
        assertDamage(heard, "offset " + offset + ", after frame 9: the file ends in mid-record");
      }
    });
  }

  @Test
  void damageIsNamed() {
    byte[] pcap = REAL.frames(1, 9).pcap();
    assertDamage(CollectedEvents.of(Wire.join(pcap, new byte[99])), "no length");
    assertDamage(
        CollectedEvents.of(Wire.join(pcap, Wire.hex("ff".repeat(99)))), "claims 4294967295 bytes");

    Supplier<Pcapng> start = () -> new Pcapng().section(ByteOrder.BIG_ENDIAN).tap(1, -1, 0);
    assertDamage(
        CollectedEvents.of(start.get().packet(6, 1, 0, new byte[60]).bytes()), "names interface 1");
    byte[] header = start.get().bytes();
    assertDamage(
        CollectedEvents.of(Wire.join(header, Wire.hex("00000006 00000000"))),
        "impossible length 0");
    assertDamage(
        CollectedEvents.of(Wire.join(header, Wire.hex("00000005 0000000c 00000010"))),
        "ends with 16");
    assertDamage(
        CollectedEvents.of(Wire.join(header, Wire.hex("00000006 7ffffff0"))),
        "claims 2147483632 bytes");
  }

  @Test
  void aCutGzipFileKeepsWhatCouldBeUnzipped() throws IOException {
    try (InputStream in = CaptureBuilder.resource("6.12-siw-lowcredit10.pcap.gz")) {
      CollectedEvents heard = CollectedEvents.of(in.readNBytes(50_000));

      assertThat(heard.only().sends(INITIATOR)).hasSizeBetween(500, 1715);
      assertDamage(heard, "reading failed");
    }
  }

  @Test
  void anUnusableHeaderIsUnreadable() throws IOException {
    byte[] pcap = REAL.pcap();
    byte[] future = pcap.clone();
    future[4] = 3;

    assertThatThrownBy(() -> CollectedEvents.of(Arrays.copyOf(pcap, 20)))
        .hasCauseInstanceOf(UnreadableException.class);
    assertThatThrownBy(() -> CollectedEvents.of(future))
        .hasMessageContaining("version is 3, not 2");
    assertThat(CaptureReader.recognises(Source.of("pcap", pcap))).isTrue();
    byte[] text = "\n\r\r\nsome kernel log".getBytes(StandardCharsets.US_ASCII);
    assertThat(CaptureReader.recognises(Source.of("text", text))).isFalse();
  }

  @Test
  void anUnsupportedLinkTypeIsSaid() {
    assertDamage(
        CollectedEvents.of(REAL.pcap(127, ByteOrder.BIG_ENDIAN, true)),
        "Link type 127 is not supported, so 141 frames");
  }

  private static void assertDamage(CollectedEvents heard, String words) {
    assertThat(heard.observations)
        .singleElement()
        .matches(o -> o.name().equals("gap") && o.inconclusive());
    assertThat(heard.observations.getFirst().text()).contains(words);
  }
}
