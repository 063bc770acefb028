package io.github.smbdirect.fabric;

import static io.github.smbdirect.fabric.Access.LOCAL_WRITE;
import static io.github.smbdirect.fabric.Access.REMOTE_INVALIDATE;
import static io.github.smbdirect.fabric.Access.REMOTE_READ;
import static io.github.smbdirect.fabric.Access.REMOTE_WRITE;
import static io.github.smbdirect.fabric.CompletionStatus.SUCCESS;
import static io.github.smbdirect.fabric.Link.NO_TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.fabric.ObservedLink.Buffer;
import io.github.smbdirect.fabric.ObservedLink.Completion;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** What every fabric promises. It asks nothing that real verbs do not give. */
public abstract class FabricContract extends LinkFixture {
  @Test
  protected void connectsAndExchangesHandshakes() throws Exception {
    connect(handshake(4, 2, (byte) 1, (byte) 2), handshake(2, 4, (byte) 3));

    assertThat(acceptor.localAddress().getPort()).isPositive();
    assertThat(initiator.link.remoteAddress()).isEqualTo(acceptor.localAddress());
    assertThat(listener.link.remoteAddress().getAddress()).isEqualTo(address());
    assertCarried(listener.link.request(), 4, 2, (byte) 1, (byte) 2);
    assertCarried(listener.peer, 4, 2, (byte) 1, (byte) 2);
    assertCarried(initiator.peer, 2, 4, (byte) 3);
  }

  @Test
  protected void reportsRejection() throws Exception {
    open();
    initiator.link.connect(handshake(1, 1));
    takeRequest();
    listener.link.reject();

    initiator.until("the rejection", () -> initiator.connectFailure != null);
    assertThat(initiator.failureKind).isEqualTo(LinkFailure.Kind.CONNECT_FAILED);
    assertThat(initiator.peer).isNull();
  }

  @Test
  protected void reportsThatNobodyListens() throws Exception {
    open();
    acceptor.close();
    try {
      initiator.link.connect(handshake(1, 1));
    } catch (IOException refusedAtOnce) {
      initiator.connectFailed(refusedAtOnce.getMessage());
    }

    initiator.until("the failure", () -> initiator.connectFailure != null);
    assertThat(initiator.peer).isNull();
  }

  @Test
  protected void refusesAPortInUse() {
    assertThatIOException().isThrownBy(() -> fabric.listen(acceptor.localAddress()).close());
  }

  @Test
  protected void acceptorTimesOutAndClosingEndsItsWait() throws Exception {
    assertThat(acceptor.nextRequest(Duration.ZERO)).isNull();
    assertThat(acceptor.nextRequest(Duration.ofMillis(20))).isNull();

    var waiting = inThread(() -> acceptor.nextRequest(patience().multipliedBy(2)));
    acceptor.close();

    assertThatThrownBy(() -> join(waiting)).hasCauseInstanceOf(SocketException.class);
  }

  @Test
  protected void linksOutliveTheirAcceptor() throws Exception {
    connect();
    acceptor.close();

    assertCarries(initiator, listener, 1364);
  }

  @Test
  protected void receivePostedBeforeAcceptTakesTheFirstSend() throws Exception {
    open();
    initiator.link.connect(handshake(1, 1));
    takeRequest();
    Buffer in = listener.buffer(512, LOCAL_WRITE);
    listener.link.postReceive(1, in.region(), 0, 512);
    accept(handshake(1, 1));
    Buffer out = initiator.buffer(20);
    initiator.link.postSend(2, out.region(), 0, 20, NO_TOKEN);

    initiator.success(2);
    assertThat(listener.completion(1)).isEqualTo(new Completion(1, SUCCESS, 20, NO_TOKEN));
    assertThat(in.bytes()).startsWith(out.bytes());
    assertCarries(listener, initiator, 1364);
  }

  @Test
  protected void fullQueuesOfSendsArriveAndCompleteInOrder() throws Exception {
    connect();
    Buffer in = listener.buffer(DEPTH * 100, LOCAL_WRITE);
    Buffer out = initiator.buffer(DEPTH * 100);
    long firstId = Long.MIN_VALUE;
    for (int i = 0; i < DEPTH; i++) {
      listener.link.postReceive(firstId + i, in.region(), i * 100L, 100);
    }
    for (int i = 0; i < DEPTH; i++) {
      initiator.link.postSend(firstId + i, out.region(), i * 100L, 100, NO_TOKEN);
    }

    for (ObservedLink end : new ObservedLink[] {initiator, listener}) {
      end.success(firstId + DEPTH - 1);
      assertThat(end.completions).extracting(Completion::id).hasSize(DEPTH).isSorted();
    }
    assertThat(in.bytes()).isEqualTo(out.bytes());
  }

