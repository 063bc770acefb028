package io.github.smbdirect.iwarp;

import static io.github.smbdirect.internal.support.Requirements.requireResolved;
import static java.util.Objects.requireNonNull;

import io.github.smbdirect.fabric.Acceptor;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.internal.support.Endpoints;
import io.github.smbdirect.internal.support.Guard;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket, and the callers whose MPA Requests are not whole yet. None delays another.
 */
final class IwarpAcceptor implements Acceptor {
  static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(30);

  /** One more pushes out the caller that has been silent longest. */
  static final int MAX_CALLERS = 256;

  private static final int BACKLOG = 1024;
  private static final long NANOS_PER_MILLI = 1_000_000;

  private record Caller(
      SocketChannel channel, InetSocketAddress address, ByteBuffer bytes, long since) {}

  private final Options options;
  private final Duration requestTimeout;
  private final ServerSocketChannel socket;
  private final Selector selector;
  private final InetSocketAddress localAddress;
  private final ReentrantLock lock = new ReentrantLock();
  private final SequencedMap<SelectionKey, Caller> callers = new LinkedHashMap<>();
  private volatile boolean closed;

  IwarpAcceptor(InetSocketAddress local, Options options, Duration requestTimeout)
      throws IOException {
    requireResolved(local);
    this.options = options;
    this.requestTimeout = requestTimeout;
    selector = Selector.open();
    ServerSocketChannel opened = null;
    try {
      opened = ServerSocketChannel.open();
      opened
          .bind(local, BACKLOG)
          .configureBlocking(false)
          .register(selector, SelectionKey.OP_ACCEPT);
      localAddress = new InetSocketAddress(local.getAddress(), opened.socket().getLocalPort());
    } catch (IOException e) {
      Sockets.close(selector);
      if (opened != null) {
        Sockets.close(opened);
      }
      throw e instanceof BindException
          ? new BindException("cannot listen at " + Endpoints.show(local) + ": " + e.getMessage())
          : e;
    }
    socket = opened;
  }

  @Override
  public InetSocketAddress localAddress() {
    return localAddress;
  }

  @Override
  public @Nullable Link nextRequest(Duration timeout) throws IOException, InterruptedException {
    long start = System.nanoTime();
    long nanos = TimeUnit.NANOSECONDS.convert(timeout);
    lock.lockInterruptibly();
    try {
      long wait = 0;
      while (!closed) {
        var _ =
            wait <= 0 ? selector.selectNow() : selector.select(Math.ceilDiv(wait, NANOS_PER_MILLI));
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        Link link = serve();
        long left = nanos - (System.nanoTime() - start);
        if (link != null || (left <= 0 && !closed)) {
          return link;
        }
        wait = Math.min(left, untilATimeout());
      }
      throw new SocketException("the acceptor is closed");
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    closed = true;
    selector.wakeup();
    try (var _ = Guard.lock(lock)) {
      Sockets.close(selector);
      Sockets.close(socket);
      callers.values().forEach(caller -> Sockets.close(caller.channel()));
      callers.clear();
    }
  }

  /** Oldest first, and newcomers last: a steady stream of them must not starve earlier callers. */
  private @Nullable Link serve() throws IOException {
    Set<SelectionKey> ready = Set.copyOf(selector.selectedKeys());
    selector.selectedKeys().clear();
    for (SelectionKey key : callers.keySet().stream().filter(ready::contains).toList()) {
      Link link = hear(key);
      if (link != null) {
        return link;
      }
    }
    if (untilATimeout() <= 0) {
      throw dismiss(
          callers.firstEntry().getKey(),
          "it sent no MPA Request in " + requestTimeout.toMillis() + " ms");
    }
    return ready.contains(socket.keyFor(selector)) ? admit() : null;
  }

  private long untilATimeout() {
    return callers.isEmpty()
        ? Long.MAX_VALUE
        : requestTimeout.toNanos() - (System.nanoTime() - callers.firstEntry().getValue().since());
  }

  private @Nullable Link admit() throws IOException {
    SocketChannel channel = null;
    SelectionKey key;
    try {
      channel = socket.accept();
      if (channel == null) {
        return null;
      }
      var address = (InetSocketAddress) channel.getRemoteAddress();
      key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      ByteBuffer bytes = ByteBuffer.allocate(MpaFrame.HEADER_SIZE + MpaFrame.MAX_PRIVATE_DATA);
      callers.put(key, new Caller(channel, address, bytes, System.nanoTime()));
    } catch (IOException e) {
      if (channel != null) {
        Sockets.close(channel);
      }
      throw notTaken(e);
    }
    if (callers.size() > MAX_CALLERS) {
      throw dismiss(
          callers.firstEntry().getKey(),
          "it was the oldest of more than " + MAX_CALLERS + " that had sent no MPA Request");
    }
    return hear(key);
  }

  private @Nullable Link hear(SelectionKey key) throws IOException {
    Caller caller = requireNonNull(callers.get(key));
    MpaFrame frame;
    ByteBuffer bytes;
    try {
      boolean ended = caller.channel().read(caller.bytes()) < 0;
      bytes = caller.bytes().duplicate().flip();
      frame = MpaFrame.parse(bytes, true);
      if (frame == null && ended) {
        throw new ProtocolException("it closed in the middle of its MPA Request");
      }
      if (frame != null && frame.has(MpaFrame.MARKERS)) {
        caller.channel().write(frame.rejection().encode());
        throw new ProtocolException("it needs MPA markers, which this fabric does not send");
      }
    } catch (IOException e) {
      ProtocolException dismissal = dismiss(key, String.valueOf(e.getMessage()));
      // One that said nothing was only seeing whether the port is open.
      if (caller.bytes().position() == 0) {
        return null;
      }
      throw dismissal;
    }
    return frame == null ? null : take(key, caller, new IwarpLink.Request(frame, bytes));
  }

  private Link take(SelectionKey key, Caller caller, IwarpLink.Request request) throws IOException {
    forget(key);
    try {
      return new IwarpLink(
          new BufferedSocket(caller.channel(), caller.address()), options, request);
    } catch (IOException e) {
      throw notTaken(e);
    }
  }

  private ProtocolException dismiss(SelectionKey key, String why) throws IOException {
    Caller caller = forget(key);
    Sockets.close(caller.channel());
    return new ProtocolException(
        "no connection with " + Endpoints.show(caller.address()) + ": " + why);
  }

  /** A channel keeps its descriptor until each selector has noticed that its key is cancelled. */
  private Caller forget(SelectionKey key) throws IOException {
    key.cancel();
    selector.selectNow(_ -> {});
    return requireNonNull(callers.remove(key));
  }

  /** Not a SocketException, which would say that the acceptor is dead. */
  private static IOException notTaken(IOException cause) {
    return new IOException("a connection could not be taken: " + cause.getMessage(), cause);
  }
}
