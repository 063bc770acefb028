package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.diagnosis.Symptom.Rank;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.input.Position;
import io.github.smbdirect.internal.protocol.KernelCodes;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.protocol.Terminate;
import io.github.smbdirect.internal.results.Candidates;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.Section;
import java.util.List;
import java.util.Optional;

/** What the failures that a kernel reports mean, and the known bugs that fit each. */
public final class KernelFaults {
  private static final int FLUSHED = 5;
  private static final int RETRIES_EXCEEDED = 12;
  private static final int RECEIVER_NOT_READY = 13;
  private static final Phrase TOO_LONG =
      Phrase.of("a Send longer than the receive that it met, as in %s", KnownBug.B13);
  private static final Phrase NO_RECEIVE =
      Phrase.of("Either this end had no credit, or the peer has %s", KnownBug.B1);

  private KernelFaults() {}

  /**
   * Explains a completion in a log.
   *
   * @param given its status, by number or by name
   */
  public static List<Symptom> completion(String given, boolean ofSend) {
    String name = KernelCodes.named(KernelCodes.COMPLETIONS, given);
    int status = KernelCodes.COMPLETIONS.indexOf(name);
    if (status == 0) {
      return List.of();
    }
    Symptom error =
        Symptom.of(
            Rank.FATAL,
            ObservationKind.COMPLETION_ERROR,
            "a work request completed with status %s (%s)",
            status < 0 ? given : Figure.of("status", status),
            name);
    return switch (status) {
      case 1 -> List.of(error.because("At a receiver, that is %s.", TOO_LONG));
      case 2 ->
          List.of(
              error
                  .because("On rxe, that is how the receiver reports %s.", TOO_LONG)
                  .advising("A capture shows the Send's length."));
      case 4, 8 ->
          List.of(
              error.because("A local buffer was not mapped or registered as the request needs."));
      case FLUSHED ->
          List.of(
              Symptom.aftermath(
                  ofSend, "a %s was flushed (status 5)", ofSend ? "Send" : "request"));
      case 9, 11 ->
          List.of(
              error.because(
                  "The peer's adapter refused the request, and the peer's log has the reason. One is %s.",
                  TOO_LONG));
      case 10 ->
          List.of(
              error.because(
                  "The peer refused an RDMA Read or Write: its token was wrong or already invalidated, or it left the buffer."));
      case RETRIES_EXCEEDED ->
          List.of(
              error,
              Symptom.of(Rank.FAULT, kindOf(status), "the peer's adapter stopped acknowledging")
                  .because("The link lost packets, or the peer's queue pair was gone.")
                  .advising("See the peer's log."));
      case RECEIVER_NOT_READY ->
          List.of(
              error,
              Symptom.of(Rank.FAULT, kindOf(status), "a Send found no receive at the peer")
                  .because("%s.", NO_RECEIVE)
                  .advising("A capture tells which end is at fault."));
      default -> List.of(error);
    };
  }

  /** Tells of a recorded completion that failed, unless it was only flushed. */
  public static Optional<Observation> completion(Side side, long status, Place place) {
    return status == 0 || status == FLUSHED
        ? Optional.empty()
        : Optional.of(
            kindOf(status)
                .observed(
                    "a work request of the %s failed with status %s, %s (%s).",
                    side,
                    Figure.of("status", status),
                    KernelCodes.named(KernelCodes.COMPLETIONS, Long.toString(status)),
                    place)
                .about(side));
  }

  private static ObservationKind kindOf(long status) {
    if (status == RETRIES_EXCEEDED) {
      return ObservationKind.RETRY_EXHAUSTED;
    }
    return status == RECEIVER_NOT_READY
        ? ObservationKind.RECEIVER_NOT_READY
        : ObservationKind.COMPLETION_ERROR;
  }

  /** Explains siw's line about a Terminate that it got. */
  public static Symptom terminate(long layer, long type, long code) {
    Terminate terminate = Terminate.loggedBySiw((int) layer, (int) type, (int) code);
    Phrase cause = causeOf(terminate, true);
    return Symptom.of(
            Rank.FATAL,
            ObservationKind.TERMINATE,
            "the peer sent an iWARP Terminate: %s",
            terminate)
        .because(
            "%s%s",
            cause,
            Phrase.when(
                terminate.bySiw() && terminate.saysNoBuffer(),
                "%s",
                Section.NEXT_STEP.of(
                    "Ask for the log of the peer, which is usually the server: a receive that failed with status 1 means that the Send was too long.")));
  }

  /** Explains a captured Terminate, whose control word starts with these bytes. */
  public static Phrase terminate(Side sender, Position frame, byte[] control) {
    if (control.length < 2) {
      return Phrase.of("The %s sent a Terminate at %s: its cause was not recorded.", sender, frame);
    }
    Terminate terminate = Terminate.onTheWire(control[0] & 255, control[1] & 255);
    Phrase cause = causeOf(terminate, sender == Side.LISTENER);
    return Phrase.of(
        "The %s sent a Terminate at %s: %s.%s",
        sender, frame, terminate, Phrase.when(!cause.isEmpty(), " %s", cause));
  }

  private static Phrase causeOf(Terminate terminate, boolean mayAnswerAClient) {
    Candidates offered =
        Candidates.of("That fits", KnownBug.B13, KnownBug.B1)
            .keeping(bug -> mayAnswerAClient || bug != KnownBug.B13);
    if (terminate.saysTooLong()) {
      return Phrase.of("%s", offered.keeping(bug -> bug == KnownBug.B13));
    }
    if (!terminate.saysNoBuffer()) {
      return Phrase.EMPTY;
    }
    return terminate.bySiw()
        ? Phrase.of(
            "siw gives this code for a Send that is longer than its receive, as well as for one that finds none. %s",
            offered)
        : Phrase.of(
            "Either the Send had no credit, or the credit had no receive behind it. %s",
            Candidates.of("The latter is", KnownBug.B1));
  }

  /** {@code mishandled} tells that the kernel took it for an error. */
  public static Symptom receiveBeforeEstablished(boolean mishandled) {
    return Symptom.of(
            mishandled ? Rank.FATAL : Rank.NOTE,
            ObservationKind.RECEIVE_BEFORE_ESTABLISHED,
            "the request's receive completed before the event ESTABLISHED")
        .because(
            mishandled
                ? "That is lawful, but this kernel took it for an error: %s."
                : "That is lawful: completions and connection events come through separate queues. Kernels that did not allow for it had %s.",
            KnownBug.B9);
  }

  /** The idle timer has ended a connection. */
  public static Symptom keepalive(String who, boolean sent) {
    return Symptom.of(
            Rank.FATAL,
            ObservationKind.TIMEOUT,
            "%s %s",
            who,
            sent
                ? "got no answer to its keepalive"
                : "heard nothing, and could not send its keepalive")
        .because(
            "%s %s",
            sent ? "The peer is gone, or has no credit to answer with." : "It had no credit.",
            Candidates.of("An end runs out of credit in", KnownBug.B3, KnownBug.B4, KnownBug.B6))
        .advising("A capture tells more.");
  }

  /** The device has too few scatter/gather entries. */
  public static Symptom tooFewSges(Phrase allowed, String who) {
    return Symptom.of(
            Rank.FAULT,
            ObservationKind.SGE_LIMIT,
            "the device allows %s scatter/gather entries, which is fewer than %s wants",
            allowed,
            who)
        .because(
            "Creating the queue pair then fails with EINVAL. This is %s. From 6.1 the client needs 6 for a Send and 1 for a receive, and from 6.17 the server does.",
            KnownBug.B10);
  }
}
