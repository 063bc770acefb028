package io.github.smbdirect.sim;

import static io.github.smbdirect.internal.support.Requirements.requireWithin;
import static java.util.Objects.requireNonNull;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.fabric.Handshake;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.LinkEvents;
import io.github.smbdirect.fabric.LinkFailure;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.support.Guard;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One end of a simulated connection. */
final class SimLink implements Link {
  // InfiniBand and RoCE carry private data in fields of these fixed sizes.
  private static final int REQUEST_PRIVATE_DATA = 56;
  private static final int REPLY_PRIVATE_DATA = 196;
  private static final int MAX_STEPS_PER_POLL = 8;
  private static final int MAX_EVENTS_PER_POLL = 8;

  private enum State {
    NEW,
    CONNECTING,
    REQUESTED,
    CONNECTED,
    ENDED,
    CLOSED
  }

  private final Network network;
  private final InetSocketAddress local;
  private final InetSocketAddress remote;
  private final ProtectionDomain memory;
  private final Events pending;
  private State state = State.NEW;
  private @Nullable Handshake request;
  private @Nullable QueuePair queues;
  private @Nullable SimLink peer;
  private @Nullable Cable cable;

  SimLink(Network network, InetSocketAddress local, InetSocketAddress remote) {
    this.network = network;
    this.local = local;
    this.remote = remote;
    memory = new ProtectionDomain(network);
    pending = new Events(network, () -> cable != null && cable.busy());
  }

  @Override
  public Device device() {
    return network.device;
  }

  @Override
  public InetSocketAddress localAddress() {
    return local;
  }

  @Override
  public InetSocketAddress remoteAddress() {
    return remote;
  }

  @Override
  public Handshake request() {
    if (request == null) {
      throw new IllegalStateException("this link did not come from an acceptor");
    }
    return request;
  }

  @Override
  public void createQueues(int sendDepth, int receiveDepth) throws IOException {
    try (var _ = enterOpen()) {
      if (queues != null) {
        throw new IllegalStateException("the queues exist already");
      }
      requireWithin("send queue depth", sendDepth, 1, device().maxQueueDepth());
      requireWithin("receive queue depth", receiveDepth, 1, device().maxQueueDepth());
      queues = new QueuePair(memory, sendDepth, receiveDepth, device().maxTransferSize());
      pending.includeCompletionsOf(queues);
    }
  }

  @Override
  public void connect(Handshake offer) throws IOException {
    try (var _ = enterOpen()) {
      requireState(State.NEW);
      Handshake carried = adopt(offer, REQUEST_PRIVATE_DATA);
      state = State.CONNECTING;
      SimAcceptor acceptor = network.acceptorAt(remote);
      if (acceptor == null) {
        failConnect("rejected: nobody listens at " + remote);
      } else if (network.strikes(Fault.REJECTION)) {
        failConnect("rejected (injected fault)");
      } else {
        var other = new SimLink(network, /* local= */ remote, /* remote= */ local);
        other.state = State.REQUESTED;
        other.request = carried;
        other.peer = this;
        peer = other;
        acceptor.offer(other);
      }
    }
  }

  @Override
  public void accept(Handshake reply) throws IOException {
    try (var _ = enterOpen()) {
      requireState(State.REQUESTED);
      Handshake carried = adopt(reply, REPLY_PRIVATE_DATA);
      SimLink initiator = requireNonNull(peer);
      if (initiator.state != State.CONNECTING) {
        failConnect("the initiator has gone");
        return;
      }
      cable = new Cable(network, initiator.queues(), queues());
      initiator.cable = cable;
      initiator.report(State.CONNECTED, events -> events.established(carried));
      report(State.CONNECTED, events -> events.established(request()));
    }
  }

  @Override
  public void reject() {
    try (var _ = enterOpen()) {
      requireState(State.REQUESTED);
      hangUp();
    }
  }

  @Override
  public Region register(MemorySegment segment, Set<Access> access) throws IOException {
    try (var _ = enterOpen()) {
      return memory.register(segment, access);
    }
  }

  @Override
  public void postReceive(long id, Region region, long offset, int length) throws IOException {
    post(new Work(Work.Kind.RECEIVE, id, region, offset, length));
  }

  @Override
  public void postSend(long id, Region region, long offset, int length, long invalidateToken)
      throws IOException {
    post(new Work(Work.Kind.SEND, id, region, offset, length).remote(0, invalidateToken));
  }

  @Override
  public void postRead(
      long id, Region region, long offset, int length, long remoteAddress, int token)
      throws IOException {
    post(new Work(Work.Kind.READ, id, region, offset, length).remote(remoteAddress, token));
  }

  @Override
  public void postWrite(
      long id, Region region, long offset, int length, long remoteAddress, int token)
      throws IOException {
    post(new Work(Work.Kind.WRITE, id, region, offset, length).remote(remoteAddress, token));
  }

