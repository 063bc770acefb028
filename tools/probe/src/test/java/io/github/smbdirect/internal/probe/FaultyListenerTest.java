package io.github.smbdirect.internal.probe;

import static io.github.smbdirect.internal.probe.Fault.of;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.smbdirect.BufferDescriptor;
import io.github.smbdirect.internal.probe.Result.Outcome;
import io.github.smbdirect.internal.probe.Tampering.Passing;
import io.github.smbdirect.internal.wire.NegotiateRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Each case fails against a listener that has the fault that it is about, for that reason. */
class FaultyListenerTest {
  // The offsets of a Data Transfer's fields.
  private static final int REQUESTED = 0;
  private static final int GRANTED = 2;
  private static final int FLAGS = 4;
  private static final int REMAINING = 8;
  private static final int OFFSET = 12;
  private static final int LENGTH = 16;

  private static final Predicate<NegotiateRequest> ANY = _ -> true;
  private static final Predicate<NegotiateRequest> OTHER_VERSIONS = r -> !r.coversOurVersion();
  private static final Predicate<Passing> KEEPALIVE = m -> m.u16(FLAGS) == 1;
  private static final Predicate<Passing> EMPTY = m -> m.length == 20;

  /** A fragment in the middle of the reply to a READ of 65536 bytes. */
  private static final Predicate<Passing> MID_REPLY = m -> m.u32(REMAINING) == 60_616;

  private static final Consumer<Passing> IGNORE = m -> m.ignored = true;
  private static final Consumer<Passing> MAKE_USUAL =
      m -> {
        m.bytes.put(0, Offer.USUAL.encode());
        m.length = 20;
      };
  private static final Duration NEVER = Duration.ofHours(1);
  private static final Duration AT_ONCE = Duration.ofMillis(400);

  private static Stream<Fault> responses() {
    String basic = "negotiate.basic";
    return Stream.of(
        of(basic, "the response has 31 bytes").response(ANY, m -> m.length = 31),
        of(basic, "versions are 0x0100 to 0x0200").response(ANY, m -> m.set16(2, 0x200)),
        of(basic, "NegotiatedVersion is 0x0000").response(ANY, m -> m.set16(4, 0)),
        of(basic, "Reserved is 0x0001").response(ANY, m -> m.set16(6, 1)),
        of(basic, "CreditsRequested is 0").response(ANY, m -> m.set16(8, 0)),
        of(basic, "CreditsGranted is 0").response(ANY, m -> m.set16(10, 0)),
        of(basic, "CreditsGranted is 11").request(ANY, m -> m.set16(6, 11)),
        of(basic, "status 0xC0000001").response(ANY, m -> m.set32(12, 0xC0000001L)),
        of(basic, "MaxReadWriteSize is 1048575").settings(s -> s.maxReadWriteSize(1_048_575)),
        of(basic, "PreferredSendSize is 1025").response(ANY, m -> m.set32(20, 1025)),
        of(basic, "PreferredSendSize is 127").response(ANY, m -> m.set32(20, 127)),
        of(basic, "MaxReceiveSize is 127").response(ANY, m -> m.set32(24, 127)),
        of(basic, "MaxReceiveSize is 1025").response(ANY, m -> m.set32(24, 1025)),
        of(basic, "MaxFragmentedSize is 131071").response(ANY, m -> m.set32(28, 131_071)),
        of(basic, "no Negotiate Response").request(r -> r.maxReceiveSize() == 1024, IGNORE),
        of("negotiate.send-size-zero", "MaxReceiveSize is 0")
            .response(r -> r.preferredSendSize() == 0, m -> m.set32(24, 0)),
        of("negotiate.send-size-small", "is 1024, not 128").request(ANY, MAKE_USUAL),
        of("negotiate.send-size-huge", "dropped")
            .request(r -> r.preferredSendSize() > 1 << 30, Passing::refuse),
        of("negotiate.padded", "dropped").request(r -> r.length() > 20, Passing::refuse),
        of("negotiate.versions-above", "not STATUS_NOT_SUPPORTED").request(ANY, MAKE_USUAL),
        of("negotiate.versions-above", "not zero").response(OTHER_VERSIONS, m -> m.set16(10, 1)),
        of("negotiate.versions-below", "dropped").request(OTHER_VERSIONS, Passing::refuse),
        of("negotiate.versions-below", "answered an SMB2 request")
            .request(ANY, MAKE_USUAL)
            .response(OTHER_VERSIONS, m -> m.bytes.put(4, new byte[28]).putInt(12, 0xC00000BB)),
        of("negotiate.versions-from", "NOT_SUPPORTED")
            .request(r -> r.maxVersion() != 0x100, m -> m.set16(0, 0x101)),
        of("negotiate.versions-up-to", "NOT_SUPPORTED")
            .request(r -> r.minVersion() != 0x100, m -> m.set16(2, 0)),
        of("negotiate.versions-around", "NegotiatedVersion is 0x0101")
            .response(ANY, m -> m.set16(4, m.request.maxVersion())),
        of("negotiate.versions-exact", "Reserved").response(ANY, m -> m.set16(6, 1)));
  }

