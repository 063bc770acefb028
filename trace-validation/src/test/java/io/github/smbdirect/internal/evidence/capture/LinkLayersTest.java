package io.github.smbdirect.internal.evidence.capture;

import static io.github.smbdirect.internal.protocol.Side.LISTENER;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder.Entry;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaSink.Route;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same traffic in other wrappings gives the same events. */
class LinkLayersTest {
  private static final CaptureBuilder IWARP = CaptureBuilder.load("6.12-siw-guest-small");
  private static final CaptureBuilder ROCE = CaptureBuilder.load("7.3-rxe-guest-small");
  private static final String MACS = "020000000002 020000000001";

  private static byte[] from(Entry entry, int offset) {
    return Arrays.copyOfRange(entry.bytes(), offset, entry.length());
  }

  private static CollectedEvents.Link assertSame(
      CaptureBuilder real, int linkType, Function<Entry, byte[]> wrap) {
    CaptureBuilder wrapped = real.rewrapped(wrap);
    CollectedEvents.Link link =
        CollectedEvents.of(wrapped.pcap(linkType, ByteOrder.LITTLE_ENDIAN, true)).only();
    assertThat(link.events).isEqualTo(CollectedEvents.of(real).only().events);
    return link;
  }

  private static void assertBothSame(int linkType, Function<Entry, byte[]> wrap) {
    assertSame(IWARP, linkType, wrap);
    assertSame(ROCE, linkType, wrap);
  }

  /** Builds an IPv6 header, or a global route header, between two addresses with this prefix. */
  private static byte[] ipv6(
      Entry entry, String type, String prefix, int nextHeader, byte[] payload) {
    String hosts =
        entry.fromInitiator() ? prefix + "01" + prefix + "02" : prefix + "02" + prefix + "01";
    String header = "60000000 %04x %02x 40".formatted(payload.length, nextHeader);
    return Wire.join(Wire.hex(MACS + type + header + hosts), payload);
  }

  @ParameterizedTest
  @CsvSource({
    "1, " + MACS + " 8100 6003 0800",
    "1, " + MACS + " 88a8 0007 8100 6003 0800",
    "113, 0004 0001 0006 0200000000010000 0800",
    "113, 0004 0001 0006 0200000000010000 8100 0003 0800",
    "276, 0800 0000 00000002 0001 04 06 0200000000010000",
    "197, 0000000000000000 02 04 0000 0000 0000 0000 " + MACS + " 0800",
    "101, ''",
    "228, ''",
    "0, 02000000"
  })
  void linkHeadersAndTrailers(int linkType, String header) {
    assertBothSame(
        linkType, entry -> Wire.join(Wire.hex(header), from(entry, 14), Wire.pattern(9)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0000 88be",
        "1000 88be 00000001 1000000100000000",
        "1000 22eb 00000001 200000010000000000000000",
        "1000 22eb 00000001 200000010000000000000001 0000000000000000",
        "2000 6558 00000009",
        "0000 8949 00000000000000000000000000000000000000000000"
      })
  void mirrorsOverGre(String header) {
    assertBothSame(1, entry -> Wire.ip(LISTENER, 47, Wire.join(Wire.hex(header), entry.bytes())));
  }

  @ParameterizedTest
  @CsvSource({
    "4789, 08000000 00000100, 0",
    "8472, 08000000 00000100, 0",
    "6081, 0000 6558 00000100, 0",
    "6081, 0200 6558 00000100 01028001 00010002, 0",
    "6081, 0000 0800 00000100, 14"
  })
  void vxlanAndGeneve(int port, String header, int offset) {
    assertBothSame(
        1, entry -> Wire.udp(LISTENER, port, Wire.join(Wire.hex(header), from(entry, offset))));
  }

  @ParameterizedTest
  @CsvSource({"4, ''", "47, 0000 0800"})
  void ipInIp(int protocol, String header) {
    assertBothSame(
        1, entry -> Wire.ip(LISTENER, protocol, Wire.join(Wire.hex(header), from(entry, 14))));
  }

  @Test
  void ipv4OptionsAndALengthLeftToTheAdapter() {
    assertBothSame(
        1,
        entry -> {
          byte[] frame =
              Wire.join(Arrays.copyOf(entry.bytes(), 34), Wire.hex("01010100"), from(entry, 34));
          return ByteBuffer.wrap(frame).put(14, (byte) 0x46).putChar(16, (char) 0).array();
        });
  }

  @Test
  void ipv6WithExtensionHeaders() {
    Function<Entry, byte[]> wrap =
        entry -> {
          String extensions =
              "3c00 010400000000 2c01 010c" + "00".repeat(12) + "%02x00 0000 00000001";
          byte[] payload =
              Wire.join(Wire.hex(extensions.formatted(entry.bytes()[23])), from(entry, 34));
          return ipv6(entry, "86dd", "20010db8000000000001" + "00".repeat(5), 0, payload);
        };

    assertThat(assertSame(IWARP, 1, wrap).route.listener()).isEqualTo("[2001:db8::1:0:0:2]:5445");
    assertSame(ROCE, 1, wrap);
  }

  @Test
  void roceOverIpv6LosesNothingToASnapLengthOf128() {
    CaptureBuilder capture =
        ROCE.rewrapped(e -> ipv6(e, "8100 0003 86dd", "fe80" + "00".repeat(13), 17, from(e, 34)));
    CollectedEvents heard = CollectedEvents.of(Faults.snapped(capture, 128));

    assertThat(heard.links)
        .extracting(CollectedEvents.Link::story)
        .containsExactly(CollectedEvents.of(ROCE).only().story());
    assertThat(heard.observations).isEmpty();
  }

  @Test
  void roceVersion1() {
    String mapped = "00".repeat(10) + "ffff0a0900";
    Route route =
        assertSame(ROCE, 1, entry -> ipv6(entry, "8915", mapped, 0x1b, from(entry, 42))).route;

    assertThat(route.transport() + " " + route.listener()).isEqualTo("RoCEv1 10.9.0.2:445");
  }

  @Test
  void onlyTheFirstIpFragmentIsRead() {
    assertThat(CollectedEvents.of(fragmented(ROCE, 8)).only().story())
        .isEqualTo(CollectedEvents.of(ROCE).only().story());

    List<String> story = new ArrayList<>(CollectedEvents.of(fragmented(IWARP, 11)).only().story());
    assertThat(story.remove("initiator gap")).isTrue();
    assertThat(CollectedEvents.of(IWARP).only().story())
        .containsSubsequence(story)
        .hasSize(story.size() + 1);
  }

  private static CaptureBuilder fragmented(CaptureBuilder capture, int frame) {
    Entry whole = capture.frame(frame);
    byte[] first = Arrays.copyOf(whole.bytes(), 34 + 96);
    ByteBuffer.wrap(first).putChar(16, (char) (20 + 96)).putChar(20, (char) 0x2000);
    byte[] rest = Wire.join(Arrays.copyOf(whole.bytes(), 34), from(whole, 34 + 96));
    ByteBuffer.wrap(rest).putChar(16, (char) (rest.length - 14)).putChar(20, (char) (96 / 8));
    return capture.rearranged(list -> {
      list.set(frame - 1, new Entry(whole.nanos(), first));
      list.add(frame, new Entry(whole.nanos(), rest));
    });
  }
}
