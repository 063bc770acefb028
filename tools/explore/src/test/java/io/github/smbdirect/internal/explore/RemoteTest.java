package io.github.smbdirect.internal.explore;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.Connection;
import io.github.smbdirect.Listener;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.fabric.Acceptor;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import io.github.smbdirect.iwarp.IwarpFabric;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs over iwarp on loopback, against the library with its threads and small programs. */
@Timeout(120)
class RemoteTest {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  private static final IwarpFabric FABRIC = IwarpFabric.create();
  private static final Duration PATIENT = Duration.ofSeconds(20);
  private static final Duration HASTY = Duration.ofMillis(500);
  private static final Duration IDLE = Duration.ofMillis(20);
  private static final Settings SMALL =
      Settings.builder().credits(4).maxFragmentedSize(131_072).build();

  /** What the far end does with one message. */
  private interface Program {
    void take(Connection connection, ByteBuffer message) throws IOException, InterruptedException;
  }

  private interface Opener {
    Connection open() throws IOException, InterruptedException;
  }

  private static final Program ECHO = Connection::send;

  /** Serves one connection after another, until it is closed. */
  private record FarEnds(Thread thread) implements AutoCloseable {
    FarEnds(Opener opener, Program program) {
      this(Thread.ofPlatform().daemon().start(() -> serve(opener, program)));
    }

    private static void serve(Opener opener, Program program) {
      while (!Thread.currentThread().isInterrupted()) {
        try (Connection connection = opener.open()) {
          while (true) {
            program.take(connection, connection.receive().payload());
          }
        } catch (IOException _) {
          // The peer has closed, in whatever state.
        } catch (InterruptedException _) {
          return;
        }
      }
    }

    @Override
    public void close() throws InterruptedException {
      thread.interrupt();
      thread.join();
    }
  }

  private static Optional<Symptom> firstSymptom(
      Settings settings, Program program, UpperLayers upper, Duration patience, Rules rules)
      throws Exception {
    try (Listener listener = SmbDirect.on(FABRIC).with(settings).listen(ANY_PORT);
        var _ = new FarEnds(listener::accept, program)) {
      Target target =
          Remote.listenerAt(
              FABRIC,
              listener.localAddress(),
              new Remote.Terms(upper::start, patience, IDLE, false));
      return new Explorer(target, rules).firstFailure(1, 8).map(FailedRun::symptom);
    }
  }

  private static Optional<Symptom.Kind> firstKind(
      Program program, UpperLayers upper, Duration patience) throws Exception {
    return firstSymptom(SMALL, program, upper, patience, Rules.bundled()).map(Symptom::kind);
  }

  /** Answers as an SMB server would, as far as the peer looks. */
  private static void respond(Connection connection, ByteBuffer request, long idShift)
      throws IOException, InterruptedException {
    ByteBuffer reply = ByteBuffer.allocate(68).order(LITTLE_ENDIAN).put(0, request, 0, 64);
    connection.send(reply.putInt(16, 1).putLong(24, reply.getLong(24) + idShift));
  }

  @Test
  void aSoundListenerPasses() throws Exception {
    assertThat(firstKind(ECHO, UpperLayers.ECHO, PATIENT)).isEmpty();
    assertThat(firstKind((to, request) -> respond(to, request, 0), UpperLayers.SMB2, PATIENT))
        .isEmpty();
  }

  @Test
  void aSoundInitiatorPasses() throws Exception {
    try (Acceptor acceptor = FABRIC.listen(ANY_PORT);
        var _ = new FarEnds(() -> SmbDirect.on(FABRIC).connect(acceptor.localAddress()), ECHO)) {
      Target target =
          Remote.initiatorCalling(
              acceptor, new Remote.Terms(UpperLayers.ECHO::start, PATIENT, IDLE, false));
      Exploration result =
          new Explorer(target, Rules.bundled()).explore(1, made -> made < 8, _ -> {});
      assertThat(result.failures()).isEmpty();
      assertThat(result.messages()).isGreaterThan(100);
    }
  }

  @Test
  void wrongRepliesAreFailures() throws Exception {
    Program spoil = (to, message) -> to.send(ByteBuffer.allocate(message.remaining()));
    assertThat(firstKind(spoil, UpperLayers.ECHO, PATIENT)).contains(Symptom.Kind.DELIVERY);
    assertThat(firstKind((to, request) -> respond(to, request, 1), UpperLayers.SMB2, PATIENT))
        .contains(Symptom.Kind.DELIVERY);
  }

  @Test
  void aMissingReplyIsAStall() throws Exception {
    assertThat(firstKind((_, _) -> {}, UpperLayers.ECHO, HASTY)).contains(Symptom.Kind.STALL);
  }

  @Test
  void aReaderThatStopsLeavesThePeerWithoutCredit() throws Exception {
    Settings tight = SMALL.toBuilder().unreadLimit(1).build();
    Program stop = (_, _) -> Thread.sleep(Duration.ofMinutes(2));
    assertThat(
            firstSymptom(tight, stop, UpperLayers.SINK, HASTY, Rules.bundled()).map(Symptom::kind))
        .contains(Symptom.Kind.NO_CREDIT);
  }

  @Test
  void aCloseWithoutCauseIsADrop() throws Exception {
    assertThat(firstKind((connection, _) -> connection.close(), UpperLayers.SINK, PATIENT))
        .contains(Symptom.Kind.DROPPED);
  }

  @Test
  void theMonitorJudgesEachMessageUnlessItsRuleIsAllowed() throws Exception {
    Specification strict =
        Specification.load(
            SpecFiles.bundled()
                .edited(
                    "Keepalive.tla",
                    "FlagsAreKnown(s, m) ==",
                    "FlagsAreKnown(s, m) == (s.role = \"listener\" => m.dataLength = 0) /\\"));
    assertThat(
            firstSymptom(SMALL, ECHO, UpperLayers.ECHO, PATIENT, new Rules(strict, Set.of()))
                .map(Symptom::name))
        .contains("unknown-flags");
    assertThat(
            firstSymptom(
                SMALL, ECHO, UpperLayers.ECHO, PATIENT, new Rules(strict, Set.of("unknown-flags"))))
        .isEmpty();
  }

  @Test
  void aListenerThatGoesAwayEndsTheRuns() throws Exception {
    try (Listener listener = SmbDirect.on(FABRIC).listen(ANY_PORT)) {
      Target target =
          Remote.listenerAt(
              FABRIC,
              listener.localAddress(),
              new Remote.Terms(UpperLayers.SINK::start, Duration.ofSeconds(2), IDLE, false));
      var explorer = new Explorer(target, Rules.bundled());
      assertThat(explorer.replay(1, Selection.parse("none")).failures()).isEmpty();
      listener.close();
      Exploration result = explorer.explore(1, made -> made < 5, _ -> {});
      assertThat(result.runs()).isEqualTo(1);
      assertThat(result.failures().getFirst().shortest().symptom().kind())
          .isEqualTo(Symptom.Kind.GONE);
    }
  }
}
