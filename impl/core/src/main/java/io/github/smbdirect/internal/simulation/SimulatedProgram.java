package io.github.smbdirect.internal.simulation;

import static io.github.smbdirect.fabric.Access.REMOTE_INVALIDATE;
import static io.github.smbdirect.fabric.Access.REMOTE_READ;
import static io.github.smbdirect.fabric.Access.REMOTE_WRITE;
import static io.github.smbdirect.fabric.Link.NO_TOKEN;

import io.github.smbdirect.internal.driver.Driver;
import io.github.smbdirect.internal.driver.Regions.Exposed;
import io.github.smbdirect.internal.engine.EndReason;
import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.Transfer;
import io.github.smbdirect.internal.wire.DescriptorCursor;
import io.github.smbdirect.internal.wire.RemoteBuffer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The program at one end of a simulated run. Each method takes one step if it can, and tells
 * whether it did. Descriptors and expectations pass between the two programs directly, not as
 * messages.
 */
final class SimulatedProgram {
  private record Sent(long contentSeed, int length, long token, @Nullable Exposed invalidated) {}

  private record Moving(
      Transfer transfer, MemorySegment local, MemorySegment remote, List<Exposed> exposed) {}

  final Driver driver;
  final Engine engine;

  private final Scenario.End script;
  private final SplittableRandom contents;
  private final Arena arena;
  private final List<String> defects;
  private final Queue<Sent> expected = new ArrayDeque<>();
  private final Queue<Moving> moving = new ArrayDeque<>();
  private int nextAction;
  private long writerSleepsUntil;
  private long readerSleepsUntil;
  private long pausedAt = -1;
  private long received;
  private long bytesReceived;

  SimulatedProgram(
      Driver driver, Scenario.End script, long contentSeed, Arena arena, List<String> defects) {
    this.driver = driver;
    this.script = script;
    this.arena = arena;
    this.defects = defects;
    engine = driver.engine();
    contents = new SplittableRandom(contentSeed);
  }

  /** Returns when the writer or the reader next wakes, if that is after {@code now}. */
  long alarm(long now) {
    return Math.min(
        writerSleepsUntil > now ? writerSleepsUntil : Engine.NEVER,
        readerSleepsUntil > now ? readerSleepsUntil : Engine.NEVER);
  }

  /** Tells whether the program is over, and all that the peer has sent so far is read. */
  boolean idle(long now) {
    return finished() && expected.isEmpty() && now >= writerSleepsUntil;
  }

  /**
   * Returns a number that grows as the program or its payload gets on, and for no empty message.
   */
  long progress() {
    return nextAction + received + engine.sender().progress() + engine.transfers().succeeded();
  }

  boolean write(SimulatedProgram peer, long now) {
    if (nextAction == script.program().size() || now < writerSleepsUntil || !engine.open()) {
      return false;
    }
    try {
      boolean done =
          switch (script.program().get(nextAction)) {
            case Scenario.Send send -> send(send, peer);
            case Scenario.Rdma rdma -> peer.engine.open() && begin(rdma, peer);
            case Scenario.Idle idle -> {
              writerSleepsUntil = now + idle.time().toNanos();
              yield true;
            }
            case Scenario.Await await -> received >= await.messages();
            case Scenario.Close _ -> close(now);
          };
      if (!done) {
        return false;
      }
      nextAction++;
    } catch (IOException e) {
      giveUp(e);
    }
    engine.advance(now);
    return true;
  }

  boolean read(long now) {
    if (pausedAt != received) {
      pausedAt = received;
      for (Scenario.Pause pause : script.pauses()) {
        if (pause.messages() == received) {
          readerSleepsUntil = Math.max(readerSleepsUntil, now + pause.time().toNanos());
        }
      }
    }
    if (now < readerSleepsUntil || !engine.receiver().hasMessage()) {
      return false;
    }
    long token = engine.receiver().nextToken();
    byte[] payload = new byte[engine.receiver().nextLength()];
    engine.receiver().consume(ByteBuffer.wrap(payload));
    received++;
    bytesReceived += payload.length;
    Sent sent = expected.poll();
    if (sent == null
        || sent.token() != token
        || !Arrays.equals(payload, noise(sent.contentSeed(), sent.length()))) {
      defects.add("message " + received + " is not what was sent");
    } else if (sent.invalidated() != null) {
      withdraw(sent.invalidated());
    }
    engine.advance(now);
    return true;
  }

