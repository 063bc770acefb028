package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.diagnosis.LoggedCauses;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.results.Observation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a log says if it shows no SMB Direct connection: of listeners, of TCP and of threads. */
final class UnconnectedLines {
  private static final int MOST_NAMES = 8;

  /** A listener's own socket prints these too. */
  private static final Set<Meaning> ANY_SOCKET =
      EnumSet.of(Meaning.QUIET, Meaning.STATUS, Meaning.CLEANUP);

  private final Set<String> devices = new TreeSet<>();
  private final Set<String> interfaces = new TreeSet<>();
  private final Map<String, Observation> refusals = new LinkedHashMap<>();
  private @Nullable Place listener;
  private @Nullable Place client;
  private @Nullable Place thread;
  private @Nullable Place shared;
  private @Nullable Place mount;
  private boolean rdmaMount;
  private boolean dumped;
  private boolean offered;
  private boolean attempted;
  private boolean connection;

  void take(LogLine line) {
    Meaning meaning = line.form().meaning;
    Place place = line.place();
    if (meaning == Meaning.UNUSED) {
      refusals.computeIfAbsent(
          line.form().argument, why -> LoggedCauses.cannotUseRdma(why, line.side(), place));
    } else if (meaning == Meaning.THREAD) {
      thread = thread == null ? place : thread;
    } else if (line.shared()) {
      dumped |= meaning == Meaning.SERVER;
      offered |= line.is(Meaning.LISTENER, "offered");
      // An RDMA mount has no lines of SMB Direct either while it reconnects, or in a cut dump.
      rdmaMount |= line.is(Meaning.COUNTERS, "rdma");
      mount = mount == null && dumped && line.get("session").equals("1") ? place : mount;
      client = client == null && meaning == Meaning.CLIENT ? place : client;
      shared = shared == null && line.side() != null ? place : shared;
    } else if (meaning == Meaning.LISTENER) {
      listener = listener == null && line.is(meaning, "up") ? place : listener;
      name(devices, line.get("device"));
      name(interfaces, line.get("interface"));
    } else if (meaning != Meaning.LIMITS || line.side() != null) {
      connection = true;
      attempted |= !ANY_SOCKET.contains(meaning) || line.has("socket");
    }
  }

  private static void name(Set<String> names, String name) {
    if (!name.isEmpty() && names.size() < MOST_NAMES) {
      names.add(name);
    }
  }

  /** Tells whether any line is of an RDMA connection, or of an attempt at one. */
  boolean showConnection() {
    return attempted || (connection && listener == null);
  }

  /** Tells whether there is something to say even of lines that TCP shares. */
  boolean saySomething() {
    return shared != null || thread != null || mount != null;
  }

  List<Observation> observations(boolean unseenConnection) {
    List<Observation> found = new ArrayList<>(refusals.values());
    if (showConnection() || unseenConnection || !found.isEmpty()) {
      return found;
    }
    if (thread != null) {
      found.add(LoggedCauses.threads(thread));
    } else if (mount != null && !rdmaMount) {
      found.add(LoggedCauses.mountedOverTcp(mount, offered));
    } else if (listener != null || !interfaces.isEmpty()) {
      found.add(LoggedCauses.nobodyCame(listener, client, devices, interfaces));
    } else if (shared != null) {
      found.add(LoggedCauses.sharedWithTcp(shared));
    } else {
      found.add(
          Observation.gap(
              "no line shows an SMB Direct connection (docs/guides/rdma-not-used.md)."));
    }
    return found;
  }
}
