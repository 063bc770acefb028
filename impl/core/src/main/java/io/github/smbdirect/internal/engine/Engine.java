package io.github.smbdirect.internal.engine;

import static io.github.smbdirect.internal.engine.EndReason.Kind.CLOSED;
import static io.github.smbdirect.internal.engine.EndReason.Kind.KEEPALIVE_TIMEOUT;
import static io.github.smbdirect.internal.engine.EndReason.Kind.NEGOTIATION_TIMEOUT;
import static java.util.Objects.requireNonNull;

import io.github.smbdirect.internal.engine.Commands.Refused;
import io.github.smbdirect.internal.engine.Negotiation.Phase;
import org.jspecify.annotations.Nullable;

/**
 * One end of one connection. It takes the steps of Reference.tla, under the same names.
 *
 * <p>Its one owner calls {@link #start} or {@link #reject}, and then, until {@link #destroyed}:
 *
 * <ol>
 *   <li>passes in events: those of the connection here, completions to {@link #completions}, and
 *       the program's wishes to {@link #sender}, {@link #receiver} and {@link #transfers};
 *   <li>calls {@link #advance}, which does what they made possible;
 *   <li>calls {@link #settle} whenever the fabric has no event left, and again at {@link
 *       #deadline}.
 * </ol>
 *
 * <p>Times are nanoseconds since the start.
 */
public final class Engine {
  /** The deadline when there is none. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final EndReason CLOSED_HERE = CLOSED.because("the connection is closed");

  private final Role role;
  private final Policy policy;
  private final Commands commands;
  private final EngineCounters counters = new EngineCounters();
  private final Journal journal;
  private final Lifecycle lifecycle;
  private final Credits credits;
  private final Keepalive keepalive;
  private final Negotiation negotiation;
  private final Sender sender;
  private final Receiver receiver;
  private final Transfers transfers;
  private final Completions completions;
  private long closeBy = NEVER;
  private long lingerUntil = NEVER;
  private boolean sendsCompleteEarly;
  private boolean disconnectHeld;

  public Engine(Role role, Policy policy, Commands commands, StepSink steps) {
    this.role = role;
    this.policy = policy;
    this.commands = commands;
    journal = new Journal(steps, counters);
    var context = new Context(policy, commands, counters, journal);
    lifecycle = new Lifecycle(context);
    credits = new Credits(context);
    keepalive = new Keepalive(policy);
    negotiation = new Negotiation(role, context, lifecycle, credits);
    sender = new Sender(context, credits, keepalive);
    receiver = new Receiver(context, credits, keepalive);
    transfers = new Transfers(context);
    completions = new Completions(context, lifecycle, negotiation, keepalive, this);
  }

  public Sender sender() {
    return sender;
  }

  public Receiver receiver() {
    return receiver;
  }

  public Transfers transfers() {
    return transfers;
  }

  public int sendCredits() {
    return counters.sendCredits;
  }

  public int receiveCredits() {
    return counters.receiveCredits;
  }

  public Completions completions() {
    return completions;
  }

  /** Returns the negotiated sizes, or null unless negotiation has succeeded. */
  public @Nullable Agreement agreement() {
    return negotiation.agreement();
  }

  /** Returns why the connection ends, or null. It is final once the connection is destroyed. */
  public @Nullable EndReason endReason() {
    return lifecycle.endReason();
  }

  /** Tells whether the connection takes new work. */
  public boolean open() {
    return lifecycle.status() == Status.CONNECTED && !closing();
  }

  /** Tells whether {@link #close} has been called. */
  public boolean closing() {
    return closeBy != NEVER;
  }

  public boolean destroyed() {
    return lifecycle.status() == Status.DESTROYED;
  }

  /** On iWARP a Send is complete once TCP has taken it, which may be long before it arrives. */
  public void sendsCompleteEarly() {
    sendsCompleteEarly = true;
  }

  /** Tells whether completed messages may not have arrived. The peer's disconnect follows them. */
  public boolean mayStillBeLeaving() {
    return sendsCompleteEarly && sender.queued() > 0 && !lifecycle.sawDisconnect();
  }

  /** Connects or accepts, offering these Read depths. */
  public void start(int inboundReads, int outboundReads) {
    try {
      int sendDepth = policy.sendBudget() + policy.rdmaBudget();
      commands.createQueues(sendDepth, policy.pool());
      journal.step("CreateQueues", "sendDepth", sendDepth, "receiveDepth", policy.pool());
      commands.postReceive(Commands.NEGOTIATE_SLOT);
      counters.posted++;
      journal.step("PostReceive", "count", 1, "size", Policy.NEGOTIATE_RECEIVE_SIZE);
      commands.handshake();
      lifecycle.connecting();
      transfers.limitReadDepth(outboundReads);
      String step = role == Role.INITIATOR ? "Connect" : "Accept";
      journal.step(step, "inboundReads", inboundReads, "outboundReads", outboundReads);
    } catch (Refused refusal) {
      lifecycle.refused(refusal);
    }
  }

  /** Turns a connection request down. */
  public void reject(String why) {
    lifecycle.reject(EndReason.Kind.REJECTED.because(why));
  }

