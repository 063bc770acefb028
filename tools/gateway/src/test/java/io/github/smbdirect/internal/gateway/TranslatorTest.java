package io.github.smbdirect.internal.gateway;

import static io.github.smbdirect.internal.gateway.Smb2.READ;
import static io.github.smbdirect.internal.gateway.Smb2.WRITE;
import static io.github.smbdirect.internal.gateway.Smb2.bytes;
import static io.github.smbdirect.internal.gateway.Smb2.compound;
import static io.github.smbdirect.internal.gateway.Smb2.echo;
import static io.github.smbdirect.internal.gateway.Smb2.error;
import static io.github.smbdirect.internal.gateway.Smb2.noise;
import static io.github.smbdirect.internal.gateway.Smb2.placed;
import static io.github.smbdirect.internal.gateway.Smb2.read;
import static io.github.smbdirect.internal.gateway.Smb2.readResponse;
import static io.github.smbdirect.internal.gateway.Smb2.signed;
import static io.github.smbdirect.internal.gateway.Smb2.write;
import static io.github.smbdirect.internal.gateway.Smb2.writeResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.smbdirect.BufferDescriptor;
import io.github.smbdirect.Parameters;
import io.github.smbdirect.internal.gateway.smb2.CannotCarryException;
import io.github.smbdirect.internal.gateway.smb2.Delivery;
import io.github.smbdirect.internal.gateway.smb2.Delivery.Push;
import io.github.smbdirect.internal.gateway.smb2.Delivery.Send;
import io.github.smbdirect.internal.gateway.smb2.Frame;
import io.github.smbdirect.internal.gateway.smb2.Translator;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TranslatorTest {
  static final int LARGEST = 131_072;
  static final int MAX_READ_WRITE = 8 << 20;
  private static final List<BufferDescriptor> A =
      List.of(new BufferDescriptor(0x1000, 0xA, 60), new BufferDescriptor(0x9000, 0xAA, 40));
  private static final List<BufferDescriptor> B = List.of(new BufferDescriptor(0, 0xB, -1));

  private final List<String> refusals = new ArrayList<>();
  private Translator translator = new Translator(client(16), false, refusals::add);

  static Parameters client(int readDepth) {
    return new Parameters(
        1364, 1364, LARGEST, 1 << 20, MAX_READ_WRITE, readDepth, Duration.ofMinutes(2));
  }

  /** Puts a frame together, as if the client's memory held noise. */
  static ByteBuffer assembled(Frame frame) {
    ByteBuffer all = Smb2.buffer(frame.length());
    for (Frame.Piece piece : frame.pieces()) {
      switch (piece) {
        case Frame.Bytes(var bytes) -> all.put(bytes.duplicate());
        case Frame.Pull(_, int length) -> all.put(noise(length));
      }
    }
    return all.flip();
  }

  @BeforeEach
  void negotiate() throws Exception {
    translator.fromServer(Smb2.negotiated(0x0311));
  }

  static Stream<ByteBuffer> untouched() {
    return Stream.of(
        echo(1),
        Smb2.request(Smb2.NEGOTIATE, 0, 36, 300),
        signed(write(1, 0, noise(999))),
        compound(signed(echo(1)), signed(read(2, 0, 10)), signed(echo(3))),
        Smb2.request(WRITE, 1, 49, 40).putInt(96, 1), // too short to be a WRITE at all
        Smb2.encrypted(LARGEST),
        Smb2.buffer(40).putInt(0, 0x424D53FC),
        Smb2.buffer(40).putInt(0, 0x424D53FF));
  }

  @ParameterizedTest
  @MethodSource("untouched")
  void whatIsNotOffloadedPassesByteForByte(ByteBuffer message) throws Exception {
    assertThat(up(message)).isEqualTo(bytes(message));
    assertThat(translator.fromServer(message)).isEqualTo(sent(plain(message)));
  }

  @Test
  void aWriteGetsItsDataInline() throws Exception {
    Frame frame = translator.fromClient(write(1, 5, 99, 2, A));
    assertThat(frame.pieces()).contains(new Frame.Pull(A, 99));
    assertThat(bytes(assembled(frame))).isEqualTo(bytes(write(1, 5, noise(99))));
    assertThat(translator.fromServer(writeResponse(1, 99)))
        .isEqualTo(sent(invalidating(writeResponse(1, 99), 0xA)));
  }

  @ParameterizedTest
  @CsvSource({"100, 0", "7, 0", "100, 0x80000005"})
  void aReadsDataGoesToTheClientsMemory(int count, long status) throws Exception {
    assertThat(up(read(1, 5, 100, 1, A).put(67, (byte) 3)))
        .as("READ_UNBUFFERED stays and REQUEST_COMPRESSED goes")
        .isEqualTo(bytes(read(1, 5, 100).put(67, (byte) 1)));
    assertThat(translator.fromServer(readResponse(1, noise(count)).putInt(8, (int) status)))
        .isEqualTo(
            new Delivery(
                List.of(new Push(ByteBuffer.wrap(noise(count)), A)),
                List.of(plain(placed(1, count).putInt(8, (int) status)))));
  }

  @Test
  void onlyTheFinalResponseInvalidatesEvenIfItIsAnError() throws Exception {
    up(read(1, 0, 100, 2, A));
    up(read(2, 0, 100, 2, B));
    ByteBuffer cancel = Smb2.request(Smb2.CANCEL, 1, 4, 4);
    assertThat(up(cancel)).isEqualTo(bytes(cancel));
    assertThat(translator.fromServer(Smb2.interim(READ, 1)))
        .isEqualTo(sent(plain(Smb2.interim(READ, 1))));
    assertThat(translator.fromServer(readResponse(2, new byte[0])))
        .isEqualTo(sent(invalidating(placed(2, 0), 0xB)));
    ByteBuffer cancelled = signed(error(READ, 1, Smb2.CANCELLED));
    assertThat(translator.fromServer(cancelled)).isEqualTo(sent(invalidating(cancelled, 0xA)));
    assertThat(translator.fromServer(cancelled)).isEqualTo(sent(plain(cancelled)));
  }

  @Test
  void aCompoundIsRewrittenAroundItsSignedParts() throws Exception {
    assertThat(
            up(
                compound(
                    signed(echo(1)), write(2, 0, 99, 1, A), read(3, 0, 50, 2, B), signed(echo(4)))))
        .isEqualTo(
            bytes(
                compound(
                    signed(echo(1)), write(2, 0, noise(99)), read(3, 0, 50), signed(echo(4)))));
    Delivery delivery =
        translator.fromServer(
            compound(
                signed(echo(1)),
                writeResponse(2, 99),
                readResponse(3, noise(43)),
                signed(echo(4))));
    assertThat(delivery.pushes()).containsExactly(new Push(ByteBuffer.wrap(noise(43)), B));
    assertThat(delivery.sends())
        .containsExactly(
            invalidating(
                compound(signed(echo(1)), writeResponse(2, 99), placed(3, 43), signed(echo(4))),
                0xB));
  }

  @Test
  void eachTokenOfACompoundGetsAMessageOfItsOwn() throws Exception {
    up(compound(signed(echo(1)), write(2, 0, 99, 2, A), read(3, 0, 50, 2, B)));
    assertThat(
            translator
                .fromServer(
                    compound(signed(echo(1)), writeResponse(2, 99), readResponse(3, noise(50))))
                .sends())
        .containsExactly(
            invalidating(compound(signed(echo(1)), writeResponse(2, 99)), 0xA),
            invalidating(placed(3, 50), 0xB));
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        arguments(write(1, 0, 10, 3, A), "RDMA_TRANSFORM", false),
        arguments(read(1, 0, 10, 3, A), "RDMA_TRANSFORM", false),
        arguments(read(1, 0, 10, -1, A), "no Channel 4294967295", false),
        arguments(read(1, 0, 10, 2, List.of()), "0 bytes at offset 112", false),
        arguments(read(1, 0, 10, 2, A).putShort(108, (short) 0), "at offset 0", false),
        arguments(read(1, 0, 10, 2, A).putShort(108, (short) 96), "at offset 96", false),
        arguments(
            read(1, 0, 10, 2, A).putShort(110, (short) 48), "48 bytes at offset 112 of 144", false),
        arguments(write(1, 0, 10, 2, A).putShort(106, (short) 17), "17 bytes", false),
        arguments(read(1, 0, 0, 2, A), "0 bytes are outside", true),
        arguments(write(1, 0, 0, 2, A), "0 bytes are outside", true),
        arguments(read(1, 0, MAX_READ_WRITE + 1, 1, B), "MaxReadWriteSize of 8388608", false),
        arguments(write(1, 0, -1, 1, B), "4294967295 bytes are outside", false),
        arguments(read(1, 0, 101, 2, A), "hold 100 of 101", true),
        arguments(write(1, 0, 101, 2, A), "hold 100 of 101", true),
        arguments(write(1, 0, 10, 2, A).putInt(68, 1), "Length and DataOffset", true),
        arguments(write(1, 0, 10, 2, A).putShort(66, (short) 112), "Length and DataOffset", true));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void aBadOffloadBecomesARequestThatTheServerMustFail(
      ByteBuffer request, String why, boolean invalidates) throws Exception {
    assertRefused(request, why);
    ByteBuffer failure = error(request.getShort(12), 1, Smb2.INVALID_PARAMETER);
    assertThat(translator.fromServer(failure))
        .isEqualTo(sent(invalidates ? invalidating(failure, 0xA) : plain(failure)));
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1, no dialect",
    "0x0210, 1, 0x0210 has no Channel 1",
    "0x02FF, 1, 0x02ff has no",
    "0x0300, 2, 0x0300 has no Channel 2"
  })
  void aChannelThatTheDialectLacksIsRefused(int dialect, int channel, String why) throws Exception {
    translator.fromServer(Smb2.negotiated(dialect));
    assertRefused(read(1, 0, 10, channel, A), why);
    ByteBuffer failure = error(READ, 1, Smb2.INVALID_PARAMETER);
    assertThat(translator.fromServer(failure)).isEqualTo(sent(plain(failure)));
  }

  @ParameterizedTest
  @CsvSource({"0x0300, 1", "0x0302, 2"})
  void aChannelIsCarriedFromItsFirstDialect(int dialect, int channel) throws Exception {
    translator.fromServer(Smb2.negotiated(dialect));
    assertThat(up(read(1, 0, 10, channel, A))).isEqualTo(bytes(read(1, 0, 10)));
  }

  @Test
  void aClientThatAllowsNoRdmaReadsCannotOffloadWrites() throws Exception {
    translator = new Translator(client(0), false, refusals::add);
    negotiate();
    assertRefused(write(1, 0, 10, 1, A), "no RDMA Reads");
  }

  @ParameterizedTest
  @CsvSource({"0, true", "1, false"})
  void writesAreCarriedUpToTheLastByteOfATcpFrame(int excess, boolean fits) throws Exception {
    int second = 0xFFFFFF - MAX_READ_WRITE - 2 * 112 + excess;
    Frame frame =
        translator.fromClient(
            compound(write(1, 0, MAX_READ_WRITE, 1, B), write(2, 0, second, 1, B)));
    assertThat(frame.length()).isEqualTo(fits ? 0xFFFFFF : 112 + MAX_READ_WRITE + 113);
    assertThat(refusals).hasSize(fits ? 0 : 1);
  }

  @Test
  void aResponseTooLargeForTheClientBecomesAnErrorWithItsCredits() throws Exception {
    ByteBuffer largest = readResponse(1, noise(LARGEST - 80));
    assertThat(translator.fromServer(largest)).isEqualTo(sent(plain(largest)));
    assertThat(translator.fromServer(compound(largest, readResponse(2, noise(LARGEST - 79)))))
        .isEqualTo(sent(plain(largest), plain(error(READ, 2, Smb2.INVALID_BUFFER_SIZE))));
    assertThat(refusals).singleElement().asString().contains("131073 bytes", "of 131072");
  }

  @Test
  void aSignedOffloadEndsTheConnectionAfterAnError() {
    var e =
        catchThrowableOfType(CannotCarryException.class, () -> up(signed(write(1, 0, 10, 1, A))));
    assertThat(e).hasMessageContaining("both signed and offloaded");
    assertThat(e.lastWords()).contains(error(WRITE, 1, Smb2.NOT_SUPPORTED));
  }

  @Test
  void aSignedResponseTooLargeEndsTheConnectionAfterAnError() {
    var e =
        catchThrowableOfType(
            CannotCarryException.class,
            () -> translator.fromServer(signed(readResponse(1, noise(LARGEST)))));
    assertThat(e).hasMessageContaining("signed response to READ (MessageId 1) has 131152 bytes");
    assertThat(e.lastWords()).contains(error(READ, 1, Smb2.INVALID_BUFFER_SIZE));
  }

  static Stream<Arguments> badResponses() {
    return Stream.of(
        arguments(signed(readResponse(1, noise(10))), "the server signed"),
        arguments(Smb2.encrypted(200), "the server encrypts"),
        arguments(Smb2.buffer(40).putInt(0, 0x424D53FC), "the server compressed"),
        arguments(readResponse(1, noise(51)), "for 50 bytes with 51"),
        arguments(readResponse(1, noise(10)).putInt(68, 11), "with 11 at offset 80 of 90"),
        arguments(readResponse(1, noise(10)).put(66, (byte) 72), "at offset 72"),
        arguments(error(READ, 1, 0), "malformed"),
        arguments(writeResponse(1, 10), "answered command 8 with WRITE"),
        arguments(writeResponse(2, 0), "had to fail"));
  }

  @ParameterizedTest
  @MethodSource("badResponses")
  void aResponseThatCouldCorruptEndsTheConnection(ByteBuffer response, String why)
      throws Exception {
    up(read(1, 0, 50, 1, A));
    up(write(2, 0, 50, 3, A));
    assertThatThrownBy(() -> translator.fromServer(response)).hasMessageContaining(why);
  }

  @Test
  void encryptedAndOffloadedSharesCanShareAConnection() throws Exception {
    up(read(1, 0, 50, 1, A));
    up(Smb2.encrypted(200));
    assertThat(translator.fromServer(Smb2.encrypted(300)))
        .isEqualTo(sent(plain(Smb2.encrypted(300))));
    assertThatThrownBy(() -> translator.fromServer(Smb2.encrypted(LARGEST + 1)))
        .hasMessageContainingAll("encrypted response has 131073 bytes", "rsize=131072");
  }

  static Stream<Arguments> malformed() {
    return Stream.of(
        arguments(Smb2.buffer(3), "3 bytes that are no SMB message"),
        arguments(Smb2.buffer(64), "64 bytes that are no SMB message"),
        arguments(echo(1).limit(63), "no whole SMB2 header at offset 0"),
        arguments(Smb2.chained(echo(1)), "no whole SMB2 header at offset 72"),
        arguments(compound(echo(1), Smb2.encrypted(80)), "no whole SMB2 header at offset 72"),
        arguments(compound(echo(1), echo(2)).putInt(20, 56), "NextCommand of 56"),
        arguments(compound(echo(1), echo(2)).putInt(20, 68), "NextCommand of 68"),
        arguments(compound(echo(1), echo(2)).putInt(20, -8), "NextCommand of 4294967288"));
  }

  @ParameterizedTest
  @MethodSource("malformed")
  void malformedFramingEndsTheConnection(ByteBuffer message, String why) {
    assertThatThrownBy(() -> up(message)).hasMessageContainingAll("the client", why);
    assertThatThrownBy(() -> translator.fromServer(message))
        .hasMessageContainingAll("the server", why);
  }

  @Test
  void theMessageIdOfAnUnansweredOffloadCannotBeReused() throws Exception {
    up(read(1, 0, 50, 1, A));
    assertThatThrownBy(() -> up(read(1, 0, 50))).hasMessageContaining("reuses the MessageId");
  }

  @ParameterizedTest
  @CsvSource({"1, 16384, 16384 offloaded requests", "2048, 32, 65536 descriptors"})
  void whatIsRememberedIsBounded(int descriptors, int most, String why) throws Exception {
    List<BufferDescriptor> target = Collections.nCopies(descriptors, B.getFirst());
    for (int id = 0; id < most; id++) {
      up(read(id, 0, 1, 1, target));
    }
    translator.fromServer(error(READ, 0, Smb2.END_OF_FILE));
    up(read(most, 0, 1, 1, target));
    assertThatThrownBy(() -> up(read(most + 1, 0, 1, 1, target))).hasMessageContaining(why);
  }

  private void assertRefused(ByteBuffer request, String why) throws Exception {
    ByteBuffer doomed = request.getShort(12) == READ ? read(1, 0, 0) : write(1, 0, new byte[1]);
    assertThat(up(request)).isEqualTo(bytes(doomed.putInt(68, 1 << 24)));
    assertThat(refusals).singleElement().asString().contains(why);
  }

  private byte[] up(ByteBuffer request) throws CannotCarryException {
    return bytes(assembled(translator.fromClient(request.asReadOnlyBuffer())));
  }

  private static Send plain(ByteBuffer message) {
    return new Send(message, OptionalInt.empty());
  }

  private static Send invalidating(ByteBuffer message, int token) {
    return new Send(message, OptionalInt.of(token));
  }

  private static Delivery sent(Send... sends) {
    return new Delivery(List.of(), List.of(sends));
  }
}
