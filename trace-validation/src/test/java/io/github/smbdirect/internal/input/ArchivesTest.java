package io.github.smbdirect.internal.input;

import static io.github.smbdirect.internal.input.Packing.compressed;
import static io.github.smbdirect.internal.input.Packing.judge;
import static io.github.smbdirect.internal.input.Packing.tar;
import static io.github.smbdirect.internal.input.Packing.zip;
import static io.github.smbdirect.internal.validation.Reports.kinds;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder;
import io.github.smbdirect.internal.input.Packing.Named;
import io.github.smbdirect.internal.input.UnreadableException.OverLimit;
import io.github.smbdirect.internal.report.JsonReport;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class ArchivesTest {
  private static final byte[] BAD = CaptureBuilder.load("6.12-siw-lowcredit10").pcap();
  private static final byte[] SMALL = CaptureBuilder.load("6.12-siw-guest-small").pcap();
  private static final Named README = new Named("README", "It hangs on Mondays.\n".getBytes(UTF_8));

  static Named goodLog() {
    String log =
        Stream.of(
                "RDMA_CONNECT_NEEDED",
                "RDMA_CONNECT_RUNNING",
                "NEGOTIATE_NEEDED",
                "NEGOTIATE_RUNNING",
                "CONNECTED")
            .map("[ 9.000100] ksmbd: smb_direct: step:1: 00000000cafe0001 0 0 7 %s\n"::formatted)
            .collect(Collectors.joining());
    return new Named(
        "dmesg.txt", (log + "[ 9.500000] usb 1-1: new device\n".repeat(20)).getBytes(UTF_8));
  }

  @ParameterizedTest
  @FieldSource("io.github.smbdirect.internal.input.Packing#COMPRESSIONS")
  void compressionChangesNothingEvenInTwoStreams(String format) throws IOException {
    var both = new ByteArrayOutputStream();
    both.write(compressed(format, Arrays.copyOf(SMALL, 20_000)));
    both.write(compressed(format, Arrays.copyOfRange(SMALL, 20_000, SMALL.length)));
    assertThat(JsonReport.of(judge(both.toByteArray()))).isEqualTo(JsonReport.of(judge(SMALL)));
  }

  @ParameterizedTest
  @FieldSource("io.github.smbdirect.internal.input.Packing#COMPRESSIONS")
  void aMemberWhoseCompressionIsCutSpoilsTheVerdict(String format) throws IOException {
    byte[] packed = compressed(format, README.bytes());
    var cut = new Named("notes", Arrays.copyOf(packed, packed.length - 3));
    assertThat(kinds(judge(zip(List.of(goodLog(), cut))))).contains("unreadable");
  }

  @Test
  void bytesThatAddUpToZeroAreNoTarHeader() throws IOException {
    byte[] start = new byte[1024];
    // The checksum's own field counts as eight blanks.
    start[0] = Byte.MIN_VALUE;
    start[1] = Byte.MIN_VALUE;

    assertThat(Archives.isTar(Source.of("start", start))).isFalse();
  }

  @Test
  void everyMemberIsJudged() throws IOException {
    List<Named> members = List.of(goodLog(), new Named("x/hang.pcap.xz", compressed("xz", BAD)));
    for (byte[] archive :
        List.of(
            zip(members),
            tar(members),
            compressed("zstd", tar(List.of(new Named("inner.zip", zip(members))))))) {
      Report report = judge(archive);
      assertThat(report.verdict()).isEqualTo(Verdict.VIOLATES);
      assertThat(kinds(report)).contains("stall");
      assertThat(report.files()).hasSize(2).first().asString().endsWith("/dmesg.txt");
      assertThat(report.findings().getFirst().first().file()).endsWith("/x/hang.pcap.xz");
    }
  }

  @Test
  void whatLiesBesideTheEvidenceIsPassedOver() throws IOException {
    byte[] fork = Arrays.copyOf(new byte[] {0, 5, 0x16, 7, 0, 2}, 200);
    Report report =
        judge(
            zip(
                List.of(
                    README,
                    new Named("__MACOSX/._old.pcap", fork),
                    new Named("empty", new byte[0]),
                    new Named("logs/", new byte[0]),
                    goodLog())));
    assertThat(report.verdict()).isEqualTo(Verdict.CONFORMS);
    assertThat(report.files()).containsExactly("all/dmesg.txt");
    assertThat(kinds(report)).contains("passed-over");
  }

  @Test
  void aMemberThatCannotBeJudgedIsNotPassedOver() throws IOException {
    for (Named member :
        List.of(
            new Named("one.pcap", new byte[900]),
            new Named("one.pcapng", new byte[0]),
            new Named("header", Arrays.copyOf(SMALL, 10)),
            new Named("windows", "GMBU\0\2".getBytes(UTF_8)))) {
      Report report = judge(tar(List.of(goodLog(), member)));
      assertThat(report.verdict()).as(member.name()).isEqualTo(Verdict.INCONCLUSIVE);
      assertThat(kinds(report)).contains("unreadable");
    }
  }

  @Test
  void aMemberWithAWrongChecksumIsNotJudged() throws IOException {
    byte[] archive = zip(List.of(new Named("hang", BAD), goodLog()));
    archive[1000] ^= 1;
    Report report = judge(archive);
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.findings()).isEmpty();
  }

  @Test
  void aDamagedArchiveIsRefusedWhole() throws IOException {
    List<Named> members = List.of(goodLog(), new Named("small", SMALL));
    int second = 512 + Math.ceilDiv(goodLog().bytes().length, 512) * 512;
    byte[] blanked = tar(members);
    Arrays.fill(blanked, second, second + 512, (byte) 0);
    byte[] renamed = tar(members);
    renamed[second] ^= 1;
    byte[] summed = compressed("gz", tar(members));
    summed[summed.length - 6] ^= 1;
    for (byte[] archive :
        List.of(
            Arrays.copyOf(zip(members), second + 512),
            Arrays.copyOf(tar(members), second),
            Arrays.copyOf(tar(members), second + 999),
            blanked,
            renamed,
            summed)) {
      assertThatThrownBy(() -> judge(archive))
          .isInstanceOf(UnreadableException.class)
          .hasMessageStartingWith("all");
    }
  }

  @Test
  void anArchiveWithoutEvidenceIsUnreadable() throws IOException {
    var notes = new Named("notes.zip", zip(List.of(README)));
    assertThatThrownBy(() -> judge(List.of(notes))).hasMessageContaining("notes.zip: holds no");
    assertThat(kinds(judge(List.of(goodLog(), notes)))).contains("unreadable");
  }

  @Test
  void aMembersNameStaysText() throws IOException {
    var member = new Named("../%s\033[2J\nconforms", goodLog().bytes());
    assertThat(judge(zip(List.of(member))).files())
        .containsExactly("all/../%s\\u001b[2J\\u000aconforms");
  }

  @Test
  void nestingIsLimited() throws IOException {
    byte[] archive = SMALL;
    byte[] layers = SMALL;
    for (int i = 0; i < Unpacked.MOST_LEVELS; i++) {
      archive = zip(List.of(new Named("in", archive)));
      layers = compressed("gz", layers);
    }
    assertThat(judge(archive).connections()).hasSize(1);
    assertThat(judge(layers).connections()).hasSize(1);
    isOverLimit(zip(List.of(new Named("in", archive))), "nested more than 4 deep");
    isOverLimit(compressed("gz", layers), "more than 4 times over");
  }

  @Test
  @Timeout(60)
  void bombsAreRefused() throws IOException {
    // Streams may follow each other, so a little work makes 64 GiB.
    byte[] zeros = compressed("zstd", new byte[16 << 20]);
    var bomb = new ByteArrayOutputStream();
    bomb.write(compressed("zstd", "[ 1.000000] ksmbd: hello\n".repeat(999).getBytes(UTF_8)));
    for (int i = 0; i < 4096; i++) {
      bomb.write(zeros);
    }
    isOverLimit(bomb.toByteArray(), "more than 500 times its size");
    assertThatThrownBy(() -> judge(List.of(new Named("file", bomb.toByteArray()))))
        .isInstanceOf(OverLimit.class);
    isOverLimit(zip(copies(100, zeros)), "more than 500 times its size");
    isOverLimit(zip(copies(Unpacked.MOST_ENTRIES + 1, README.bytes())), "more than 2,000 entries");
    var huge = new TarArchiveEntry("huge");
    huge.setSize(Unpacked.MOST_BYTES - 1);
    byte[] header = new byte[512];
    huge.writeEntryHeader(header);
    var sizes = new ByteArrayOutputStream();
    sizes.write(tar(List.of(README)), 0, 1024);
    sizes.write(header);
    isOverLimit(sizes.toByteArray(), "more than 8 GiB");
  }

  private static List<Named> copies(int count, byte[] content) {
    return IntStream.range(0, count).mapToObj(i -> new Named("file" + i, content)).toList();
  }

  static void isOverLimit(byte[] file, String words) {
    assertThatThrownBy(() -> judge(file)).isInstanceOf(OverLimit.class).hasMessageContaining(words);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 474d42550002, NetMon, editcap",
    "0, 736e6f6f70000000, snoop, editcap",
    "72, 020002c0, ETL, etl2pcapng",
    "0, 377abcaf271c, 7z, 7z x",
    "0, 526172211a0701, RAR, unrar"
  })
  void aFormatThatIsNotReadIsNamedWithItsCommand(int at, String hex, String name, String command) {
    byte[] file =
        "\0"
            .repeat(at)
            .concat("-".repeat(16) + "ksmbd: smb_direct: disconnected\n")
            .getBytes(ISO_8859_1);
    byte[] signature = HexFormat.of().parseHex(hex);
    System.arraycopy(signature, 0, file, at, signature.length);
    assertThatThrownBy(() -> judge(compressed("gz", file)))
        .isInstanceOf(UnreadableException.class)
        .hasMessageContainingAll(name, command);
  }
}
