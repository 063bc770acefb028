package io.github.smbdirect.internal.cli;

import static io.github.smbdirect.internal.cli.Samples.EVIDENCE;
import static io.github.smbdirect.internal.cli.Samples.HUNG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnnotateTest {

  private record Packet(long nanos, ByteBuffer bytes, List<String> comments) {}

  @TempDir Path directory;
  private Path out;
  private byte[] hang;

  @BeforeEach
  void unpack() throws IOException {
    out = directory.resolve("out.pcapng");
    hang = Samples.unpacked(HUNG);
  }

  private static List<Packet> packets(Path pcapng) throws IOException {
    ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(pcapng)).order(ByteOrder.LITTLE_ENDIAN);
    List<Packet> packets = new ArrayList<>();
    for (int at = 0; at < file.limit(); at += file.getInt(at + 4)) {
      if (file.getInt(at) == 6) {
        int size = file.getInt(at + 20);
        List<String> comments = new ArrayList<>();
        for (int option = at + 28 + (size + 3 & ~3);
            option < at + file.getInt(at + 4) - 4 && file.getChar(option) == 1;
            option += 4 + (file.getChar(option + 2) + 3 & ~3)) {
          comments.add(new String(file.array(), option + 4, file.getChar(option + 2), UTF_8));
        }
        long nanos = (long) file.getInt(at + 12) << 32 | file.getInt(at + 16) & 0xffffffffL;
        packets.add(new Packet(nanos, file.slice(at + 28, size), comments));
      }
    }
    return packets;
  }

  @Test
  void everyFrameIsKeptAndTheResultsAreAtTheirFrames() throws IOException {
    Result result = Result.withInput(hang, "validate", "--annotate", out, "-");

    assertThat(result.out()).isEqualTo(Result.withInput(hang, "validate", "-").out());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(out)))
        .isEqualTo("rw-------");
    List<Packet> packets = packets(out);
    ByteBuffer pcap = ByteBuffer.wrap(hang).order(ByteOrder.LITTLE_ENDIAN);
    int at = 24;
    for (Packet packet : packets) {
      assertThat(packet.nanos())
          .isEqualTo(pcap.getInt(at) * 1_000_000_000L + pcap.getInt(at + 4) * 1000L);
      assertThat(packet.bytes()).isEqualTo(pcap.slice(at + 16, pcap.getInt(at + 8)));
      at += 16 + pcap.getInt(at + 8);
    }
    assertThat(at).isEqualTo(hang.length);
    List<String> all = packets.stream().flatMap(packet -> packet.comments().stream()).toList();
    assertThat(all).filteredOn(text -> text.startsWith("credits:")).hasSize(1804);
    assertThat(all).filteredOn(text -> text.startsWith("finding: last-credit")).hasSize(5);
    assertThat(packets.get(2612).comments())
        .contains("credits: initiator 29, listener 0")
        .anyMatch(text -> text.startsWith("finding: last-credit, broken by the listener"));
    assertThat(packets.get(2659).comments()).anyMatch(text -> text.startsWith("stall:"));
  }

  @Test
  void earlierCommentsStayAndNoneIsRepeated() throws IOException {
    Result.of("validate", "--annotate", out, HUNG);
    List<Packet> first = packets(out);
    Path again = directory.resolve("again.pcapng");

    Result.of("validate", "--allow=last-credit,empty-in-train", "--annotate", again, out);

    List<Packet> second = packets(again);
    assertThat(second.subList(1, second.size())).isEqualTo(first.subList(1, first.size()));
    assertThat(second.getFirst().comments())
        .containsAll(first.getFirst().comments())
        .contains("outcome: failed; verdict: inconclusive");
  }

  @Test
  void piecesBecomeOneFileAlsoBesideAPage() throws IOException {
    Result.of("validate", "--annotate", out, HUNG);
    byte[] whole = Files.readAllBytes(out);
    int cut = 24;
    while (cut < hang.length / 2) {
      cut += 16 + ByteBuffer.wrap(hang).order(ByteOrder.LITTLE_ENDIAN).getInt(cut + 8);
    }
    Path one = Files.write(directory.resolve("one"), Arrays.copyOf(hang, cut));
    byte[] rest = Arrays.copyOfRange(hang, cut - 24, hang.length);
    System.arraycopy(hang, 0, rest, 0, 24);

    Result result =
        Result.withInput(
            rest, "validate", "--html", directory.resolve("page"), "--annotate", out, "-", one);

    assertThat(result.err()).contains("wrote " + out);
    assertThat(out).hasBinaryContent(whole);
  }

  @Test
  void noEvidenceIsOverwrittenAndNoFileIsLeft() throws IOException {
    Result.of("validate", "--annotate", out, HUNG);
    Path link = Files.createSymbolicLink(directory.resolve("link"), out);
    Path other = Files.write(directory.resolve("other.pcap"), hang);
    Path none = directory.resolve("none");
    Path log = EVIDENCE.resolve("logs/7.3-rxe-guest-small.dmesg.txt.gz");

    assertThat(Result.of("validate", "--annotate", out, link).err()).contains("its input");
    assertThat(Result.of("validate", "--annotate", other, HUNG).err()).contains("did not write");
    assertThat(Result.of("validate", "--annotate", none, log).err()).contains("one capture");
    assertThat(Result.of("validate", "--annotate", none, HUNG, HUNG).exit()).isEqualTo(2);

    assertThat(other).hasBinaryContent(hang);
    try (var files = Files.list(directory)) {
      assertThat(files).containsExactlyInAnyOrder(out, link, other);
    }
  }
}
