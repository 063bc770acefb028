package io.github.smbdirect.internal.gateway;

import static io.github.smbdirect.internal.gateway.Smb2.READ;
import static io.github.smbdirect.internal.gateway.Smb2.noise;
import static io.github.smbdirect.internal.gateway.Smb2.read;
import static io.github.smbdirect.internal.gateway.Smb2.write;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.BufferDescriptor;
import io.github.smbdirect.Connection;
import io.github.smbdirect.Message;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Fabric;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A running gateway between the library and {@link MockServer}, on any fabric. */
abstract class GatewayContract {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Settings SETTINGS =
      Settings.builder().negotiationTimeout(PATIENCE).replyTimeout(PATIENCE).build();

  private final Fabric fabric;
  private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
  private final List<Connection> clients = new CopyOnWriteArrayList<>();
  private MockServer server;
  private Gateway gateway;

  GatewayContract(Fabric fabric) {
    this.fabric = fabric;
  }

  @BeforeEach
  void start() throws IOException {
    server = new MockServer();
    gateway = gateway(Gateway.Options.DEFAULTS);
  }

  @AfterEach
  void stop() throws IOException {
    gateway.close();
    server.close();
    for (Connection client : clients) {
      try {
        client.close();
      } catch (IOException _) {
        // Some tests leave requests unsent.
      }
    }
    assertThat(log).noneMatch(line -> line.contains("internal error"));
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, 1",
    "4096, 2, 2",
    "100003, 17, 2",
    "100003, 31, 1",
    "300000, 4095, 2",
    "8388608, 1, 2"
  })
  void offloadedDataArrivesAndComesBack(int size, int descriptors, int channel) throws Exception {
    roundTrip(negotiate(SETTINGS), noise(size), descriptors, channel);
  }

  @Test
  void oneCreditCarriesInlineData() throws Exception {
    Connection client = negotiate(SETTINGS.toBuilder().credits(1).build());
    byte[] data = noise(200_000);
    assertThat(ask(client, write(1, 0, data)).payload()).isEqualTo(Smb2.writeResponse(1, 200_000));
    assertThat(ask(client, read(2, 0, 200_000)).payload()).isEqualTo(Smb2.readResponse(2, data));
  }

  @Test
  void aShortReadLeavesTheRestOfTheBufferAlone() throws Exception {
    Connection client = negotiate(SETTINGS);
    MemorySegment memory = Arena.ofAuto().allocate(10).fill((byte) 9);
    ask(client, write(1, 0, new byte[] {1, 2, 3}));
    assertThat(ask(client, read(2, 0, 10, 1, offer(client, memory, 2))).payload())
        .isEqualTo(Smb2.placed(2, 3));
    assertThat(memory.toArray(JAVA_BYTE)).containsExactly(1, 2, 3, 9, 9, 9, 9, 9, 9, 9);
  }

  @Test
  void aCompoundInvalidatesEachOfItsTokens() throws Exception {
    Connection client = negotiate(SETTINGS);
    MemorySegment back = Arena.ofAuto().allocate(999);
    var source = offer(client, Arena.ofAuto().allocateFrom(JAVA_BYTE, noise(999)), 3);
    var target = offer(client, back, 3);
    assertThat(ask(client, Smb2.compound(write(1, 0, 999, 2, source), read(2, 0, 999, 2, target))))
        .isEqualTo(invalidating(Smb2.writeResponse(1, 999), source));
    assertThat(client.receive(PATIENCE)).isEqualTo(invalidating(Smb2.placed(2, 999), target));
    assertThat(back.toArray(JAVA_BYTE)).isEqualTo(noise(999));
  }

  @Test
  void requestsThatOverlapKeepTheirOrderAndTheirData() throws Exception {
    Connection client = negotiate(SETTINGS);
    var random = new Random(1);
    List<byte[]> written = new ArrayList<>();
    List<MemorySegment> read = new ArrayList<>();
    // Each READ follows a WRITE to the same place, and no answer is waited for.
    for (int i = 0; i < 80; i++) {
      byte[] data = noise(1 + random.nextInt(i % 5 == 0 ? 300_000 : 20_000));
      MemorySegment back = Arena.ofAuto().allocate(data.length);
      var source = offer(client, Arena.ofAuto().allocateFrom(JAVA_BYTE, data), 1);
      client.send(
          i % 7 == 0 ? write(2 * i + 1, 0, data) : write(2 * i + 1, 0, data.length, 2, source));
      client.send(read(2 * i + 2, 0, data.length, 2, offer(client, back, 1)));
      written.add(data);
      read.add(back);
    }
    for (int i = 0; i < written.size(); i++) {
      int size = written.get(i).length;
      assertThat(client.receive(PATIENCE).payload()).isEqualTo(Smb2.writeResponse(2 * i + 1, size));
      assertThat(client.receive(PATIENCE).payload()).isEqualTo(Smb2.placed(2 * i + 2, size));
      assertThat(read.get(i).mismatch(MemorySegment.ofArray(written.get(i)))).isEqualTo(-1);
    }
  }

  @Test
  void aWriteUnderWayStillReachesTheServerWhenTheNextMessageIsNoise() throws Exception {
    Connection client = negotiate(SETTINGS);
    client.send(write(1, 0, 1 << 20, 1, offer(client, Arena.ofAuto().allocate(1 << 20), 1)));
    client.send(ByteBuffer.wrap(noise(500)));
    awaitLine("no SMB message");
    assertThat(server.hangUps.tryAcquire(60, TimeUnit.SECONDS)).isTrue();
    assertThat(server.writes).hasValue(1);
  }

  @Test
  void aPendingReadIsOvertakenAndThenCancelled() throws Exception {
    Connection client = negotiate(SETTINGS);
    var target = offer(client, Arena.ofAuto().allocate(10), 1);
    assertThat(ask(client, read(10, MockServer.NEVER, 10, 2, target)))
        .isEqualTo(new Message(Smb2.interim(READ, 10), OptionalInt.empty()));
    roundTrip(client, noise(5000), 1, 2);
    assertThat(ask(client, Smb2.request(Smb2.CANCEL, 10, 4, 4)))
        .isEqualTo(invalidating(Smb2.error(READ, 10, Smb2.CANCELLED), target));
  }

  @Test
  void refusalsLeaveTheConnectionOfUseAndCannotFillTheLog() throws Exception {
    Connection client = negotiate(SETTINGS);
    var memory = offer(client, Arena.ofAuto().allocate(10), 1);
    for (int id = 10; id < 30; id++) {
      assertThat(ask(client, write(id, 0, 10, 3, memory)).payload())
          .isEqualTo(Smb2.error(Smb2.WRITE, id, Smb2.INVALID_PARAMETER));
    }
    assertThat(server.writes).hasValue(0);
    assertThat(log).filteredOn(line -> line.contains("is refused")).hasSize(10);
    roundTrip(client, noise(2 << 20), 1, 2);
    assertThat(ask(client, read(40, 0, 2 << 20)).payload())
        .isEqualTo(Smb2.error(READ, 40, Smb2.INVALID_BUFFER_SIZE));
  }

  @Test
  void aSignedOffloadIsAnsweredAndThenCutOff() throws Exception {
    Connection client = negotiate(SETTINGS);
    var memory = offer(client, Arena.ofAuto().allocate(10), 1);
    assertThat(ask(client, Smb2.signed(write(1, 0, 10, 1, memory))).payload())
        .isEqualTo(Smb2.error(Smb2.WRITE, 1, Smb2.NOT_SUPPORTED));
    assertEnded(client, "both signed and offloaded");
  }

  @Test
  void aBadDescriptorWritesNothingAndHarmsNoOther() throws Exception {
    Connection other = negotiate(SETTINGS);
    Connection client = negotiate(SETTINGS);
    BufferDescriptor good = offer(client, Arena.ofAuto().allocate(10), 1).getFirst();
    var tooLong = new BufferDescriptor(good.offset(), good.token(), 11);
    client.send(write(1, 0, 21, 1, List.of(good, tooLong)));
    assertEnded(client, "ended");
    assertThat(server.hangUps.tryAcquire(60, TimeUnit.SECONDS)).isTrue();
    assertThat(server.writes).hasValue(0);
    roundTrip(other, noise(5000), 1, 2);
  }

  @ParameterizedTest
  @CsvSource({MockServer.CRASH + ", in mid-message", MockServer.NONSENSE + ", sent 0x48545450"})
  void aBrokenServerEndsItsClient(long offset, String why) throws Exception {
    Connection client = negotiate(SETTINGS);
    client.send(read(1, offset, 10));
    assertEnded(client, why);
  }

  @Test
  void anAbsentServerIsNamed() throws Exception {
    server.close();
    Connection client = connect(SETTINGS);
    client.send(Smb2.echo(0));
    assertEnded(client, "cannot reach the server at 127.0.0.1:" + server.address().getPort());
  }

  @Test
  void noiseNeverReachesTheServer() throws Exception {
    Connection client = connect(SETTINGS);
    client.send(ByteBuffer.wrap(noise(500)));
    assertEnded(client, "500 bytes that are no SMB message");
    assertThat(server.connections).hasValue(0);
  }

  @Test
  void aClientThatLeavesFreesItsServer() throws Exception {
    negotiate(SETTINGS).close();
    awaitLine("ended: the client closed the connection");
    assertThat(server.hangUps.tryAcquire(60, TimeUnit.SECONDS)).isTrue();
  }

  @Test
  void aClientThatLeavesIsNoticedEvenIfTheServerDoesNotRead() throws Exception {
    Connection client = negotiate(SETTINGS);
    var memory = offer(client, Arena.ofAuto().allocate(8 << 20), 1);
    client.send(read(1, MockServer.DEAF, 10));
    // Far more than the sockets hold, so that the last request stays unsent.
    for (int id = 2; id < 20; id++) {
      client.send(write(id, 0, 8 << 20, 1, memory));
    }
    assertThatThrownBy(() -> client.receive(Duration.ofSeconds(1)))
        .isInstanceOf(SocketTimeoutException.class);
    client.close();
    awaitLine("ended: ");
  }

  @Test
  void aClientThatDoesNotReadDelaysNeitherOthersNorTheEnd() throws Exception {
    Connection stalled = negotiate(SETTINGS.toBuilder().unreadLimit(1).build());
    ask(stalled, write(1, 0, noise(1_000_000)));
    for (int id = 2; id < 100; id++) {
      stalled.send(read(id, 0, 1_000_000));
    }
    List<Callable<Void>> others =
        IntStream.range(0, 8)
            .<Callable<Void>>mapToObj(i ->
                () -> {
                  roundTrip(negotiate(SETTINGS), noise(200_000 + i), 1 + i, 2);
                  return null;
                })
            .toList();
    try (var threads = Executors.newCachedThreadPool()) {
      for (var result : threads.invokeAll(others)) {
        result.get();
      }
    }
    gateway.close();
    assertThat(log).filteredOn(line -> line.contains("ended: the gateway is stopping")).hasSize(9);
    assertThat(log).anyMatch(line -> line.contains("closing was interrupted"));
  }

  @ParameterizedTest
  @CsvSource({"2, 9, limit of 2 clients is", "9, 2, limit of 2 clients on one host"})
  void clientsBeyondALimitAreTurnedAwayUntilOneLeaves(int all, int perHost, String why)
      throws Exception {
    gateway.close();
    gateway = gateway(new Gateway.Options(all, perHost));
    Connection first = negotiate(SETTINGS);
    Connection second = negotiate(SETTINGS);
    assertThatThrownBy(() -> connect(SETTINGS)).isInstanceOf(ConnectException.class);
    awaitLine(why);
    roundTrip(second, noise(100), 1, 1);
    first.close();
    awaitLine("ended: the client closed");
    roundTrip(negotiate(SETTINGS), noise(100), 1, 1);
  }

  @Test
  void aClientThatDoesNotLogOnIsDisconnected() throws Exception {
    gateway.close();
    gateway = gateway(new Gateway.Options(9, 9, Duration.ofSeconds(1), false));
    Connection user = negotiate(SETTINGS);
    ask(user, Smb2.request(Smb2.SESSION_SETUP, 1, 25, 25));
    Connection silent = connect(SETTINGS);
    assertEnded(negotiate(SETTINGS), "has not logged on");
    assertEnded(silent, "has not logged on");
    roundTrip(user, noise(100), 1, 1);
  }

  @Test
  void anEncryptedOffloadedReadGetsNoAnswerAndCannotBeRepeatedForEver() throws Exception {
    for (int i = 0; i < 3; i++) {
      Connection client = negotiate(SETTINGS);
      assertThat(ask(client, Smb2.encrypted(52 + 113)).payload().remaining()).isEqualTo(5000);
      client.send(Smb2.encrypted(52 + 128));
      assertEnded(client, "encrypted READ");
    }
    assertThatThrownBy(() -> connect(SETTINGS)).isInstanceOf(ConnectException.class);
  }

  private Gateway gateway(Gateway.Options options) throws IOException {
    return Gateway.start(
        SmbDirect.on(fabric).with(Gateway.frugal(SETTINGS)),
        new InetSocketAddress("127.0.0.1", 0),
        server.address(),
        options,
        log::add);
  }

  private Connection connect(Settings settings) throws Exception {
    Connection client = SmbDirect.on(fabric).with(settings).connect(gateway.localAddress());
    clients.add(client);
    return client;
  }

  private Connection negotiate(Settings settings) throws Exception {
    Connection client = connect(settings);
    assertThat(ask(client, Smb2.request(Smb2.NEGOTIATE, 0, 36, 38)).payload())
        .isEqualTo(Smb2.negotiated(0x0311));
    return client;
  }

  private static Message ask(Connection client, ByteBuffer request) throws Exception {
    client.send(request, PATIENCE);
    return client.receive(PATIENCE);
  }

  private static void roundTrip(Connection client, byte[] data, int descriptors, int channel)
      throws Exception {
    MemorySegment back = Arena.ofAuto().allocate(data.length);
    var source = offer(client, Arena.ofAuto().allocateFrom(JAVA_BYTE, data), descriptors);
    var target = offer(client, back, descriptors);
    Message wrote = ask(client, write(1, 0, data.length, channel, source));
    Message read = ask(client, read(2, 0, data.length, channel, target));
    assertThat(wrote.payload()).isEqualTo(Smb2.writeResponse(1, data.length));
    assertThat(read.payload()).isEqualTo(Smb2.placed(2, data.length));
    assertThat(back.mismatch(MemorySegment.ofArray(data))).isEqualTo(-1);
    assertThat(wrote.invalidatedToken())
        .isEqualTo(channel == 2 ? token(source) : OptionalInt.empty());
    assertThat(read.invalidatedToken())
        .isEqualTo(channel == 2 ? token(target) : OptionalInt.empty());
  }

  /** Registers memory, and describes it in so many pieces. The first has a token of its own. */
  private static List<BufferDescriptor> offer(Connection client, MemorySegment memory, int pieces)
      throws IOException {
    Access[] access = {Access.REMOTE_READ, Access.REMOTE_WRITE, Access.REMOTE_INVALIDATE};
    int each = (int) memory.byteSize() / pieces;
    List<BufferDescriptor> all =
        new ArrayList<>(client.register(memory.asSlice(0, each), access).descriptors());
    BufferDescriptor whole = client.register(memory, access).descriptors().getFirst();
    for (int i = 1; i < pieces; i++) {
      int length = i < pieces - 1 ? each : whole.length() - i * each;
      all.add(new BufferDescriptor(whole.offset() + (long) i * each, whole.token(), length));
    }
    return all;
  }

  private static OptionalInt token(List<BufferDescriptor> descriptors) {
    return OptionalInt.of(descriptors.getFirst().token());
  }

  private static Message invalidating(ByteBuffer payload, List<BufferDescriptor> descriptors) {
    return new Message(payload, token(descriptors));
  }

  private void assertEnded(Connection client, String why) throws InterruptedException {
    assertThatThrownBy(() -> client.receive(PATIENCE))
        .isInstanceOf(IOException.class)
        .isNotInstanceOf(SocketTimeoutException.class);
    awaitLine(why);
  }

  private void awaitLine(String text) throws InterruptedException {
    List<String> seen = new ArrayList<>();
    while (seen.isEmpty() || !seen.getLast().contains(text)) {
      String line = log.poll(60, TimeUnit.SECONDS);
      assertThat(line).as("'%s' after %s", text, seen).isNotNull().doesNotContain("internal error");
      seen.add(line);
    }
  }
}
