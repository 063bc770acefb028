package io.github.smbdirect.internal.probe;

import static io.github.smbdirect.internal.probe.TestListener.ACCOUNT;
import static io.github.smbdirect.internal.probe.TestListener.LONG_TIMERS;
import static io.github.smbdirect.internal.probe.TestListener.SHORT_TIMERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.internal.probe.Result.Outcome;
import io.github.smbdirect.internal.probe.Tampering.Passing;
import io.github.smbdirect.internal.wire.DataTransfer;
import io.github.smbdirect.iwarp.IwarpFabric;
import io.github.smbdirect.sim.SimFabric;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;

class ProbeTest {
  private static final List<Case> QUICK =
      Cases.select(Cases.forListener(), List.of(), List.of("timers"));
  private static final List<Case> SLOW = select("timers");

  private static List<Case> select(String... names) {
    return Cases.select(Cases.forListener(), List.of(names), List.of());
  }

  private static Report ours(Timing timing, Credentials credentials, List<Case> cases)
      throws Exception {
    try (var listener = new TestListener(IwarpFabric.create(), TestListener.settings(timing))) {
      return listener.probe(timing, credentials, cases);
    }
  }

  private static Stream<String> notPassed(Report report) {
    return report.results().stream()
        .filter(result -> result.outcome() != Outcome.PASS)
        .map(result -> result.subject() + " " + result.outcome().label() + ": " + result.reason());
  }

  @Test
  void theCasesAreMicrosoftsFortyTwoAndSixMore() {
    assertThat(
            Cases.forListener().stream()
                .collect(Collectors.groupingBy(Case::group, Collectors.counting())))
        .isEqualTo(Map.of("negotiate", 18L, "data", 18L, "credits", 6L, "offload", 6L));
    assertThat(Cases.forListener().stream().map(Case::name)).doesNotHaveDuplicates();
    assertThat(
            Cases.forListener().stream()
                .map(Case::suiteName)
                .filter(name -> !name.isEmpty())
                .distinct())
        .hasSize(42);
  }

  @Test
  void ourListenerPassesTheQuickCases() throws Exception {
    Report report = ours(LONG_TIMERS, ACCOUNT, QUICK);
    assertThat(notPassed(report)).isEmpty();
    assertThat(report.results())
        .hasSize(42)
        .allMatch(r -> !r.seen().isEmpty() && r.notes().isEmpty() && !r.scaledDown());
    assertThat(report.remarks()).isEmpty();
  }

