package io.github.smbdirect.internal.gateway;

import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Who is carried, and who may come. Safe for use by many threads. */
final class Places {
  /** How long a client that has not logged on keeps a place that another wants. */
  static final Duration LOG_ON_GRACE = Duration.ofSeconds(10);

  /** cifs.ko repeats a READ for as long as it can reconnect, and fails it after 10 s without. */
  static final Duration BAN = Duration.ofSeconds(30);

  private static final int STRIKES = 3;

  /** A connection that holds a place. */
  interface Client {
    boolean loggedOn();

    void end(String why);
  }

  private record Event(InetAddress host, long nanos) {}

  private final Gateway.Options options;
  private final LongSupplier nanoTime;
  private final Map<Client, Event> arrivals = new LinkedHashMap<>();
  private final Deque<Event> strikes = new ArrayDeque<>();
  private final Deque<Event> bans = new ArrayDeque<>();

  Places(Gateway.Options options, LongSupplier nanoTime) {
    this.options = options;
    this.nanoTime = nanoTime;
  }

  /** Returns why {@code host}, which has so many clients on their way in, may not have another. */
  synchronized Optional<String> refusal(InetAddress host, int waiting) {
    if (recent(bans, host) > 0) {
      return Optional.of("its host keeps sending encrypted READs that seem to be offloaded");
    }
    List<Client> own = clientsOf(host);
    if (own.size() - overdue(own).size() + waiting >= options.maxPerHost()) {
      return Optional.of(
          "the limit of " + options.maxPerHost() + " clients on one host is reached");
    }
    if (arrivals.size() - overdue(arrivals.keySet()).size() >= options.maxClients()) {
      return Optional.of("the limit of " + options.maxClients() + " clients is reached");
    }
    return Optional.empty();
  }

  /** Gives {@code client} a place, if need be that of an overdue one, or else returns why not. */
  synchronized Optional<String> take(Client client, InetAddress host) {
    Optional<String> refusal = refusal(host, 0);
    if (refusal.isEmpty()) {
      makeRoom(clientsOf(host), options.maxPerHost());
      makeRoom(arrivals.keySet(), options.maxClients());
      arrivals.put(client, new Event(host, nanoTime.getAsLong()));
    }
    return refusal;
  }

  synchronized void leave(Client client) {
    arrivals.remove(client);
  }

  /** Notes that a connection was ended over an encrypted READ. A host that insists is banned. */
  synchronized void strike(InetAddress host) {
    var now = new Event(host, nanoTime.getAsLong());
    strikes.add(now);
    if (recent(strikes, host) >= STRIKES) {
      bans.add(now);
    }
  }

  private long recent(Deque<Event> events, InetAddress host) {
    events.removeIf(event -> isOlder(event, BAN));
    return events.stream().filter(event -> event.host().equals(host)).count();
  }

  private void makeRoom(Collection<Client> clients, int limit) {
    List<Client> late = overdue(clients);
    if (clients.size() >= limit && !late.isEmpty()) {
      arrivals.remove(late.getFirst());
      late.getFirst().end("it has not logged on, and another client needs its place");
    }
  }

  private List<Client> clientsOf(InetAddress host) {
    return arrivals.entrySet().stream()
        .filter(arrival -> arrival.getValue().host().equals(host))
        .map(Map.Entry::getKey)
        .toList();
  }

  private List<Client> overdue(Collection<Client> clients) {
    return arrivals.entrySet().stream()
        .filter(arrival -> isOlder(arrival.getValue(), LOG_ON_GRACE))
        .map(Map.Entry::getKey)
        .filter(client -> !client.loggedOn() && clients.contains(client))
        .toList();
  }

  private boolean isOlder(Event event, Duration age) {
    return nanoTime.getAsLong() - event.nanos() >= age.toNanos();
  }
}
