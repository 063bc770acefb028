package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.diagnosis.KernelFaults;
import io.github.smbdirect.internal.diagnosis.Symptom;
import io.github.smbdirect.internal.diagnosis.Symptom.Rank;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.monitor.Recent;
import io.github.smbdirect.internal.protocol.KernelCodes;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The status lines that give one pointer. A status that cannot follow the one before has three
 * innocent readings: the pointer now belongs to another socket, the text is not in the log's order,
 * or a CPU printed a status that it had read earlier. Only if none fits is it a finding.
 */
final class NamedSocket extends LoggedConnection {
  /** No socket is destroyed, and another set up at its address, in less. */
  private static final long LEAST_REUSE_MICROS = 1_000;

  /** After a silence this long, a socket may have been replaced with nothing of it logged. */
  private static final long SILENCE_MICROS = 1_000_000;

  /** How long a thread may be held up between reading a status and printing it. */
  private static final long LONGEST_DELAY_MICROS = 100_000;

  private static final int MOST_REMEMBERED = 256;

  private final SocketStatuses socketStatuses;
  private final String pointer;
  private final Recent<LogLine> recent = new Recent<>();

  /** The first line of each status, as far as each can follow the one before. */
  private final List<LogLine> path = new ArrayList<>();

  /** For each thread, its last line and where the path stood then. */
  private final Map<String, Visit> visits = new HashMap<>();

  private final Set<String> sites = new HashSet<>();
  private @Nullable LogLine last;
  private boolean reversed;
  private boolean errorNoted;

  private record Visit(LogLine line, String status) {}

  NamedSocket(SocketStatuses socketStatuses, String pointer) {
    this.socketStatuses = socketStatuses;
    this.pointer = pointer;
  }

  /** Tells whether a line with this pointer may well be another socket's. */
  boolean mayHaveBeenReplaced(LogLine line) {
    String status = line.get("status");
    if (last == null || socketStatuses.mayFollow(current(), status)) {
      return false;
    }
    if (line.excerpt() != last.excerpt() || sites.contains(site(line))) {
      return true;
    }
    long elapsed = line.stamp().since(last.stamp());
    if ((line.stamp().absolute() && last.stamp().absolute() && elapsed < LEAST_REUSE_MICROS)
        || (!line.stamp().thread().isEmpty()
            && elapsed < SILENCE_MICROS
            && movesOnInFunction(line) > 0)) {
      return false;
    }
    return elapsed >= SILENCE_MICROS
        || socketStatuses.is("Unconnected", status)
        || !socketStatuses.is("Live", current());
  }

  void take(LogLine line) {
    String status = line.get("status");
    recent.add(line);
    note(socketStatuses.alone(line), socketStatuses.side(), line);
    if (path.isEmpty()
        || (!status.equals(current()) && socketStatuses.mayFollow(current(), status))) {
      path.add(line);
    } else if (!status.equals(current())) {
      judgeStepBack(line);
    }
    if (line.get("function").endsWith("recv_done") && socketStatuses.is("Connecting", status)) {
      note(KernelFaults.receiveBeforeEstablished(false), line);
    }
    if (!errorNoted && (line.hasFailed() || socketStatuses.is("Failure", status))) {
      errorNoted = true;
      String error =
          line.hasFailed() ? " with the error " + KernelCodes.errnoName(line.get("error")) : "";
      boolean ordinary =
          inUse().isPresent()
              && !socketStatuses.is("Failure", status)
              && LoggedEnds.fitsAnUnmount(line.get("error"));
      note(
          Symptom.of(
              ordinary ? Rank.DISCONNECT : Rank.FAULT,
              ObservationKind.DISCONNECT,
              "the socket was %s%s",
              status,
              error),
          line);
    }
    if (visits.size() < MOST_REMEMBERED || visits.containsKey(thread(line))) {
      visits.put(thread(line), new Visit(line, current()));
    }
    if (sites.size() < MOST_REMEMBERED && line.has("site")) {
      sites.add(site(line));
    }
    last = line;
  }