  public void established(int peerInboundReads) {
    if (!lifecycle.established()) {
      lifecycle.establish();
      transfers.limitReadDepth(peerInboundReads);
      journal.step("Established", "peerInboundReads", peerInboundReads);
    }
  }

  public void disconnected() {
    // The event may have overtaken the response, which decides whether connecting succeeded.
    disconnectHeld = role == Role.INITIATOR && lifecycle.status() == Status.NEGOTIATING;
    if (!disconnectHeld) {
      lifecycle.disconnected();
    }
  }

  /** Ends the connection at once, unless it is ending already. */
  public void fail(EndReason reason) {
    lifecycle.fail(reason);
  }

  /** Like {@link #fail}, but a connection that is ending already stops waiting for its peer. */
  public void abandon(String why) {
    lifecycle.fail(EndReason.Kind.ABANDONED.because(why));
    lifecycle.stopWaitingForPeer();
  }

  /** The fabric cannot report events any more. */
  public void fabricBroke(String detail) {
    lifecycle.fabricBroke(detail);
  }

  /** Frees the connection without any step, after a fault that leaves its state in doubt. */
  public void crash(String detail) {
    journal.stop();
    lifecycle.doom(EndReason.Kind.LOCAL_ERROR.because(detail));
    lifecycle.destroy();
  }

  public void registered(long length) {
    journal.step("Register", "length", length);
  }

  public void deregistered() {
    journal.step("Deregister");
  }

  /**
   * Drops what is unread, and disconnects once the outbox has left, or stood still for the linger
   * time.
   */
  public void close(long now) {
    closeBy = Math.min(closeBy, now + policy.lingerNanos());
    lingerUntil = Math.min(lingerUntil, closeBy);
    receiver.discardUnread();
  }

  /** Posts all that can be posted. */
  public void advance(long now) {
    try {
      if (!finishing()) {
        negotiation.advance();
      }
      if (lifecycle.status() == Status.CONNECTED && !finishing()) {
        sender.advance(requireNonNull(agreement()), now);
        transfers.advance(requireNonNull(agreement()));
      }
    } catch (Refused refusal) {
      lifecycle.refused(refusal);
    }
    if (lifecycle.status().live()) {
      closeIfDue(now);
    }
  }

  /**
   * Advances, lets timers expire and tears down. These wait until no event is left, since an unseen
   * arrival would have reset the timer or explained the ending.
   */
  public void settle(long now) {
    if (disconnectHeld) {
      disconnectHeld = false;
      lifecycle.disconnected();
    }
    advance(now);
    if (lifecycle.status().live() && now >= timer()) {
      expire(now);
      advance(now);
    }
    if (!lifecycle.status().live() && !destroyed()) {
      sender.discard();
      lifecycle.tearDown(now);
    }
  }

  /** Returns when {@link #settle} next has something to do without a new event. */
  public long deadline() {
    if (!lifecycle.status().live()) {
      return destroyed() ? NEVER : lifecycle.deadline();
    }
    return Math.min(closeBy, Math.min(timer(), sender.deadline()));
  }

  private void closeIfDue(long now) {
    lingerUntil = Math.max(lingerUntil, sender.lastProgress() + policy.lingerNanos());
    if (finishing()) {
      closeBy = Math.min(closeBy, now + policy.replyNanos());
      if (counters.sends == 0 || now >= closeBy) {
        long reply = now + policy.replyNanos();
        lifecycle.close(
            CLOSED_HERE, closing() && mayStillBeLeaving() ? Math.max(reply, lingerUntil) : reply);
      }
    } else if (now < lingerUntil) {
      closeBy = lingerUntil;
    } else {
      long millis = policy.lingerNanos() / NANOS_PER_MILLI;
      lifecycle.fail(
          CLOSED.because(
              "the connection was closed after lingering " + millis + " ms without progress"));
    }
  }

  /** Nothing more is to be sent: the connection lives only until its last Sends complete. */
  private boolean finishing() {
    return negotiation.phase() == Phase.REFUSED
        || (closing() && sender.completed() == sender.queued());
  }

  private long timer() {
    if (lifecycle.status() != Status.CONNECTED) {
      return policy.negotiationNanos();
    }
    return finishing()
        ? NEVER
        : keepalive.deadline(credits.peerIsStarved() && counters.sendCredits > 0);
  }

  private void expire(long now) {
    if (lifecycle.status() != Status.CONNECTED) {
      long millis = policy.negotiationNanos() / NANOS_PER_MILLI;
      lifecycle.error(NEGOTIATION_TIMEOUT.because("negotiation took more than " + millis + " ms"));
      journal.step("NegotiationTimeout");
    } else if (keepalive.begun()) {
      String what =
          keepalive.requestDue() ? "no credit for a keepalive came" : "it answered no keepalive";
      long millis = policy.replyNanos() / NANOS_PER_MILLI;
      lifecycle.error(
          KEEPALIVE_TIMEOUT.because("the peer fell silent, and " + what + " in " + millis + " ms"));
      journal.step("KeepaliveTimeout");
    } else {
      keepalive.begin(now);
      journal.step("IdleTimeout");
    }
  }
}