  @Test
  protected void sendWithoutAReceiveBreaksTheConnection() throws Exception {
    connect();
    initiator.link.postSend(1, initiator.buffer(20).region(), 0, 20, NO_TOKEN);

    awaitBreak();
    assertThat(listener.completions).isEmpty();
  }

  @Test
  protected void sendLongerThanItsReceiveBreaksTheConnection() throws Exception {
    connect();
    Buffer in = listener.buffer(200, LOCAL_WRITE);
    byte[] beyond = Arrays.copyOfRange(in.bytes(), 100, 200);
    listener.link.postReceive(1, in.region(), 0, 100);
    initiator.link.postSend(2, initiator.buffer(101).region(), 0, 101, NO_TOKEN);

    assertThat(listener.completion(1).status()).isNotEqualTo(SUCCESS);
    assertThat(in.bytes()).endsWith(beyond);
  }

  @Test
  protected void readsWithoutThePeerTakingPart() throws Exception {
    connect();
    Buffer source = listener.buffer(70_000, REMOTE_READ);
    Buffer sink = initiator.sink(70_000);
    for (int i = 0; i < 4; i++) {
      long offset = i * 17_500L;
      long address = source.region().address() + offset;
      initiator.link.postRead(i, sink.region(), offset, 17_500, address, source.region().token());
    }

    initiator.success(3);
    assertThat(sink.bytes()).isEqualTo(source.bytes());
  }

  @Test
  protected void writeLandsBeforeTheSendThatFollowsIt() throws Exception {
    connect();
    Buffer source = initiator.buffer(70_000);
    Buffer sink = listener.buffer(70_001, REMOTE_WRITE);
    Region target = sink.region();
    initiator.link.postWrite(1, source.region(), 0, 70_000, target.address() + 1, target.token());

    assertCarries(initiator, listener, 1364);
    initiator.success(1);
    assertThat(sink.bytes()).endsWith(source.bytes());
  }

  @Test
  protected void refusesAReadWithoutTheRight() throws Exception {
    connect();
    Region source = listener.buffer(100, REMOTE_WRITE).region();

    assertReadRefused(source.address(), source.token());
  }

  @Test
  protected void refusesAReadPastTheRegion() throws Exception {
    connect();
    Region source = listener.buffer(100, REMOTE_READ).region();

    assertReadRefused(source.address() + 1, source.token());
  }

  @Test
  protected void refusesAReadOfAClosedRegion() throws Exception {
    connect();
    Region source = listener.buffer(100, REMOTE_READ).region();
    long address = source.address();
    int token = source.token();
    source.close();
    source.close();

    assertReadRefused(address, token);
  }

  @Test
  protected void refusesTheTokenOfAnotherLink() throws Exception {
    connect();
    Region foreign = listener.buffer(100, REMOTE_READ).region();
    connect();

    assertReadRefused(foreign.address(), foreign.token());
  }

  @Test
  protected void refusesAWriteWithoutTheRight() throws Exception {
    connect();
    Buffer sink = listener.buffer(100, LOCAL_WRITE, REMOTE_READ);
    byte[] before = sink.bytes();
    Region source = initiator.buffer(100).region();
    initiator.link.postWrite(1, source, 0, 100, sink.region().address(), sink.region().token());

    awaitBreak();
    assertThat(sink.bytes()).isEqualTo(before);
  }

  @Test
  protected void invalidationEndsAccessOrIsRefusedAtRegistration() throws Exception {
    connect();
    if (!listener.link.device().invalidation()) {
      assertThatIOException()
          .isThrownBy(() -> listener.buffer(100, REMOTE_READ, REMOTE_INVALIDATE));
      return;
    }
    Region source = listener.buffer(100, REMOTE_READ, REMOTE_INVALIDATE).region();
    long token = Integer.toUnsignedLong(source.token());
    listener.link.postReceive(1, listener.buffer(20, LOCAL_WRITE).region(), 0, 20);
    initiator.link.postSend(2, initiator.buffer(20).region(), 0, 20, token);

    initiator.success(2);
    assertThat(listener.success(1).invalidatedToken()).isEqualTo(token);
    assertReadRefused(source.address(), source.token());
    source.close();
  }