  private static Stream<Fault> requests() {
    var connections = new AtomicInteger();
    return Stream.of(
        // The probe's preflight makes the first connection.
        of("negotiate.reconnect", "the next connection: the listener dropped")
            .request(_ -> connections.incrementAndGet() == 3, Passing::refuse),
        of("negotiate.short", "answered instead").request(ANY, MAKE_USUAL),
        of("negotiate.short", "not dropped").request(r -> r.length() < 20, IGNORE),
        of("negotiate.short", "when the negotiation timer ends")
            .request(r -> r.length() < 20, IGNORE)
            .withShortTimers(),
        of("negotiate.credits-zero", "answered instead").request(ANY, MAKE_USUAL),
        of("negotiate.credits-zero", "control, CreditsRequested 65535")
            .request(r -> r.creditsRequested() > 255, Passing::refuse),
        of("negotiate.receive-size", "answered instead").request(ANY, MAKE_USUAL),
        of("negotiate.receive-size", "control, MaxReceiveSize 128")
            .request(r -> r.maxReceiveSize() <= 128, Passing::refuse),
        of("negotiate.receive-size", "control, MaxReceiveSize 4294967295")
            .request(r -> (int) r.maxReceiveSize() < 0, Passing::refuse),
        of("negotiate.fragmented-size", "answered instead").request(ANY, MAKE_USUAL),
        of("negotiate.fragmented-size", "control, MaxFragmentedSize 131072")
            .request(r -> r.maxFragmentedSize() <= 131_072, Passing::refuse),
        of("negotiate.late", "dropped").settings(s -> s.negotiationTimeout(AT_ONCE)),
        of("negotiate.silence", "before the negotiation timer")
            .settings(s -> s.negotiationTimeout(AT_ONCE)),
        of("negotiate.silence", "not dropped").settings(s -> s.negotiationTimeout(NEVER)));
  }

  private static Stream<Fault> transfers() {
    String moderate = "data.moderate";
    return Stream.of(
        of("data.small", "dropped").arriving(_ -> true, Passing::refuse),
        of("data.small", "no reply came").arriving(m -> m.length == 24 + 612, IGNORE),
        of("data.small", "differs at byte 499")
            .arriving(m -> m.length == 24 + 612, m -> flip(m, m.length - 1)),
        of("data.small", "counts 499 bytes")
            .arriving(m -> m.length == 24 + 612, m -> m.set32(24 + 68, 499)),
        of("data.small", "no sound SMB2 response").leaving(_ -> true, m -> flip(m, 24)),
        of(moderate, "differs").arriving(m -> m.u32(REMAINING) == 60_648, m -> flip(m, 24)),
        of(moderate, "a Data Transfer of 19 bytes").leaving(MID_REPLY, m -> m.length = 19),
        of(moderate, "CreditsRequested 0").leaving(MID_REPLY, m -> m.set16(REQUESTED, 0)),
        of(moderate, "DataOffset 20").leaving(MID_REPLY, m -> m.set32(OFFSET, 20)),
        of(moderate, "DataOffset 16").leaving(MID_REPLY, m -> m.set32(OFFSET, 16)),
        of(moderate, "in a message of 1023 bytes").leaving(MID_REPLY, m -> m.length--),
        of(moderate, "in a train that owed").leaving(MID_REPLY, m -> m.set32(REMAINING, 1)),
        of(moderate, "above our MaxFragmentedSize")
            .leaving(MID_REPLY, m -> m.set32(REMAINING, Offer.U32_MAX)),
        of(moderate, "a message of over 4096 bytes")
            .settings(s -> s.maxSendSize(8192))
            .request(ANY, m -> m.set32(12, 8192))
            .response(ANY, m -> m.set32(20, 1024)),
        of("data.varying-fragments", "dropped")
            .arriving(EMPTY.and(m -> m.u32(REMAINING) > 0), Passing::refuse),
        of("data.one-byte-fragments", "granted no credit")
            .arriving(m -> m.length == 25 && m.u32(REMAINING) < 357, IGNORE),
        of("data.padded", "dropped").arriving(m -> m.length > 24 + m.u32(LENGTH), Passing::refuse),
        of("data.full-reply", "1025 bytes, above our MaxReceiveSize")
            .request(ANY, m -> m.set32(12, 1025))
            .response(ANY, m -> m.set32(20, 1024)));
  }

