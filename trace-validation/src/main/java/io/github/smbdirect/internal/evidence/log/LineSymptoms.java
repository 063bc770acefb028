package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.diagnosis.KernelFaults;
import io.github.smbdirect.internal.diagnosis.LoggedCauses;
import io.github.smbdirect.internal.diagnosis.RwCredits;
import io.github.smbdirect.internal.diagnosis.Symptom;
import io.github.smbdirect.internal.diagnosis.Symptom.Rank;
import io.github.smbdirect.internal.protocol.KernelCodes;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.Quantity;
import io.github.smbdirect.internal.tla.Specification;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Reads from a line what the kernel reports. {@link KernelFaults} knows what that means. */
final class LineSymptoms {
  private static final Set<String> ALREADY_DOWN = Set.of("ENOTCONN", "ESHUTDOWN", "ECONNRESET");
  private static final Set<String> NO_PEER =
      Set.of("ENODEV", "ECONNREFUSED", "EHOSTUNREACH", "ENETUNREACH");

  private LineSymptoms() {}

  /**
   * Returns the symptoms in a line.
   *
   * @param facts those of the lines before it
   * @param errorSeen whether one of those has told of an error that ends a connection
   * @param connected whether they show that the last mount got its connection
   */
  static List<Symptom> of(
      LogLine line, Specification spec, LoggedFacts facts, boolean errorSeen, boolean connected) {
    return switch (line.form().meaning) {
      case COMPLETION -> completion(line, errorSeen);
      case MOUNT -> line.is(Meaning.MOUNT, "") ? List.of() : List.of(failedMount(line, connected));
      case BACKLOG -> List.of(LoggedCauses.backlogFull(line.get("ready").equals("0")));
      case EVENT -> event(line);
      case CLEANUP -> cleanup(line);
      case STATUS -> failedSocket(line);
      case NEEDED -> rwCredits(line, spec, facts).stream().toList();
      case MISMATCH -> List.of(mismatch(line));
      case KEEPALIVE -> List.of(keepalive(line));
      case TERMINATE ->
          List.of(
              KernelFaults.terminate(
                  line.number("layer").orElse(0),
                  line.number("type").orElse(0),
                  line.number("code").orElse(0xFF)));
      case FAILURE -> List.of(failure(line));
      case DISCONNECT -> List.of(Symptom.ENDED);
      case ATTEMPT -> List.of(failedAttempt(line));
      case REFUSED -> List.of(quoting(Rank.FATAL, ObservationKind.MESSAGE_REFUSED, line));
      case AFTERMATH -> List.of(alreadyDown(line, false));
      case RECONNECT -> List.of(Symptom.aftermath(true, "the client reconnected"));
      case SGES -> List.of(sges(line));
      default -> List.of();
    };
  }

  private static String who(LogLine line) {
    Side side = line.side();
    return side == null ? "the kernel" : "the " + side.host();
  }

  /** Returns the meaning of the line's result in brackets, if it is known. */
  static String errno(LogLine line) {
    return KernelCodes.errno(line.get("result")).map(words -> " (" + words + ")").orElse("");
  }

  /** Tells a symptom in the line's own words. Addresses of objects would keep repeats apart. */
  static Symptom quoting(Rank rank, ObservationKind kind, LogLine line) {
    String words = line.text().replaceAll("\\p{XDigit}{16}", "...").strip();
    return Symptom.of(rank, kind, "%s says \"%s\"%s", who(line), words, errno(line));
  }

  static Symptom ofAnotherServer(LogLine line) {
    return quoting(Rank.FAULT, ObservationKind.GAP, line)
        .because(
            "That is of %s, which the log does not show to be mounted over RDMA.",
            line.get("peer"));
  }

  private static Symptom failedAttempt(LogLine line) {
    Symptom symptom = quoting(Rank.ATTEMPT, ObservationKind.CONNECT_FAILED, line);
    return isLastAttempt(line) ? explained(symptom, "connect", line) : symptom;
  }

  /** The client tries port 5445 and then 445, which helps only if the address resolves. */
  static boolean isLastAttempt(LogLine line) {
    return line.is(Meaning.ATTEMPT, "last")
        || line.get("port").equals("445")
        || line.get("address").endsWith(":445");
  }

  private static Symptom explained(Symptom symptom, String topic, LogLine line) {
    return symptom.because("%s", LoggedCauses.of(topic, KernelCodes.errnoName(line.get("result"))));
  }

  private static Symptom failedMount(LogLine line, boolean connected) {
    String errno = KernelCodes.errnoName(line.get("result"));
    return errno.equals("EACCES") || (connected && errno.equals("ENOENT"))
        ? quoting(Rank.FAULT, ObservationKind.GAP, line)
            .because("That is how a server refuses a user or a share, over any transport.")
        : quoting(Rank.SETUP, ObservationKind.SETUP_FAILED, line);
  }

