package io.github.smbdirect.verbs;

import static io.github.smbdirect.internal.support.Requirements.requireWithin;

import com.ibm.disni.verbs.IbvSendWR;
import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.fabric.Handshake;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.LinkEvents;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.support.Alarm;
import io.github.smbdirect.internal.support.Bell;
import io.github.smbdirect.verbs.internal.Constants;
import io.github.smbdirect.verbs.internal.DescriptorLoop;
import io.github.smbdirect.verbs.internal.DeviceWatch;
import io.github.smbdirect.verbs.internal.VerbsExtension;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Joins a connection's control path, data path and memory.
 *
 * <p>An event loop watches the descriptors of the two channels and of the device's events. Until it
 * has seen one stir, a poll makes no system call. Completions can also wait where no descriptor
 * tells of them; whichever call leaves them there raises {@code pollAgain}.
 */
final class VerbsLink implements Link {
  private final Identifier identifier;
  private final Device device;
  private final InetSocketAddress localAddress;
  private final InetSocketAddress remoteAddress;
  private final ConnectionState connection;
  private final ProtectionDomain domain;
  private final DescriptorLoop loop;
  private final Bell bell;
  private final Alarm presenceCheck = new Alarm(this::wake);
  private final Runnable stirred = this::stirred;
  private final AtomicBoolean signalled = new AtomicBoolean(true);
  private final DeviceWatch watch;
  private final Cleanup.Step retire = this::retire;

  private volatile @Nullable QueuePair queuePair;
  private volatile boolean pollAgain;
  private volatile boolean closed;

  /** Takes {@code identifier} over, unless it throws. An initiator's link has no request. */
  VerbsLink(Identifier identifier, @Nullable Handshake request) throws IOException {
    this.identifier = identifier;
    device = VerbsExtension.queryDevice(identifier.id(), QueuePair.RESERVED_SENDS);
    localAddress = identifier.localAddress();
    remoteAddress = identifier.remoteAddress();
    connection = new ConnectionState(identifier, device, request);
    domain = new ProtectionDomain(identifier.id().getVerbs(), device);
    try {
      loop = DescriptorLoop.ALL.join();
    } catch (IOException e) {
      Cleanup.after(e, domain::close);
      throw e;
    }
    bell = new Bell(loop);
    try {
      watch = new DeviceWatch(identifier.id(), bell::ring);
    } catch (IOException e) {
      Cleanup.after(e, () -> Cleanup.all(domain::close, this::leaveLoop));
      throw e;
    }
    try {
      loop.add(identifier.channel().getFd(), stirred);
      loop.add(watch.descriptor(), stirred);
    } catch (IOException e) {
      Cleanup.after(e, () -> Cleanup.all(this::unwatch, watch::close, domain::close));
      throw e;
    }
  }

  @Override
  public Device device() {
    return device;
  }

  @Override
  public InetSocketAddress localAddress() {
    return localAddress;
  }

  @Override
  public InetSocketAddress remoteAddress() {
    return remoteAddress;
  }

  @Override
  public Handshake request() {
    return connection.request();
  }

  @Override
  public void createQueues(int sendDepth, int receiveDepth) throws IOException {
    requireOpen();
    if (queuePair != null) {
      throw new IllegalStateException("the link has its queues already");
    }
    requireWithin("send queue depth", sendDepth, 1, device.maxQueueDepth());
    requireWithin("receive queue depth", receiveDepth, 1, device.maxQueueDepth());
    var queues = new QueuePair(identifier.id(), domain.verbs(), watch, sendDepth, receiveDepth);
    queuePair = queues;
    loop.add(queues.descriptor(), stirred);
  }

  @Override
  public void connect(Handshake offer) throws IOException {
    requireWholeQueues();
    connection.connect(offer);
  }

  @Override
  public void accept(Handshake reply) throws IOException {
    requireWholeQueues();
    connection.accept(reply);
  }

  @Override
  public void reject() throws IOException {
    requireOpen();
    connection.reject();
  }

  @Override
  public Region register(MemorySegment memory, Set<Access> access) throws IOException {
    requireOpen();
    if (!access.contains(Access.REMOTE_INVALIDATE)) {
      return domain.register(memory, access);
    }
    if (!device.invalidation()) {
      throw new IOException(
          "the peer cannot invalidate memory on " + device.name() + ": it has no type 2 windows");
    }
    try {
      return domain.registerBehindWindow(memory, access, connectedQueues());
    } finally {
      askForPoll();
    }
  }

  @Override
  public void postReceive(long id, Region region, long offset, int length) throws IOException {
    QueuePair queues = queues();
    queues.postReceive(id, (VerbsRegion) region, offset, length);
    afterPosting(queues);
  }

  @Override
  public void postSend(long id, Region region, long offset, int length, long invalidateToken)
      throws IOException {
    int opcode =
        invalidateToken == NO_TOKEN ? IbvSendWR.IBV_WR_SEND : Constants.IBV_WR_SEND_WITH_INV;
    post(id, opcode, region, offset, length, 0, (int) invalidateToken);
  }