  private static Stream<Fault> laxChecks() {
    Predicate<Passing> outside = m -> m.u32(OFFSET) + m.u32(LENGTH) > m.length;
    Predicate<Passing> wraps =
        m -> m.u32(OFFSET) % 8 == 0 && m.u32(OFFSET) + m.u32(LENGTH) > Offer.U32_MAX;
    Predicate<Passing> earlyEnd = m -> m.u32(REMAINING) == 0 && m.u32(LENGTH) == 96 && m.number < 6;
    return Stream.of(
        of("data.short", "not dropped").arriving(m -> m.length == 19, m -> m.length = 20),
        of("data.short", "control, 20 bytes").arriving(EMPTY, Passing::refuse),
        of("data.offset-unaligned", "DataOffset 25: the listener answered")
            .arriving(
                m -> m.u32(OFFSET) == 25, m -> m.bytes.put(24, m.bytes, 25, 96).putInt(OFFSET, 24)),
        of("data.offset-unaligned", "control, DataOffset 32")
            .arriving(m -> m.u32(OFFSET) > 24, Passing::refuse),
        of("data.offset-outside", "8 too high: not dropped")
            .arriving(outside, m -> m.set32(OFFSET, 24)),
        of("data.offset-outside", "0xFFFFFFF8: not dropped")
            .arriving(wraps, m -> m.set32(OFFSET, 24)),
        of("data.length-outside", "1 too high: not dropped").arriving(outside, m -> m.length++),
        of("data.length-outside", "0xFFFFFFFF: not dropped").arriving(wraps, IGNORE),
        // The idle timer's drop is no verdict on the message.
        of("data.length-outside", "not dropped within 1.8 s")
            .arriving(outside, IGNORE)
            .withShortTimers(),
        of("data.send-too-long", "answered instead").response(ANY, m -> m.set32(24, 1000)),
        of("data.send-too-long", "control").response(ANY, m -> m.set32(24, 1025)),
        of("data.train-too-long", "answered instead").response(ANY, m -> m.set32(28, 199_999)),
        of("data.train-too-long", "control").response(ANY, m -> m.set32(28, 200_001)),
        of("data.remaining-too-long", "one over MaxFragmentedSize: not dropped")
            .response(ANY, m -> m.set32(28, 199_999)),
        of("data.remaining-too-long", "0xFFFFFFFF: not dropped")
            .arriving(m -> m.bytes.getInt(REMAINING) < 0, IGNORE),
        of("data.remaining-too-long", "control").arriving(EMPTY, Passing::refuse),
        of("data.train-ends-early", "not dropped").arriving(earlyEnd, m -> m.set32(REMAINING, 384)),
        of("data.train-ends-early", "answered instead")
            .arriving(m -> m.u32(REMAINING) == 480, m -> m.set32(REMAINING, 96)),
        of("data.remaining-wrong", "not dropped")
            .arriving(m -> m.u32(REMAINING) == 385, m -> m.set32(REMAINING, 384)),
        of("credits.requested-zero", "not dropped")
            .arriving(_ -> true, m -> m.set16(REQUESTED, 10)),
        of("credits.requested-zero", "control")
            .arriving(m -> m.u16(REQUESTED) <= 1, Passing::refuse));
  }

