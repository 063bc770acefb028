package io.github.smbdirect.iwarp;

import static io.github.smbdirect.iwarp.TcpPeer.mpa;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.LinkFixture;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MPA's Request and Reply, against peers that are not this fabric. */
class StartUpTest extends LinkFixture {
  @Override
  protected Fabric fabric() {
    return IwarpFabric.create().withCrc(false);
  }

  @ParameterizedTest
  @CsvSource({
    // What cifs.ko 6.12 sends
    "0x10, 2, 0020 0000 20000000 01000000, 0x10, 0004 0003 07",
    "0x50, 2, 0001 0008, 0x50, 0004 0001 07",
    "0x40, 1, 01020304, 0x40, 07",
    "0x3F, 1, '', 0x00, 07",
    "0x00, 2, '', 0x00, 07",
    // Peer to peer, with a choice of ready-to-receive messages
    "0x10, 2, c008 c008, 0x10, 8004 8003 07",
    "0x10, 2, c008 4008, 0x10, 8004 4003 07",
    "0x10, 2, c008 0008, 0x10, c004 0003 07"
  })
  void aRequestIsAnsweredInItsOwnTerms(
      int flags, int revision, String data, int replyFlags, String replyData) throws Exception {
    try (var peer = new TcpPeer(acceptor.localAddress())) {
      peer.write(mpa("Req", flags, revision, data));
      takeRequest();
      listener.link.accept(handshake(4, 3, (byte) 7));

      assertThat(peer.readMpa()).isEqualTo(mpa("Rep", replyFlags, revision, replyData));
    }
  }

  @ParameterizedTest
  @CsvSource({
    // siw, which has CRCs only if it asks for them
    "0x10, 2, 0020 0001, 0x10",
    "0x50, 2, 0020 0001, 0x50",
    "0x10, 2, 8020 c001, 0x50",
    "0x00, 1, '', 0x40"
  })
  void aListenerAsksAllButSiwForCrcs(int flags, int revision, String data, byte replyFlags)
      throws Exception {
    listenOn(IwarpFabric.create());
    try (var peer = new TcpPeer(acceptor.localAddress())) {
      peer.write(mpa("Req", flags, revision, data));
      takeRequest();
      listener.link.accept(handshake(4, 3));

      assertThat(peer.readMpa()[16]).isEqualTo(replyFlags);
    }
  }

  @Test
  void aReadyToReceiveSendTakesNoReceive() throws Exception {
    try (var peer = new TcpPeer(acceptor.localAddress())) {
      peer.write(mpa("Req", 0x50, 2, "c008 0008"));
      takeRequest();
      listener.link.postReceive(1, listener.buffer(9, Access.LOCAL_WRITE).region(), 0, 9);
      listener.link.accept(handshake(4, 3));
      peer.write(TcpPeer.send(1, 0), TcpPeer.send(2, 9));

      assertThat(listener.success(1).length()).isEqualTo(9);
    }
  }

  static Stream<Arguments> badRequests() {
    return Stream.of(
        Arguments.of(new byte[] {0, 0, 0, 100, (byte) 0xFE, 'S', 'M', 'B'}, "does not speak iWARP"),
        Arguments.of(mpa("Req", 0, 3, ""), "revision is 3"),
        Arguments.of(mpa("Req", 0x10, 2, "0000"), "2 bytes, outside 4 to 512"),
        Arguments.of(mpa("Req", 0, 1, "00".repeat(513)), "513 bytes"),
        Arguments.of(mpa("Req", 0x80, 1, ""), "markers"),
        Arguments.of(Arrays.copyOf(mpa("Req", 0, 1, "00"), 20), "closed in the middle"));
  }

  @ParameterizedTest
  @MethodSource("badRequests")
  void aBadRequestIsNamedAndTheNextIsServed(byte[] request, String cause) throws Exception {
    try (var peer = new TcpPeer(acceptor.localAddress())) {
      peer.write(request);
      peer.socket.shutdownOutput();

      assertThatThrownBy(() -> acceptor.nextRequest(patience()))
          .isInstanceOf(ProtocolException.class)
          .hasMessageContaining(cause);
    }
    connect();
  }

