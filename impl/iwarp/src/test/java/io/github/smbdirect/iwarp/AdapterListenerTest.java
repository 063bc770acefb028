package io.github.smbdirect.iwarp;

import static io.github.smbdirect.iwarp.TcpPeer.mpa;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.LinkFixture;
import io.github.smbdirect.fabric.ObservedLink.Buffer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The default initiator, against listeners that start up as Linux's drivers of adapters do. */
class AdapterListenerTest extends LinkFixture {
  private static final int PEER_TO_PEER = 0x8000_0000;
  private static final int WRITE = 0x8000;
  private static final int READ = 0x4000;

  enum Driver {
    IRDMA(READ),
    CXGB4(WRITE);

    final int favourite;

    Driver(int favourite) {
      this.favourite = favourite;
    }
  }

  private ServerSocket server;

  @Override
  protected Fabric fabric() {
    return IwarpFabric.create();
  }

  @BeforeEach
  void openThePort() throws Exception {
    server = closeLater(new ServerSocket(0, 2, address()));
    server.setSoTimeout(20_000);
  }

  @ParameterizedTest
  @EnumSource
  void theChosenReadyToReceiveMessageComesFirst(Driver driver) throws Exception {
    try (var peer = acceptedBy(driver)) {
      initiator.link.postSend(1, initiator.buffer(20).region(), 0, 20, Link.NO_TOKEN);

      assertThat(peer.read())
          .isEqualTo(
              driver.favourite == WRITE
                  ? TcpPeer.tagged(TcpPeer.WRITE, 1, 0, 0)
                  : TcpPeer.readRequest(1, 1, 0, 0).putInt(18, 1).putLong(22, 0));
      assertThat(TcpPeer.opcode(peer.read())).isEqualTo(TcpPeer.SEND);
    }
  }

  @Test
  void aReadyToReceiveReadHoldsItsPlaceAndCompletesNothing() throws Exception {
    try (var peer = acceptedBy(Driver.IRDMA)) {
      Buffer sink = initiator.sink(3);
      initiator.link.postRead(1, sink.region(), 0, 3, 0x5000, 9);
      peer.read();
      peer.write(TcpPeer.readRequest(1, 0, 0, 0));
      assertThat(TcpPeer.opcode(peer.read()))
          .as("a response overtakes the Read")
          .isEqualTo(TcpPeer.READ_RESPONSE);
      peer.write(TcpPeer.tagged(TcpPeer.READ_RESPONSE, 1, 0, 0));
      ByteBuffer read = peer.read();
      peer.write(TcpPeer.tagged(TcpPeer.READ_RESPONSE, read.getInt(18), read.getLong(22), 3));

      initiator.success(1);
      assertThat(read.getInt(10)).as("its number").isEqualTo(2);
      assertThat(initiator.completions).hasSize(1);
      assertThat(sink.bytes()).containsOnly(0x55);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDroppedRequestIsTriedAgainInRevision1(boolean reset) throws Exception {
    dial();
    drop(reset);
    try (var peer = new TcpPeer(server.accept())) {
      assertThat(peer.readMpa()).isEqualTo(mpa("Req", 0x40, 1, "09"));
      peer.write(mpa("Rep", 0x40, 1, ""));
      initiator.until("established", () -> initiator.peer != null);
      initiator.link.postSend(1, initiator.buffer(20).region(), 0, 20, Link.NO_TOKEN);

      assertThat(TcpPeer.opcode(peer.read())).isEqualTo(TcpPeer.SEND);
      assertThat(peer.socket.getPort()).isEqualTo(initiator.link.localAddress().getPort());
    }
  }

  @Test
  void aPortThatDropsBothRevisionsIsNoIwarp() throws Exception {
    dial();
    drop(true);
    drop(true);

    initiator.until("the failure", () -> initiator.connectFailure != null);
    assertThat(initiator.connectFailure).contains("does not speak iWARP");
  }

  @Test
  @Timeout(30)
  void aSilentPortIsNoIwarpByDefault() {
    assertSilenceIsNamed(Settings.builder().build());
  }

  @Test
  @Timeout(8)
  void aShorterTimeOutNamesTheCauseToo() {
    assertSilenceIsNamed(Settings.builder().negotiationTimeout(Duration.ofMillis(500)).build());
  }

  private void assertSilenceIsNamed(Settings settings) {
    var port = (InetSocketAddress) server.getLocalSocketAddress();
    assertThatThrownBy(() -> SmbDirect.on(fabric).with(settings).connect(port))
        .isInstanceOf(SocketTimeoutException.class)
        .hasMessageContaining("does not speak iWARP");
  }

  private void dial() throws Exception {
    openTo((InetSocketAddress) server.getLocalSocketAddress());
    initiator.link.connect(handshake(4, 2, (byte) 9));
  }

  private void drop(boolean reset) throws IOException {
    try (var peer = new TcpPeer(server.accept())) {
      peer.readMpa();
      peer.socket.setSoLinger(reset, 0);
    }
  }

  /** Accepts with an IRD of 1, if the Request is one that irdma would not reset. */
  private TcpPeer acceptedBy(Driver driver) throws Exception {
    dial();
    var peer = new TcpPeer(server.accept());
    int offer = ByteBuffer.wrap(peer.readMpa()).getInt(20);
    int needed = PEER_TO_PEER | driver.favourite;
    assertThat(offer & needed).as("peer-to-peer mode").isEqualTo(needed);
    peer.write(mpa("Rep", 0x50, 2, "%08x".formatted(needed | 0x0001_0001)));
    initiator.until("established", () -> initiator.peer != null);
    return peer;
  }
}
