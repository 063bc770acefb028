package io.github.smbdirect.internal.explore;

import static io.github.smbdirect.fabric.Link.NO_TOKEN;
import static java.util.Objects.requireNonNull;

import io.github.smbdirect.BufferDescriptor;
import io.github.smbdirect.Settings;
import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.internal.driver.Driver;
import io.github.smbdirect.internal.engine.Agreement;
import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.Policy;
import io.github.smbdirect.internal.engine.Transfer;
import io.github.smbdirect.internal.probe.RawConnection;
import io.github.smbdirect.internal.protocol.WireMessage;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.wire.DescriptorCursor;
import io.github.smbdirect.internal.wire.RemoteBuffer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The program on our own engine. It knows what the peer has sent and the peer knows what it has, so
 * every byte and token is compared in both directions.
 */
final class EngineProgram implements UpperLayer {
  private static final int LONGEST_MESSAGE = 300_000;
  private static final int MOST_FRAGMENTS = 600;
  private static final int LONGEST_TRANSFER = 100_000;

  /** The engine's least MaxReceiveSize, behind which the peer's Sends may be smaller still. */
  private static final int SMALL_SEND = 128;

  private record Moving(Transfer transfer, MemorySegment local, MemorySegment remote) {}

  private final Dice contents;
  private final Device device;
  private final Settings settings;
  private final Arena arena;
  private final Queue<RawConnection.Message> unread = new ArrayDeque<>();
  private final Queue<RawConnection.Message> unwritten = new ArrayDeque<>();
  private final Queue<RawConnection.Message> underWay = new ArrayDeque<>();
  private final Queue<Moving> moving = new ArrayDeque<>();
  private @Nullable Driver driver;
  private long startedAt;
  private long readerWakes;
  private boolean paused;
  private boolean closeWanted;

  EngineProgram(Dice contents, Device device, Settings settings, Arena arena) {
    this.settings = settings;
    this.contents = contents;
    this.device = device;
    this.arena = arena;
  }

  void runOn(Driver started, long time) {
    driver = started;
    startedAt = time;
  }

  /** While the reader pauses, a message often brings the unread bytes to one of their bounds. */
  @Override
  public byte[] compose(int length) {
    if (!paused || contents.oneIn(4)) {
      return contents.noise(length);
    }
    long held =
        Policy.MESSAGE_OVERHEAD
            + unread.stream().mapToLong(m -> m.bytes().length + Policy.MESSAGE_OVERHEAD).sum();
    long bound =
        held < settings.unreadLimit() && contents.oneIn(2)
            ? settings.unreadLimit()
            : settings.unreadCap();
    long aimed =
        Math.clamp(bound - held + contents.oneOf(-1, 0, 0, 1), 1, settings.maxFragmentedSize());
    int room = requireNonNull(engine().agreement()).maxReceiveSize() - SMALL_SEND;
    return contents.noise(
        aimed <= Math.max(SMALL_SEND, MOST_FRAGMENTS * room) ? (int) aimed : length);
  }

  @Override
  public long token() throws IOException {
    if (!device.invalidation() || !engine().open()) {
      return NO_TOKEN;
    }
    var exposed =
        requireNonNull(driver)
            .regions()
            .expose(arena.allocate(1), Set.of(Access.REMOTE_READ, Access.REMOTE_INVALIDATE));
    return Integer.toUnsignedLong(exposed.descriptors().getFirst().token());
  }

  @Override
  public void sent(RawConnection.Message message) {
    unread.add(message);
  }

  @Override
  public void received(RawConnection.Message message) throws IOException {
    compare(underWay.poll(), message, "The peer got");
  }

  @Override
  public Optional<String> awaited() {
    return !unwritten.isEmpty() || !underWay.isEmpty()
        ? Optional.of("a message that the far end's program had sent")
        : !moving.isEmpty()
            ? Optional.of("an RDMA transfer to end")
            : unread.isEmpty() || closeWanted
                ? Optional.empty()
                : Optional.of("its message to be handed up");
  }

  long readerWakes() {
    return readerWakes;
  }

  long alarm(long now) {
    return readerWakes > now ? readerWakes : Engine.NEVER;
  }

  void wake() {
    readerWakes = 0;
  }

  boolean perform(Move move, RawConnection wire, Transcript transcript, long now)
      throws IOException {
    var dice = new Dice(move.seed());
    for (int done = 0; done < move.count() && engine().open(); done++) {
      switch (move.kind()) {
        case FAR_SEND -> unwritten.add(message(move, wire, dice));
        case FAR_RDMA -> transfer(wire, transcript, dice);
        case FAR_PAUSE -> {
          long nanos = Duration.ofMillis(dice.between(1, 300_000)).toNanos();
          transcript.note("the far end's reader stops for " + Text.duration(nanos));
          readerWakes = now + nanos;
          paused = true;
        }
        default -> closeWanted = true;
      }
    }
    return true;
  }

