package io.github.smbdirect.internal.evidence.capture.tcp;

import io.github.smbdirect.internal.diagnosis.RdmaCondition;
import io.github.smbdirect.internal.evidence.capture.iwarp.TcpHeader;
import io.github.smbdirect.internal.evidence.capture.net.Datagram;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Ports;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Observation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the clients that tried iWARP's TCP port and never got a connection. */
public final class IwarpPort {
  private static final int MAX_PAIRS = 64;

  /** TCP itself gives a SYN up for lost after this long. */
  private static final long PATIENCE_NANOS = 1_000_000_000;

  private static final class Attempt {
    final Frame first;
    @Nullable Frame refused;
    boolean accepted;

    Attempt(Frame first) {
      this.first = first;
    }
  }

  private final Map<Endpoints, Attempt> attempts = new LinkedHashMap<>();
  private int unaccepted;

  public void accept(TcpHeader header, Datagram segment) {
    boolean fromServer = header.sourcePort() == Ports.IWARP;
    boolean hasData = segment.length() > header.size();
    if (hasData
        || (unaccepted == 0 && !header.syn())
        || (!fromServer && header.destinationPort() != Ports.IWARP)) {
      return;
    }
    Endpoints hosts = Endpoints.of(segment, fromServer);
    Attempt attempt = attempts.get(hosts);
    if (header.syn() && !header.acknowledges()) {
      if (attempt == null && !fromServer && attempts.size() < MAX_PAIRS) {
        attempts.put(hosts, new Attempt(segment.frame()));
        unaccepted++;
      }
    } else if (attempt != null && !header.reset()) {
      unaccepted -= attempt.accepted ? 0 : 1;
      attempt.accepted = true;
    } else if (attempt != null && fromServer && attempt.refused == null) {
      attempt.refused = segment.frame();
    }
  }

  /** {@code last} is the capture's last frame. */
  public List<Observation> failures(Frame last) {
    return attempts.entrySet().stream()
        .filter(entry -> !entry.getValue().accepted)
        .map(entry -> failure(entry.getKey(), entry.getValue(), last))
        .toList();
  }

  private static Observation failure(Endpoints hosts, Attempt attempt, Frame last) {
    String port = hosts.server().withPort(Ports.IWARP);
    if (attempt.refused != null) {
      return RdmaCondition.CONNECTION.fails(
          "%s refused the iWARP connection from %s at %s.", port, hosts.client(), attempt.refused);
    }
    Observation silence =
        RdmaCondition.CONNECTION.fails(
            "%s did not answer the iWARP connection that %s began at %s.",
            port, hosts.client(), attempt.first);
    return last.nanos() - attempt.first.nanos() >= PATIENCE_NANOS
        ? silence
        : silence.with(Certainty.SUSPECTED).headed("the capture ends before iWARP has connected");
  }
}