  @Test
  protected void sendCompletedBeforeADisconnectIsStillReceived() throws Exception {
    connect();
    listener.link.postReceive(1, listener.buffer(20, LOCAL_WRITE).region(), 0, 20);
    initiator.link.postSend(2, initiator.buffer(20).region(), 0, 20, NO_TOKEN);
    initiator.success(2);
    initiator.link.disconnect();

    listener.until("the disconnect", () -> listener.disconnected);
    listener.link.disconnect();
    listener.link.drain();
    assertThat(listener.success(1).length()).isEqualTo(20);
  }

  @Test
  protected void closingTellsThePeer() throws Exception {
    connect();
    Region region = listener.buffer(100, REMOTE_READ).region();
    listener.close();
    listener.link.wake();
    region.close();

    initiator.until("the disconnect", () -> initiator.disconnected);
    assertThat(initiator.connectFailure).isNull();
  }

  @Test
  protected void drainReturnsEveryReceiveOnce() throws Exception {
    connect();
    postReceives(listener);
    listener.link.disconnect();

    assertDrains(listener);
  }

  @Test
  protected void drainWorksOnALinkThatNeverConnected() throws Exception {
    open();
    postReceives(initiator);
    initiator.link.disconnect();

    assertDrains(initiator);
  }

  @Test
  protected void wakeEndsTheCurrentOrTheNextAwait() throws Exception {
    connect();
    Task sleep = () -> initiator.link.await(Long.MAX_VALUE);
    initiator.link.wake();
    join(inThread(sleep));

    var sleeping = inThread(sleep);
    Thread.sleep(20);
    initiator.link.wake();
    join(sleeping);
  }

  @Test
  protected void anArrivalEndsAnAwait() throws Exception {
    connect();
    listener.link.postReceive(1, listener.buffer(20, LOCAL_WRITE).region(), 0, 20);
    var arrival =
        inThread(() -> {
          while (listener.completions.isEmpty()) {
            listener.link.await(Long.MAX_VALUE);
            listener.link.poll(listener);
          }
        });
    initiator.link.postSend(2, initiator.buffer(20).region(), 0, 20, NO_TOKEN);

    initiator.success(2);
    join(arrival);
    assertThat(listener.completions.getFirst().status()).isEqualTo(SUCCESS);
  }

  @Test
  protected void anArrivalOrAWakeRunsWhatWaitsWithoutAThread() throws Exception {
    connect();
    listener.link.postReceive(1, listener.buffer(20, LOCAL_WRITE).region(), 0, 20);
    listener.until("the connection", () -> listener.peer != null);
    var ready = new Semaphore(0);
    if (!listener.link.whenReady(ready::release)) {
      // The contract leaves it to a link whether it offers this. The project's own do.
      assertThat(listener.link.getClass().getPackageName()).doesNotStartWith("io.github.smbdirect");
      return;
    }
    listener.link.wake();
    initiator.link.postSend(2, initiator.buffer(20).region(), 0, 20, NO_TOKEN);

    while (listener.completions.isEmpty()) {
      assertThat(ready.tryAcquire(patience().toNanos(), TimeUnit.NANOSECONDS)).isTrue();
      while (listener.link.poll(listener) > 0) {
        assertThat(ready.availablePermits()).as("each wait ends once").isZero();
      }
      listener.link.whenReady(ready::release);
    }
    assertThat(listener.completions.getFirst().status()).isEqualTo(SUCCESS);
  }

  private static void assertCarried(Handshake seen, int inbound, int outbound, byte... data) {
    ByteBuffer privateData = seen.privateData();
    byte[] bytes = new byte[privateData.remaining()];
    privateData.get(bytes);
    assertThat(bytes).startsWith(data).isEqualTo(Arrays.copyOf(data, bytes.length));
    assertThat(seen.inboundReads()).as("IRD").isEqualTo(inbound);
    assertThat(seen.outboundReads()).as("ORD").isEqualTo(outbound);
  }

  private void assertReadRefused(long address, int token) throws IOException {
    Buffer sink = initiator.sink(100);
    byte[] before = sink.bytes();
    initiator.link.postRead(200, sink.region(), 0, 100, address, token);
    awaitBreak();
    initiator.link.drain();
    assertThat(initiator.completion(200).status()).isNotEqualTo(SUCCESS);
    assertThat(sink.bytes()).isEqualTo(before);
  }

  private static void assertDrains(ObservedLink end) throws IOException {
    end.link.drain();
    end.completion(DEPTH - 1);
    end.link.poll(end);
    assertThat(end.completions).extracting(Completion::id).hasSize(DEPTH).doesNotHaveDuplicates();
    assertThat(end.completions).extracting(Completion::status).doesNotContain(SUCCESS);
  }
}
