package io.github.smbdirect.internal.conformance;

import static io.github.smbdirect.RawPeer.empty;
import static io.github.smbdirect.RawPeer.fragment;
import static io.github.smbdirect.RawPeer.request;
import static io.github.smbdirect.RawPeer.response;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.github.smbdirect.Connection;
import io.github.smbdirect.ConnectionFixture;
import io.github.smbdirect.Listener;
import io.github.smbdirect.RawPeer;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.fabric.Acceptor;
import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.validation.Reports;
import io.github.smbdirect.internal.validation.Validator;
import io.github.smbdirect.internal.wire.DataTransfer;
import io.github.smbdirect.sim.SimFabric;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The library against a peer that behaves as in an entry of the catalogue. Each trace conforms. */
class CataloguePeersTest extends ConnectionFixture {
  private static final int SIZE = 1024;
  private static final int PAYLOAD = SIZE - DataTransfer.PAYLOAD_OFFSET;
  private static final int LIMIT = 131_072;
  private static final String NO_CREDIT = "no credit for a keepalive";

  private final SimFabric sim = new SimFabric(7);
  private final ByteArrayOutputStream trace = new ByteArrayOutputStream();
  private Connection ours;
  private RawPeer peer;

  @Override
  protected Fabric fabric() {
    return sim;
  }

  @AfterEach
  @Override
  protected void closeAll() throws Exception {
    super.closeAll();
    Source source = Source.of("our end", trace.toByteArray());
    assertThat(Conformance.of(List.of(source), "this test").actions()).containsEntry("Destroy", 1L);
  }

  @Test
  void b1AGrantWithNoReceiveBehindItIsNamed() throws Exception {
    connectToPeer(2, 1);
    ours.send(noise(1, 8));

    assertEndsWith("grant-without-receive");
  }

  @Test
  void b2AGrantMadeTwiceIsNamed() throws Exception {
    connectToPeer(3, 3);
    peer.send(empty(10, 3, 0));
    ours.send(noise(1, 3 * PAYLOAD));

    assertEndsWith("grant-without-receive");
  }

  @Test
  void b3ALastCreditThatGrantsNothingEndsInATimeOut() throws Exception {
    acceptPeer(impatient(), 1);
    peer.send(fragment(8, 0));

    assertThat(next(ours).remaining()).isEqualTo(8);
    assertEndsWith(NO_CREDIT);
  }

  @Test
  void b4ATrainOfFarMoreFragmentsThanReceivesIsDelivered() throws Exception {
    int credits = acceptPeer(settings().credits(10), 10);
    for (int left = 299; left >= 0; left--) {
      while (credits == 0) {
        credits += peer.receiveData().creditsGranted;
      }
      peer.send(granting(left % 2, fragment(1, left)));
      credits--;
    }

    assertThat(next(ours).remaining()).isEqualTo(300);
  }

  @Test
  void b4APeerThatPinsAllItsReceivesEndsInATimeOut() throws Exception {
    acceptPeer(impatient(), 10);
    peer.send(empty(10, 10, 0));
    ours.send(noise(1, 65_536));

    assertEndsWith(NO_CREDIT);
    assertThat(peer.awaitDisconnect()).isEqualTo(10);
  }

  @Test
  void b5AnEmptyMessageInATrainIsOverlooked() throws Exception {
    acceptPeer(settings(), 10);
    peer.send(fragment(8, 8), empty(10, 1, 0), fragment(8, 0));

    assertThat(ours.receive(patience()).payload().remaining()).isEqualTo(16);
    peer.observed.link.disconnect();
    ours.close();
    assertThat(
            Conformance.of(List.of(Source.of("our end", trace.toByteArray())), "B5").observations())
        .map(Observation::name)
        .contains("overlooked");
    String strict = trace.toString(StandardCharsets.UTF_8).replace("Reference/2", "Reference/1");
    assertThat(
            Reports.rules(
                Validator.bundled()
                    .validate(
                        List.of(Source.of("strict", strict.getBytes(StandardCharsets.UTF_8))))))
        .containsExactlyInAnyOrder("accepted-bad-data", "reference-refusal");
  }

  @Test
  void b5AStrictEndNamesItAndDeliversNothing() throws Exception {
    acceptPeer(settings().overlookEmptyInTrain(false), 10);
    peer.send(fragment(8, 8), empty(10, 1, 0));

    assertEndsWith("empty-in-train");
  }

  @Test
  void b6APeerThatRefillsOnlyOnceWeAreDryGetsTheWholeTrain() throws Exception {
    acceptPeer(settings(), 10);
    ours.send(noise(1, 20 * PAYLOAD));
    for (int left = 19; left >= 0; left--) {
      peer.send(empty(10, 1, 0));

      assertThat(peer.receiveData().remainingDataLength).isEqualTo((long) left * PAYLOAD);
    }
  }

  @Test
  void b12ADestroyedConnectionRefusesWorkAndAnotherCanBeMade() throws Exception {
    acceptPeer(settings(), 10);
    peer.close();
    assertThatIOException().isThrownBy(() -> next(ours));
    ours.close();

    assertThatIOException().isThrownBy(() -> ours.send(noise(1, 8)));
    assertThatIOException().isThrownBy(() -> next(ours));
    assertThatIOException().isThrownBy(() -> ours.register(nativeNoise(1, 8), Access.REMOTE_READ));
    connect(SmbDirect.on(sim).with(settings().build()), SmbDirect.on(sim).with(settings().build()));
    initiator.send(noise(2, 8));
    assertThat(next(listener)).isEqualTo(noise(2, 8));
  }

