package io.github.smbdirect.internal.evidence.capture;

import static io.github.smbdirect.internal.protocol.Side.INITIATOR;
import static io.github.smbdirect.internal.protocol.Side.LISTENER;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder.Entry;
import io.github.smbdirect.internal.evidence.capture.flow.CaptureContext;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Gap;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Send;
import io.github.smbdirect.internal.input.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The window, the tables, and files that make no sense. */
@Timeout(120)
class LimitsTest {
  private static final int SMALL_WINDOW = 200_000;

  @ParameterizedTest
  @ValueSource(strings = {"7.3-siw-lowcredit3-2k", "6.12-rxe-lowcredit10-8k"})
  void aFileManyTimesTheWindowGivesTheSameMessages(String name) {
    CaptureBuilder real = CaptureBuilder.load(name);

    assertThat(CollectedEvents.of(Faults.shuffled(real, 10, 1).pcap(), SMALL_WINDOW).only().story())
        .isEqualTo(CollectedEvents.of(real).only().story());
  }

  @ParameterizedTest
  @ValueSource(strings = {"7.3-siw-lowcredit3-2k", "6.12-rxe-lowcredit10-8k"})
  void aFrameThatNeverArrivesHoldsUpOnlyOneWindow(String name) throws IOException {
    CaptureBuilder real = CaptureBuilder.load(name);
    int lost = (int) CollectedEvents.of(real).only().sends(LISTENER).get(3).frame().number();
    ByteArrayInputStream file = new ByteArrayInputStream(real.without(lost, lost).pcap());
    List<Integer> unreadAtGap = new ArrayList<>();
    CollectedEvents heard =
        new CollectedEvents(event -> {
          if (event instanceof Gap) {
            unreadAtGap.add(file.available());
          }
        });

    CaptureReader.read(Capture.of(Source.of("test", file)), heard, SMALL_WINDOW);

    assertThat(unreadAtGap).singleElement().matches(unread -> unread > real.pcap().length / 2);
    assertThat(heard.only().all(Send.class))
        .hasSize(CollectedEvents.of(real).only().all(Send.class).size() - 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"7.3-siw-lowcredit3-2k", "6.12-rxe-lowcredit10-8k"})
  void aTapThatLagsByMoreThanTheWindowGivesAGapFirst(String name) {
    CaptureBuilder real = CaptureBuilder.load(name);
    List<String> truth = CollectedEvents.of(real).only().story();

    for (long nanos : List.of(1L << 45, -(1L << 45))) {
      assertThat(CollectedEvents.of(Faults.skewed(real, nanos).pcap(), SMALL_WINDOW).busy())
          .isNotEmpty()
          .allMatch(link -> link.story().getFirst().endsWith("gap"))
          .flatExtracting(CollectedEvents.Link::story)
          .filteredOn(line -> !line.endsWith("gap"))
          .isSubsetOf(truth);
    }
  }

  @Test
  void aPortScanDoesNotEvictAnIwarpConnection() {
    CaptureBuilder real = CaptureBuilder.load("6.12-siw-guest-small");
    Stream<Entry> scan =
        IntStream.rangeClosed(1, 25_000)
            .mapToObj(
                port -> new Entry(0, Wire.tcp(INITIATOR, 9, port, 0, 0, Wire.SYN, new byte[0])));

    assertThat(
            CollectedEvents.of(real.rearranged(list -> list.addAll(50, scan.toList())))
                .only()
                .story())
        .isEqualTo(CollectedEvents.of(real).only().story());
  }

  @Test
  void aConnectionThatIsCrowdedOutSaysSo() {
    List<Entry> entries = new ArrayList<>();
    for (int i = 1; i <= CaptureContext.MAX_CONNECTIONS + 1; i++) {
      entries.addAll(
          new IwarpScript(10_000 + i, i).started().send(INITIATOR, 0).capture().entries());
      new RoceScript(entries, i, i + 1, 0, 0).connected().send(INITIATOR, 0);
    }
    List<CollectedEvents.Link> links = CollectedEvents.of(new CaptureBuilder(entries)).links;

    assertThat(links.size()).isEqualTo(2 * CaptureContext.MAX_CONNECTIONS + 2);
    assertThat(links.subList(0, 2))
        .allMatch(link -> link.all(Gap.class).getFirst().cause().contains("20000 connections"));
    assertThat(links.stream().skip(2).map(CollectedEvents.Link::story).distinct())
        .containsExactly(List.of("initiator send 0 "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"6.12-siw-guest-small", "7.3-rxe-guest-small"})
  void noMutationCrashesTheReader(String name) {
    CaptureBuilder real = CaptureBuilder.load(name);
    int heardSomething = 0;
    for (int seed = 0; seed < Integer.getInteger("mutations", 1000); seed++) {
      Random random = new Random(seed);
      CaptureBuilder mutated =
          Faults.shuffled(real, 1 + random.nextInt(9), seed).map(e -> mutate(e, random));
      byte[] file = random.nextBoolean() ? mutated.pcap() : mutated.pcapng(CaptureBuilder.ETHERNET);
      if (seed % 4 == 0) {
        file[28 + random.nextInt(random.nextBoolean() ? 100 : file.length - 28)] =
            (byte) random.nextInt();
      }
      try {
        heardSomething +=
            CollectedEvents.of(file, 1 << random.nextInt(20)).busy().isEmpty() ? 0 : 1;
      } catch (RuntimeException e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    assertThat(heardSomething).isGreaterThan(500);
  }

  private static Entry mutate(Entry entry, Random random) {
    int at = 12 + random.nextInt(Math.min(entry.length(), 140) - 12);
    return switch (random.nextInt(30)) {
      case 0 -> entry.snapped(at);
      case 1 -> entry.at(random.nextLong(1L << 60));
      case 2 -> entry.edited(frame -> frame.put(at, (byte) random.nextInt()));
      case 3 -> entry.edited(frame -> frame.put(at, (byte) random.nextInt(24)));
      case 4 ->
          entry.edited(frame -> frame.put(at, (byte) (frame.get(at) ^ 1 << random.nextInt(8))));
      default -> entry;
    };
  }
}
