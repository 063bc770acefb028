package io.github.smbdirect.iwarp;

import static io.github.smbdirect.fabric.Access.LOCAL_WRITE;
import static io.github.smbdirect.fabric.Access.REMOTE_INVALIDATE;
import static io.github.smbdirect.fabric.Access.REMOTE_READ;
import static io.github.smbdirect.fabric.Access.REMOTE_WRITE;
import static io.github.smbdirect.iwarp.TcpPeer.READ_REQUEST;
import static io.github.smbdirect.iwarp.TcpPeer.READ_RESPONSE;
import static io.github.smbdirect.iwarp.TcpPeer.SEND;
import static io.github.smbdirect.iwarp.TcpPeer.SEND_INVALIDATE;
import static io.github.smbdirect.iwarp.TcpPeer.TERMINATE;
import static io.github.smbdirect.iwarp.TcpPeer.WRITE;
import static io.github.smbdirect.iwarp.TcpPeer.notLast;
import static io.github.smbdirect.iwarp.TcpPeer.readRequest;
import static io.github.smbdirect.iwarp.TcpPeer.send;
import static io.github.smbdirect.iwarp.TcpPeer.tagged;
import static io.github.smbdirect.iwarp.TcpPeer.untagged;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.LinkFailure;
import io.github.smbdirect.fabric.LinkFixture;
import io.github.smbdirect.fabric.ObservedLink.Buffer;
import io.github.smbdirect.fabric.Region;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each violation of a peer gets the Terminate that the RFCs name, and changes no memory. */
class StrictnessTest extends LinkFixture {
  private TcpPeer peer;
  private Buffer receive;
  private Buffer readable;
  private Buffer writable;
  private List<String> before;

  @Override
  protected Fabric fabric() {
    return IwarpFabric.create();
  }

  @BeforeEach
  void acceptThePeer() throws Exception {
    peer = closeLater(new TcpPeer(acceptor.localAddress()));
    peer.write(TcpPeer.mpa("Req", 0x50, 2, "0002 0002"));
    takeRequest();
    receive = listener.buffer(100, LOCAL_WRITE);
    readable = listener.buffer(100, REMOTE_READ, REMOTE_INVALIDATE);
    writable = listener.buffer(100, REMOTE_WRITE);
    listener.link.postReceive(1, receive.region(), 0, 100);
    listener.link.accept(handshake(2, 2));
    peer.readMpa();
    before = memory();
  }

