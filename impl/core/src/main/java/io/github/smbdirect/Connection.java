package io.github.smbdirect;

import static io.github.smbdirect.Timeouts.FOREVER;
import static java.util.Objects.requireNonNull;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.internal.engine.Agreement;
import io.github.smbdirect.internal.engine.EndReason;
import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.Receiver;
import io.github.smbdirect.internal.engine.Sender;
import io.github.smbdirect.internal.support.Endpoints;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A negotiated SMB Direct connection. Any thread, virtual or not, may call any method at any time.
 *
 * <p>A call that runs out of time throws {@link SocketTimeoutException}; a time-out of zero does
 * not wait. Once the connection has ended, calls throw an {@link IOException} that says why: {@link
 * ProtocolViolationException} if the peer broke a rule.
 */
public final class Connection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  private final Session session;
  private final Engine engine;
  private final RdmaCalls rdma;
  private final Parameters parameters;
  private final SendCalls sends;
  private final BooleanSupplier messageOrEnd;
  private long messagesReceived;
  private long bytesReceived;

  Connection(Session session) {
    this.session = session;
    engine = session.engine;
    rdma = session.rdma;
    messageOrEnd = () -> engine.receiver().hasMessage() || engine.closing();
    try (var _ = session.enter()) {
      Agreement sizes = requireNonNull(engine.agreement());
      parameters =
          new Parameters(
              sizes.maxSendSize(),
              sizes.maxReceiveSize(),
              sizes.maxFragmentedSendSize(),
              session.driver.policy().maxFragmentedSize(),
              sizes.maxReadWriteSize(),
              engine.transfers().readDepth(),
              Duration.ofNanos(session.driver.policy().keepaliveNanos()));
    }
    sends = new SendCalls(session, parameters.maxFragmentedSendSize());
    LOG.debug("{} negotiated {}", this, parameters);
  }

  /** Like {@link #send(ByteBuffer, Duration)}, with no time-out. */
  public void send(ByteBuffer message) throws IOException, InterruptedException {
    send(message, FOREVER);
  }

  /**
   * Queues a copy of the remaining bytes of {@code message} as one message, waiting for room if
   * need be, and moves the buffer to its limit. If it times out or is interrupted, nothing is sent.
   *
   * @throws IllegalArgumentException if the message is empty or above {@link
   *     Parameters#maxFragmentedSendSize}
   */
  public void send(ByteBuffer message, Duration timeout) throws IOException, InterruptedException {
    sends.send(message, Link.NO_TOKEN, timeout);
  }

  /** Like {@link #send(MessageParts, Duration)}, with no time-out. */
  public void send(MessageParts message) throws IOException, InterruptedException {
    send(message, FOREVER);
  }

  /** Like {@link #send(ByteBuffer, Duration)}, for a message that is gathered from pieces. */
  public void send(MessageParts message, Duration timeout)
      throws IOException, InterruptedException {
    sends.send(message, timeout);
  }

  /** Like {@link #sendInvalidating(ByteBuffer, int, Duration)}, with no time-out. */
  public void sendInvalidating(ByteBuffer message, int token)
      throws IOException, InterruptedException {
    sendInvalidating(message, token, FOREVER);
  }

  /**
   * Like {@link #send(ByteBuffer, Duration)}, and the message ends this end's access to the peer's
   * memory at {@code token}. That must have {@link Access#REMOTE_INVALIDATE}, or the connection
   * breaks.
   */
  public void sendInvalidating(ByteBuffer message, int token, Duration timeout)
      throws IOException, InterruptedException {
    sends.send(message, Integer.toUnsignedLong(token), timeout);
  }

  /** Like {@link #flush(Duration)}, with no time-out. */
  public void flush() throws IOException, InterruptedException {
    flush(FOREVER);
  }

  /** Waits until the device has finished sending every message queued before this call. */
  public void flush(Duration timeout) throws IOException, InterruptedException {
    sends.flush(timeout);
  }

  /** Like {@link #receive(Duration)}, with no time-out. */
  public Message receive() throws IOException, InterruptedException {
    return receive(FOREVER);
  }

  /**
   * Waits for the next message. Those that arrived before the connection ended come first.
   *
   * @throws EOFException if the peer closed between two messages, and all have been read
   */
  public Message receive(Duration timeout) throws IOException, InterruptedException {
    try (var _ = session.enterInterruptibly()) {
      ByteBuffer payload = ByteBuffer.allocate(awaitMessage(timeout));
      long token = take(payload);
      return new Message(
          payload.flip(),
          token == Link.NO_TOKEN ? OptionalInt.empty() : OptionalInt.of((int) token));
    }
  }

  /** Like {@link #receiveInto(ByteBuffer, Duration)}, with no time-out. */
  public int receiveInto(ByteBuffer buffer) throws IOException, InterruptedException {
    return receiveInto(buffer, FOREVER);
  }

  /**
   * Like {@link #receive(Duration)}, but allocates nothing. It puts the message at the buffer's
   * position, moves that on, and returns the length. {@link Registration#isInvalidated} tells of an
   * invalidation.
   *
   * @throws IllegalArgumentException if the message does not fit, which leaves it unread; room for
   *     {@link Parameters#maxFragmentedReceiveSize} is always enough
   */
  public int receiveInto(ByteBuffer buffer, Duration timeout)
      throws IOException, InterruptedException {
    try (var _ = session.enterInterruptibly()) {
      int length = awaitMessage(timeout);
      if (length > buffer.remaining()) {
        throw new IllegalArgumentException(
            "a message of %d bytes does not fit the %d that remain in the buffer"
                .formatted(length, buffer.remaining()));
      }
      var _ = take(buffer);
      return length;
    }
  }

  /**
   * Lets the peer reach {@code memory} with just these rights, until the registration or the
   * connection is closed. The memory must be native, not confined to a thread, and not freed before
   * then.
   */
  public Registration register(MemorySegment memory, Access... access) throws IOException {
    return rdma.register(memory, List.of(access));
  }

  /**
   * Registers {@code memory} once for this end's own Reads and Writes. Those whose local memory
   * lies inside it then start sooner. The peer gains no access. An iWARP adapter or siw takes a
   * Read only into memory that the peer may write, so there each Read still registers its own.
   */
  public PinnedMemory pin(MemorySegment memory) throws IOException {
    return rdma.pin(memory, false);
  }

  /**
   * Like {@link #pin}, and serves Reads on an iWARP adapter or siw too. There the peer can, after
   * the first Read, write anywhere in {@code memory} until the result is closed.
   */
  public PinnedMemory pinTrustingPeer(MemorySegment memory) throws IOException {
    return rdma.pin(memory, true);
  }

  /**
   * Starts what {@link #read(MemorySegment, List, long, Duration)} does, and returns at once. Any
   * number of transfers may be started. They begin in that order, as the device has room.
   */
  public Transfer startRead(MemorySegment local, List<BufferDescriptor> remote, long offset)
      throws IOException, InterruptedException {
    return rdma.start(true, local, remote, offset, false);
  }

  /**
   * Starts what {@link #write(MemorySegment, List, long, Duration)} does, on the terms of {@link
   * #startRead}. The data is in place before any message sent afterwards arrives. For that, a later
   * send on any thread waits until the device has taken all of this Write.
   */
  public Transfer startWrite(MemorySegment local, List<BufferDescriptor> remote, long offset)
      throws IOException, InterruptedException {
    return rdma.start(false, local, remote, offset, true);
  }

  /** Like {@link #read(MemorySegment, List, long, Duration)}, with no time-out. */
  public void read(MemorySegment local, List<BufferDescriptor> remote, long offset)
      throws IOException, InterruptedException {
    read(local, remote, offset, FOREVER);
  }

  /**
   * Fills {@code local} by RDMA Read, from {@code offset} in the peer's descriptors taken as one
   * range. The memory must be native and not confined to a thread. More than {@link
   * Parameters#maxReadWriteSize} is moved in several steps.
   *
   * <p>However the call ends, the device no longer touches {@code local}. To keep that promise, a
   * time-out or interrupt after the transfer has begun ends the connection.
   *
   * @throws IllegalArgumentException if the range is outside the descriptors
   */
  public void read(
      MemorySegment local, List<BufferDescriptor> remote, long offset, Duration timeout)
      throws IOException, InterruptedException {
    try (Transfer transfer = startRead(local, remote, offset)) {
      transfer.await(timeout);
    }
  }

  /** Like {@link #write(MemorySegment, List, long, Duration)}, with no time-out. */
  public void write(MemorySegment local, List<BufferDescriptor> remote, long offset)
      throws IOException, InterruptedException {
    write(local, remote, offset, FOREVER);
  }

  /**
   * Copies {@code local} to the peer by RDMA Write, on the terms of {@link #read(MemorySegment,
   * List, long, Duration)}. The data is in place before any message sent afterwards arrives.
   */
  public void write(
      MemorySegment local, List<BufferDescriptor> remote, long offset, Duration timeout)
      throws IOException, InterruptedException {
    // Other threads' messages need not wait for this one.
    try (Transfer transfer = rdma.start(false, local, remote, offset, false)) {
      transfer.await(timeout);
    }
  }

  /** Tells whether messages can still be sent. Those that have arrived can be read even if not. */
  public boolean isOpen() {
    try (var _ = session.enter()) {
      return engine.open();
    }
  }

  /** Returns what was negotiated. */
  public Parameters parameters() {
    return parameters;
  }

  /** Returns the counters as they are now. They can still be read once the connection has ended. */
  public Counters counters() {
    try (var _ = session.enter()) {
      Sender sender = engine.sender();
      return new Counters(
          engine.sendCredits(),
          engine.receiveCredits(),
          sender.queued(),
          sends.bytesSent,
          sender.queued() - sender.completed(),
          messagesReceived,
          bytesReceived,
          engine.receiver().delivered() - messagesReceived,
          rdma.bytesRead,
          rdma.bytesWritten);
    }
  }

  /** Returns the device that carries this connection. */
  public Device device() {
    return session.device;
  }

  /** Returns this end's address. */
  public InetSocketAddress localAddress() {
    return session.localAddress;
  }

  /** Returns the peer's address. */
  public InetSocketAddress remoteAddress() {
    return session.remoteAddress;
  }

  /**
   * Sends what is queued, disconnects and frees everything. Unread messages are dropped. It waits
   * as long as the queue moves, and gives up once that has stood still for {@link
   * Settings#lingerTimeout}; call {@link #flush} first to wait through any pause. An interrupt cuts
   * the wait short.
   *
   * @throws IOException after closing, from the first call only, if a queued message may not have
   *     arrived or the trace is incomplete
   */
  @Override
  public void close() throws IOException {
    try (var _ = session.enter()) {
      boolean first = !engine.closing();
      engine.close(session.now());
      session.advance();
      try {
        session.await(FOREVER, "close", () -> false);
      } catch (InterruptedException e) {
        session.abort("closing was interrupted");
        session.awaitOver();
        Thread.currentThread().interrupt();
      }
      if (first) {
        if (LOG.isDebugEnabled()) {
          LOG.debug("{} ended ({}) with {}", this, session.failure().getMessage(), counters());
        }
        reportLosses();
      }
    }
  }

  /** Names the two addresses, this end's first. */
  @Override
  public String toString() {
    return Endpoints.show(localAddress()) + " <-> " + Endpoints.show(remoteAddress());
  }

  private void reportLosses() throws IOException {
    IOException trace = session.driver.traceFailure();
    long unconfirmed = engine.sender().queued() - engine.sender().completed();
    if (unconfirmed > 0) {
      IOException cause = session.failure();
      var loss =
          new IOException(
              "the last %d of %d messages may not have reached the peer: %s"
                  .formatted(unconfirmed, engine.sender().queued(), cause.getMessage()),
              cause);
      if (trace != null) {
        loss.addSuppressed(trace);
      }
      throw loss;
    }
    if (engine.mayStillBeLeaving()
        && requireNonNull(engine.endReason()).kind() == EndReason.Kind.CLOSED) {
      throw new IOException(
          "the last messages may not have reached the peer: it did not answer the disconnect in"
              + " time",
          trace);
    }
    if (trace != null) {
      throw trace;
    }
  }

  /** Returns the next message's length. */
  private int awaitMessage(Duration timeout) throws IOException, InterruptedException {
    session.await(timeout, "receive", messageOrEnd);
    if (!engine.receiver().hasMessage()) {
      throw !engine.closing() && Endings.wasClean(engine)
          ? new EOFException("the peer closed the connection")
          : session.failure();
    }
    return engine.receiver().nextLength();
  }

  /** Moves the next message into {@code buffer}, and returns the token that it invalidated. */
  private long take(ByteBuffer buffer) {
    Receiver receiver = engine.receiver();
    long token = receiver.nextToken();
    int length = receiver.nextLength();
    receiver.consume(buffer);
    messagesReceived++;
    bytesReceived += length;
    if (token != Link.NO_TOKEN) {
      rdma.invalidated((int) token);
    }
    session.advance();
    return token;
  }
}