  /** Returns 0 only if nothing more can happen at this end without a further call by someone. */
  @Override
  public int poll(LinkEvents events) {
    int wanted;
    try (var _ = enterOpen()) {
      advance(network.random.nextInt(MAX_STEPS_PER_POLL + 1));
      wanted = 1 + network.random.nextInt(MAX_EVENTS_PER_POLL);
    }
    int handed = 0;
    for (; handed < wanted; handed++) {
      Consumer<LinkEvents> event = takeEvent();
      if (event == null) {
        break;
      }
      event.accept(events);
    }
    return handed;
  }

  @Override
  public void await(long timeoutNanos) {
    try (var _ = enterOpen()) {
      pending.await(timeoutNanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean whenReady(Runnable then) {
    try (var _ = enterOpen()) {
      pending.whenReady(then);
      return true;
    }
  }

  @Override
  public void wake() {
    try (var _ = network.enter()) {
      pending.wake();
    }
  }

  @Override
  public void disconnect() {
    try (var _ = enterOpen()) {
      if (state == State.CONNECTED) {
        hangUp();
      }
    }
  }

  @Override
  public void drain() throws IOException {
    try (var _ = enterOpen()) {
      if (network.strikes(Fault.FAILING_DRAIN)) {
        throw new IOException("drain failed (injected fault)");
      }
      breakQueues();
    }
  }

  @Override
  public void close() {
    try (var _ = network.enter()) {
      pending.whenReady(null);
      hangUp();
      breakQueues();
      memory.clear();
      state = State.CLOSED;
    }
  }

  private void post(Work work) throws IOException {
    try (var _ = enterOpen()) {
      boolean outgoing = work.kind != Work.Kind.RECEIVE;
      if (outgoing && cable == null) {
        throw new IOException("the queue pair is not ready to send");
      }
      if (network.strikes(Fault.FAILING_POST)) {
        throw new IOException("post failed (injected fault)");
      }
      queues().post(work);
      if (outgoing && network.strikes(Fault.SILENT_CUT)) {
        requireNonNull(cable).sever();
      }
      if (outgoing && network.strikes(Fault.CUT)) {
        hangUp();
        requireNonNull(peer).breakQueues();
      }
      pending.signal();
    }
  }

  private void advance(int steps) {
    if (cable == null || !cable.busy()) {
      return;
    }
    for (int taken = 0; cable.busy() && (taken < steps || !pending.any()); taken++) {
      cable.step();
    }
    SimLink other = requireNonNull(peer);
    // An iWARP error ends the TCP connection; on InfiniBand only the queue pairs notice.
    if (device().iwarp() && (queues().broken() || other.queues().broken())) {
      hangUp();
      other.breakQueues();
    }
    other.pending.signal();
  }

  private @Nullable Consumer<LinkEvents> takeEvent() {
    try (var _ = network.enter()) {
      return pending.take();
    }
  }

  private void hangUp() {
    if (state == State.REQUESTED) {
      state = State.ENDED;
      if (requireNonNull(peer).state == State.CONNECTING) {
        peer.failConnect("rejected by the listener");
      }
    } else if (state == State.CONNECTED) {
      state = State.ENDED;
      breakQueues();
      if (!requireNonNull(cable).severed()) {
        report(State.ENDED, LinkEvents::disconnected);
        if (requireNonNull(peer).state == State.CONNECTED) {
          peer.report(State.ENDED, LinkEvents::disconnected);
        }
      }
    }
  }

  private void breakQueues() {
    if (queues != null) {
      queues.breakDown();
      pending.signal();
    }
  }

  private void failConnect(String cause) {
    report(
        State.ENDED,
        events -> events.failed(new LinkFailure(LinkFailure.Kind.CONNECT_FAILED, cause)));
  }

  private void report(State next, Consumer<LinkEvents> event) {
    state = next;
    pending.add(event);
  }

  /** Applies this end's Read depths, and returns the handshake as the peer will see it. */
  private Handshake adopt(Handshake own, int privateDataField) throws IOException {
    ByteBuffer data = own.privateData();
    requireWithin("IRD", own.inboundReads(), 0, device().maxInboundReads());
    requireWithin("ORD", own.outboundReads(), 0, device().maxOutboundReads());
    requireWithin("private data length", data.remaining(), 0, privateDataField);
    queues().inboundReadLimit = own.inboundReads();
    queues().outboundReadLimit = own.outboundReads();
    return device().iwarp()
        ? own
        : new Handshake(
            own.inboundReads(),
            own.outboundReads(),
            ByteBuffer.allocate(privateDataField).put(data).clear());
  }

  private QueuePair queues() {
    if (queues == null) {
      throw new IllegalStateException("the queues have not been created");
    }
    return queues;
  }

  private Guard enterOpen() {
    Guard guard = network.enter();
    if (state == State.CLOSED) {
      guard.close();
      throw new IllegalStateException("the link is closed");
    }
    return guard;
  }

  private void requireState(State expected) {
    if (state != expected) {
      throw new IllegalStateException("the link is " + state + ", not " + expected);
    }
  }
}