  private void judgeStepBack(LogLine line) {
    String status = line.get("status");
    reversed |= movesOnInFunction(line) < 0;
    // What the socket had certainly reached before this line's status was read.
    List<String> settled = new ArrayList<>();
    Visit visit = visits.get(thread(line));
    if (visit != null && visit.line().excerpt() == line.excerpt()) {
      settled.add(visit.status());
    }
    path.reversed().stream()
        .filter(first -> line.stamp().since(first.stamp()) > LONGEST_DELAY_MICROS)
        .forEach(first -> settled.add(first.get("status")));
    // No delay explains two statuses of which neither can follow the other.
    if (!socketStatuses.mayFollow(status, current())) {
      settled.add(current());
    }
    for (String before : settled) {
      if (!reversed && !socketStatuses.mayFollow(before, status)) {
        findings.add(
            socketStatuses.follows(before, status),
            socketStatuses.side(),
            line.place(),
            () ->
                recent.table(
                    List.of("line", "thread", "function", "status"),
                    l ->
                        List.of(
                            Long.toString(l.place().number()),
                            l.stamp().thread(),
                            l.get("function"),
                            l.get("status"))));
        return;
      }
    }
    note(
        Symptom.of(Rank.FAULT, ObservationKind.GAP, "%s is printed after %s", status, current())
            .because(
                "It cannot follow it, but the lines may be out of order, as those of two CPUs can be."),
        line);
  }

  /**
   * Compares a line's place in the source with that of its thread's last line, if in one function.
   */
  private long movesOnInFunction(LogLine line) {
    Visit visit = visits.get(thread(line));
    if (visit == null
        || !visit.line().get("function").equals(line.get("function"))
        || !line.has("site")
        || !visit.line().has("site")) {
      return 0;
    }
    return line.number("site").orElseThrow() - visit.line().number("site").orElseThrow();
  }

  /** Without callers' ids, the lines of one function are taken for those of one thread. */
  private static String thread(LogLine line) {
    return line.stamp().thread().isEmpty() ? line.get("function") : line.stamp().thread();
  }

  private static String site(LogLine line) {
    return line.get("function") + ":" + line.get("site") + " " + line.get("status");
  }

  private String current() {
    return path.getLast().get("status");
  }

  @Override
  Optional<Place> inUse() {
    return path.stream()
        .filter(line -> socketStatuses.is("Connected", line.get("status")))
        .map(LogLine::place)
        .findFirst();
  }

  @Override
  List<Observation> troubles() {
    return symptoms.observations().stream()
        .map(one -> mayBeUnmount(one) ? one.leaving(Outcome.WORKED) : one)
        .toList();
  }

  @Override
  String title() {
    return "%s socket %s, from %s"
        .formatted(socketStatuses.side().host(), pointer, path.getFirst().place());
  }

  @Override
  List<Observation> remarks() {
    List<String> statuses = path.stream().map(line -> line.get("status")).toList();
    Observation shown =
        ObservationKind.STATUSES
            .observed("%s.", String.join(" -> ", statuses))
            .about(socketStatuses.side());
    Observation gap = null;
    if (!socketStatuses.is("Unconnected", statuses.getFirst())) {
      gap = unjudged("the lines start after the socket began to connect.");
    }
    int i = 0;
    for (; i + 1 < statuses.size() && !socketStatuses.is("Connected", statuses.get(i)); i++) {
      if (!socketStatuses.followsAtOnce(statuses.get(i), statuses.get(i + 1))) {
        gap =
            unjudged(
                "no line shows what came between %s and %s (%s).",
                statuses.get(i), statuses.get(i + 1), path.get(i + 1).place());
      }
    }
    if (!socketStatuses.is("Connected", statuses.get(i))) {
      gap = Observation.gap("no line shows the socket CONNECTED.");
    }
    return gap == null ? List.of(shown) : List.of(gap.about(socketStatuses.side()), shown);
  }
}
