package io.github.smbdirect.internal.fuzz;

import static io.github.smbdirect.internal.fuzz.Target.require;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Objects.requireNonNull;

import io.github.smbdirect.RawPeer;
import io.github.smbdirect.Settings;
import io.github.smbdirect.fabric.Acceptor;
import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Handshake;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.ObservedLink;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.driver.Driver;
import io.github.smbdirect.internal.driver.TraceWriter;
import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.Role;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.sim.SimFabric;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A peer's Sends, into an engine that echoes. The first piece picks the role and the schedule. The
 * engine must deliver only what was sent, come to an end, and leave a trace that clears it.
 */
final class EngineTarget implements Target {
  private static final InetSocketAddress ADDRESS =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 5445);
  private static final Handshake HANDSHAKE = new Handshake(4, 4, ByteBuffer.allocate(0));
  private static final Settings SETTINGS =
      Settings.builder().credits(4).maxReceiveSize(1024).maxFragmentedSize(131_072).build();
  private static final int DEPTH = 32;
  private static final int RECEIVE_SIZE = 1364;

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (byte role = 0; role < 2; role++) {
      seeds.add(
          Pieces.join(
              List.of(
                  new byte[] {role},
                  role == 0 ? RawPeer.request() : RawPeer.response(),
                  RawPeer.empty(10, 3, 0),
                  RawPeer.fragment(10, 0),
                  RawPeer.fragment(8, 5),
                  RawPeer.fragment(5, 0),
                  RawPeer.empty(2, 1, 1))));
    }
    return seeds;
  }

  @Override
  public boolean run(byte[] input) throws IOException {
    List<byte[]> pieces = Pieces.split(input);
    int choice = input.length == 0 ? 0 : input[0];
    Role role = (choice & 1) == 0 ? Role.LISTENER : Role.INITIATOR;
    List<byte[]> sends = pieces.subList(1, Math.min(pieces.size(), DEPTH));
    var trace = new ByteArrayOutputStream();
    List<ByteBuffer> delivered = new ArrayList<>();
    var fabric = new SimFabric(choice);
    try (Arena arena = Arena.ofConfined();
        Acceptor acceptor = fabric.listen(ADDRESS)) {
      Link first = fabric.open(ADDRESS, Duration.ZERO);
      Driver driver;
      ObservedLink peer;
      if (role == Role.INITIATOR) {
        driver = started(role, first, trace);
        peer = prepared(acceptor.nextRequest(Duration.ZERO), arena);
        peer.link.accept(HANDSHAKE);
      } else {
        peer = prepared(first, arena);
        first.connect(HANDSHAKE);
        driver = started(role, acceptor.nextRequest(Duration.ZERO), trace);
      }
      try (peer) {
        converse(driver, peer, sends, arena, delivered);
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    List<ByteBuffer> sent = reassembled(sends);
    require(
        delivered.equals(sent.subList(0, Math.min(sent.size(), delivered.size()))),
        "what is delivered is what was sent");
    requireCleared(role == Role.INITIATOR ? Side.INITIATOR : Side.LISTENER, trace.toByteArray());
    return !delivered.isEmpty();
  }

  private static void converse(
      Driver driver, ObservedLink peer, List<byte[]> sends, Arena arena, List<ByteBuffer> delivered)
      throws IOException {
    settle(driver, peer, delivered);
    for (int i = 0; i < sends.size() && !peer.broken(); i++) {
      byte[] send = sends.get(i);
      MemorySegment bytes = arena.allocate(send.length + 1).copyFrom(MemorySegment.ofArray(send));
      Region region = peer.link.register(bytes, Set.of());
      peer.link.postSend(DEPTH + i, region, 0, send.length, Link.NO_TOKEN);
      // Some arrive in a burst, which is how a peer overdraws its credits.
      if (i == 0 || send.length % 4 != 3) {
        settle(driver, peer, delivered);
      }
    }
    settle(driver, peer, delivered);
    for (int timers = 0; !driver.engine().destroyed(); timers++) {
      require(timers < 10, "a peer that falls silent is given up");
      driver.at(driver.engine().deadline());
      settle(driver, peer, delivered);
    }
  }

  private static void settle(Driver driver, ObservedLink peer, List<ByteBuffer> delivered)
      throws IOException {
    Engine engine = driver.engine();
    for (int turns = 0, quiet = 0; quiet < 2 && !engine.destroyed(); turns++) {
      require(turns < 10_000, "the engine comes to rest");
      quiet = (peer.link.poll(peer) > 0) | driver.turn() ? 0 : quiet + 1;
      while (engine.receiver().hasMessage()) {
        byte[] message = new byte[engine.receiver().nextLength()];
        engine.receiver().consume(ByteBuffer.wrap(message));
        delivered.add(ByteBuffer.wrap(message));
        if (engine.open()) {
          engine.sender().queue(ByteBuffer.wrap(message), Link.NO_TOKEN);
        }
      }
    }
  }

  /** Reads the payloads as MS-SMBD 2.2.3 lays them out, up to the first that lies outside. */
  private static List<ByteBuffer> reassembled(List<byte[]> sends) {
    List<ByteBuffer> messages = new ArrayList<>();
    var message = new ByteArrayOutputStream();
    for (byte[] send : sends.stream().skip(1).takeWhile(send -> send.length >= 20).toList()) {
      ByteBuffer header = ByteBuffer.wrap(send).order(LITTLE_ENDIAN);
      int offset = header.getInt(12);
      int length = header.getInt(16);
      if (offset < 0 || length < 0 || (long) offset + length > send.length) {
        break;
      }
      message.write(send, offset, length);
      if (header.getInt(8) == 0 && message.size() > 0) {
        messages.add(ByteBuffer.wrap(message.toByteArray()));
        message.reset();
      }
    }
    return messages;
  }

  private static void requireCleared(Side own, byte[] trace) throws IOException {
    Report report = Evidence.judge(List.of(trace)).orElseThrow();
    if (report.verdict() == Verdict.INCONCLUSIVE
        || report.findings().stream().anyMatch(finding -> finding.side() == own)) {
      throw new AssertionError(String.join("\n", TextReport.lines(report)));
    }
  }

  private static Driver started(Role role, Link link, ByteArrayOutputStream trace)
      throws IOException {
    var driver = new Driver(role, link, SETTINGS, new TraceWriter(trace, "sim", null));
    driver.start();
    return driver;
  }

  private static ObservedLink prepared(Link link, Arena arena) throws IOException {
    requireNonNull(link).createQueues(DEPTH, DEPTH);
    Region inbox = link.register(arena.allocate(RECEIVE_SIZE), Set.of(Access.LOCAL_WRITE));
    for (int id = 0; id < DEPTH; id++) {
      link.postReceive(id, inbox, 0, RECEIVE_SIZE);
    }
    return new ObservedLink(link, Duration.ZERO);
  }
}
