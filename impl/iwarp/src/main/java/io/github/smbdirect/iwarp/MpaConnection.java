package io.github.smbdirect.iwarp;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.fabric.Handshake;
import io.github.smbdirect.fabric.LinkFailure;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The life of one TCP connection: MPA's start-up, FPDUs both ways, and the end. Its link's lock
 * guards it.
 */
final class MpaConnection {
  private enum Phase {
    IDLE,
    DIALLING,
    AWAITING_REPLY,
    OPEN,
    OVER
  }

  /** Bounds the time for which one call holds the lock. */
  private static final int ROUNDS = 8;

  /**
   * Linux's siw can overlook bytes that arrive while it accepts, until more arrive. An initiator
   * that has heard nothing therefore sends empty Writes, this long apart and then longer.
   */
  private static final long FIRST_NUDGE_NANOS = Duration.ofMillis(500).toNanos();

  private static final int MAX_NUDGES = 4;

  private static final String NOT_IWARP = "the peer does not speak iWARP, or is not serving: it ";
  private static final String HINT = " (SMB over TCP is no iWARP, whose usual port is 5445)";
  private static final String DROPPED =
      NOT_IWARP + "closed the connection without an MPA Reply" + HINT;

  private final BufferedSocket wire;
  private final Options options;
  private final RegionTable registry;
  private final QueuePair queues;
  private final PendingEvents pending;
  private final LinkCapture tap;
  private Phase phase = Phase.IDLE;
  private @Nullable MpaFrame request;
  private @Nullable Framer framer;
  private @Nullable Deframer deframer;
  private boolean initiator;
  private boolean retried;
  private long giveUpAt;
  private boolean saidReady;
  private int nudges;
  private long nudgeAt;

  MpaConnection(
      BufferedSocket wire,
      Options options,
      RegionTable registry,
      QueuePair queues,
      PendingEvents pending,
      LinkCapture tap) {
    this.wire = wire;
    this.options = options;
    this.registry = registry;
    this.queues = queues;
    this.pending = pending;
    this.tap = tap;
  }

  boolean begun() {
    return phase != Phase.IDLE;
  }

  private boolean connecting() {
    return phase == Phase.DIALLING || phase == Phase.AWAITING_REPLY;
  }

  boolean canSend() {
    return phase == Phase.OPEN || queues.broken;
  }

  /** Connects, or fails once {@link System#nanoTime} has reached {@code deadline}. */
  void connect(Handshake offer, long deadline) throws IOException {
    giveUpAt = deadline;
    request = MpaFrame.requestFor(offer, options);
    wire.output.bytes().put(request.encode());
    initiator = true;
    phase = Phase.DIALLING;
    progress();
  }

  void accept(MpaFrame peer, Handshake reply) throws IOException {
    MpaFrame acceptance = peer.acceptance(reply, options);
    ByteBuffer bytes = acceptance.encode();
    tap.sent(bytes, 0, bytes.limit());
    wire.output.bytes().put(bytes);
    open(acceptance.handshake(), peer, acceptance.has(MpaFrame.CRC), acceptance.readyToReceive());
    transmit();
  }

  /** Flushes all work, and closes this end's half once what is already framed has left. */
  void end() {
    if (connecting()) {
      failToConnect("connecting was given up");
    }
    if (framer != null) {
      // siw can crash its kernel on a FIN that follows an overlooked ready-to-receive message.
      if (saidReady && !heard() && !queues.broken) {
        framer.emptyWrite();
      }
      framer.abandon();
    }
    queues.breakDown();
    transmit();
  }

  /** Returns the time until {@link #progress} has something to do although nothing arrives. */
  long patience() {
    if (connecting()) {
      return giveUpAt - System.nanoTime();
    }
    return nudges == 0 || nudges > MAX_NUDGES || heard() || queues.broken
        ? Long.MAX_VALUE
        : nudgeAt - System.nanoTime();
  }

