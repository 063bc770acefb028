package io.github.smbdirect.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.fabric.ObservedLink.Buffer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;

/** Sets up pairs of links on the fabric under test, and closes them afterwards. */
public abstract class LinkFixture extends FabricFixture {
  protected static final int DEPTH = 16;

  protected Fabric fabric;
  protected Acceptor acceptor;
  protected ObservedLink initiator;
  protected ObservedLink listener;

  @Override
  protected Duration patience() {
    return Duration.ofSeconds(10);
  }

  @BeforeEach
  protected void listen() throws Exception {
    listenOn(fabric());
  }

  protected void listenOn(Fabric chosen) throws Exception {
    fabric = chosen;
    acceptor = closeLater(fabric.listen(anyPort()));
  }

  protected static Handshake handshake(int inboundReads, int outboundReads, byte... privateData) {
    return new Handshake(inboundReads, outboundReads, ByteBuffer.wrap(privateData));
  }

  /** Makes {@link #initiator} a link with queues that has not connected. */
  protected void open() throws Exception {
    openTo(acceptor.localAddress());
  }

  protected void openTo(InetSocketAddress remote) throws Exception {
    initiator = observed(fabric.open(remote, patience()));
  }

  /** Makes {@link #listener} the next request, with queues. */
  protected void takeRequest() throws Exception {
    Link request = acceptor.nextRequest(patience());
    assertThat(request).as("a connection request").isNotNull();
    listener = observed(request);
  }

  protected void connect() throws Exception {
    connect(handshake(4, 4), handshake(4, 4));
  }

  protected void connect(Handshake offer, Handshake reply) throws Exception {
    open();
    initiator.link.connect(offer);
    takeRequest();
    accept(reply);
  }

  protected void accept(Handshake reply) throws IOException {
    listener.link.accept(reply);
    initiator.until("the initiator established", () -> initiator.peer != null);
    listener.until("the listener established", () -> listener.peer != null);
  }

  /** Waits until either end notices: which one does, and how, differs among transports. */
  protected void awaitBreak() throws IOException {
    long deadline = System.nanoTime() + patience().toNanos();
    while (!initiator.broken() && !listener.broken()) {
      assertThat(deadline - System.nanoTime()).as("time left to see a break").isPositive();
      if (initiator.link.poll(initiator) + listener.link.poll(listener) == 0) {
        initiator.link.await(Duration.ofMillis(10).toNanos());
      }
    }
  }

  /** Sends so many bytes, as the work requests 100 and 101, and compares what arrives. */
  protected static void assertCarries(ObservedLink from, ObservedLink to, int size)
      throws IOException {
    Buffer in = to.buffer(size, Access.LOCAL_WRITE);
    Buffer out = from.buffer(size);
    to.link.postReceive(100, in.region(), 0, size);
    from.link.postSend(101, out.region(), 0, size, Link.NO_TOKEN);

    from.success(101);
    assertThat(to.success(100).length()).isEqualTo(size);
    assertThat(in.bytes()).isEqualTo(out.bytes());
  }

  /** Fills the receive queue. */
  protected static void postReceives(ObservedLink end) throws IOException {
    Region region = end.buffer(DEPTH * 100, Access.LOCAL_WRITE).region();
    for (int i = 0; i < DEPTH; i++) {
      end.link.postReceive(i, region, i * 100L, 100);
    }
  }

  private ObservedLink observed(Link link) throws IOException {
    var observed = closeLater(new ObservedLink(link, patience()));
    link.createQueues(DEPTH, DEPTH);
    return observed;
  }
}