  @Test
  void ourListenerPassesTheTimerCasesWithAndWithoutCredentials() throws Exception {
    ours(LONG_TIMERS, ACCOUNT, select("data.small")); // Loading smbj may take longer than a timer.
    try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
      Future<Report> without = thread.submit(() -> ours(SHORT_TIMERS, null, SLOW));
      Report with = ours(SHORT_TIMERS, ACCOUNT, SLOW);
      assertThat(Stream.concat(notPassed(with), notPassed(without.get()))).isEmpty();
      assertThat(with.results()).hasSize(6);
    }
  }

  @Test
  void withoutCredentialsOnlyOneOfTheFortyTwoCannotRun() throws Exception {
    Report report = ours(LONG_TIMERS, null, QUICK);
    assertThat(notPassed(report).filter(line -> !line.startsWith("offload")))
        .containsExactly("data.train-too-long not run: it needs credentials");
    assertThat(report.count(Outcome.NOT_RUN)).isEqualTo(7);
    assertThat(report.results()).filteredOn(Result::scaledDown).hasSize(10);
  }

  @Test
  void aListenerThatDropsEverythingPassesNothing() throws Exception {
    Report report =
        Fault.of("negotiate.basic", "")
            .request(_ -> true, Passing::refuse)
            .probe(ACCOUNT, Cases.forListener());
    assertThat(report.count(Outcome.PASS)).isZero();
    assertThat(report.count(Outcome.FAIL)).isOne();
  }

  @Test
  void aListenerThatDropsAllDataPassesNoCaseWithData() throws Exception {
    Report report =
        Fault.of("data.small", "")
            .arriving(_ -> true, Passing::refuse)
            .probe(ACCOUNT, select("data", "credits", "offload"));
    assertThat(report.count(Outcome.PASS)).isZero();
    assertThat(report.count(Outcome.FAIL)).isOne();
  }

  @Test
  void aRefusalOfTheUsualRequestIsReportedOnce() throws Exception {
    Report report =
        Fault.of("negotiate.basic", "")
            .request(r -> r.maxReceiveSize() == 1024, Passing::refuse)
            .probe(ACCOUNT, QUICK);
    assertThat(notPassed(report))
        .containsExactly(
            "negotiate.basic fail: the usual request: the listener dropped the connection");
    assertThat(String.join(" ", report.remarks())).contains("MaxReceiveSize 1364");
  }

  @Test
  void windowsMayRefuseAHugeSendSize() throws Exception {
    Report report =
        Fault.of("negotiate.basic", "")
            .response(r -> r.preferredSendSize() > 8136, m -> m.set32(12, 0xC000009AL))
            .probe(null, select("negotiate.send-size-huge"));
    assertThat(notPassed(report)).isEmpty();
    assertThat(report.results().getFirst().seen().getFirst()).contains("then 8136: accepted");
  }

  @Test
  void aLastCreditThatGrantsNothingIsNoted() throws Exception {
    Report report =
        Fault.of("credits.rationed", "")
            .leaving(m -> m.u32(8) == 55_616, m -> m.set16(2, 0))
            .probe(ACCOUNT, select("credits.rationed"));
    assertThat(report.results().getFirst().notes())
        .singleElement()
        .asString()
        .contains("last credit");
  }

  @Test
  void aCrashDoesNotPassForADrop() throws Exception {
    // It serves the case's control, the only train to have DataOffset 32, and then nobody.
    var dead = new AtomicBoolean();
    Report report =
        Fault.of("data.offset-outside", "")
            .arriving(m -> m.u32(12) == 32 && m.u32(8) == 0, _ -> dead.set(true))
            .request(_ -> dead.get(), Passing::refuse)
            .probe(null, select("data.short", "data.offset-outside", "credits.ten"));
    assertThat(report.results())
        .extracting(Result::outcome)
        .containsExactly(Outcome.PASS, Outcome.FAIL, Outcome.NOT_RUN);
    assertThat(report.error().orElseThrow())
        .contains("stopped answering during data.offset-outside");
  }

  @Test
  void aTimerDoesNotPassForADrop() throws Exception {
    Duration timer = Duration.ofMillis(700);
    Report report =
        Fault.of("data.short", "")
            .settings(s ->
                s.negotiationTimeout(timer)
                    .keepaliveInterval(timer.dividedBy(2))
                    .replyTimeout(timer.dividedBy(2)))
            .request(r -> r.length() == 19, m -> m.ignored = true)
            .arriving(m -> m.length == 19, m -> m.ignored = true)
            .probe(null, select("negotiate.short", "data.short"));
    assertThat(report.count(Outcome.PASS)).isZero();
  }

  @Test
  void aConnectionThatTheProbeHadToBreakIsNoDrop() throws Exception {
    // It answers the short request, with a Send that no adapter would take.
    Consumer<Passing> wild =
        m -> {
          if (m.request.length() == 19) {
            m.length = m.inbound ? 20 : m.length;
            m.token = 0x1234;
          }
        };
    for (Fabric fabric : List.of(IwarpFabric.create(), new SimFabric())) {
      try (var listener =
          new TestListener(new Tampering(fabric, wild), TestListener.settings(LONG_TIMERS))) {
        assertThat(notPassed(listener.probe(LONG_TIMERS, null, select("negotiate.short"))))
            .singleElement()
            .asString()
            .containsAnyOf("this end terminated", "failed here with");
      }
    }
  }

  @Test
  void noTwoCasesMoveTheSameBytes() {
    assertThat(ScratchFile.content(500)).isNotEqualTo(ScratchFile.content(500));
  }

  @Test
  void aFloodOfMessagesIsCutShort() throws IOException {
    var header = new DataTransfer();
    header.carry(1, 0);
    header.creditsRequested = 1;
    byte[] message = new byte[header.length];
    header.encode(MemorySegment.ofArray(message));
    var inbox = new Inbox(Offer.USUAL, "listener", _ -> {});
    inbox.granted(100);
    for (int i = 0; i < 64; i++) {
      inbox.accept(message);
    }
    assertThatThrownBy(() -> inbox.accept(message)).hasMessageContaining("unasked");
  }

  @Test
  void anAbsentListenerOrShareIsAnError() {
    var nobody =
        new Target(
            new SimFabric(),
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 5445),
            LONG_TIMERS,
            null);
    assertThatThrownBy(() -> Probe.run(nobody, QUICK, _ -> {}))
        .isInstanceOf(ConnectException.class);
    assertThatThrownBy(() -> ours(LONG_TIMERS, new Credentials("tester", "secret", "other"), QUICK))
        .hasMessage("cannot connect to the share other: STATUS_BAD_NETWORK_NAME (0xC00000CC)");
  }

  @Test
  void casesAreSelectedByAnyOfTheirNames() {
    assertThat(select("BVT_SmbdNegotiate_Basic", " Data.Small"))
        .extracting(Case::name)
        .containsExactly("negotiate.basic", "data.small");
    assertThat(Cases.select(Cases.forListener(), List.of("credits"), List.of("timers"))).hasSize(5);
    assertThatThrownBy(() -> select("")).hasMessageContaining("no case or group");
    assertThatThrownBy(
            () -> Cases.select(Cases.forListener(), List.of("data.small"), List.of("data")))
        .hasMessageContaining("leaves no case");
  }

  @Test
  void theJUnitReportIsWellFormedWhateverWasSeen() throws Exception {
    String hostile = "]]></failure>&\"\0\u001b\ufffe" + (char) 0xD800;
    List<Result> results = new ArrayList<>();
    for (Case c : select("data.small", "data.remaining-wrong")) {
      for (Outcome outcome : Outcome.values()) {
        results.add(
            new Result(
                c, outcome, hostile, List.of(hostile), List.of(hostile), false, Duration.ZERO));
      }
    }
    var out = new ByteArrayOutputStream();
    JUnitReport.write(
        new Report(results, List.of(hostile), Optional.of(hostile), Duration.ZERO), hostile, out);
    Element suite =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(out.toByteArray()))
            .getDocumentElement();
    assertThat(Stream.of("tests", "failures", "skipped").map(suite::getAttribute))
        .containsExactly("7", "1", "3");
    assertThat(
            Stream.of("testcase", "failure", "skipped", "error")
                .map(tag -> suite.getElementsByTagName(tag).getLength()))
        .containsExactly(7, 1, 3, 1);
    assertThat(((Element) suite.getElementsByTagName("failure").item(0)).getAttribute("message"))
        .startsWith("]]></failure>&\"\\u0000");
  }
}
