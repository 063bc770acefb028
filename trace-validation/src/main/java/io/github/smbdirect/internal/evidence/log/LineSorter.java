package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.Specification;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sorts the lines of one file into connections. */
final class LineSorter {
  static final int MOST_CONNECTIONS = 1000;

  private static final Pattern POINTER = Pattern.compile("(0x)?0*+\\p{XDigit}+");

  /** The lines of one connection's dump are no farther than this from its heading. */
  private static final int LONGEST_DUMP = 40;

  private final Specification spec;
  private final UnattributedLines unattributed;
  private final UnconnectedLines unconnected = new UnconnectedLines();
  private final LoggedSetUps setUps = new LoggedSetUps();
  private final List<LoggedConnection> found = new ArrayList<>();
  private final Map<String, NamedSocket> sockets = new HashMap<>();
  private final Map<String, TracefsConnection> links = new HashMap<>();
  private final Map<String, DebugData> dumps = new HashMap<>();
  private @Nullable DebugData dump;
  private long dumpStart;
  private String server = "";
  private boolean recognised;
  private boolean unattributedAdded;
  private long lost;
  private boolean lostElsewhere;
  private @Nullable Place firstLost;
  private @Nullable Place firstBeyondLimit;

  LineSorter(Specification spec) {
    this.spec = spec;
    unattributed = new UnattributedLines(spec);
  }

  /** Tells whether any line had to do with SMB or RDMA. */
  boolean recognised() {
    return recognised || unconnected.saySomething();
  }

  long setUps() {
    return Math.max(setUps.count(), dumps.values().stream().mapToLong(DebugData::setUps).sum());
  }

  void take(LogLine line) {
    Meaning meaning = line.form().meaning;
    recognised |= !line.shared();
    unconnected.take(line);
    setUps.take(line);
    switch (meaning) {
      case LISTENER, CLIENT, UNUSED, THREAD -> {}
      case LOST -> {
        lostElsewhere |= line.shared();
        unattributed.traffic.lost();
        lost += line.number("count").orElse(0);
        firstLost = firstLost == null ? line.place() : firstLost;
      }
      case SERVER -> {
        server = " %s to %s".formatted(line.get("id"), line.get("host"));
        dump = null;
      }
      case DUMP -> beginDump(line);
      case COUNTERS -> {
        if (dump != null && line.place().number() - dumpStart <= LONGEST_DUMP) {
          dump.take(line);
        }
      }
      case TRACED -> trace(line);
      default -> {
        if (!takenBySocket(line)) {
          addUnattributed();
          unattributed.take(line);
        }
      }
    }
  }

  private void addUnattributed() {
    if (!unattributedAdded) {
      unattributedAdded = true;
      found.add(unattributed);
    }
  }

  private void trace(LogLine line) {
    // A socket that only listens has no peer.
    if (line.get("remote").endsWith(":0")) {
      return;
    }
    String title = TracefsConnection.title(line);
    TracefsConnection link =
        connection(links, title, line, () -> new TracefsConnection(spec, line));
    if (link != null) {
      link.take(line);
    }
    // The client's first attempt, on the other port, has a pair of addresses of its own.
    if (line.get("name").equals("ESTABLISHED") && line.get("remote").endsWith(":445")) {
      String first = line.get("remote").replaceFirst("445$", "5445");
      links.values().stream()
          .filter(other -> other.listener.equals(first))
          .forEach(other -> other.symptoms.connected());
    }
  }

  private void beginDump(LogLine line) {
    String name = server.isEmpty() ? " at " + line.place() : server;
    server = "";
    dump = connection(dumps, name, line, () -> new DebugData(spec, name, line.place()));
    dumpStart = line.place().number();
    if (dump != null) {
      dump.begin(line);
    }
  }

  private boolean takenBySocket(LogLine line) {
    Side side = line.side();
    String pointer = line.get("socket");
    // The kernel hides pointers behind zeros or "(ptrval)".
    if (side == null || !POINTER.matcher(pointer).matches()) {
      return false;
    }
    String key = side + pointer;
    NamedSocket earlier = sockets.get(key);
    if (earlier != null && earlier.mayHaveBeenReplaced(line)) {
      sockets.remove(key);
    }
    NamedSocket socket =
        connection(
            sockets, key, line, () -> new NamedSocket(new SocketStatuses(spec, side), pointer));
    if (socket != null) {
      socket.take(line);
    }
    return socket != null;
  }

  /** Returns the connection of that key, or null if it would be one too many. */
  private <S extends LoggedConnection> @Nullable S connection(
      Map<String, S> known, String key, LogLine line, Supplier<S> fresh) {
    if (!known.containsKey(key) && found.size() >= MOST_CONNECTIONS) {
      firstBeyondLimit = firstBeyondLimit == null ? line.place() : firstBeyondLimit;
      return null;
    }
    return known.computeIfAbsent(
        key,
        _ -> {
          S connection = fresh.get();
          found.add(connection);
          return connection;
        });
  }

  /** {@code unseen} tells that there may have been a connection which no known line shows. */
  void reportUnconnected(List<Observation> observations, boolean unseen) {
    observations.addAll(unconnected.observations(unseen));
  }

  /** {@code alarmed} tells that the log has a splat, or lines that were not understood. */
  List<ConnectionReport> report(List<Observation> observations, boolean alarmed) {
    unattributed.alarmed = alarmed;
    Map<Side, Long> messages = unattributed.messages.counts();
    if (unconnected.showConnection() && found.isEmpty()) {
      addUnattributed();
    }
    if (!unconnected.showConnection()) {
      // A device's limits are still wanted for comparing.
      found.removeIf(connection -> connection.facts.asMap().isEmpty());
    }
    unattributed.usedElsewhere =
        found.stream().flatMap(one -> one.inUse().stream()).findFirst().orElse(null);
    // Beside named sockets, lines that report no trouble are not a connection of their own.
    if (!sockets.isEmpty()
        && !unattributed.matter()
        && messages.values().stream().allMatch(n -> n == 0 || found.size() == 2)) {
      found.remove(unattributed);
      found.forEach(connection -> connection.facts.putAll(unattributed.facts));
    }
    if (firstLost != null) {
      Observation gap =
          Observation.gap(
              "%s left out %s, first said at %s.",
              firstLost.file(), Figure.count("lines", lost, "line"), firstLost);
      // The client's rate limit thins out its debugging. A reconnect would be logged regardless.
      boolean harmless = !lostElsewhere && unattributed.traffic.clientIsDebugged();
      observations.add(harmless ? gap.leaving(Outcome.WORKED) : gap);
    }
    if (firstBeyondLimit != null) {
      observations.add(
          Observation.gap(
              "%s names more than %s. Those from %s on were not followed.",
              firstBeyondLimit.file(),
              Text.count(MOST_CONNECTIONS, "connection"),
              firstBeyondLimit));
    }
    return found.stream()
        .map(one -> one.report(one.equals(unattributed) || found.size() == 1 ? messages : Map.of()))
        .toList();
  }
}
