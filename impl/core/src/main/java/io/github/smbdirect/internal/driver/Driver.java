package io.github.smbdirect.internal.driver;

import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.fabric.Handshake;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.LinkEvents;
import io.github.smbdirect.fabric.LinkFailure;
import io.github.smbdirect.internal.engine.EndReason;
import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.Policy;
import io.github.smbdirect.internal.engine.Role;
import io.github.smbdirect.internal.wire.ReadDepths;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One engine on one link. It is not thread-safe, never blocks and is told the time, so the
 * library's threads and the simulation run the same code.
 */
public final class Driver {
  private final Role role;
  private final Link link;
  private final TraceWriter trace;
  private final Policy policy;
  private final @Nullable Handshake handshake;
  private final LinkCommands commands;
  private final Engine engine;
  private final Regions regions;
  private final LinkEvents events = new Events();
  private long now;

  /** Takes over the link and the trace, and closes both if the device is too small. */
  public Driver(Role role, Link link, DriverSettings settings, TraceWriter trace)
      throws IOException {
    this.role = role;
    this.link = link;
    this.trace = trace;
    try {
      policy = DevicePolicy.policy(settings, link.device(), role);
    } catch (IOException e) {
      link.close();
      trace.close(false);
      throw e;
    }
    ReadDepths own = DevicePolicy.readDepths(link.device());
    boolean iwarp = link.device().iwarp();
    handshake = role == Role.INITIATOR ? own.offer(iwarp) : own.reply(link.request(), iwarp);
    commands = new LinkCommands(role, link, handshake);
    engine = new Engine(role, policy, commands, trace);
    if (iwarp) {
      engine.sendsCompleteEarly();
    }
    regions = new Regions(link, engine);
    trace.writeHeader(role, link, policy);
  }

  public Engine engine() {
    return engine;
  }

  public Regions regions() {
    return regions;
  }

  public Policy policy() {
    return policy;
  }

  public @Nullable IOException traceFailure() {
    return trace.failure();
  }

  /** Sets the time of what follows, in nanoseconds since the start. */
  public void at(long nanos) {
    now = nanos;
    trace.at(nanos);
  }

  /** Connects or accepts. */
  public void start() {
    if (handshake == null) {
      engine.reject("the request's IRD or ORD leaves a Read depth of 0");
    } else {
      engine.start(handshake.inboundReads(), handshake.outboundReads());
    }
  }

  /**
   * Handles some of the link's events and does what is due. Returns false if there were none; then
   * nothing happens until the link has some or the engine's deadline comes. This may close the
   * link.
   */
  public boolean turn() {
    if (serve()) {
      return true;
    }
    engine.settle(now);
    if (engine.destroyed()) {
      regions.forget();
      trace.close(true);
    } else {
      trace.flush();
    }
    return false;
  }

  /** Like {@link #turn}, but lets no timer expire and never closes the link. */
  public boolean serve() {
    if (poll() == 0) {
      return false;
    }
    engine.advance(now);
    return true;
  }

  /** Tells whether work has been posted since the last poll, which the link may be holding. */
  public boolean hasPosted() {
    return commands.posted;
  }

  /** Frees everything after an unexpected exception. The trace stays cut. */
  public void crash(Throwable cause) {
    try {
      engine.crash("internal error: " + cause);
    } finally {
      if (!commands.linkClosed()) {
        regions.strand();
      }
      regions.forget();
      trace.close(false);
    }
  }

  private int poll() {
    commands.posted = false;
    try {
      return link.poll(events);
    } catch (IOException e) {
      engine.fabricBroke("polling failed: " + e.getMessage());
      return 0;
    }
  }

  private final class Events implements LinkEvents {
    @Override
    public void established(Handshake peer) {
      trace.connected();
      boolean iwarp = link.device().iwarp();
      engine.established(
          role == Role.INITIATOR
              ? ReadDepths.servedByListener(peer, iwarp)
              : ReadDepths.servedByInitiator(peer, iwarp));
    }

    @Override
    public void failed(LinkFailure failure) {
      if (failure.kind() == LinkFailure.Kind.CONNECT_TIMED_OUT) {
        engine.fail(EndReason.Kind.NEGOTIATION_TIMEOUT.because(failure.detail()));
      } else {
        LinkEvents.super.failed(failure);
      }
    }

    @Override
    public void connectFailed(String cause) {
      engine.fail(EndReason.Kind.REJECTED.because(cause));
    }

    @Override
    public void broken(String cause) {
      engine.fail(EndReason.Kind.TRANSPORT_ERROR.because(cause));
    }

    @Override
    public void disconnected() {
      engine.disconnected();
    }

    @Override
    public void completed(long id, CompletionStatus status, int length, long invalidatedToken) {
      LinkCommands.dispatch(engine.completions(), id, status, length, invalidatedToken, now);
    }
  }
}
