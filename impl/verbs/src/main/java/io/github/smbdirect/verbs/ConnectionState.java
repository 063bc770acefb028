package io.github.smbdirect.verbs;

import static io.github.smbdirect.internal.support.Requirements.requireWithin;

import com.ibm.disni.verbs.RdmaConnParam;
import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.fabric.Handshake;
import io.github.smbdirect.fabric.LinkEvents;
import io.github.smbdirect.fabric.LinkFailure;
import io.github.smbdirect.verbs.internal.ConnectionParameters;
import io.github.smbdirect.verbs.internal.Constants;
import io.github.smbdirect.verbs.internal.ErrnoException;
import io.github.smbdirect.verbs.internal.VerbsExtension;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A link's control path: its requests to the connection manager, and what the answers mean. */
final class ConnectionState {
  private static final byte RETRY_COUNT = 6;
  // Credits see to it that a receive is waiting, and a retry would hide their failure.
  private static final byte RNR_RETRY_COUNT = 0;
  private static final int MAX_PRIVATE_DATA = 255;

  private enum Phase {
    RESOLVED,
    REQUESTED,
    CONNECTING,
    ACCEPTED,
    ESTABLISHED,
    DOWN
  }

  private final Identifier identifier;
  private final Device device;
  private final DepthReport depths;
  private final @Nullable Handshake request;
  private Phase phase;
  private boolean mustDisconnect;

  ConnectionState(Identifier identifier, Device device, @Nullable Handshake request)
      throws IOException {
    this.identifier = identifier;
    this.device = device;
    depths = DepthReport.of(device.iwarp(), VerbsExtension.vendor(identifier.id().getVerbs()));
    this.request = request == null ? null : depths.request(request);
    phase = request == null ? Phase.RESOLVED : Phase.REQUESTED;
  }

  Handshake request() {
    if (request == null) {
      throw new IllegalStateException("only a link from an acceptor has a request");
    }
    return request;
  }

  /** Tells whether the send queue takes work, if only to flush it. */
  boolean hasConnected() {
    return phase == Phase.ACCEPTED || phase == Phase.ESTABLISHED || phase == Phase.DOWN;
  }

  void connect(Handshake offer) throws IOException {
    require(Phase.RESOLVED, "connect");
    try (Arena arena = Arena.ofConfined()) {
      identifier.id().connect(parameters(arena, offer));
    }
    phase = Phase.CONNECTING;
  }

  void accept(Handshake reply) throws IOException {
    require(Phase.REQUESTED, "accept");
    try (Arena arena = Arena.ofConfined()) {
      identifier.id().accept(parameters(arena, reply));
    }
    phase = Phase.ACCEPTED;
    mustDisconnect = true;
  }

  void reject() throws IOException {
    if (phase != Phase.DOWN) {
      require(Phase.REQUESTED, "reject");
      phase = Phase.DOWN;
      VerbsExtension.reject(identifier.id());
    }
  }

  /** Also answers the peer's disconnect, for which InfiniBand's connection manager waits. */
  void disconnect() throws IOException {
    if (!mustDisconnect) {
      return;
    }
    mustDisconnect = false;
    try {
      identifier.id().disconnect();
    } catch (ErrnoException e) {
      // The kernel's word for a connection that is over already, or not yet up.
      if (e.errno() != Constants.EINVAL) {
        throw e;
      }
    }
  }

  /** Reports the next event that matters, if one is waiting, and tells whether there was one. */
  boolean poll(LinkEvents events, Cleanup.Step whenDown) throws IOException {
    for (CmEvent event; (event = identifier.nextEvent(0)) != null; ) {
      if (phase != Phase.DOWN && report(event, events, whenDown)) {
        return true;
      }
    }
    return false;
  }

  private boolean report(CmEvent event, LinkEvents events, Cleanup.Step whenDown)
      throws IOException {
    switch (event.type()) {
      case RDMA_CM_EVENT_ESTABLISHED -> {
        mustDisconnect |= phase == Phase.CONNECTING;
        phase = Phase.ESTABLISHED;
        events.established(request == null ? depths.reply(event.peer()) : request);
      }
      case RDMA_CM_EVENT_REJECTED,
          RDMA_CM_EVENT_UNREACHABLE,
          RDMA_CM_EVENT_CONNECT_ERROR,
          RDMA_CM_EVENT_DISCONNECTED ->
          goDown(event.describe(), false, events, whenDown);
      case RDMA_CM_EVENT_DEVICE_REMOVAL -> goDown(event.describe(), true, events, whenDown);
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Reports the device's fault, if there is one and it is news, and tells whether it did. */
  boolean reportFault(@Nullable String fault, LinkEvents events, Cleanup.Step whenDown) {
    if (fault == null || phase == Phase.DOWN) {
      return false;
    }
    goDown(fault, true, events, whenDown);
    return true;
  }

  private void goDown(String cause, boolean byDevice, LinkEvents events, Cleanup.Step whenDown) {
    boolean wasUp = phase == Phase.ESTABLISHED;
    phase = Phase.DOWN;
    Cleanup.orWarn(whenDown);
    if (!wasUp) {
      events.failed(new LinkFailure(LinkFailure.Kind.CONNECT_FAILED, cause));
      return;
    }
    if (byDevice) {
      events.failed(new LinkFailure(LinkFailure.Kind.DEVICE_ERROR, cause));
    }
    events.disconnected();
  }

  private void require(Phase wanted, String action) throws IOException {
    if (phase != wanted) {
      throw new IOException(
          "cannot " + action + " a link that is " + phase.name().toLowerCase(Locale.ROOT));
    }
  }

  private RdmaConnParam parameters(Arena arena, Handshake handshake) throws IOException {
    ByteBuffer data = handshake.privateData();
    requireWithin("inbound Read depth", handshake.inboundReads(), 0, device.maxInboundReads());
    requireWithin("outbound Read depth", handshake.outboundReads(), 0, device.maxOutboundReads());
    requireWithin("private data length", data.remaining(), 0, MAX_PRIVATE_DATA);
    RdmaConnParam parameters =
        new ConnectionParameters(
            handshake.inboundReads(),
            handshake.outboundReads(),
            arena.allocate(data.remaining()).copyFrom(MemorySegment.ofBuffer(data)));
    parameters.setRetry_count(RETRY_COUNT);
    parameters.setRnr_retry_count(RNR_RETRY_COUNT);
    return parameters;
  }
}
