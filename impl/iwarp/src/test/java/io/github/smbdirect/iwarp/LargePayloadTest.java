package io.github.smbdirect.iwarp;

import static io.github.smbdirect.fabric.Access.LOCAL_WRITE;
import static io.github.smbdirect.fabric.Access.REMOTE_WRITE;
import static io.github.smbdirect.iwarp.TcpPeer.READ_RESPONSE;
import static io.github.smbdirect.iwarp.TcpPeer.WRITE;
import static io.github.smbdirect.iwarp.TcpPeer.send;
import static io.github.smbdirect.iwarp.TcpPeer.tagged;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.fabric.LinkFailure;
import io.github.smbdirect.fabric.LinkFixture;
import io.github.smbdirect.fabric.ObservedLink.Buffer;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Payload that may go straight from the socket to its place, however TCP cuts it. */
@Timeout(60)
class LargePayloadTest extends LinkFixture {
  private static final int SIZE = 20_001;

  private TcpPeer peer;
  private Buffer sink;
  private byte[] before;

  @Override
  protected Fabric fabric() {
    return IwarpFabric.create().withCrc(false);
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true", "false,false"})
  void arrivesWholeWhereverItIsCut(boolean crc, boolean read) throws Exception {
    accept(crc);
    var random = new SplittableRandom(3);
    int size = TcpPeer.framed(segment(WRITE, 0)).length;
    for (int round = 2; round < 40; round++) {
      if (read) {
        postRead(3 * SIZE);
      }
      ByteBuffer[] segments = new ByteBuffer[4];
      ByteBuffer expected = ByteBuffer.wrap(before.clone());
      for (int i = 0; i < 3; i++) {
        byte[] payload = new byte[SIZE];
        random.nextBytes(payload);
        expected.put(payload);
        segments[i] = segment(read ? READ_RESPONSE : WRITE, i * SIZE).put(14, payload);
        segments[i] = i < 2 ? TcpPeer.notLast(segments[i]) : segments[i];
      }
      segments[3] = send(round, 1);
      listener.link.postReceive(round, listener.buffer(1, LOCAL_WRITE).region(), 0, 1);
      byte[] stream = TcpPeer.framed(segments);
      // The cuts wander through the first trailer and the second header.
      int[] cuts = {0, round, 9000, size - 22 + round, 2 * size + 100, stream.length};
      for (int i = 1; i < cuts.length; i++) {
        deliver(Arrays.copyOfRange(stream, cuts[i - 1], cuts[i]));
      }

      listener.success(round);
      assertThat(sink.bytes()).isEqualTo(expected.array());
    }
  }

  @Test
  void aWriteWithAWrongCrcPlacesNothing() throws Exception {
    accept(true);
    deliverDamaged(segment(WRITE, 0));

    assertThat(peer.readTerminate().getChar(0)).isEqualTo((char) 0x2002);
    assertThat(sink.bytes()).isEqualTo(before);
  }

  @Test
  void aResponseWithAWrongCrcFailsItsRead() throws Exception {
    accept(true);
    postRead(SIZE);
    deliverDamaged(segment(READ_RESPONSE, 0));

    assertThat(peer.readTerminate().getChar(0)).isEqualTo((char) 0x2002);
    assertThat(listener.completion(0).status()).isEqualTo(CompletionStatus.FLUSHED);
    assertThat(Arrays.mismatch(sink.bytes(), SIZE, 4 * SIZE, before, SIZE, 4 * SIZE)).isEqualTo(-1);
  }

  @Test
  void aWriteThatEndsPastItsRegionPlacesNothing() throws Exception {
    accept(false);
    deliver(Arrays.copyOf(TcpPeer.framed(segment(WRITE, 3 * SIZE + 1)), 1000));

    listener.until("the end", () -> listener.disconnected);
    assertThat(listener.failureKind).isEqualTo(LinkFailure.Kind.TERMINATE_SENT);
    assertThat(sink.bytes()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nothingMoreLandsOnceTheRegionIsClosedOrTheLinkDrained(boolean drain) throws Exception {
    accept(false);
    byte[] stream = TcpPeer.framed(segment(WRITE, 0), segment(WRITE, SIZE));
    sink.memory().set(ValueLayout.JAVA_BYTE, 983, (byte) 0);
    peer.write(Arrays.copyOf(stream, 1000));
    while (sink.bytes()[983] == 0) {
      deliver(new byte[0]);
    }
    if (drain) {
      listener.link.drain();
    } else {
      sink.region().close();
    }
    byte[] atThatMoment = sink.bytes();
    peer.write(Arrays.copyOfRange(stream, 1000, stream.length));
    peer.close();

    listener.until("the end", () -> listener.disconnected);
    assertThat(sink.bytes()).isEqualTo(atThatMoment);
  }

  @Test
  void aStreamThatEndsInsideIsTruncated() throws Exception {
    accept(false);
    deliver(Arrays.copyOf(TcpPeer.framed(segment(WRITE, 0)), 1000));
    peer.close();

    listener.until("the end", () -> listener.disconnected);
    assertThat(listener.failureKind).isEqualTo(LinkFailure.Kind.TRUNCATED);
  }

  private void accept(boolean crc) throws Exception {
    peer = closeLater(new TcpPeer(acceptor.localAddress()));
    peer.write(TcpPeer.mpa("Req", crc ? 0x50 : 0x10, 2, "0002 0002"));
    takeRequest();
    sink = listener.buffer(4 * SIZE, LOCAL_WRITE, REMOTE_WRITE);
    before = sink.bytes();
    listener.link.postReceive(1, listener.buffer(1, LOCAL_WRITE).region(), 0, 1);
    listener.link.accept(handshake(2, 2));
    peer.readMpa();
    peer.write(send(1, 1));
    listener.success(1);
  }

  private void postRead(int length) throws IOException {
    listener.link.postRead(0, sink.region(), 0, length, 0, 1);
  }

  private ByteBuffer segment(int opcode, int offset) {
    return tagged(opcode, sink.region().token(), sink.region().address() + offset, SIZE);
  }

  private void deliverDamaged(ByteBuffer segment) throws IOException {
    byte[] stream = TcpPeer.framed(segment);
    stream[500]++;
    deliver(Arrays.copyOf(stream, 1000));
    deliver(Arrays.copyOfRange(stream, 1000, stream.length));
  }

  /**
   * On loopback the bytes have arrived when the write returns, so the poll sees just this piece.
   */
  private void deliver(byte[] piece) throws IOException {
    peer.write(piece);
    listener.link.poll(listener);
  }
}
