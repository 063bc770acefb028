package io.github.smbdirect.verbs;

import static io.github.smbdirect.fabric.Access.LOCAL_WRITE;
import static io.github.smbdirect.fabric.Access.REMOTE_INVALIDATE;
import static io.github.smbdirect.fabric.Access.REMOTE_READ;
import static io.github.smbdirect.fabric.Access.REMOTE_WRITE;
import static io.github.smbdirect.fabric.CompletionStatus.FLUSHED;
import static io.github.smbdirect.fabric.CompletionStatus.RECEIVER_NOT_READY;
import static io.github.smbdirect.fabric.Link.NO_TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.fabric.ObservedLink;
import io.github.smbdirect.fabric.ObservedLink.Buffer;
import io.github.smbdirect.fabric.ObservedLink.Completion;
import io.github.smbdirect.fabric.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the verbs fabric promises beyond the contract. */
class LinkInGuest extends GuestFixture {
  private static final boolean RXE = Lab.provider().equals("rxe");

  @Test
  void describesTheDevice() throws Exception {
    open();

    int most = Integer.MAX_VALUE;
    assertThat(initiator.link.device())
        .isEqualTo(
            RXE
                ? new Device("rxe0", false, 16382, 32, 128, 128, most, most, true)
                : new Device("siw0", true, 32767, 6, 128, 128, most, most, false));
  }

  @Test
  void connectsOverIpv6() throws Exception {
    try (var six = fabric.listen(new InetSocketAddress(Lab.address6(), 0))) {
      acceptor = six;
      connect();
    }

    assertThat(listener.link.remoteAddress().getAddress()).isEqualTo(Lab.address6());
    assertThat(listener.link.remoteAddress()).isEqualTo(initiator.link.localAddress());
    assertCarries(initiator, listener, 3000);
  }

  @ParameterizedTest
  @CsvSource({"0.0.0.0, false", "::, false", "::, true"})
  void listensAtTheWildcardAddressOnTheDevicesPort(String wildcard, boolean six) throws Exception {
    VerbsFabric verbs = VerbsFabric.open();
    try (var any = verbs.onDevicePorts().listen(new InetSocketAddress(wildcard, 0))) {
      acceptor = any;
      InetSocketAddress target = verbs.listenerAt(six ? Lab.address6() : address(), patience());
      assertThat(target.getPort()).isEqualTo(Lab.port());
      try (var end = new ObservedLink(fabric.open(target, patience()), patience())) {
        initiator = end;
        end.link.createQueues(1, 1);
        end.link.connect(handshake(1, 1));
        takeRequest();
        accept(handshake(1, 1));

        assertThat(listener.link.localAddress()).isEqualTo(target);
        assertThat(listener.link.remoteAddress()).isEqualTo(end.link.localAddress());
        assertCarries(initiator, listener, 100);
      }
    }
  }

  @Test
  void oneAcceptorServesManyWaitingRequests() throws Exception {
    List<ObservedLink> initiators = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      open();
      initiator.link.connect(handshake(1, 1, (byte) i));
      initiators.add(initiator);
    }
    List<ObservedLink> listeners = new ArrayList<>();
    for (int i = 0; i < initiators.size(); i++) {
      takeRequest();
      initiator = initiators.get(listener.link.request().privateData().get());
      accept(handshake(1, 1));
      listeners.add(listener);
    }