  /** Checks and releases the oldest transfer, if it has succeeded. */
  boolean reap(SimulatedProgram peer) {
    Moving oldest = moving.peek();
    if (oldest == null || !oldest.transfer().succeeded()) {
      return false;
    }
    moving.remove();
    long difference = oldest.local().mismatch(oldest.remote());
    if (difference >= 0) {
      defects.add("an RDMA transfer differs at byte " + difference);
    }
    oldest.exposed().forEach(peer::withdraw);
    try {
      driver.regions().finish(oldest.transfer());
    } catch (IOException e) {
      giveUp(e);
    }
    return true;
  }

  boolean close(long now) {
    engine.close(now);
    engine.advance(now);
    return true;
  }

  Outcome.End outcome() {
    return new Outcome.End(
        true,
        finished() && engine.agreement() != null,
        engine.sender().queued(),
        received,
        bytesReceived,
        engine.transfers().succeeded(),
        Objects.requireNonNull(engine.endReason()));
  }

  private boolean finished() {
    return nextAction == script.program().size() && moving.isEmpty();
  }

  private boolean send(Scenario.Send send, SimulatedProgram peer) throws IOException {
    int limit = Objects.requireNonNull(engine.agreement()).maxFragmentedSendSize();
    if (send.length() < 1 || send.length() > limit) {
      throw new IllegalArgumentException(send + " is outside 1 to " + limit + " bytes");
    }
    if (!engine.sender().hasRoomFor(send.length())
        || (send.invalidating() && !peer.engine.open())) {
      return false;
    }
    Exposed target = null;
    long token = NO_TOKEN;
    if (send.invalidating()) {
      target = peer.driver.regions().expose(memory(1), Set.of(REMOTE_READ, REMOTE_INVALIDATE));
      token = Integer.toUnsignedLong(target.descriptors().getFirst().token());
    }
    var sent = new Sent(contents.nextLong(), send.length(), token, target);
    peer.expected.add(sent);
    engine.sender().queue(ByteBuffer.wrap(noise(sent.contentSeed(), sent.length())), token);
    return true;
  }

  private boolean begin(Scenario.Rdma rdma, SimulatedProgram peer) throws IOException {
    int margin = contents.nextInt(rdma.length());
    MemorySegment local = memory(rdma.length());
    MemorySegment remote = memory(margin + rdma.length() + margin);
    List<Exposed> exposed = new ArrayList<>();
    List<RemoteBuffer> descriptors = new ArrayList<>();
    for (int i = 0; i < rdma.pieces(); i++) {
      long start = remote.byteSize() * i / rdma.pieces();
      long end = remote.byteSize() * (i + 1) / rdma.pieces();
      MemorySegment piece = remote.asSlice(start, end - start);
      exposed.add(
          peer.driver.regions().expose(piece, Set.of(rdma.read() ? REMOTE_READ : REMOTE_WRITE)));
      descriptors.addAll(exposed.getLast().descriptors());
    }
    var cursor = new DescriptorCursor(descriptors, margin, rdma.length());
    Transfer transfer = driver.regions().begin(rdma.read(), local, cursor);
    moving.add(new Moving(transfer, local, remote.asSlice(margin, rdma.length()), exposed));
    return true;
  }

  private void withdraw(Exposed exposed) {
    try {
      driver.regions().withdraw(exposed);
    } catch (IOException e) {
      giveUp(e);
    }
  }

  private void giveUp(IOException cause) {
    engine.fail(EndReason.Kind.ABANDONED.because("the program gave up: " + cause.getMessage()));
  }

  private MemorySegment memory(int length) {
    return arena
        .allocate(length)
        .copyFrom(MemorySegment.ofArray(noise(contents.nextLong(), length)));
  }

  private static byte[] noise(long seed, int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }
}
