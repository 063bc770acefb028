package io.github.smbdirect.internal.gateway;

import io.github.smbdirect.Connection;
import io.github.smbdirect.Listener;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.internal.support.Endpoints;
import io.github.smbdirect.internal.support.Joins;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes SMB Direct clients, and gives each a TCP connection of its own to one SMB server. */
public final class Gateway implements AutoCloseable {
  static final String STOPPING = "the gateway is stopping";

  private static final int UNREAD_CAP = 16 << 20;

  /** How long clients may take over their last messages when the gateway stops. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  /**
   * Who is carried.
   *
   * @param maxPerHost the connections from one IP address, so that one host cannot take every place
   * @param logOnDeadline how long a client may stay without logging on, though nobody wants its
   *     place
   * @param trustEncrypted whether no client offloads an encrypted READ
   */
  public record Options(
      int maxClients, int maxPerHost, Duration logOnDeadline, boolean trustEncrypted) {
    /** The conformance cases for keepalives sit out two idle intervals with no log-on. */
    public static final Duration LOG_ON_DEADLINE = Duration.ofMinutes(6);

    public static final Options DEFAULTS = new Options(128, 64);

    public Options(int maxClients, int maxPerHost) {
      this(maxClients, maxPerHost, LOG_ON_DEADLINE, false);
    }

    public Options {
      if (maxClients < 1 || maxPerHost < 1) {
        throw new IllegalArgumentException("a limit on clients must be at least 1");
      }
    }
  }

  private final Listener listener;
  private final InetSocketAddress server;
  private final Options options;
  private final Consumer<String> log;
  private final Map<Thread, Relay> relays = new ConcurrentHashMap<>();
  private final Places places;
  private final Thread acceptThread;
  private volatile boolean closed;
  private volatile @Nullable Throwable breakdown;

  private Gateway(
      Listener listener,
      InetSocketAddress server,
      Options options,
      Places places,
      Consumer<String> log) {
    this.places = places;
    this.listener = listener;
    this.server = server;
    this.options = options;
    this.log = log;
    acceptThread = Threads.named(Endpoints.show(listener.localAddress())).start(this::takeClients);
  }

  /** Returns {@code settings} with less memory for each connection, as suits many of them. */
  public static Settings frugal(Settings settings) {
    return settings.toBuilder().unreadCap(UNREAD_CAP).build();
  }

  /**
   * Starts to listen.
   *
   * @param log is given a line, on any thread, when a client comes or goes or is refused something
   */
  public static Gateway start(
      SmbDirect direct,
      InetSocketAddress local,
      InetSocketAddress server,
      Options options,
      Consumer<String> log)
      throws IOException {
    var failures = new RateLimitedLog(log, System::nanoTime);
    var places = new Places(options, System::nanoTime);
    Listener listener =
        direct.listen(
            local,
            e -> failures.accept("a peer failed to connect: " + e.getMessage()),
            (peer, waiting) -> places.refusal(peer.getAddress(), waiting));
    return new Gateway(listener, server, options, places, log);
  }

  public InetSocketAddress localAddress() {
    return listener.localAddress();
  }

  /** Waits until the gateway is closed, or throws when it can no longer take clients. */
  public void await() throws IOException, InterruptedException {
    acceptThread.join();
    Throwable cause = breakdown;
    if (cause != null) {
      throw new IOException(cause.getMessage(), cause);
    }
  }

  /** Ends every connection. Afterwards their traces are whole. */
  @Override
  public void close() {
    closed = true;
    listener.close();
    Joins.awaitEnd(acceptThread);
    relays.values().forEach(relay -> relay.end(STOPPING));
    List<Thread> closing = new ArrayList<>(relays.keySet());
    long deadline = System.nanoTime() + GRACE.toNanos();
    try {
      for (Thread thread : closing) {
        thread.join(Duration.ofNanos(deadline - System.nanoTime()));
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    closing.forEach(Thread::interrupt);
    closing.forEach(Joins::awaitEnd);
  }

  private void takeClients() {
    try {
      while (true) {
        admit(listener.accept());
      }
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      if (!closed) {
        breakdown = e;
      }
    }
  }

  private void admit(Connection connection) {
    String name = Endpoints.show(connection.remoteAddress());
    Consumer<String> say = line -> log.accept(name + ": " + line);
    InetAddress host = connection.remoteAddress().getAddress();
    var relay = new Relay(connection, server, options, say, () -> places.strike(host));
    // Clients that negotiated side by side may all have been promised the last place.
    Optional<String> refusal = places.take(relay, host);
    if (refusal.isPresent()) {
      turnAway(connection, say, refusal.get());
      return;
    }
    Thread thread = Threads.named("client " + name).unstarted(() -> serve(relay, say));
    relays.put(thread, relay);
    try {
      thread.start();
    } catch (OutOfMemoryError e) {
      places.leave(relay);
      relays.remove(thread);
      turnAway(connection, say, String.valueOf(e.getMessage()));
    }
  }

  private void serve(Relay relay, Consumer<String> say) {
    try {
      say.accept("connected");
      String why = relay.run();
      // Its place is free before the log says so; close still waits for the line.
      places.leave(relay);
      say.accept("ended: " + why);
    } finally {
      places.leave(relay);
      relays.remove(Thread.currentThread());
    }
  }

  /** The interrupt keeps closing from waiting for the peer, which would hold up the next client. */
  private static void turnAway(Connection connection, Consumer<String> say, String why) {
    say.accept("turned away: " + why);
    Thread.currentThread().interrupt();
    try {
      connection.close();
    } catch (IOException e) {
      say.accept(String.valueOf(e.getMessage()));
    }
    var _ = Thread.interrupted();
  }
}
