package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.diagnosis.Stalls;
import io.github.smbdirect.internal.evidence.capture.smbd.Smb2.Code;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Phrase;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the SMB2 on a connection far enough to tell an unmount from a sudden end. */
final class Smb2Session {
  /** No server grants more SMB2 credits. */
  private static final int MOST_FOLLOWED = 8192;

  /** A server that needs longer sends an interim response. */
  private static final long TOO_LONG_UNANSWERED_NANOS = Duration.ofSeconds(30).toNanos();

  /** A client need not wait for the response to these, or gets none. */
  private static final Set<Code> UNAWAITED =
      EnumSet.of(Code.LOGOFF, Code.TREE_DISCONNECT, Code.CANCEL, Code.ECHO);

  /** An encrypted request shows no MessageId, and any message of the server's may answer it. */
  private static final long ENCRYPTED_ID = -2;

  /** How far the client has come, by its latest request. */
  enum Stage {
    NOT_STARTED,
    IN_USE,
    ENCRYPTED,
    LEAVING
  }

  /**
   * A request that has had no response, not even an interim one.
   *
   * @param serverNanos when the server last spoke before it, since two taps may have two clocks
   */
  record Request(Frame frame, String name, long serverNanos) {
    Phrase lacksResponse() {
      return Phrase.of("the %s request at %s had no response", name, frame);
    }

    /** Describes it, if the connection is still open at the capture's last frame. */
    Observation atTheEnd(Frame end) {
      long nanos = Math.max(0, end.nanos() - frame.nanos());
      Observation open =
          ObservationKind.UNANSWERED
              .observed(
                  "%s when the capture ended, %s later.", lacksResponse(), Stalls.silence(nanos))
              .about(Side.LISTENER);
      return nanos < TOO_LONG_UNANSWERED_NANOS
          ? open.leaving(Outcome.UNKNOWN)
          : open.with(Certainty.SUSPECTED).headed("the server is stuck on a request");
    }
  }

  private final SequencedMap<Long, Request> unanswered = new LinkedHashMap<>();

  /** With two taps a response may stand before its request. */
  private final SequencedSet<Long> answeredEarly = new LinkedHashSet<>();

  private Stage stage = Stage.NOT_STARTED;
  private boolean furtherChannel;
  private long serverNanos;
  private @Nullable Observation lateResponse;
  private boolean serverHeard = true;

  void accept(DecodedEvent.Message message) {
    Smb2 smb2 = message.smb2();
    if (smb2.saysNothing()) {
      return;
    }
    if (message.side() == Side.INITIATOR) {
      smb2.commands().forEach(command -> request(command, message.frame()));
      if (smb2.encrypted()) {
        stage = Stage.ENCRYPTED;
        await(ENCRYPTED_ID, new Request(message.frame(), "encrypted", serverNanos));
      }
    } else {
      serverHeard = true;
      serverNanos = message.frame().nanos();
      smb2.commands().forEach(command -> response(command, message.frame()));
      if (!smb2.whole()) {
        unanswered.clear();
      }
    }
  }

  private void request(Smb2.Command command, Frame frame) {
    furtherChannel |= command.binds();
    stage =
        switch (command.code()) {
          case NEGOTIATE, SESSION_SETUP, ECHO, CANCEL, UNKNOWN -> stage;
          case LOGOFF, TREE_DISCONNECT -> Stage.LEAVING;
          default -> Stage.IN_USE;
        };
    if (!answeredEarly.remove(command.messageId()) && !UNAWAITED.contains(command.code())) {
      await(command.messageId(), new Request(frame, command.code().name(), serverNanos));
    }
  }

  private void await(long messageId, Request request) {
    if (serverHeard && unanswered.size() < MOST_FOLLOWED) {
      unanswered.putIfAbsent(messageId, request);
    }
  }

  private void response(Smb2.Command command, Frame frame) {
    Request request = unanswered.remove(command.messageId());
    if (request != null
        && lateResponse == null
        && frame.nanos() - Math.max(request.frame.nanos(), request.serverNanos)
            >= TOO_LONG_UNANSWERED_NANOS) {
      long nanos = frame.nanos() - request.frame.nanos();
      lateResponse =
          ObservationKind.PAUSE
              .observed(
                  "%s for %s, until %s.", request.lacksResponse(), Stalls.silence(nanos), frame)
              .about(Side.LISTENER)
              .leaving(Outcome.UNKNOWN);
    }
    if (request == null && !UNAWAITED.contains(command.code())) {
      answeredEarly.add(command.messageId());
      if (answeredEarly.size() > MOST_FOLLOWED) {
        answeredEarly.removeFirst();
      }
    }
  }

  /** Some of the server's messages are missing, and may have answered anything. */
  void serverMissed() {
    serverHeard = false;
    unanswered.clear();
    answeredEarly.clear();
  }

  /** Tells whether the server's latest messages are there. */
  boolean serverHeard() {
    return serverHeard;
  }

  int held() {
    return unanswered.size() + answeredEarly.size();
  }

  Stage stage() {
    return stage;
  }

  /** Tells whether the session has another channel, which may carry its LOGOFF. */
  boolean furtherChannel() {
    return furtherChannel;
  }

  /** Tells of the first response that came far too late. */
  Optional<Observation> lateResponse() {
    return Optional.ofNullable(lateResponse);
  }

  Optional<Request> oldestUnanswered() {
    return unanswered.values().stream().findFirst();
  }
}
