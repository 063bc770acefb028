package io.github.smbdirect;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.internal.engine.EndReason;
import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.PeerRule;
import io.github.smbdirect.internal.support.Endpoints;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** Turns the end of a connection into what the program is told. */
final class Endings {
  private Endings() {}

  /** Tells whether the peer closed between two messages. */
  static boolean wasClean(Engine engine) {
    return requireNonNull(engine.endReason()).kind() == EndReason.Kind.PEER_CLOSED
        && engine.receiver().owed() == 0;
  }

  static IOException exception(Engine engine, InetSocketAddress peer, @Nullable Throwable crash) {
    EndReason endReason = engine.endReason();
    if (endReason == null) {
      return new SocketException("the connection is closed");
    }
    PeerRule rule = endReason.rule();
    if (rule != null) {
      return new ProtocolViolationException(rule.label(), rule.section(), endReason.detail());
    }
    String text = endReason.detail();
    if (endReason.kind() == EndReason.Kind.PEER_CLOSED && engine.receiver().owed() > 0) {
      text += " in mid-message, with " + engine.receiver().owed() + " bytes still to come";
    }
    if (engine.agreement() != null) {
      return new SocketException(text, crash);
    }
    text = "no connection with " + Endpoints.show(peer) + ": " + text;
    return endReason.kind() == EndReason.Kind.NEGOTIATION_TIMEOUT
        ? new SocketTimeoutException(text)
        : new ConnectException(text);
  }
}
