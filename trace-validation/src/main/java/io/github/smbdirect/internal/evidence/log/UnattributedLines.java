package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.diagnosis.Symptom;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Quantity;
import io.github.smbdirect.internal.tla.Specification;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The lines that name no socket, which are most. They may be of any number of connections. */
final class UnattributedLines extends LoggedConnection {
  private static final int MOST_ADDRESSES = 3;

  final LoggedMessages messages;
  final LoggedTraffic traffic = new LoggedTraffic();
  boolean alarmed;

  /** Where the file's other lines show a connection in use, which these may be of. */
  @Nullable Place usedElsewhere;

  private final Specification spec;
  private final Set<String> printers = new LinkedHashSet<>();
  private final Set<String> addresses = new LinkedHashSet<>();
  private final LoggedEnds ends = new LoggedEnds();
  private final LoggedMounts mounts = new LoggedMounts();
  private @Nullable Place negotiated;

  /** Whether an attempt to connect has succeeded since the last mount began. */
  private boolean connected;

  /** Whether the last attempt failed, with no other port left to try. */
  private boolean gaveUp;

  private boolean errorSeen;

  UnattributedLines(Specification spec) {
    this.spec = spec;
    messages = new LoggedMessages(spec, this);
  }

  void take(LogLine line) {
    mounts.take(line);
    List<Symptom> shown = LineSymptoms.of(line, spec, facts, errorSeen, connected);
    if (!shown.isEmpty() && mounts.isOfAnotherServer(line)) {
      shown = List.of(LineSymptoms.ofAnotherServer(line));
    }
    for (Symptom symptom : shown) {
      note(symptom, line);
      errorSeen |= symptom.rank() == Symptom.Rank.FATAL;
    }
    attempts(line);
    if (ends.take(line)) {
      traffic.ended();
    }
    if (line.has("pool")) {
      facts.put(Quantity.RW_CREDITS.of(null), line.get("pool"));
    }
    Side side = line.side();
    if (line.form().meaning == Meaning.LIMITS) {
      // Only lines about devices come with neither end's prefix.
      facts.putPairs(line.get("pairs"), side == null ? Side.LISTENER : side);
    }
    if (side == null) {
      return;
    }
    printers.add(side.host());
    traffic.take(line, side).ifPresent(symptom -> note(symptom, line));
    switch (line.form().meaning) {
      case SENT, RECEIVED, REFUSED -> {
        if (!line.form().argument.isEmpty()) {
          messages.take(line, side);
        }
      }
      case SGES -> {
        if (line.has("allowed")) {
          facts.put(
              line.has("limit") ? line.get("limit") : "max_send_sge", line.get("allowed"), side);
        }
      }
      case CONNECTED -> address(line, side);
      default -> status(line, side);
    }
    if (side == Side.LISTENER && line.get("event").equals("disconnected")) {
      messages.ended();
    }
  }

  private void attempts(LogLine line) {
    boolean done = line.form().argument.equals("negotiated");
    if (done || line.form().meaning == Meaning.CONNECTED) {
      symptoms.connected();
      connected = true;
      gaveUp = false;
      negotiated = negotiated == null && done ? line.place() : negotiated;
    }
    connected &= !line.is(Meaning.MOUNT, "");
    gaveUp |= LineSymptoms.isLastAttempt(line);
  }

  private void address(LogLine line, Side side) {
    if (line.has("remote") && addresses.size() <= MOST_ADDRESSES) {
      addresses.add(side.route(line.get("local"), line.get("remote")));
    }
  }

  private void status(LogLine line, Side side) {
    if (!line.has("status")) {
      return;
    }
    SocketStatuses socketStatuses = new SocketStatuses(spec, side);
    note(socketStatuses.alone(line), side, line);
    if (line.has("forced")) {
      note(socketStatuses.follows(line.get("status"), line.get("forced")), side, line);
    }
  }

  /** Tells whether these lines have anything to say but facts. */
  boolean matter() {
    return !symptoms.isEmpty()
        || !findings.violations().isEmpty()
        || !traffic.unfinished().isEmpty();
  }

  @Override
  Optional<Place> inUse() {
    return Optional.ofNullable(traffic.inUse()).or(() -> Optional.ofNullable(usedElsewhere));
  }

  @Override
  List<Observation> troubles() {
    List<Observation> troubles = new ArrayList<>();
    for (Observation one : symptoms.observations()) {
      if (gaveUp && one.kind() == ObservationKind.CONNECT_FAILED) {
        troubles.add(one.with(Certainty.SHOWN));
      } else if (!mayBeUnmount(one)) {
        troubles.add(one);
      } else if (ends.loop().isEmpty()) {
        troubles.add(ends.areOrdinary() && inUse().isPresent() ? one.leaving(Outcome.WORKED) : one);
      }
    }
    ends.loop().ifPresent(loop -> addLoop(loop, troubles));
    troubles.addAll(traffic.unfinished());
    return troubles;
  }

  /** It stands after any error that explains it, and is one with the disconnects that it counts. */
  private static void addLoop(Observation loop, List<Observation> troubles) {
    int at =
        (int) troubles.stream().takeWhile(one -> one.kind() != ObservationKind.DISCONNECT).count();
    if (at == troubles.size() || troubles.get(at).certainty() != Certainty.SHOWN) {
      troubles.add(at, loop);
    } else {
      troubles.set(
          at,
          loop.kind()
              .observed("%s In all, %s", troubles.get(at).statement(), loop.statement())
              .headed(loop.headline()));
    }
  }

  @Override
  String title() {
    return "the "
        + (printers.isEmpty() ? "kernel" : String.join("'s and the ", printers))
        + "'s log"
        + (addresses.isEmpty() || addresses.size() > MOST_ADDRESSES
            ? ""
            : " (" + String.join(", ", addresses) + ")");
  }

  @Override
  List<Observation> remarks() {
    boolean calm =
        !alarmed
            && findings.violations().isEmpty()
            && troubles().stream().allMatch(one -> one.outcome() == Outcome.WORKED);
    if (negotiated != null && inUse().isEmpty() && calm) {
      return List.of(
          Observation.gap(
                  "a connection was set up over RDMA at %s, and no failure is logged, but no line shows it in use.",
                  negotiated)
              .advising("Record a debug log or a capture (docs/guides/hangs.md).")
              .headed(
                  traffic.clientIsDebugged()
                      ? "an RDMA connection was set up, but the log shows no answer on it"
                      : "an RDMA connection was set up, and nothing more is logged"));
    }
    return List.of(
        unjudged(
                "%sthese lines do not follow one connection from its start, and cannot show its credits.",
                calm ? "no failure is logged, but " : "")
            .advising("Record a capture (docs/guides/hangs.md)."));
  }
}