  private static List<Symptom> completion(LogLine line, boolean errorSeen) {
    if (!line.has("completion")) {
      return List.of(quoting(Rank.FATAL, ObservationKind.COMPLETION_ERROR, line));
    }
    String status = line.get("completion");
    if (!errorSeen
        && line.is(Meaning.COMPLETION, "transfer")
        && KernelCodes.named(KernelCodes.COMPLETIONS, status).equals("WR flushed")) {
      return List.of(LoggedCauses.transferCutOff());
    }
    return KernelFaults.completion(status, line.is(Meaning.COMPLETION, "send")).stream()
        .map(symptom ->
            symptom.kind() == ObservationKind.RETRY_EXHAUSTED
                ? symptom.advising(LoggedCauses.LOSS)
                : symptom)
        .toList();
  }

  private static Symptom failure(LogLine line) {
    String[] words = (line.form().argument + " ").split(" ", -1);
    var kind = ObservationKind.valueOf(words[0].toUpperCase(Locale.ROOT).replace('-', '_'));
    if (kind == ObservationKind.SETUP_FAILED) {
      return quoting(Rank.SETUP, kind, line);
    }
    return ALREADY_DOWN.contains(KernelCodes.errnoName(line.get("result")))
        ? alreadyDown(line, kind == ObservationKind.SEND_FAILED)
        : explained(quoting(Rank.FATAL, kind, line), words[1], line);
  }

  private static Symptom alreadyDown(LogLine line, boolean sending) {
    return Symptom.aftermath(
        sending,
        "%s failed%s%s",
        sending ? "a send" : "a read or a wait",
        errno(line),
        KernelCodes.errno(line.get("error"))
            .map(first -> " after the socket's first error (" + first + ")")
            .orElse(""));
  }

  private static List<Symptom> event(LogLine line) {
    String event = line.has("unexpected") ? line.get("unexpected") : line.get("event");
    return switch (event) {
      case "disconnected" -> List.of(Symptom.ENDED);
      case "address error", "route error", "connect error", "unreachable", "rejected" ->
          List.of(
              Symptom.of(
                  Rank.ATTEMPT,
                  ObservationKind.CONNECT_FAILED,
                  "an attempt to connect met the event \"%s\"%s",
                  event,
                  errno(line)));
      default ->
          line.has("unexpected") || event.equals("device removal")
              ? List.of(quoting(Rank.FATAL, ObservationKind.CONNECTION_EVENT, line))
              : List.of();
    };
  }

  static boolean neverConnected(LogLine line) {
    return line.get("status").matches("RESOLVE_.*|RDMA_CONNECT_.*")
        || NO_PEER.contains(KernelCodes.errnoName(line.get("error")));
  }

  private static List<Symptom> failedSocket(LogLine line) {
    if (!line.hasFailed() || KernelCodes.errnoName(line.get("error")).equals("ESHUTDOWN")) {
      return List.of();
    }
    return List.of(
        neverConnected(line)
            ? failedAttempt(line)
            : Symptom.aftermath(false, "a socket showed its error"));
  }

  private static List<Symptom> cleanup(LogLine line) {
    // The server stops listening, which ends no connection.
    if (line.get("status").equals("LISTENING")) {
      return List.of();
    }
    if (neverConnected(line)) {
      return List.of(failedAttempt(line));
    }
    // The rest of the line names the caller, which also ends a connection over a mere flush.
    String error = KernelCodes.errno(line.get("result")).orElse(line.get("result"));
    return List.of(
        Symptom.ENDED, Symptom.aftermath(false, "%s noted its first error (%s)", who(line), error));
  }

  private static Optional<Symptom> rwCredits(LogLine line, Specification spec, LoggedFacts facts) {
    OptionalLong needed = line.number("needed");
    OptionalLong pool =
        line.has("pool") ? line.number("pool") : facts.greatest(Quantity.RW_CREDITS.of(null));
    return needed.isEmpty() || pool.isEmpty()
        ? Optional.empty()
        : new RwCredits(spec).exceededInALog(needed.getAsLong(), pool.getAsLong());
  }

  private static Symptom mismatch(LogLine line) {
    if (line.hasFailed()) {
      return Symptom.aftermath(false, "a step found the socket failed");
    }
    if (line.get("expected").equals("NEGOTIATE_NEEDED")
        && line.get("status").equals("RDMA_CONNECT_RUNNING")) {
      return KernelFaults.receiveBeforeEstablished(true);
    }
    return Symptom.of(
        Rank.FATAL,
        ObservationKind.UNEXPECTED_STATUS,
        "the kernel expected the status %s and found %s",
        line.get("expected"),
        line.get("status"));
  }

  private static Symptom keepalive(LogLine line) {
    if (line.has("status") && !line.get("status").equals("CONNECTED")) {
      return Symptom.of(
              Rank.FATAL,
              ObservationKind.TIMEOUT,
              "%s gave up waiting in the status %s",
              who(line),
              line.get("status"))
          .because("The peer did not finish connecting or negotiating.");
    }
    return KernelFaults.keepalive(
        who(line), !Set.of("PENDING", "1").contains(line.get("keepalive")));
  }

  private static Symptom sges(LogLine line) {
    Phrase receiving =
        Phrase.when(line.has("receiving"), " (send) and %s (receive)", line.get("receiving"));
    return KernelFaults.tooFewSges(
        Phrase.of("%s%s", line.get("allowed"), receiving),
        line.side() == Side.LISTENER ? "the server" : "the client");
  }
}