  /** Chooses what the socket waits for. */
  void watch() {
    wire.watch(!paused(), mayFrame());
  }

  /** Goes on with input that waited for a receive's memory, and tells whether there was some. */
  boolean resume() {
    if (!paused()) {
      return false;
    }
    takeInput(false);
    return true;
  }

  void progress() {
    if (phase == Phase.DIALLING) {
      dial();
    }
    if (phase == Phase.AWAITING_REPLY) {
      awaitReply();
    }
    if (connecting() && patience() <= 0) {
      failToConnect(
          LinkFailure.Kind.CONNECT_TIMED_OUT,
          phase == Phase.DIALLING
              ? "the host did not answer"
              : NOT_IWARP + "sent no MPA Reply in time" + HINT);
    }
    boolean more = phase == Phase.OPEN || phase == Phase.OVER;
    for (int round = 0; more && round < ROUNDS; round++) {
      transmit();
      more = takeInput(!paused()) && !paused();
    }
    if (framer != null && patience() <= 0) {
      framer.emptyWrite();
      awaitAnswer();
    }
    transmit();
  }

  private boolean paused() {
    return deframer != null && deframer.paused();
  }

  private boolean heard() {
    return deframer != null && deframer.heard();
  }

  /** A responder must not speak first (RFC 5044, 7.1.2). */
  private boolean mayFrame() {
    return framer != null && (initiator || heard()) && framer.hasWork();
  }

  private void awaitAnswer() {
    nudgeAt = System.nanoTime() + (FIRST_NUDGE_NANOS << nudges++);
  }

  void transmit() {
    try {
      frameAndWrite();
    } catch (IllegalStateException e) {
      memoryWasFreed(e);
    }
  }

  private void frameAndWrite() {
    if (phase == Phase.IDLE || phase == Phase.DIALLING) {
      return;
    }
    for (int round = 0; wire.write(); round++) {
      if (framer != null) {
        framer.sent();
      }
      if (queues.broken) {
        wire.endOutput();
        tap.sentEnd();
        return;
      }
      if (round == ROUNDS || !mayFrame()) {
        return;
      }
      frame(requireNonNull(framer));
    }
  }

  private void frame(Framer to) {
    try {
      to.fill();
    } catch (Termination cause) {
      terminate(cause);
    }
    if (nudges == 0) {
      awaitAnswer();
    }
  }

