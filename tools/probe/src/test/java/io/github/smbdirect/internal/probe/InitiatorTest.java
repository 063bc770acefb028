package io.github.smbdirect.internal.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.Connection;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.fabric.Acceptor;
import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.internal.probe.Result.Outcome;
import io.github.smbdirect.internal.probe.Tampering.Passing;
import io.github.smbdirect.iwarp.IwarpFabric;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The cases for an initiator, against our own with a little of an SMB client on top. */
@Timeout(120)
class InitiatorTest {
  private static final Timing HASTY =
      new Timing(
          Duration.ofMinutes(1),
          Duration.ofMinutes(1),
          Duration.ofMinutes(1),
          Duration.ofSeconds(2),
          Duration.ZERO);

  record Faulty(String caseName, String reason, Consumer<Passing> edit) {}

  private static Report probe(Timing timing, Consumer<Passing> edit, List<Case> cases)
      throws Exception {
    Fabric fabric = IwarpFabric.create();
    try (Acceptor calls =
        fabric.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      SmbDirect client =
          SmbDirect.on(Tampering.ofInitiator(fabric, edit))
              .with(TestListener.settings(timing).build());
      Thread caller =
          Thread.ofPlatform().daemon().start(() -> keepCalling(client, calls.localAddress()));
      try {
        return Probe.run(Target.initiatorCalling(fabric, calls, timing), cases, _ -> {});
      } finally {
        caller.interrupt();
      }
    }
  }

  private static void keepCalling(SmbDirect client, InetSocketAddress address) {
    while (!Thread.currentThread().isInterrupted()) {
      try (Connection connection = client.connect(address)) {
        connection.send(ByteBuffer.wrap(Smb2.negotiate(300)));
        ByteBuffer response = connection.receive().payload();
        byte[] bytes = new byte[response.remaining()];
        response.get(bytes);
        Smb2.checkSuccess(bytes, Smb2.NEGOTIATE, Smb2.HEADER);
        connection.send(Smb2.view(Smb2.echo(1)).putShort(12, (short) Smb2.SESSION_SETUP));
        connection.receive();
      } catch (IOException _) {
        // The probe ends each connection, in whatever state.
      } catch (InterruptedException _) {
        return;
      }
    }
  }

  private static List<Case> select(List<String> wanted, List<String> skipped) {
    return Cases.select(Cases.forInitiator(), wanted, skipped);
  }

  private static Stream<String> notPassed(Report report) {
    return report.results().stream()
        .filter(result -> result.outcome() != Outcome.PASS)
        .map(result -> result.subject() + ": " + result.reason());
  }

  @Test
  void ourInitiatorPassesTheQuickCases() throws Exception {
    Report report = probe(TestListener.LONG_TIMERS, _ -> {}, select(List.of(), List.of("timers")));
    assertThat(notPassed(report)).isEmpty();
    assertThat(report.results()).hasSize(28);
  }

  @Test
  void ourInitiatorPassesTheTimerCases() throws Exception {
    Report report = probe(TestListener.SHORT_TIMERS, _ -> {}, select(List.of("timers"), List.of()));
    assertThat(notPassed(report)).isEmpty();
    assertThat(report.results()).hasSize(4);
  }

  private static Consumer<Passing> response(Consumer<Passing> edit) {
    return m -> {
      if (m.inbound && m.number == 0) {
        edit.accept(m);
      }
    };
  }

  private static Consumer<Passing> data(boolean inbound, Consumer<Passing> edit) {
    return m -> {
      if (m.inbound == inbound && m.number > 0) {
        edit.accept(m);
      }
    };
  }

  static Stream<Faulty> faults() {
    String lax = "went on instead of dropping it";
    return Stream.of(
        new Faulty(
            "negotiate.basic",
            "Reserved 0x0001",
            m -> m.set16(4, !m.inbound && m.number == 0 ? 1 : m.u16(4))),
        new Faulty(
            "negotiate.basic",
            "MaxFragmentedSize is 131071, which breaks request-limits",
            m -> {
              if (!m.inbound && m.number == 0) {
                m.set32(16, 131_071);
              }
            }),
        new Faulty(
            "negotiate.padded", "dropped", response(m -> m.length = m.length > 32 ? 1 : m.length)),
        new Faulty(
            "negotiate.short",
            lax,
            response(m -> {
              m.length = 32;
              m.set32(28, 1 << 20);
            })),
        new Faulty("negotiate.version", lax, response(m -> m.set16(4, 0x100))),
        new Faulty("negotiate.status", lax, response(m -> m.set32(12, 0))),
        new Faulty("negotiate.credits-zero", lax, response(m -> m.set16(8, 10))),
        new Faulty(
            "negotiate.granted-zero", lax, response(m -> m.set16(10, Math.max(1, m.u16(10))))),
        new Faulty(
            "negotiate.receive-size", lax, response(m -> m.set32(24, Math.max(128, m.u32(24))))),
        new Faulty(
            "negotiate.receive-size",
            "control",
            response(m -> m.length = m.u32(24) <= 128 ? 1 : 32)),
        new Faulty("negotiate.fragmented-size", lax, response(m -> m.set32(28, 1 << 20))),
        new Faulty("negotiate.send-size", lax, response(m -> m.set32(20, 1364))),
        new Faulty(
            "negotiate.version", "not dropped", response(m -> m.ignored = m.u16(4) != 0x100)),
        new Faulty(
            "data.one-byte-fragments",
            "dropped",
            data(true, m -> m.length = m.u32(16) == 1 ? 1 : m.length)),
        new Faulty("credits.requested-zero", "not dropped", data(true, m -> m.set16(0, 10))),
        new Faulty(
            "credits.rationed",
            "the initiator sent",
            data(false, m -> m.set16(0, m.length == 128 ? 0 : m.u16(0)))));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void eachFaultFailsItsCase(Faulty fault) throws Exception {
    Result result =
        probe(HASTY, fault.edit, select(List.of(fault.caseName), List.of())).results().getFirst();
    assertThat(result.outcome()).isEqualTo(Outcome.FAIL);
    assertThat(result.reason()).contains(fault.reason);
  }

  /**
   * It accepts any version, and leaves every other connection as a client that has given up does.
   */
  @Test
  void aClientThatLeavesByChanceNeitherPassesNorFailsForIt() throws Exception {
    var calls = new AtomicInteger();
    Consumer<Passing> edit =
        response(m -> {
          m.set16(4, 0x100);
          m.length = calls.incrementAndGet() % 2 == 0 ? 1 : m.length;
        });
    assertThat(
            notPassed(
                probe(
                    HASTY,
                    edit,
                    select(
                        List.of("negotiate.version", "negotiate.padded", "data.small"),
                        List.of()))))
        .singleElement()
        .asString()
        .startsWith("negotiate.version");
  }
}
