package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.diagnosis.LoggedCauses;
import io.github.smbdirect.internal.diagnosis.Symptom;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.KernelCodes;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Observation;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows debug lines to tell whether SMB2 messages went both ways, and whether one got stuck. */
final class LoggedTraffic {
  /** Between two lines of one call the server waits for nothing but room to send. */
  private static final int STALL_SECONDS = 5;

  /** The client's rate limit lets so many lines of one kind through at a time. */
  private static final int BURST = 10;

  private static final String READ = "8";
  private static final String WRITE = "9";

  private static final Set<Meaning> OF_MESSAGES =
      EnumSet.of(Meaning.SENT, Meaning.RECEIVED, Meaning.SENDING, Meaning.DELIVERED);

  private final Set<Side> senders = EnumSet.noneOf(Side.class);

  /** The ends whose single messages are logged. */
  private final Set<Side> debugged = EnumSet.noneOf(Side.class);

  /** For each side, the last line that showed it with more to send. */
  private final Map<Side, LogLine> owed = new EnumMap<>(Side.class);

  /** How often the client has printed each form of a message since it last closed a connection. */
  private final Map<LineForm, Integer> printed = new HashMap<>();

  private @Nullable LogLine clientsLast;
  private boolean unanswered;
  private boolean thinned;
  private @Nullable Place inUse;
  private @Nullable LogLine cutOff;
  private boolean serverShowsSends;
  private boolean offloaded;

  /** Takes a line that {@code printer} printed, and returns what it shows to be wrong. */
  Optional<Symptom> take(LogLine line, Side printer) {
    if (printer == Side.INITIATOR) {
      followClient(line);
    }
    switch (line.form().meaning) {
      case SENT, RECEIVED -> {
        debugged.add(printer);
        if (line.form().argument.equals("SendData") && !line.get("dataLength").equals("0")) {
          return payload(line, printer);
        }
      }
      case SENDING -> {
        debugged.add(printer);
        sent(printer, line);
        owes(printer, line);
      }
      case DELIVERED -> sent(printer.peer(), line);
      case OFFLOADED, NEEDED -> {
        offloaded = true;
        inUse = inUse == null ? line.place() : inUse;
        owes(printer, line);
      }
      case REQUEST -> {
        return failedRequest(line);
      }
      default -> {}
    }
    return Optional.empty();
  }

  private void followClient(LogLine line) {
    Meaning meaning = line.form().meaning;
    if (line.is(Meaning.QUIET, "closed")) {
      printed.clear();
      clientsLast = null;
      thinned = false;
    } else if (OF_MESSAGES.contains(meaning)) {
      thinned |= printed.merge(line.form(), 1, Integer::sum) >= BURST;
      clientsLast = line;
    }
  }

  /** Notes that the log says that it has left lines out. */
  void lost() {
    thinned = true;
  }

  private void sent(Side sender, LogLine line) {
    unanswered = sender == Side.INITIATOR;
    senders.add(sender);
    inUse = inUse == null && senders.size() == 2 ? line.place() : inUse;
  }

  /** Only the server's lines are complete: the client's are rate-limited. */
  private void owes(Side printer, LogLine line) {
    if (printer == Side.LISTENER && serverShowsSends) {
      owed.put(printer, line);
    }
  }

  private Optional<Symptom> payload(LogLine line, Side printer) {
    Side sender = line.form().meaning == Meaning.SENT ? printer : printer.peer();
    sent(sender, line);
    if (sender == Side.LISTENER) {
      if (printer == Side.INITIATOR && serverShowsSends) {
        return Optional.empty();
      }
      serverShowsSends |= printer == Side.LISTENER;
      offloaded = false;
      owed.remove(Side.INITIATOR);
    }
    LogLine before =
        line.get("remainingDataLength").equals("0") ? owed.remove(sender) : owed.put(sender, line);
    if (before == null
        || line.form().meaning != Meaning.SENT
        || printer != Side.LISTENER
        || before.excerpt() != line.excerpt()
        || (before.form().meaning != Meaning.SENDING && before.form().meaning != Meaning.SENT)) {
      return Optional.empty();
    }
    double waited = line.stamp().secondsSince(before.stamp());
    return waited >= STALL_SECONDS
        ? Optional.of(LoggedCauses.heldBack(Math.round(waited)))
        : Optional.empty();
  }

  private Optional<Symptom> failedRequest(LogLine line) {
    boolean read = line.get("command").equals(READ);
    String errno = KernelCodes.errnoName(line.get("result"));
    // The other errors are the file system's.
    return offloaded
            && (read || line.get("command").equals(WRITE))
            && Set.of("EINVAL", "EIO").contains(errno)
        ? Optional.of(LoggedCauses.failedTransfer(read, line.get("result")))
        : Optional.empty();
  }

  /** Notes that a connection has ended. */
  void ended() {
    cutOff = cutOff == null ? owed.get(Side.LISTENER) : cutOff;
    owed.remove(Side.LISTENER);
  }

  /** Returns the line by which RDMA was in use, if there is one. */
  @Nullable Place inUse() {
    return inUse;
  }

  /** Tells whether the client logs its messages, which its rate limit then thins out. */
  boolean clientIsDebugged() {
    return debugged.contains(Side.INITIATOR);
  }

  /** Says so if the lines leave a message unfinished. */
  List<Observation> unfinished() {
    return Optional.ofNullable(cutOff)
        .or(() -> owed.values().stream().findFirst())
        .map(line ->
            Observation.gap(
                    "the message at %s is not seen to be finished. A hang looks so, and so does a log that was merely cut there.",
                    line.place())
                .about(line.side())
                .headed("a message is left unfinished"))
        .or(this::unseenEnd)
        .stream()
        .toList();
  }

  /** The client says what its rate limit left out only with a later line, which a hang prevents. */
  private Optional<Observation> unseenEnd() {
    if (clientsLast == null || inUse == null || serverShowsSends || !(thinned || unanswered)) {
      return Optional.empty();
    }
    return Optional.of(
        Observation.gap(
                "the client's last message is at %s, and %s. A hang looks so.",
                clientsLast.place(),
                thinned ? "its rate limit may hide later ones" : "no answer is logged")
            .about(Side.INITIATOR)
            .advising("Record the server's debug log or a capture (docs/guides/hangs.md).")
            .headed("the log does not show how the traffic ended"));
  }
}