  @Override
  public void postRead(
      long id, Region region, long offset, int length, long remoteAddress, int token)
      throws IOException {
    post(id, IbvSendWR.IBV_WR_RDMA_READ, region, offset, length, remoteAddress, token);
  }

  @Override
  public void postWrite(
      long id, Region region, long offset, int length, long remoteAddress, int token)
      throws IOException {
    post(id, IbvSendWR.IBV_WR_RDMA_WRITE, region, offset, length, remoteAddress, token);
  }

  private void post(
      long id, int opcode, Region region, long offset, int length, long address, int token)
      throws IOException {
    QueuePair queues = connectedQueues();
    queues.postSend(id, opcode, (VerbsRegion) region, offset, length, address, token);
    afterPosting(queues);
  }

  private void afterPosting(QueuePair queues) {
    if (queues.isRetired()) {
      askForPoll();
    }
  }

  @Override
  public int poll(LinkEvents events) throws IOException {
    requireOpen();
    pollAgain = false;
    boolean look = signalled.getAndSet(false);
    int count = pollQueues(events, look);
    if (count == 0) {
      count = pollConnection(events, look) ? 1 : 0;
    }
    if (count > 0) {
      // More may be waiting, of which no descriptor will tell a second time.
      pollAgain = true;
      signalled.compareAndSet(false, look);
    }
    return count;
  }

  private int pollQueues(LinkEvents events, boolean look) throws IOException {
    QueuePair queues = queuePair;
    if (queues == null) {
      return 0;
    }
    queues.collect(look);
    if (!queues.hasCompletions()) {
      return 0;
    }
    int count = queues.deliver(events, false);
    if (count > 0) {
      return count;
    }
    // A cause is told before the work that it flushed.
    watch.read();
    return connection.reportFault(watch.fault(), events, retire) ? 1 : queues.deliver(events, true);
  }

  private boolean pollConnection(LinkEvents events, boolean look) throws IOException {
    if (look) {
      watch.read();
    }
    watch.checkPresence();
    return connection.reportFault(watch.fault(), events, retire)
        || (look && connection.poll(events, retire));
  }

  @Override
  public void await(long timeoutNanos) throws IOException {
    requireOpen();
    if (!pollAgain) {
      bell.await(this::whenReady, timeoutNanos);
    }
  }

  @Override
  public boolean whenReady(Runnable ready) {
    bell.listen(ready);
    if (pollAgain || signalled.get()) {
      bell.ring();
    }
    presenceCheck.within(DeviceWatch.PRESENCE_NANOS);
    return true;
  }

  private void stirred() {
    signalled.set(true);
    bell.ringHere();
  }

  private void askForPoll() {
    pollAgain = true;
    if (bell.hasListener()) {
      bell.ring();
    }
  }

  @Override
  public void wake() {
    bell.ring();
  }

  @Override
  public void disconnect() throws IOException {
    requireOpen();
    connection.disconnect();
  }

  @Override
  public void drain() throws IOException {
    requireOpen();
    retire();
  }

  private void retire() throws IOException {
    QueuePair queues = queuePair;
    if (queues != null) {
      try {
        queues.retire();
      } finally {
        askForPoll();
      }
    }
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    QueuePair queues = queuePair;
    presenceCheck.cancel();
    bell.dropListener();
    Cleanup.orWarn(this::unwatch, connection::disconnect);
    try {
      Cleanup.all(queues == null ? () -> {} : queues::close, domain::close);
    } catch (IOException e) {
      throw new UncheckedIOException("the device may still use this link's memory", e);
    } finally {
      Cleanup.orWarn(watch::close, identifier::close);
    }
  }

  private void unwatch() throws IOException {
    QueuePair queues = queuePair;
    Cleanup.all(
        () -> loop.remove(identifier.channel().getFd(), stirred),
        () -> loop.remove(watch.descriptor(), stirred),
        () -> loop.remove(queues == null ? -1 : queues.descriptor(), stirred),
        this::leaveLoop);
  }

  private void leaveLoop() {
    if (DescriptorLoop.ALL.leave(loop)) {
      loop.awaitEnd();
    }
  }

  private void requireOpen() throws IOException {
    if (closed) {
      throw new IOException("the link is closed");
    }
  }

  private QueuePair queues() throws IOException {
    requireOpen();
    QueuePair queues = queuePair;
    if (queues == null) {
      throw new IllegalStateException("the link has no queues yet");
    }
    return queues;
  }

  private void requireWholeQueues() throws IOException {
    if (queues().isRetired()) {
      throw new IOException("the link is down");
    }
  }

  private QueuePair connectedQueues() throws IOException {
    QueuePair queues = queues();
    if (!connection.hasConnected() && !queues.isRetired()) {
      throw new IOException("the link is not connected yet");
    }
    return queues;
  }
}
