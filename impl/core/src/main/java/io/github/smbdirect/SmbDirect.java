package io.github.smbdirect;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.internal.driver.TraceWriter;
import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.Role;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes connections and listeners on one fabric. Immutable.
 *
 * {@snippet :
 * try (Connection connection = SmbDirect.on(fabric).connect(address)) {
 *   connection.send(request);
 *   ByteBuffer reply = connection.receive().payload();
 * }
 * }
 */
public final class SmbDirect {
  private static final Logger LOG = LoggerFactory.getLogger(SmbDirect.class);

  /** As long as Linux's siw waits for a listener. */
  private static final Duration LEAST_TIME_TO_REACH = Duration.ofSeconds(10);

  private final Fabric fabric;
  private final Settings settings;
  private final @Nullable TraceSink traces;

  private SmbDirect(Fabric fabric, Settings settings, @Nullable TraceSink traces) {
    this.fabric = requireNonNull(fabric);
    this.settings = requireNonNull(settings);
    this.traces = traces;
  }

  /** Returns an entry point with the default settings and no tracing. */
  public static SmbDirect on(Fabric fabric) {
    return new SmbDirect(fabric, Settings.defaults(), null);
  }

  /** Returns a copy that uses other settings. */
  public SmbDirect with(Settings newSettings) {
    return new SmbDirect(fabric, newSettings, traces);
  }

  /** Returns a copy whose connections write traces to {@code sink}. */
  public SmbDirect tracing(TraceSink sink) {
    return new SmbDirect(fabric, settings, requireNonNull(sink));
  }

  /**
   * Connects and negotiates.
   *
   * @throws java.net.ConnectException if the listener is absent or refuses
   * @throws java.net.SocketTimeoutException after {@link Settings#initiatorNegotiationTimeout}, or
   *     if the transport finds no peer in 10 s or in {@link Settings#replyTimeout}, whichever is
   *     longer
   * @throws ProtocolViolationException if the listener's response breaks a rule
   */
  public Connection connect(InetSocketAddress remote) throws IOException, InterruptedException {
    Link link = fabric.open(remote, timeToReach());
    TraceWriter trace = trace(Role.INITIATOR);
    IOException unopened = trace.failure();
    if (unopened != null) {
      link.close();
      throw new IOException("cannot open the trace: " + unopened.getCause(), unopened.getCause());
    }
    var session = new Session(Role.INITIATOR, link, settings, trace);
    session.start(_ -> {});
    awaitNegotiation(session);
    return new Connection(session);
  }

  /** Like {@link #listen(InetSocketAddress, Consumer)}, logging the failures at level DEBUG. */
  public Listener listen(InetSocketAddress local) throws IOException {
    return listen(local, failure -> LOG.debug("{}", failure.getMessage()));
  }

  /**
   * Starts to take connections at {@code local}. Port 0 picks a free port.
   *
   * @param failures is told, on the library's threads, why each request that never reaches {@link
   *     Listener#accept} failed; it should return soon
   */
  public Listener listen(InetSocketAddress local, Consumer<? super IOException> failures)
      throws IOException {
    return listen(local, failures, (_, _) -> Optional.empty());
  }

  /**
   * Like {@link #listen(InetSocketAddress, Consumer)}, for the peers that {@code admission} lets
   * in.
   */
  public Listener listen(
      InetSocketAddress local, Consumer<? super IOException> failures, Admission admission)
      throws IOException {
    requireNonNull(failures);
    requireNonNull(admission);
    return new Listener(
        fabric.listen(local), settings, () -> trace(Role.LISTENER), failures, admission);
  }

  /** Waits until an initiator's connection is of use, or else frees it and throws. */
  private static void awaitNegotiation(Session session) throws IOException, InterruptedException {
    Engine engine = session.engine;
    try (var _ = session.enter()) {
      try {
        session.await(Timeouts.FOREVER, "connect", () -> engine.agreement() != null);
      } catch (InterruptedException e) {
        session.abort("connecting was interrupted");
        session.awaitOver();
        throw e;
      }
      if (engine.open()) {
        return;
      }
      session.awaitOver();
      // A listener may well have said all it had to say, and closed, by now.
      if (engine.agreement() == null
          || !(engine.receiver().hasMessage() || Endings.wasClean(engine))) {
        IOException failure = session.failure();
        IOException trace = session.driver.traceFailure();
        if (trace != null) {
          failure.addSuppressed(trace);
        }
        throw failure;
      }
    }
  }

  /** A listener may take minutes to negotiate, but its transport answers at once or never. */
  private Duration timeToReach() {
    Duration wanted = Collections.max(List.of(LEAST_TIME_TO_REACH, settings.replyTimeout()));
    return Collections.min(List.of(wanted, settings.initiatorNegotiationTimeout()));
  }

  private TraceWriter trace(Role role) {
    try {
      return new TraceWriter(
          traces == null ? null : traces.open(role.label()), fabric.name(), null);
    } catch (IOException | RuntimeException e) {
      return TraceWriter.failed(e);
    }
  }
}
