package io.github.smbdirect.internal.probe;

import io.github.smbdirect.internal.wire.NegotiateResponse;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One run of one case: its connections, and what it saw. */
final class CaseRun implements AutoCloseable {
  /** Does something to the far end, and returns what came of it. */
  interface Step {
    String run(CaseRun run) throws IOException;
  }

  final Timing timing;

  /** Values that the far end accepts, which a case changes in the one respect it is about. */
  final Offer offer;

  private final Target target;
  private final long start = System.nanoTime();
  private final List<RawConnection> wires = new ArrayList<>();
  private final List<String> seen = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private boolean scaledDown;

  CaseRun(Target target, Offer offer) {
    this.target = target;
    this.offer = offer;
    timing = target.timing();
  }

  /** Runs a step, puts its label on what it saw or on its failure, and ends its connections. */
  void step(String label, Step step) throws IOException {
    try {
      seen.add(label + ": " + step.run(this));
    } catch (Failure e) {
      throw new Failure(label + ": " + e.getMessage());
    } catch (ConnectException e) {
      throw new Failure(label + ": could not connect: " + e.getMessage());
    } finally {
      close();
    }
  }

  /** Runs the sound twin of a step that expects a drop, which must not be dropped. */
  void control(String label, Step step) throws IOException {
    step("control, " + label, step);
  }

  RawConnection connect() throws IOException {
    RawConnection wire = RawConnection.connect(target);
    wires.add(wire);
    return wire;
  }

  /** Connects, and sends a first message after the pause. */
  RawConnection open(byte[] request) throws IOException {
    RawConnection wire = connect();
    keepSilent(wire, System.nanoTime() + timing.pause().toNanos());
    wire.send(request);
    return wire;
  }

  static void keepSilent(RawConnection wire, long deadline) throws IOException {
    Failure.unless(wire.receive(deadline) == null, "the listener spoke before the request");
  }

  /** Says nothing, and returns the nanoseconds until the far end drops the connection. */
  long lifetimeInSilence(RawConnection wire) throws IOException {
    Duration timer = timing.negotiation();
    try {
      Failure.unless(
          wire.receive(timing.deadline() + timer.toNanos()) == null,
          target.isInitiator()
              ? "the initiator went on without a response"
              : "the listener spoke before the request");
    } catch (Failure.Dropped _) {
      return wire.lifetime();
    }
    throw new Failure("not dropped within " + Timing.show(timer.plus(timing.patience())));
  }

  /** Fails if the drop came too early to be the negotiation timer's. */
  String droppedByTimer(long after, long earliest) throws Failure {
    Failure.unless(
        after >= earliest,
        "dropped after %s, before the negotiation timer of %s",
        Timing.show(after),
        Timing.show(timing.negotiation()));
    return "dropped after " + Timing.show(after);
  }

  NegotiateResponse response(RawConnection wire) throws IOException {
    byte[] bytes = wire.receive(timing.deadline());
    if (bytes == null) {
      throw new Failure("no Negotiate Response came within " + Timing.show(timing.patience()));
    }
    Failure.unless(
        bytes.length >= NegotiateResponse.LENGTH, "the response has %d bytes", bytes.length);
    return NegotiateResponse.decode(MemorySegment.ofArray(bytes), bytes.length);
  }

  Peer negotiate() throws IOException {
    return negotiate(offer);
  }

  /** With an initiator this also takes its SMB2 NEGOTIATE, so that the probe is to speak next. */
  Peer negotiate(Offer ours) throws IOException {
    if (target.isInitiator()) {
      return Call.persistently(
          this, call -> call.answer(this, ours, Call.encode(call.response(ours))));
    }
    RawConnection wire = open(ours.encode());
    NegotiateResponse response = response(wire);
    ours.checkUsable(response);
    return peer(wire, ours, Limits.ofListener(response));
  }

  Peer peer(RawConnection wire, Offer ours, Limits far) {
    return new Peer(wire, ours, far, timing, notes::add);
  }

  boolean canLogOn() {
    return target.credentials() != null;
  }

  ScratchFile logOn(Peer peer) throws IOException {
    Credentials credentials = target.credentials();
    if (credentials == null) {
      throw new NotRun("it needs credentials");
    }
    return LogOn.open(peer, target, credentials);
  }

  /** Returns a WRITE of so many bytes, or without credentials a NEGOTIATE of about as many. */
  CheckedRequest upload(Peer peer, int bytes) throws IOException {
    return canLogOn()
        ? logOn(peer).write(bytes)
        : substitute(peer, Math.min(bytes, CheckedRequest.LARGEST_BEFORE_LOG_ON));
  }

  /** Returns a NEGOTIATE to stand in for a READ or a WRITE. */
  CheckedRequest substitute(Peer peer, int bytes) {
    scaledDown = true;
    return CheckedRequest.negotiate(peer, peer.negotiate(bytes));
  }

  /** Makes a connection to leave idle: logged on if possible, or else past SMB2's NEGOTIATE. */
  Peer settle() throws IOException {
    Peer peer = negotiate();
    if (canLogOn()) {
      logOn(peer);
    } else {
      peer.send(peer.negotiate(Smb2.SHORTEST_NEGOTIATE));
      peer.receive();
    }
    return peer;
  }

  /** Returns what to throw for an idle connection that ended before any timer of SMB Direct's. */
  IOException droppedWhileIdle(Peer peer) {
    String fact =
        "the %s dropped the connection after %s of silence"
            .formatted(peer.wire.peer, Timing.show(peer.wire.silenceBeforeDrop()));
    if (target.isInitiator()) {
      return new NotRun(fact + ", as an SMB2 client may when its log-on gets no response");
    }
    return canLogOn()
        ? new Failure(fact)
        : new NotRun(fact + ", as an SMB2 server may when nobody logs on; give credentials");
  }

  Result result(Case subject, Result.Outcome outcome, String reason) {
    Duration time = Duration.ofNanos(System.nanoTime() - start);
    return new Result(
        subject, outcome, reason, List.copyOf(seen), List.copyOf(notes), scaledDown, time);
  }

  @Override
  public void close() {
    while (!wires.isEmpty()) {
      wires.removeLast().close();
    }
  }
}
