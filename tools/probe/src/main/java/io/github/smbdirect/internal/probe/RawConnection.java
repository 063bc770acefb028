package io.github.smbdirect.internal.probe;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.github.smbdirect.BufferDescriptor;
import io.github.smbdirect.fabric.Acceptor;
import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.fabric.Handshake;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.LinkEvents;
import io.github.smbdirect.fabric.LinkFailure;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.protocol.RawSend;
import io.github.smbdirect.internal.wire.ReadDepths;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An RDMA connection that sends exactly the bytes that it is given, one Send at a time. A receive
 * is posted again when its message is taken. For one thread.
 */
public final class RawConnection implements AutoCloseable {
  static final int LARGEST_SEND = 16_384;

  /** Far more, and far larger, than the probe offers, so that an excess is seen and not fatal. */
  private static final Room PROBE_ROOM = new Room(128, 4096, LARGEST_SEND, 16);

  private static final int SEND_ID = -1;
  private static final long SECOND = 1_000_000_000;

  /** What this end has room for. */
  public record Room(int receives, int receiveSize, int largestSend, int readDepth) {}

  /** A Send, and the token that it invalidated or {@link Link#NO_TOKEN}. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Message(byte[] bytes, long token) implements RawSend {
    @Override
    public long length() {
      return bytes.length;
    }

    @Override
    public ByteBuffer captured() {
      return ByteBuffer.wrap(bytes);
    }

    @Override
    public OptionalInt invalidated() {
      return token == Link.NO_TOKEN ? OptionalInt.empty() : OptionalInt.of((int) token);
    }
  }

  private record Arrival(int slot, int length, long token) {}

  /** No timer of the listener's can have started before this. */
  final long openedAt;

  /** Whether this end is the initiator. */
  final boolean initiator;

  /** What reports call the other end. */
  final String peer;

  private final Link link;
  private final Room room;
  private final Clock clock;
  private final Duration patience;
  private final Arena arena = Arena.ofShared();
  private final MemorySegment memory;
  private final Deque<Arrival> arrivals = new ArrayDeque<>();
  private final Events events = new Events();
  private @Nullable Region region;
  private @Nullable String connectFailure;
  private boolean established;
  private boolean sending;
  private @Nullable String violation;
  private boolean down;
  private boolean drained;
  private int posted;
  private long downAt;
  private long sentAt;
  private long lookedAt;
  private long stall;
  private long stallEndedAt;

  /** Takes over a link that is not connected yet. */
  public RawConnection(Link link, boolean initiator, Room room, Clock clock, Duration patience) {
    this.link = link;
    this.initiator = initiator;
    this.room = room;
    this.clock = clock;
    this.patience = patience;
    peer = initiator ? "listener" : "initiator";
    memory = arena.allocate(offsetOf(room.receives) + room.largestSend);
    openedAt = clock.now();
    lookedAt = openedAt;
    stallEndedAt = openedAt;
  }

  /**
   * Connects, or takes an initiator's next connection.
   *
   * @throws ConnectException if the listener is absent, refuses or stays silent
   */
  static RawConnection connect(Target target) throws IOException {
    return connect(target, target.timing().patience());
  }