    for (ObservedLink end : listeners) {
      assertCarries(initiators.get(end.peer.privateData().get()), end, 64);
    }
  }

  @Test
  void closingTheAcceptorRejectsWaitingRequests() throws Exception {
    open();
    ObservedLink waiting = initiator;
    waiting.link.connect(handshake(1, 1));
    acceptor.close();

    waiting.until("the rejection", () -> waiting.connectFailure != null);
    assertThat(waiting.peer).isNull();
  }

  @Test
  void anInterruptEndsTheWaitOfAPlatformOrAVirtualThread() throws Exception {
    for (Thread.Builder kind : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
      var waiting =
          new FutureTask<>(() -> acceptor.nextRequest(Duration.ofSeconds(Long.MAX_VALUE)));
      Thread thread = kind.start(waiting);
      Thread.sleep(100);
      thread.interrupt();

      assertThatThrownBy(() -> waiting.get(patience().toSeconds(), TimeUnit.SECONDS))
          .hasCauseInstanceOf(InterruptedException.class);
    }
  }

  @Test
  void errorsNameTheAddressAndTheErrno() {
    var elsewhere = new InetSocketAddress(InetAddress.ofLiteral("198.51.100.1"), 5445);

    assertThatThrownBy(() -> fabric.listen(acceptor.localAddress()))
        .isInstanceOf(BindException.class)
        .hasMessageContainingAll(address().getHostAddress(), "Address already in use (errno 98)");
    assertThatThrownBy(() -> fabric.listen(elsewhere))
        .isInstanceOf(BindException.class)
        .hasMessageContainingAll("198.51.100.1 port 5445", "errno");
    assertThatThrownBy(() -> fabric.open(elsewhere, patience()))
        .isInstanceOf(NoRouteToHostException.class)
        .hasMessageContainingAll("198.51.100.1 port 5445", "errno");
    assertThatThrownBy(() -> fabric.open(InetSocketAddress.createUnresolved("x", 1), patience()))
        .isInstanceOf(UnknownHostException.class);
  }

  @Test
  void refusesMisuseWithoutReachingTheDevice() throws Exception {
    open();
    var link = initiator.link;
    Region region = initiator.buffer(100, LOCAL_WRITE).region();
    MemorySegment readOnly = Arena.ofAuto().allocate(8).asReadOnly();

    assertThatIOException()
        .isThrownBy(() -> link.connect(handshake(257, 1)))
        .withMessageContainingAll("257", "128");
    assertThatIOException()
        .isThrownBy(() -> link.postSend(1, region, 0, 1, NO_TOKEN))
        .withMessageContaining("not connected");
    assertThatThrownBy(() -> link.postReceive(1, region, 1, 100))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> link.register(MemorySegment.ofArray(new byte[8]), Set.of()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> link.register(readOnly, Set.of(REMOTE_WRITE)));
    link.close();
    assertThatIOException()
        .isThrownBy(() -> link.postReceive(1, region, 0, 100))
        .withMessageContaining("closed");
  }

  @Test
  void aSendDoesNotCompleteAheadOfAnEarlierRead() throws Exception {
    connect();
    Region source = listener.buffer(1 << 20, REMOTE_READ).region();
    Region sink = initiator.sink(1 << 20).region();
    listener.link.postReceive(0, listener.buffer(8, LOCAL_WRITE).region(), 0, 8);
    Region note = initiator.buffer(8).region();
    initiator.link.postRead(1, sink, 0, 1 << 20, source.address(), source.token());
    initiator.link.postSend(2, note, 0, 8, NO_TOKEN);

    initiator.success(2);
    assertThat(initiator.completions).extracting(Completion::id).containsExactly(1L, 2L);
  }

  @Test
  void workPostedAfterThePeerLeftIsFlushed() throws Exception {
    connect();
    Region region = initiator.buffer(100, LOCAL_WRITE).region();
    listener.close();
    initiator.until("the disconnect", () -> initiator.disconnected);
    initiator.link.postReceive(1, region, 0, 100);
    initiator.link.postSend(2, region, 0, 100, NO_TOKEN);

    assertThat(initiator.completion(1).status()).isEqualTo(FLUSHED);
    assertThat(initiator.completion(2).status()).isEqualTo(FLUSHED);
  }

  @Test
  void aSendThatFindsNoReceiveIsNotRetried() throws Exception {
    connect();
    initiator.link.postSend(1, initiator.buffer(20).region(), 0, 20, NO_TOKEN);

    if (RXE) {
      assertThat(initiator.completion(1).status()).isEqualTo(RECEIVER_NOT_READY);
    } else {
      initiator.until("the disconnect", () -> initiator.disconnected);
    }
  }

  @Test
  void aWindowCarriesDataUntilItIsClosed() throws Exception {
    connect();
    if (!RXE) {
      assertThatIOException()
          .isThrownBy(() -> listener.buffer(100, REMOTE_WRITE, REMOTE_INVALIDATE))
          .withMessageContaining("siw0");
      return;
    }
    Buffer source = initiator.buffer(5000);
    Buffer sink = listener.buffer(5000, REMOTE_WRITE, REMOTE_INVALIDATE);
    Region window = sink.region();
    initiator.link.postWrite(1, source.region(), 0, 5000, window.address(), window.token());
    initiator.success(1);
    assertThat(sink.bytes()).isEqualTo(source.bytes());
    assertThat(listener.link.poll(listener)).as("events from the bind").isZero();

    window.close();
    initiator.link.postWrite(2, source.region(), 1, 4999, window.address(), window.token());
    awaitBreak();
    assertThat(sink.bytes()).isEqualTo(source.bytes());
  }
}
