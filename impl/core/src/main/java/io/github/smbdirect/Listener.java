package io.github.smbdirect;

import io.github.smbdirect.fabric.Acceptor;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.internal.driver.TraceWriter;
import io.github.smbdirect.internal.engine.Role;
import io.github.smbdirect.internal.support.Endpoints;
import io.github.smbdirect.internal.support.Guard;
import io.github.smbdirect.internal.support.Joins;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes connections at one address. Peers negotiate side by side in the background, and {@link
 * #accept} returns only those that succeed. Safe for use by many threads.
 */
public final class Listener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
  private static final Duration REQUEST_WAIT = Duration.ofHours(1);

  /** Keeps a shortage that lasts from becoming a spin. */
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(50);

  private final Acceptor acceptor;
  private final InetSocketAddress localAddress;
  private final Settings settings;
  private final Supplier<TraceWriter> traces;
  private final Consumer<? super IOException> failures;
  private final Admission admission;
  private final Thread acceptThread;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Set<Session> unaccepted = new LinkedHashSet<>();
  private final Queue<Session> negotiated = new ArrayDeque<>();
  private volatile boolean closed;
  private @Nullable Throwable breakdown;

  Listener(
      Acceptor acceptor,
      Settings settings,
      Supplier<TraceWriter> traces,
      Consumer<? super IOException> failures,
      Admission admission) {
    this.acceptor = acceptor;
    this.settings = settings;
    this.traces = traces;
    this.failures = failures;
    this.admission = admission;
    localAddress = acceptor.localAddress();
    LOG.debug("listening at {}", Endpoints.show(localAddress));
    acceptThread =
        Thread.ofPlatform()
            .daemon()
            .name("smbdirect listener " + Endpoints.show(localAddress))
            .start(this::takeRequests);
  }

  /** Returns the bound address, with the port that was picked if 0 was asked for. */
  public InetSocketAddress localAddress() {
    return localAddress;
  }

  /** Like {@link #accept(Duration)}, with no time-out. */
  public Connection accept() throws IOException, InterruptedException {
    return accept(Timeouts.FOREVER);
  }

  /**
   * Waits for the next negotiated connection.
   *
   * @throws SocketTimeoutException if none comes in time
   * @throws SocketException if the listener is closed or its fabric has failed
   */
  public Connection accept(Duration timeout) throws IOException, InterruptedException {
    long patience = Timeouts.nanos(timeout);
    Session session;
    lock.lockInterruptibly();
    try {
      for (long left = patience; !closed && breakdown == null && negotiated.isEmpty(); ) {
        if (left <= 0) {
          throw Timeouts.passed("accept", patience);
        }
        left = changed.awaitNanos(left);
      }
      if (closed) {
        throw new SocketException("the listener is closed");
      }
      session = negotiated.poll();
      if (session == null) {
        throw new SocketException("the listener failed: " + breakdown, breakdown);
      }
      unaccepted.remove(session);
    } finally {
      lock.unlock();
    }
    return new Connection(session);
  }

  /** Stops listening and ends the connections not yet accepted. Accepted ones live on. */
  @Override
  public void close() {
    update(() -> closed = true);
    acceptor.close();
    // Afterwards no connection is added. The handler of failures may close from that very thread.
    Joins.awaitEnd(acceptThread);
    List<Session> abandoned;
    try (var _ = Guard.lock(lock)) {
      abandoned = List.copyOf(unaccepted);
      unaccepted.clear();
      negotiated.clear();
    }
    for (Session session : abandoned) {
      try (var _ = session.enter()) {
        session.abort("the listener was closed");
      }
    }
    for (Session session : abandoned) {
      try (var _ = session.enter()) {
        session.awaitOver();
        logTraceFailure(session);
      }
    }
  }

  private void takeRequests() {
    try {
      while (!closed) {
        takeRequest();
      }
    } catch (SocketException | InterruptedException | RuntimeException | Error e) {
      try {
        // Or else peers would wait out their time-outs at an address that nobody serves.
        acceptor.close();
      } finally {
        update(() -> breakdown = e);
      }
    }
  }

  private void takeRequest() throws SocketException, InterruptedException {
    try {
      Link link = acceptor.nextRequest(REQUEST_WAIT);
      if (link != null && !refuse(link)) {
        admit(link);
      }
    } catch (SocketException e) {
      throw e;
    } catch (ProtocolException e) {
      // A caller's own fault must not hold up the next.
      report(e);
    } catch (IOException e) {
      report(e);
      Thread.sleep(PAUSE_AFTER_FAILURE);
    }
  }

  /** Rejects the request unless the admission lets it in, and tells whether it did. */
  private boolean refuse(Link link) {
    InetSocketAddress peer = link.remoteAddress();
    long waiting;
    try (var _ = Guard.lock(lock)) {
      waiting =
          unaccepted.stream()
              .filter(session -> session.remoteAddress.getAddress().equals(peer.getAddress()))
              .count();
    }
    Optional<String> refusal;
    try {
      refusal = admission.refusal(peer, (int) waiting);
    } catch (RuntimeException e) {
      refusal = Optional.of("the admission threw " + e);
    }
    if (refusal.isPresent()) {
      var failure = new IOException(Endpoints.show(peer) + " is turned away: " + refusal.get());
      try (link) {
        link.reject();
      } catch (IOException e) {
        failure.addSuppressed(e);
      }
      report(failure);
    }
    return refusal.isPresent();
  }

  private void admit(Link link) {
    Session session;
    try {
      session = new Session(Role.LISTENER, link, settings, traces.get());
    } catch (IOException e) {
      report(e);
      return;
    }
    Session displaced = null;
    boolean room;
    try (var _ = Guard.lock(lock)) {
      if (unaccepted.size() >= settings.backlog()) {
        displaced = greediest(session.remoteAddress.getAddress());
        unaccepted.remove(displaced);
      }
      room = unaccepted.size() < settings.backlog() && unaccepted.add(session);
    }
    if (displaced != null) {
      try (var _ = displaced.enter()) {
        displaced.abort("its host had most of the backlog of " + settings.backlog());
      }
    }
    if (room) {
      session.start(this::negotiationOver);
    } else {
      session.reject("the backlog of " + settings.backlog() + " is full");
      logTraceFailure(session);
      report(session.failure());
    }
  }

  /**
   * Returns the oldest silent session of the host that has most of them, or null unless that is
   * more than {@code newcomer} would have. One host thus cannot lock the others out.
   */
  private @Nullable Session greediest(InetAddress newcomer) {
    Map<InetAddress, List<Session>> silent =
        unaccepted.stream()
            .filter(session -> !negotiated.contains(session))
            .collect(Collectors.groupingBy(session -> session.remoteAddress.getAddress()));
    int fair = silent.getOrDefault(newcomer, List.of()).size() + 1;
    return silent.values().stream()
        .filter(sessions -> sessions.size() > fair)
        .max(Comparator.comparingInt(List::size))
        .map(List::getFirst)
        .orElse(null);
  }

  private void negotiationOver(Session session) {
    IOException failure;
    try (var _ = session.enter()) {
      failure = session.engine.agreement() == null ? session.failure() : null;
    }
    boolean ours;
    try (var _ = Guard.lock(lock)) {
      if (failure == null) {
        ours = !closed && unaccepted.contains(session) && negotiated.add(session);
      } else {
        unaccepted.remove(session);
        ours = !closed;
      }
      changed.signalAll();
    }
    if (ours && failure != null) {
      logTraceFailure(session);
      report(failure);
    }
  }

  private void report(IOException failure) {
    try {
      failures.accept(failure);
    } catch (RuntimeException e) {
      LOG.warn("the handler of failed connections threw", e);
    }
  }

  /** No program will close this connection, which is how a failed trace is otherwise reported. */
  private static void logTraceFailure(Session session) {
    IOException failure = session.driver.traceFailure();
    if (failure != null) {
      LOG.warn("{}", failure.getMessage());
    }
  }

  private void update(Runnable change) {
    try (var _ = Guard.lock(lock)) {
      change.run();
      changed.signalAll();
    }
  }
}