  @Test
  void silentCallersHoldNobodyUpAndAreLimited() throws Exception {
    List<TcpPeer> silent = new ArrayList<>();
    for (int i = 0; i < IwarpAcceptor.MAX_CALLERS; i++) {
      silent.add(closeLater(new TcpPeer(acceptor.localAddress())));
    }
    open();
    initiator.link.connect(handshake(1, 1));

    assertThatThrownBy(this::takeRequest).hasMessageContaining("oldest");
    takeRequest();
    assertThat(silent.getFirst().ended()).isTrue();
  }

  @Test
  void callersWhoseRequestsCameLateAreServedInTurnBeforeNewcomers() throws Exception {
    List<TcpPeer> peers = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      peers.add(closeLater(new TcpPeer(acceptor.localAddress())));
      assertThat(acceptor.nextRequest(Duration.ZERO)).isNull();
    }
    for (int i = 0; i < 4; i++) {
      peers.add(closeLater(new TcpPeer(acceptor.localAddress())));
    }
    for (TcpPeer peer : peers) {
      peer.write(TcpPeer.mpa("Req", 0x50, 2, "0002 0002"));
    }

    for (TcpPeer peer : peers) {
      try (Link link = acceptor.nextRequest(patience())) {
        assertThat(link.remoteAddress().getPort()).isEqualTo(peer.socket.getLocalPort());
      }
    }
  }

  @Test
  void aSilentCallerIsDismissedInTime() throws Exception {
    try (var impatient =
            new IwarpAcceptor(anyPort(), new Options(2, true, null), Duration.ofMillis(30));
        var peer = new TcpPeer(impatient.localAddress())) {
      assertThatThrownBy(() -> impatient.nextRequest(patience()))
          .hasMessageContaining("no MPA Request in 30 ms");
      assertThat(peer.ended()).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Rep, 0x20, 2, rejected",
    "Rep, 0x80, 1, markers",
    "Req, 0, 1, does not speak iWARP",
    "Rep, 0, 0, revision is 0"
  })
  void aBadReplyIsNamed(String kind, int flags, int revision, String cause) throws Exception {
    try (var peer = dialled()) {
      peer.write(mpa(kind, flags, revision, ""));

      initiator.until("the failure", () -> initiator.connectFailure != null);
      assertThat(initiator.connectFailure).contains(cause);
    }
  }

  @ParameterizedTest
  @CsvSource({"0001 0005, 0x2006", "c001 0001, 0x2007"})
  void aListenerThatWantsWhatWasNotOfferedIsTerminated(String wish, int code) throws Exception {
    try (var peer = dialled()) {
      peer.write(mpa("Rep", 0x50, 2, wish));

      assertThat(peer.readTerminate().getChar(0)).isEqualTo((char) code);
    }
  }

  @Test
  void aListenerThatOverlooksTheFirstSendIsNudged() throws Exception {
    try (var peer = dialled()) {
      peer.write(mpa("Rep", 0x40, 1, ""));
      initiator.until("established", () -> initiator.peer != null);
      initiator.link.postSend(1, initiator.buffer(20).region(), 0, 20, Link.NO_TOKEN);

      assertThat(TcpPeer.opcode(peer.read())).isEqualTo(TcpPeer.SEND);
      assertThat(peer.read()).isEqualTo(TcpPeer.tagged(TcpPeer.WRITE, 1, 0, 0));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUnansweredReadyToReceiveMessageIsRepeatedAfterAWhileAndBeforeTheEnd(boolean closing)
      throws Exception {
    try (var peer = dialled()) {
      peer.write(mpa("Rep", 0x50, 2, "8002 8004"));
      initiator.until("established", () -> initiator.peer != null);
      assertThat(peer.read()).isEqualTo(TcpPeer.tagged(TcpPeer.WRITE, 1, 0, 0));
      if (closing) {
        initiator.link.close();
      }

      assertThat(peer.read()).isEqualTo(TcpPeer.tagged(TcpPeer.WRITE, 1, 0, 0));
    }
  }

  private TcpPeer dialled() throws Exception {
    try (var server = new ServerSocket(0, 1, address())) {
      openTo((InetSocketAddress) server.getLocalSocketAddress());
      initiator.link.connect(handshake(4, 2, (byte) 9));
      var peer = new TcpPeer(server.accept());
      assertThat(peer.readMpa()).isEqualTo(mpa("Req", 0x10, 2, "8004 c002 09"));
      return peer;
    }
  }
}
