package io.github.smbdirect.iwarp;

import static io.github.smbdirect.internal.support.Requirements.requireWithin;
import static java.util.Objects.requireNonNull;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.fabric.Handshake;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.LinkEvents;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.support.Alarm;
import io.github.smbdirect.internal.support.Bell;
import io.github.smbdirect.internal.support.Guard;
import io.github.smbdirect.internal.support.Workers;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One end of an iWARP connection. The thread that posts or polls does the I/O, so a message crosses
 * no thread on its way.
 *
 * <p>An owner that uses {@link #whenReady} is sure to poll. Any other may stay away, and a peer's
 * Reads and Writes must still be served, so a worker then does the I/O, as an adapter would.
 */
final class IwarpLink implements Link {
  private static final long UNATTENDED_NANOS = Duration.ofMillis(5).toNanos();

  private final ReentrantLock lock = new ReentrantLock();
  private final Guard guard = this::leave;
  private final RegionTable registry = new RegionTable(lock);
  private final PendingEvents pending = new PendingEvents();
  private final BufferedSocket wire;
  private final Options options;
  private final LinkCapture tap;
  private final Bell bell;
  private final Alarm alarm = new Alarm(this::attend);
  private final @Nullable MpaFrame request;
  private @Nullable QueuePair queues;
  private @Nullable MpaConnection connection;
  private @Nullable RuntimeException sweepFailure;
  private long connectDeadline;
  private boolean answered;
  private boolean closed;

  /** The owner uses {@link #whenReady}, and so is sure to poll. */
  private volatile boolean driven;

  /** {@code request} is what an acceptor has read from {@code wire}, or null for an initiator. */
  IwarpLink(BufferedSocket wire, Options options, @Nullable Request request) {
    this.wire = wire;
    this.options = options;
    this.request = request == null ? null : request.frame();
    tap = new LinkCapture(options.capture(), wire.local, wire.remote);
    if (request != null) {
      tap.connected(false);
      tap.received(request.bytes(), 0, request.bytes().position());
      wire.input().bytes.clear().put(request.bytes()).flip();
    }
    bell = new Bell(wire.loop);
    wire.whileReady(this::selected);
  }

  /** Makes an initiator's link, whose listener has {@code timeout} from now to answer. */
  static IwarpLink initiator(BufferedSocket wire, Options options, Duration timeout) {
    var link = new IwarpLink(wire, options, null);
    link.connectDeadline = System.nanoTime() + Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    return link;
  }

  /** An MPA Request, and the bytes read: its own before their position, and any that followed. */
  record Request(MpaFrame frame, ByteBuffer bytes) {}

  @Override
  public Device device() {
    return IwarpFabric.DEVICE;
  }

  @Override
  public InetSocketAddress localAddress() {
    return wire.local;
  }

  @Override
  public InetSocketAddress remoteAddress() {
    return wire.remote;
  }

  @Override
  public Handshake request() {
    return peersRequest().handshake();
  }

  @Override
  public void createQueues(int sendDepth, int receiveDepth) throws IOException {
    try (var _ = enter()) {
      if (queues != null) {
        throw new IOException("the link has its queues already");
      }
      requireWithin("send queue depth", sendDepth, 1, device().maxQueueDepth());
      requireWithin("receive queue depth", receiveDepth, 1, device().maxQueueDepth());
      queues = new QueuePair(sendDepth, receiveDepth);
      connection = new MpaConnection(wire, options, registry, queues, pending, tap);
    }
  }

  @Override
  public void connect(Handshake offer) throws IOException {
    if (request != null) {
      throw new IllegalStateException("a link from an acceptor cannot connect");
    }
    try (var _ = enter()) {
      begin(offer).connect(offer, connectDeadline);
    }
  }

  @Override
  public void accept(Handshake reply) throws IOException {
    try (var _ = enter()) {
      begin(reply).accept(peersRequest(), reply);
    }
  }

  @Override
  public void reject() throws IOException {
    try (var _ = enter()) {
      if (answered) {
        throw new IOException("the request has its answer already");
      }
      answered = true;
      ByteBuffer rejection = peersRequest().rejection().encode();
      tap.sent(rejection, 0, rejection.limit());
      wire.output.bytes().put(rejection);
      wire.write();
      wire.endOutput();
      tap.sentEnd();
    }
  }

  @Override
  public Region register(MemorySegment memory, Set<Access> access) throws IOException {
    lockOpen();
    try {
      return registry.add(memory, Set.copyOf(access));
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void postReceive(long id, Region region, long offset, int length) throws IOException {
    try (var _ = enter()) {
      QueuePair pair = queues();
      pair.receives.post(id, Work.RECEIVE, registry.own(region), offset, length);
      if (pair.broken) {
        pair.receives.flush();
      }
    }
  }

  @Override
  public void postSend(long id, Region region, long offset, int length, long invalidateToken)
      throws IOException {
    post(
        id,
        invalidateToken == NO_TOKEN ? Fpdu.SEND : Fpdu.SEND_INVALIDATE,
        region,
        offset,
        length,
        0,
        (int) invalidateToken);
  }

  @Override
  public void postRead(
      long id, Region region, long offset, int length, long remoteAddress, int token)
      throws IOException {
    post(id, Fpdu.READ_REQUEST, region, offset, length, remoteAddress, token);
  }

  @Override
  public void postWrite(
      long id, Region region, long offset, int length, long remoteAddress, int token)
      throws IOException {
    post(id, Fpdu.WRITE, region, offset, length, remoteAddress, token);
  }

  @Override
  public int poll(LinkEvents events) throws IOException {
    try (var _ = enter()) {
      if (sweepFailure != null) {
        throw new IOException(sweepFailure.toString(), sweepFailure);
      }
      if (connection == null) {
        return 0;
      }
      connection.progress();
      int count = pending.tell(events, queues());
      while (connection.resume()) {
        count += pending.tell(events, queues());
      }
      if (count == 0) {
        tap.flush();
      }
      return count;
    }
  }

  @Override
  public void await(long timeoutNanos) throws IOException {
    try (var _ = enter()) {
      if (hasEvents()) {
        return;
      }
      tap.flush();
    }
    bell.await(this::listen, timeoutNanos);
  }

  @Override
  public boolean whenReady(Runnable ready) {
    driven = true;
    // A capture's file may block.
    listen(options.capture() == null ? ready : () -> Workers.execute(ready));
    return true;
  }

  @Override
  public boolean isSoftware() {
    return true;
  }

  @Override
  public void wake() {
    bell.ring();
  }

  @Override
  public void disconnect() throws IOException {
    try (var _ = enter()) {
      if (connection != null && connection.begun()) {
        connection.end();
      }
    }
  }

  @Override
  public void drain() throws IOException {
    try (var _ = enter()) {
      if (connection != null) {
        connection.end();
      }
    }
  }

  @Override
  public void close() {
    try (var _ = Guard.lock(lock)) {
      if (!closed) {
        closed = true;
        try {
          if (connection != null) {
            connection.end();
          }
        } finally {
          registry.clear();
          tap.close();
          wire.close();
          alarm.cancel();
          bell.dropListener();
        }
      }
    }
  }

  private void listen(Runnable ready) {
    lock.lock();
    try (var _ = guard) {
      if (!closed) {
        bell.listen(ready);
      }
    }
  }

  /** Runs on the loop. With nobody to tell, the socket is left out until somebody listens. */
  private void selected() {
    if (!bell.ringHere()) {
      wire.mute();
      if (!bell.ringHere() && !driven) {
        alarm.within(UNATTENDED_NANOS);
      }
    }
  }

  private void attend() {
    if (driven || bell.hasListener()) {
      bell.ring();
    } else {
      Workers.execute(this::sweep);
    }
  }

  private void sweep() {
    lock.lock();
    try (var _ = guard) {
      try {
        if (!closed && connection != null && sweepFailure == null) {
          connection.progress();
          tap.flush();
        }
      } catch (RuntimeException e) {
        sweepFailure = e;
      }
    }
  }

  private void post(
      long id, int opcode, Region region, long offset, int length, long address, int token)
      throws IOException {
    try (var _ = enter()) {
      QueuePair pair = queues();
      MpaConnection talk = requireNonNull(connection);
      if (!talk.canSend()) {
        throw new IOException("the link is not connected");
      }
      if (opcode == Fpdu.READ_REQUEST && pair.outboundReads == 0 && !pair.broken) {
        throw new IOException("the connection's ORD is 0, so it takes no RDMA Read");
      }
      requireWithin("length", length, 0, device().maxTransferSize());
      Work work = pair.sends.post(id, opcode, registry.own(region), offset, length);
      work.address = address;
      work.token = Integer.toUnsignedLong(token);
      if (pair.broken) {
        pair.sends.flush();
      } else if (!driven) {
        talk.transmit();
      }
    }
  }

  private MpaConnection begin(Handshake own) throws IOException {
    if (answered || queues().broken) {
      throw new IOException("the link has been used already");
    }
    requireWithin("IRD", own.inboundReads(), 0, device().maxInboundReads());
    requireWithin("ORD", own.outboundReads(), 0, device().maxOutboundReads());
    answered = true;
    return requireNonNull(connection);
  }

  private QueuePair queues() throws IOException {
    if (queues == null) {
      throw new IOException("the link has no queues yet");
    }
    return queues;
  }

  private MpaFrame peersRequest() {
    if (request == null) {
      throw new IllegalStateException("the link did not come from an acceptor");
    }
    return request;
  }

  private boolean hasEvents() {
    return sweepFailure != null
        || wire.mayRedial()
        || pending.any()
        || (queues != null && queues.hasCompletions());
  }

  private Guard enter() throws IOException {
    lockOpen();
    return guard;
  }

  private void lockOpen() throws IOException {
    lock.lock();
    if (closed) {
      lock.unlock();
      throw new IOException("the link is closed");
    }
  }

  /** Unlocks, and sees to it that whatever this call has left to do gets attention. */
  private void leave() {
    try {
      if (!closed && lock.getHoldCount() == 1) {
        wire.lighten();
        if (bell.hasListener() && hasEvents()) {
          bell.ring();
        }
        if (connection != null && connection.begun() && (!driven || bell.hasListener())) {
          connection.watch();
          long patience = connection.patience();
          if (patience != Long.MAX_VALUE) {
            alarm.within(patience);
          }
        }
      }
    } finally {
      lock.unlock();
    }
  }
}