  /** Reads, writes, reaps and closes, once each if it can. Tells whether it did anything. */
  boolean step(long now) throws IOException {
    Engine engine = engine();
    if (engine.closing() && engine.receiver().hasMessage()) {
      throw Symptom.Kind.DELIVERY.seen("The engine kept a message for a program that had closed.");
    }
    paused = now < readerWakes;
    boolean reads = !paused && engine.receiver().hasMessage();
    if (reads) {
      long token = engine.receiver().nextToken();
      byte[] payload = new byte[engine.receiver().nextLength()];
      engine.receiver().consume(ByteBuffer.wrap(payload));
      compare(unread.poll(), new RawConnection.Message(payload, token), "The far end handed up");
    }
    RawConnection.Message next = unwritten.peek();
    boolean writes =
        next != null && engine.open() && engine.sender().hasRoomFor(next.bytes().length);
    if (writes) {
      underWay.add(unwritten.remove());
      engine.sender().queue(ByteBuffer.wrap(next.bytes()), next.token());
    }
    boolean closes = closeWanted && engine.open() && unwritten.isEmpty() && moving.isEmpty();
    if (closes) {
      engine.close(now - startedAt);
    }
    return reap() || reads || writes || closes;
  }

  /** Checks that a far end which closed left nothing out for a peer that kept granting. */
  void checkAllSent() throws Symptom.Seen {
    if (!underWay.isEmpty()) {
      throw Symptom.Kind.DELIVERY.seen(
          "The far end closed with " + Text.count(underWay.size(), "message") + " unsent.");
    }
  }

  /** What has arrived must be handed up, however soon the connection then ended. */
  void checkAllRead() throws Symptom.Seen {
    if (!engine().closing() && !unread.isEmpty()) {
      throw Symptom.Kind.DELIVERY.seen(
          "The far end never handed up "
              + Text.count(unread.size(), "message")
              + " that had arrived.");
    }
  }

  private RawConnection.Message message(Move move, RawConnection wire, Dice dice)
      throws IOException {
    Agreement sizes = requireNonNull(engine().agreement());
    int room = sizes.maxSendSize() - WireMessage.USUAL_OFFSET;
    int longest =
        Math.min(sizes.maxFragmentedSendSize(), Math.min(LONGEST_MESSAGE, MOST_FRAGMENTS * room));
    int length =
        move.count() < 4 && dice.oneIn(4)
            ? dice.between(1, longest)
            : dice.oneIn(2)
                ? dice.between(1, room)
                : dice.between(1, 3) * room + dice.oneOf(-1, 0, 1);
    long token = NO_TOKEN;
    if (device.invalidation() && dice.oneIn(4)) {
      token =
          Integer.toUnsignedLong(
              wire.expose(wire.allocate(1), Set.of(Access.REMOTE_INVALIDATE)).token());
    }
    return new RawConnection.Message(dice.noise(length), token);
  }

  private void transfer(RawConnection wire, Transcript transcript, Dice dice) throws IOException {
    int longest =
        Math.min(LONGEST_TRANSFER, requireNonNull(engine().agreement()).maxReadWriteSize());
    if (longest == 0) {
      return;
    }
    boolean read = dice.oneIn(2);
    int length = dice.between(1, longest);
    int margin = dice.between(0, length);
    MemorySegment local =
        arena.allocate(length).copyFrom(MemorySegment.ofArray(dice.noise(length)));
    int size = margin + length + margin;
    MemorySegment remote = wire.allocate(size).copyFrom(MemorySegment.ofArray(dice.noise(size)));
    List<RemoteBuffer> descriptors = new ArrayList<>();
    long pieces = Math.min(size, dice.oneOf(1, 2, 17, 40));
    for (int i = 0; i < pieces; i++) {
      long start = size * (long) i / pieces;
      MemorySegment piece = remote.asSlice(start, size * (i + 1L) / pieces - start);
      BufferDescriptor exposed =
          wire.expose(piece, Set.of(read ? Access.REMOTE_READ : Access.REMOTE_WRITE));
      descriptors.add(new RemoteBuffer(exposed.offset(), exposed.token(), exposed.length()));
    }
    transcript.note(
        "the far end %s %s through %s"
            .formatted(
                read ? "reads" : "writes",
                Text.count(length, "byte"),
                Text.count(pieces, "descriptor")));
    Transfer transfer =
        requireNonNull(driver)
            .regions()
            .begin(read, local, new DescriptorCursor(descriptors, margin, length));
    moving.add(new Moving(transfer, local, remote.asSlice(margin, length)));
  }

  private boolean reap() throws IOException {
    Moving oldest = moving.peek();
    if (oldest == null || !oldest.transfer().succeeded()) {
      return false;
    }
    moving.remove();
    long difference =
        oldest.remote().scope().isAlive() ? oldest.local().mismatch(oldest.remote()) : -1;
    if (difference >= 0) {
      throw Symptom.Kind.DELIVERY.seen("An RDMA transfer differs at byte " + difference + ".");
    }
    requireNonNull(driver).regions().finish(oldest.transfer());
    return true;
  }

  private static void compare(
      RawConnection.@Nullable Message sent, RawConnection.Message got, String who)
      throws Symptom.Seen {
    if (sent == null || sent.token() != got.token() || !Arrays.equals(sent.bytes(), got.bytes())) {
      int difference = sent == null ? -1 : Arrays.mismatch(sent.bytes(), got.bytes());
      throw Symptom.Kind.DELIVERY.seen(
          "%s %s, where %s had been sent.%s"
              .formatted(
                  who,
                  describe(got),
                  sent == null ? "nothing" : describe(sent),
                  difference < 0 ? "" : " They differ at byte " + difference + "."));
    }
  }

  private static String describe(RawConnection.Message message) {
    return Text.count(message.bytes().length, "byte")
        + (message.token() == NO_TOKEN
            ? " without a token"
            : " with the token 0x%08X".formatted(message.token()));
  }

  private Engine engine() {
    return requireNonNull(driver).engine();
  }
}