  static Stream<Arguments> violations() {
    return Stream.of(
        violation("a Send too long", 0x1205, _ -> send(1, 101)),
        violation("a Send out of sequence", 0x1203, _ -> send(2, 10)),
        violation("a Send that begins late", 0x1204, _ -> untagged(SEND, 0, 0, 1, 8, 10)),
        violation("a Send at a negative offset", 0x1204, _ -> untagged(SEND, 0, 0, 1, -8, 10)),
        violation("a Send on the Read queue", 0x1201, _ -> untagged(SEND, 0, 1, 1, 0, 10)),
        violation(
            "an Invalidate of nothing", 0x0209, _ -> untagged(SEND_INVALIDATE, 0, 0, 1, 0, 10)),
        violation(
            "an Invalidate without the right",
            0x0109,
            t -> untagged(SEND_INVALIDATE, t.sink().token(), 0, 1, 0, 10)),
        violation(
            "a Write with a bad key",
            0x1100,
            t -> tagged(WRITE, t.sink().token() + 1, t.sink().address(), 10)),
        violation(
            "a Write without the right",
            0x0102,
            t -> tagged(WRITE, t.source().token(), t.source().address(), 10)),
        violation(
            "a Write into a receive",
            0x0102,
            t -> tagged(WRITE, t.receive.region().token(), t.receive.region().address(), 10)),
        violation(
            "a Write before its region",
            0x1101,
            t -> tagged(WRITE, t.sink().token(), t.sink().address() - 1, 10)),
        violation(
            "a Write past its region",
            0x1101,
            t -> tagged(WRITE, t.sink().token(), t.sink().address() + 91, 10)),
        violation(
            "a Write half the address space away",
            0x1101,
            t -> tagged(WRITE, t.sink().token(), t.sink().address() + Long.MIN_VALUE, 10)),
        violation("a Write that wraps", 0x1103, t -> tagged(WRITE, t.sink().token(), -5, 10)),
        violation(
            "a Read with a bad key",
            0x0100,
            t -> readRequest(1, t.source().token() + 1, t.source().address(), 10)),
        violation(
            "a Read without the right",
            0x0102,
            t -> readRequest(1, t.sink().token(), t.sink().address(), 10)),
        violation(
            "a Read past its region",
            0x0101,
            t -> readRequest(1, t.source().token(), t.source().address() + 1, 100)),
        violation(
            "a Read of 4 GiB",
            0x0101,
            t -> readRequest(1, t.source().token(), t.source().address(), -1)),
        violation("a Read that wraps", 0x0104, t -> readRequest(1, t.source().token(), -5, 10)),
        violation("a short Read Request", 0x0207, _ -> untagged(READ_REQUEST, 0, 1, 1, 0, 27)),
        violation(
            "a response to no Read",
            0x0206,
            t -> tagged(READ_RESPONSE, t.sink().token(), t.sink().address(), 10)),
        violation(
            "a tagged Send", 0x0206, t -> tagged(SEND, t.sink().token(), t.sink().address(), 10)),
        violation("an atomic", 0x0206, _ -> untagged(10, 0, 1, 1, 0, 52)),
        violation("DDP version 0, untagged", 0x1206, _ -> send(1, 10).put(0, (byte) 0x40)),
        violation("DDP version 2, tagged", 0x1104, _ -> tagged(WRITE, 1, 0, 0).put(0, (byte) 0xC2)),
        violation("RDMAP version 0", 0x0205, _ -> send(1, 10).put(1, (byte) SEND)),
        violation("an empty FPDU", 0x1000, _ -> ByteBuffer.allocate(0)),
        violation(
            "a cut header", 0x1000, _ -> ByteBuffer.wrap(Arrays.copyOf(send(1, 0).array(), 17))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("violations")
  void isTerminated(String name, int code, Function<StrictnessTest, ByteBuffer> segment)
      throws IOException {
    // Nothing after the violation may land either.
    peer.write(segment.apply(this), tagged(WRITE, sink().token(), sink().address(), 10));

    assertTerminated(code);
    assertThat(memory()).isEqualTo(before);
  }

  @Test
  void aSendWithoutAReceiveIsTerminatedAndQuoted() throws IOException {
    peer.write(send(1, 10), send(2, 10));

    ByteBuffer terminate = assertTerminated(0x1202);
    assertThat(terminate.getChar(2)).isEqualTo((char) 0xC000);
    assertThat(terminate.getChar(4)).isEqualTo((char) 28);
    assertThat(terminate.slice(6, terminate.capacity() - 6)).isEqualTo(send(2, 0));
    assertThat(listener.success(1).length()).isEqualTo(10);
    assertThat(listener.breakage).contains("this end", "no receive");
    assertThat(listener.failureKind).isEqualTo(LinkFailure.Kind.TERMINATE_SENT);
  }

  @Test
  void aWrongCrcIsTerminated() throws IOException {
    byte[] fpdu = TcpPeer.framed(send(1, 10));
    fpdu[25] ^= 1;
    peer.write(fpdu);

    assertTerminated(0x2002);
    assertThat(memory()).isEqualTo(before);
  }

  @Test
  void oneReadTooManyIsTerminated() throws IOException {
    peer.write(
        IntStream.rangeClosed(1, 3)
            .mapToObj(n -> readRequest(n, source().token(), source().address(), 10))
            .toArray(ByteBuffer[]::new));

    assertThat(assertTerminated(0x1202).getChar(2))
        .as("the Request is quoted")
        .isEqualTo((char) 0xE000);
  }

  @Test
  void anInvalidatedTokenIsDeadAtOnce() throws IOException {
    peer.write(
        untagged(SEND_INVALIDATE, source().token(), 0, 1, 0, 10),
        readRequest(1, source().token(), source().address(), 10));

    assertTerminated(0x0100);
  }

  @ParameterizedTest
  @CsvSource({"1, 0, 10, 0x1100", "0, 1, 10, 0x1101", "0, 0, 11, 0x1101", "0, 0, 9, 0x0207"})
  void aResponseMustBeWhatWasAskedFor(int token, int address, int length, int code)
      throws IOException {
    peer.write(tagged(WRITE, 0, 0, 0));
    listener.link.postRead(2, receive.region(), 20, 10, 0x5000, 9);
    ByteBuffer request = peer.read();
    peer.write(
        tagged(READ_RESPONSE, request.getInt(18) + token, request.getLong(22) + address, length));

    assertTerminated(code);
    assertThat(listener.completion(2).status()).isEqualTo(CompletionStatus.FLUSHED);
    assertThat(memory()).isEqualTo(before);
  }

  @Test
  void readsAboveTheOrdWaitTheirTurn() throws IOException {
    peer.write(tagged(WRITE, 0, 0, 0));
    for (int i = 0; i < 3; i++) {
      listener.link.postRead(10 + i, receive.region(), i, 1, 0x5000, 9);
    }
    ByteBuffer first = peer.read();
    peer.read();
    peer.write(readRequest(1, 0, 0, 0));
    assertThat(TcpPeer.opcode(peer.read()))
        .as("a response overtakes the third")
        .isEqualTo(READ_RESPONSE);
    peer.write(tagged(READ_RESPONSE, first.getInt(18), first.getLong(22), 1));

    assertThat(peer.read().getInt(10)).isEqualTo(3);
    listener.success(10);
  }

  @Test
  void segmentsMayBeCutAnywhereAndInterleaved() throws IOException {
    for (byte b :
        TcpPeer.framed(
            notLast(send(1, 7)),
            tagged(WRITE, sink().token(), sink().address() + 99, 1),
            untagged(5, 0, 0, 1, 7, 93))) {
      peer.write(new byte[] {b});
      listener.link.poll(listener);
    }

    assertThat(listener.success(1).length()).isEqualTo(100);
    assertThat(receive.bytes()).containsOnly(0x55);
    assertThat(writable.bytes()).endsWith(0x55);
  }

  @Test
  void thePeersTerminateIsExplainedAndNotAnswered() throws IOException {
    peer.write(untagged(TERMINATE, 0, 2, 1, 0, 4).putInt(18, 0x1205_0000));

    listener.until("the end", () -> listener.disconnected);
    assertThat(listener.failureKind).isEqualTo(LinkFailure.Kind.TERMINATE_RECEIVED);
    assertThat(listener.breakage)
        .isEqualTo(
            "the peer terminated the connection for a Send longer than its receive (layer 1, type 2, code 0x05)");
    assertThat(peer.ended()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20, 36})
  void aStreamThatEndsInsideASendIsNoCleanClose(int bytes) throws IOException {
    peer.write(Arrays.copyOf(TcpPeer.framed(notLast(send(1, 10))), bytes));
    peer.close();

    listener.until("the end", () -> listener.disconnected);
    assertThat(listener.breakage).contains("in the middle");
    assertThat(listener.failureKind).isEqualTo(LinkFailure.Kind.TRUNCATED);
  }

  @Test
  void aResponderDoesNotSpeakFirst() throws IOException {
    listener.link.postSend(2, receive.region(), 0, 10, Link.NO_TOKEN);
    listener.link.poll(listener);
    assertThat(listener.completions).isEmpty();
    peer.write(tagged(WRITE, 0, 0, 0));

    assertThat(TcpPeer.opcode(peer.read())).isEqualTo(SEND);
  }

  @Test
  void memoryFreedTooEarlyBreaksOnlyTheLink() throws IOException {
    Region freed;
    try (Arena arena = Arena.ofShared()) {
      freed = listener.link.register(arena.allocate(10), Set.of(REMOTE_WRITE));
    }
    peer.write(tagged(WRITE, freed.token(), freed.address(), 10));

    assertTerminated(0x1100);
  }

  @Test
  void aFullQueueRefusesWork() throws IOException {
    for (int i = 1; i < DEPTH; i++) {
      listener.link.postReceive(i, receive.region(), 0, 1);
    }
    assertThatIOException()
        .isThrownBy(() -> listener.link.postReceive(0, receive.region(), 0, 1))
        .withMessageContaining("full");
  }

  @Test
  void everyBitOfATokenVaries() throws IOException {
    int[] tokens = new int[200];
    for (int i = 0; i < tokens.length; i++) {
      tokens[i] = listener.buffer(1, REMOTE_READ).region().token();
    }
    for (int bit = 0; bit < Integer.SIZE; bit++) {
      int mask = 1 << bit;
      assertThat(IntStream.of(tokens).filter(token -> (token & mask) != 0).count())
          .isBetween(40L, 160L);
    }
  }

  private ByteBuffer assertTerminated(int code) throws IOException {
    ByteBuffer terminate = peer.readTerminate();
    assertThat(Integer.toHexString(terminate.getChar(0))).isEqualTo(Integer.toHexString(code));
    listener.until("the end", () -> listener.disconnected);
    assertThat(listener.breakage).startsWith("this end terminated");
    return terminate;
  }

  private Region source() {
    return readable.region();
  }

  private Region sink() {
    return writable.region();
  }

  private List<String> memory() {
    return Stream.of(receive, readable, writable)
        .map(buffer -> HexFormat.of().formatHex(buffer.bytes()))
        .toList();
  }

  private static Arguments violation(
      String name, int code, Function<StrictnessTest, ByteBuffer> segment) {
    return Arguments.of(name, code, segment);
  }
}