  @Test
  void b13ASendLargerThanOurReceiveIsNamed() throws Exception {
    acceptPeer(settings(), 10);
    peer.send(fragment(4095, 0));

    assertEndsWith("oversize-send");
  }

  @Test
  void a1AnInitiatorThatNeverAnnouncesItsReceivesIsSentNothing() throws Exception {
    acceptPeer(impatient(), 10);
    ours.send(noise(1, 8));
    peer.send(fragment(8, 0));

    assertThat(next(ours).remaining()).isEqualTo(8);
    assertEndsWith(NO_CREDIT);
    assertThat(peer.awaitDisconnect()).isZero();
  }

  @Test
  void a2AGrantInAnswerToOursIsNotAnswered() throws Exception {
    connectToPeer(10, 10);
    peer.send(empty(10, 1, 0), fragment(8, 0));
    next(ours);
    ours.close();

    assertThat(peer.awaitDisconnect()).isZero();
  }

  @Test
  void a3AnAnswerThatIsAKeepaliveGetsAnAnswerThatIsNone() throws Exception {
    acceptPeer(settings().keepaliveInterval(Duration.ofSeconds(1)), 10);
    peer.send(empty(10, 10, 0));
    assertThat(peer.receiveData().requestsResponse()).isTrue();
    peer.send(empty(10, 1, DataTransfer.RESPONSE_REQUESTED));

    assertThat(peer.receiveData().requestsResponse()).isFalse();
  }

  @Test
  void a9TheReplyTimerRunsThoughTheKeepaliveCannotLeave() throws Exception {
    acceptPeer(impatient(), 10);

    assertEndsWith(NO_CREDIT);
    assertThat(peer.awaitDisconnect()).isZero();
  }

  @Test
  void h1WhenLastCreditsCrossOursStillGrants() throws Exception {
    acceptPeer(settings().credits(2), 2);
    ours.send(noise(1, 3 * PAYLOAD));
    peer.send(granting(2, fragment(8, 16)));
    DataTransfer first = peer.receiveData();
    DataTransfer last = peer.receiveData();
    // The peer spends all that it held before our last message, and grants nothing.
    for (int i = 0; i <= first.creditsGranted; i++) {
      peer.send(fragment(1, 15 - i));
    }

    assertThat(last.creditsGranted).isPositive();
    peer.send(granting(1, fragment(15 - first.creditsGranted, 0)));
    assertThat(peer.receiveData().dataLength).isEqualTo(PAYLOAD);
    assertThat(next(ours).remaining()).isEqualTo(24);
  }

  @Test
  void h2AReceiverThatNeverGrantsAgainEndsInATimeOut() throws Exception {
    acceptPeer(impatient(), 255);
    for (int i = 0; i < 260; i++) {
      ours.send(noise(i, 8));
    }
    peer.send(empty(255, 254, 0));

    assertEndsWith(NO_CREDIT);
    assertThat(peer.awaitDisconnect()).isEqualTo(254);
  }

  private Settings.Builder impatient() {
    return settings().keepaliveInterval(Duration.ofSeconds(1)).replyTimeout(Duration.ofSeconds(1));
  }

  /** Returns the credits that the peer starts with. */
  private int acceptPeer(Settings.Builder settings, int creditsRequested) throws Exception {
    try (Listener door = traced(settings).listen(anyPort())) {
      peer = closeLater(RawPeer.initiator(sim.open(door.localAddress(), patience())));
      peer.send(request(creditsRequested, SIZE, SIZE, LIMIT));
      ours = door.accept(patience());
      closeLater(this::closeOurs);
      return peer.receiveResponse().creditsGranted();
    }
  }

  /** Goes as far as our first grant, which uses one of the peer's {@code receives}. */
  private void connectToPeer(int granted, int receives) throws Exception {
    var address = new InetSocketAddress(address(), 5445);
    try (Acceptor acceptor = sim.listen(address)) {
      Future<?> connecting = inThread(() -> ours = traced(settings()).connect(address));
      peer = closeLater(RawPeer.listener(acceptor.nextRequest(patience()), 1 + receives));
      peer.receive();
      peer.send(response(0x100, 10, granted, 0, MIB, SIZE, SIZE, LIMIT));
      join(connecting);
      closeLater(this::closeOurs);
      assertThat(peer.receiveData().creditsGranted).isEqualTo(10);
    }
  }

  private SmbDirect traced(Settings.Builder settings) {
    return SmbDirect.on(sim).with(settings.build()).tracing(_ -> trace);
  }

  private void assertEndsWith(String cause) {
    assertThatIOException().isThrownBy(() -> next(ours)).withMessageContaining(cause);
  }

  private void closeOurs() {
    try {
      ours.close();
    } catch (IOException e) {
      assertThat(e).as("only lost messages may fail the close").hasMessageContaining("message");
    }
  }

  private static byte[] granting(int credits, byte[] message) {
    message[2] = (byte) credits;
    return message;
  }
}