  private static Stream<Fault> timersAndCredits() {
    var keepalives = new AtomicInteger();
    Predicate<Passing> inTrain = m -> m.u32(REMAINING) > 0;
    Consumer<Passing> overcount = m -> m.set16(GRANTED, m.u16(GRANTED) + 1);
    Consumer<Passing> makeEmpty = m -> m.bytes.put(REMAINING, new byte[12]);
    return Stream.of(
        of("data.keepalive-answered", "no answer to a keepalive")
            .arriving(KEEPALIVE, m -> m.set16(FLAGS, 0)),
        of("data.keepalive-answered", "of silence")
            .settings(s -> s.keepaliveInterval(AT_ONCE).replyTimeout(AT_ONCE))
            .leaving(KEEPALIVE, m -> m.set16(FLAGS, 0)),
        // It sends one message that looks like an answer, and no other.
        of("data.keepalive-answered", "no answer to a keepalive within")
            .arriving(KEEPALIVE.and(_ -> keepalives.incrementAndGet() > 1), m -> m.set16(FLAGS, 0)),
        of("data.keepalive-sent", "no keepalive came").settings(s -> s.keepaliveInterval(NEVER)),
        of("data.keepalive-sent", "is in time").settings(s -> s.replyTimeout(AT_ONCE)),
        of("data.keepalive-sent", "Flags 0x0001").leaving(EMPTY, m -> m.set16(FLAGS, 1)),
        of("data.keepalive-ignored", "not dropped").settings(s -> s.replyTimeout(NEVER)),
        of("data.keepalive-ignored", "before the reply timer")
            .settings(s -> s.replyTimeout(AT_ONCE)),
        of("data.keepalive-ignored", "of silence").arriving(EMPTY, IGNORE),
        of("credits.one", "granted no credit")
            .leaving(m -> m.request.creditsRequested() == 1, m -> m.set16(GRANTED, 0)),
        of("credits.ten", "granted no credit").leaving(EMPTY, m -> m.set16(GRANTED, 0)),
        of("credits.ten", "DataOffset 8 with DataLength 0").leaving(EMPTY, m -> m.set32(OFFSET, 8)),
        of("credits.all-spent", "were spent").arriving(inTrain, IGNORE),
        of("credits.rationed", "without a credit").arriving(_ -> true, overcount),
        of("credits.rationed", "did not go on").arriving(EMPTY, m -> m.set16(GRANTED, 0)),
        of("credits.withheld", "without a credit").arriving(_ -> true, overcount),
        of("credits.withheld", "an empty message inside a train").leaving(MID_REPLY, makeEmpty),
        of("credits.withheld", "not dropped").settings(s -> s.keepaliveInterval(NEVER)),
        of("credits.withheld", "of silence")
            .settings(s -> s.keepaliveInterval(AT_ONCE).replyTimeout(AT_ONCE.dividedBy(2))),
        of("credits.withheld", "control").arriving(EMPTY, Passing::refuse));
  }

  private static Stream<Fault> offloads() {
    // A READ response whose DataRemaining counts the bytes placed.
    Predicate<Passing> placed = m -> m.length == 24 + 80 && m.u32(24 + 72) == 65_536;
    return Stream.of(
        of("offload.write-2", "differs").descriptors(List::reversed),
        of("offload.read-2", "differs").descriptors(List::reversed),
        of("offload.read-2", "DataRemaining 0").leaving(placed, m -> m.set32(24 + 72, 0)),
        of("offload.write-17", "That fits the known bug B7")
            .arriving(m -> m.u32(LENGTH) == 112 + 17 * 16, IGNORE),
        of("offload.read-17", "dropped")
            .descriptors(all ->
                all.stream()
                    .map(d -> new BufferDescriptor(d.offset(), all.getFirst().token(), d.length()))
                    .toList()),
        of("offload.write-31", "differs").descriptors(FaultyListenerTest::lastTwoSwapped),
        of("offload.read-31", "differs").descriptors(FaultyListenerTest::lastTwoSwapped));
  }

  private static List<Fault> all() {
    return Stream.of(
            responses(), requests(), transfers(), laxChecks(), timersAndCredits(), offloads())
        .flatMap(Function.identity())
        .toList();
  }

  private static void flip(Passing m, int at) {
    m.bytes.put(at, (byte) ~m.bytes.get(at));
  }

  private static List<BufferDescriptor> lastTwoSwapped(List<BufferDescriptor> descriptors) {
    Collections.swap(descriptors, descriptors.size() - 2, descriptors.size() - 1);
    return descriptors;
  }

  @Test
  void everyCaseHasAFaultyListener() {
    assertThat(all().stream().map(Fault::subject)).containsAll(Cases.forListener());
  }

  /** Most of them only wait, so they run side by side, after one run has loaded the classes. */
  @TestFactory
  Stream<DynamicTest> theCaseFails() throws Exception {
    Fault none = of("data.moderate", "");
    assertThat(none.probe(TestListener.ACCOUNT, List.of(none.subject())).count(Outcome.PASS))
        .isOne();
    List<DynamicTest> tests = new ArrayList<>();
    try (ExecutorService threads = Executors.newFixedThreadPool(32)) {
      for (Fault fault : all()) {
        Future<Report> report =
            threads.submit(() -> fault.probe(TestListener.ACCOUNT, List.of(fault.subject())));
        String name = fault.caseName() + ": " + fault.reason();
        tests.add(
            dynamicTest(
                name,
                () -> {
                  Result result = report.get().results().getFirst();
                  assertThat(result.outcome()).as("%s: %s", name, result).isEqualTo(Outcome.FAIL);
                  assertThat(result.reason()).as(name).contains(fault.reason());
                }));
        Thread.sleep(20);
      }
    }
    return tests.stream();
  }
}