  static RawConnection connect(Target target, Duration patience) throws IOException {
    Link link;
    try {
      Acceptor calls = target.calls();
      link =
          calls == null
              ? target.fabric().open(target.address(), patience)
              : calls.nextRequest(patience);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
    if (link == null) {
      throw new ConnectException("no connection came within " + Timing.show(patience));
    }
    var wire = new RawConnection(link, !target.isInitiator(), PROBE_ROOM, Clock.REAL, patience);
    try {
      wire.start();
      wire.awaitEstablished();
      return wire;
    } catch (IOException | RuntimeException e) {
      wire.close();
      throw e;
    }
  }

  /** Posts every receive, and connects or accepts. */
  public void start() throws IOException {
    Device device = link.device();
    link.createQueues(1, room.receives);
    region = link.register(memory, Set.of(Access.LOCAL_WRITE));
    for (int slot = 0; slot < room.receives; slot++) {
      post(slot);
    }
    var depths =
        new ReadDepths(
            Math.min(room.readDepth, device.maxInboundReads()),
            Math.min(room.readDepth, device.maxOutboundReads()));
    if (initiator) {
      link.connect(depths.offer(device.iwarp()));
      return;
    }
    Handshake reply = depths.reply(link.request(), device.iwarp());
    if (reply == null) {
      throw new Failure("the initiator's IRD or ORD leaves a Read depth of 0");
    }
    link.accept(reply);
  }

  /**
   * Waits until the connection is up.
   *
   * @throws ConnectException if the peer is absent, refuses or stays silent
   */
  public void awaitEstablished() throws IOException {
    if (!poll(() -> established || connectFailure != null, deadline())) {
      throw new ConnectException("no answer within " + Timing.show(patience));
    }
    if (!established) {
      throw new ConnectException(connectFailure);
    }
  }

  void send(byte[] message) throws IOException {
    send(new Message(message, Link.NO_TOKEN));
  }

  /** Sends one message. If that breaks the connection, the next call says so. */
  public void send(Message message) throws IOException {
    if (down) {
      throw ending();
    }
    long offset = offsetOf(room.receives);
    memory.asSlice(offset).copyFrom(MemorySegment.ofArray(message.bytes));
    sentAt = clock.now();
    sending = true;
    link.postSend(SEND_ID, requireNonNull(region), offset, message.bytes.length, message.token);
    if (!poll(() -> !sending || down, deadline())) {
      throw new Failure(
          "the %s's side did not take a Send within %s".formatted(peer, Timing.show(patience)));
    }
  }

  /** Like {@link #take}, for the bytes alone. */
  byte @Nullable [] receive(long deadline) throws IOException {
    Message message = take(deadline);
    return message == null ? null : message.bytes;
  }

  /**
   * Returns the next message, or null at the deadline.
   *
   * @throws Failure.Dropped once all that came before the connection's end has been returned
   */
  public @Nullable Message take(long deadline) throws IOException {
    poll(() -> !arrivals.isEmpty() || down, deadline);
    if (down && !drained) {
      // A message can complete after the event that reports the end.
      drained = true;
      link.drain();
      poll(() -> posted == 0, deadline());
    }
    Arrival arrival = arrivals.poll();
    if (arrival == null) {
      if (down) {
        throw ending();
      }
      return null;
    }
    byte[] bytes = memory.asSlice(offsetOf(arrival.slot), arrival.length).toArray(JAVA_BYTE);
    if (!down) {
      post(arrival.slot);
    }
    return new Message(bytes, arrival.token);
  }

  /** Returns when the last Send began. */
  long sentAt() {
    return sentAt;
  }

  /** Returns when the connection was found to be over. */
  long downAt() {
    return downAt;
  }

  /** Returns the time from the last Send to the end. */
  long silenceBeforeDrop() {
    return downAt - sentAt;
  }

  /** Returns the time from opening to the end. */
  long lifetime() {
    return downAt - openedAt;
  }

  /** Returns by how much a busy machine may have delayed the news of what has just arrived. */
  long recentStall() {
    return look() - stallEndedAt < SECOND ? stall : 0;
  }

  /** Returns zeroed memory that lives as long as the connection. */
  public MemorySegment allocate(int bytes) {
    return arena.allocate(bytes);
  }

  public BufferDescriptor expose(MemorySegment part, Set<Access> access) throws IOException {
    Region exposed = link.register(part, access);
    return new BufferDescriptor(exposed.address(), exposed.token(), (int) part.byteSize());
  }

  @Override
  public void close() {
    try {
      link.disconnect();
    } catch (IOException _) {
      // Closing the link ends the connection too.
    }
    link.close();
    arena.close();
  }

  /** A connection that this end had to break is no drop by the peer. */
  private Failure ending() {
    return violation == null ? new Failure.Dropped(peer) : new Failure(violation);
  }

  private long deadline() {
    return clock.now() + patience.toNanos();
  }

  private long offsetOf(int slot) {
    return (long) slot * room.receiveSize;
  }

  private long look() {
    long now = clock.now();
    if (now - lookedAt > 2 * Clock.LONGEST_SLEEP_NANOS) {
      stall = now - lookedAt;
      stallEndedAt = now;
    }
    lookedAt = now;
    return now;
  }

  private void post(int slot) throws IOException {
    link.postReceive(slot, requireNonNull(region), offsetOf(slot), room.receiveSize);
    posted++;
  }

  private boolean poll(BooleanSupplier done, long deadline) throws IOException {
    while (!done.getAsBoolean()) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException("interrupted");
      }
      // The time is read first, so that a stall of this thread is not taken for the peer's.
      long left = deadline - look();
      int found = link.poll(events);
      look();
      if (found == 0) {
        if (left <= 0) {
          return false;
        }
        clock.await(link, left);
      }
    }
    return true;
  }

  private final class Events implements LinkEvents {
    @Override
    public void established(Handshake peer) {
      established = true;
    }

    @Override
    public void connectFailed(String cause) {
      connectFailure = cause;
    }

    @Override
    public void failed(LinkFailure failure) {
      if (failure.kind() == LinkFailure.Kind.TERMINATE_SENT) {
        violation = failure.detail();
      }
      LinkEvents.super.failed(failure);
    }

    @Override
    public void disconnected() {
      if (!down) {
        down = true;
        downAt = clock.now();
      }
    }

    @Override
    public void completed(long id, CompletionStatus status, int length, long invalidatedToken) {
      if (id == SEND_ID) {
        sending = false;
      } else {
        posted--;
      }
      if (status != CompletionStatus.SUCCESS) {
        if (status == CompletionStatus.LOCAL_LENGTH_ERROR) {
          violation = "the " + peer + " sent a message of over " + room.receiveSize + " bytes";
        } else if (id != SEND_ID && status != CompletionStatus.FLUSHED && violation == null) {
          violation = "a Send of the " + peer + "'s failed here with " + status;
        }
        disconnected();
      } else if (id != SEND_ID) {
        arrivals.add(new Arrival((int) id, length, invalidatedToken));
      }
    }
  }
}