  private void dial() {
    try {
      if (wire.connect()) {
        phase = Phase.AWAITING_REPLY;
        tap.connected(true);
        tap.sent(wire.output.bytes(), 0, wire.output.bytes().position());
      }
    } catch (IOException e) {
      failToConnect(retried ? DROPPED : String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT));
    }
  }

  private void awaitReply() {
    transmit();
    wire.read();
    ByteBuffer input = wire.input().bytes;
    int start = input.position();
    try {
      MpaFrame reply = MpaFrame.parse(input, false);
      if (reply != null) {
        tap.received(input, start, input.position() - start);
        takeReply(requireNonNull(request), reply);
      } else if (wire.inputEnded()) {
        retryInRevision1(requireNonNull(request));
      }
    } catch (ProtocolException e) {
      failToConnect(String.valueOf(e.getMessage()));
    }
  }

  /** A listener that knows only revision 1 drops a Request of revision 2. */
  private void retryInRevision1(MpaFrame dropped) {
    if (dropped.revision() == 1 || wire.input().bytes.hasRemaining()) {
      failToConnect(DROPPED);
      return;
    }
    tap.receivedReset();
    retried = true;
    phase = Phase.DIALLING;
    request = dropped.inRevision1();
    try {
      wire.reset();
      wire.output.bytes().put(request.encode());
    } catch (IOException e) {
      failToConnect(DROPPED + ", and could not be tried again: " + e.getMessage());
    }
  }

  private void takeReply(MpaFrame own, MpaFrame reply) {
    if (reply.has(MpaFrame.REJECTED)) {
      failToConnect("the listener rejected the connection");
    } else if (reply.has(MpaFrame.MARKERS)) {
      failToConnect("the listener needs MPA markers, which this fabric does not send");
    } else if (reply.revision() > own.revision()) {
      failToConnect("the listener answered MPA revision 1 with revision 2");
    } else {
      open(own.handshake(), reply, own.has(MpaFrame.CRC) || reply.has(MpaFrame.CRC), 0);
      if (reply.negotiatesOutboundReads()
          && reply.handshake().outboundReads() > queues.inboundReads) {
        terminate(TerminateCode.INSUFFICIENT_IRD.raised());
      } else if (reply.readyToReceive() != 0) {
        sayReady(reply.readyToReceive() & own.readyToReceive());
      }
    }
  }

  /** In peer-to-peer mode the listener waits for the empty message that it chose (RFC 6581). */
  private void sayReady(int chosen) {
    if (chosen == 0) {
      terminate(TerminateCode.NO_MATCHING_RTR.raised());
      return;
    }
    if ((chosen & MpaFrame.RTR_WRITE) != 0) {
      requireNonNull(framer).emptyWrite();
    } else {
      requireNonNull(framer).emptyRead();
    }
    saidReady = true;
    awaitAnswer();
  }

  private void open(Handshake own, MpaFrame peer, boolean crc, int readyToReceive) {
    queues.inboundReads = own.inboundReads();
    queues.outboundReads =
        peer.has(MpaFrame.ENHANCED)
            ? Math.min(own.outboundReads(), peer.handshake().inboundReads())
            : own.outboundReads();
    int largestFpdu = Sockets.largestFpdu(wire.local.getAddress());
    framer = new Framer(queues, wire.output, tap, crc, largestFpdu);
    deframer = new Deframer(wire, queues, new Placer(queues, registry, readyToReceive), tap, crc);
    phase = Phase.OPEN;
    pending.established = peer.handshake();
  }

  private void failToConnect(String cause) {
    failToConnect(LinkFailure.Kind.CONNECT_FAILED, cause);
  }

  private void failToConnect(LinkFailure.Kind kind, String cause) {
    pending.failure = new LinkFailure(kind, cause);
    // A socket that never connected has nothing to read, write or shut down.
    phase = phase == Phase.DIALLING ? Phase.IDLE : Phase.OVER;
    queues.breakDown();
  }

  /** Deals with the input, after reading if so told. Tells whether there may be more at once. */
  private boolean takeInput(boolean read) {
    boolean more = true;
    if (deframer == null) {
      more = wire.read();
      wire.input().bytes.limit(0);
    } else {
      try {
        more = read && deframer.read();
        deframer.take();
      } catch (Termination cause) {
        terminate(cause);
        return takeInput(false) || more;
      } catch (IllegalStateException e) {
        memoryWasFreed(e);
        return takeInput(false) || more;
      }
    }
    if (wire.inputEnded() && !paused()) {
      tap.receivedEnd();
      if (deframer != null && !queues.broken && deframer.inMessage()) {
        pending.failure =
            new LinkFailure(
                LinkFailure.Kind.TRUNCATED,
                "the peer's stream ended in the middle of an RDMA operation");
      }
      over();
    }
    return more;
  }

  private void terminate(Termination cause) {
    if (cause.ours) {
      requireNonNull(framer).terminate(cause.code, cause.offender);
    }
    pending.failure = cause.failure();
    over();
  }

  /** An arena was closed between our check and our use. An FPDU may be cut, so none can follow. */
  private void memoryWasFreed(IllegalStateException cause) {
    wire.output.discard();
    wire.endOutput();
    pending.failure =
        new LinkFailure(
            LinkFailure.Kind.DEVICE_ERROR, "memory was freed while it was in use: " + cause);
    over();
  }

  private void over() {
    if (phase == Phase.OPEN) {
      phase = Phase.OVER;
      requireNonNull(framer).abandon();
      queues.breakDown();
      pending.disconnected = true;
    }
  }
}
