package io.github.smbdirect.internal.engine;

import static io.github.smbdirect.fabric.Link.NO_TOKEN;
import static io.github.smbdirect.internal.wire.DataTransfer.PAYLOAD_OFFSET;

import io.github.smbdirect.internal.engine.Commands.Refused;
import io.github.smbdirect.internal.wire.DataTransfer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * The outbox, and the one place that sends Data Transfers. A grant, keepalive or answer rides on
 * the next fragment when there is one, so nothing can come between the fragments of a train.
 */
public final class Sender {
  private final Policy policy;
  private final Commands commands;
  private final EngineCounters counters;
  private final Journal journal;
  private final Credits credits;
  private final Keepalive keepalive;
  private final MessageRing outbox;
  private final DataTransfer header = new DataTransfer();
  private final boolean[] slotEndsMessage;
  private int nextSlot;
  private int unsent;
  private long token = NO_TOKEN;
  private long queued;
  private long completed;
  private long fragments;
  private long pacedUntil;
  private long lastProgress;

  Sender(Context context, Credits credits, Keepalive keepalive) {
    policy = context.policy();
    commands = context.commands();
    counters = context.counters();
    journal = context.journal();
    this.credits = credits;
    this.keepalive = keepalive;
    outbox = new MessageRing(policy.sendBufferSize(), policy.sendBufferSize());
    slotEndsMessage = new boolean[policy.sendBudget()];
  }

  /** Tells whether a message fits now. An empty outbox takes one of any size. */
  public boolean hasRoomFor(int length) {
    return outbox.used() == 0
        || (long) outbox.used() + length + Policy.MESSAGE_OVERHEAD <= policy.sendBufferSize();
  }

  /** Copies a message, which is not empty and within the peer's limit, into the outbox. */
  public void queue(ByteBuffer message, long invalidateToken) {
    append(message, message.position(), message.remaining());
    endMessage(invalidateToken);
    message.position(message.limit());
  }

  /** Adds a piece to a message, which {@link #endMessage} or {@link #dropPieces} ends. */
  public void append(ByteBuffer piece, int offset, int length) {
    outbox.append(piece, offset, length);
  }

  public void append(MemorySegment piece, long offset, int length) {
    outbox.append(piece, offset, length);
  }

  public void endMessage(long invalidateToken) {
    outbox.finish(invalidateToken);
    queued++;
  }

  public void dropPieces() {
    outbox.dropUnfinished();
  }

  /** Tells whether some byte of the outbox has not been posted. */
  public boolean hasUnsent() {
    return unsent > 0 || outbox.hasMessage();
  }

  /** Returns how many messages have ever been queued. */
  public long queued() {
    return queued;
  }

  /** Returns how many of them have had the Send of their last fragment succeed. */
  public long completed() {
    return completed;
  }

  /** Returns a number that grows whenever the outbox gains room or a message completes. */
  public long progress() {
    return fragments + completed;
  }

  /** Sends all that credits, the budget and pacing allow. */
  void advance(Agreement sizes, long now) throws Refused {
    // A quiet connection thus uses few buffers, and the driver need not make the others.
    nextSlot = counters.sends == 0 ? 0 : nextSlot;
    while (true) {
      if (unsent == 0 && outbox.hasMessage()) {
        submit();
      }
      boolean urgent = keepalive.messageDue() || credits.peerRunsLow();
      if (!able() || !(urgent || (unsent > 0 && (!paced() || now >= pacedUntil)))) {
        return;
      }
      sendData(sizes, now);
    }
  }

  long deadline() {
    return unsent > 0 && able() && paced() ? pacedUntil : Engine.NEVER;
  }

  /** Returns when the outbox last moved towards the peer. */
  long lastProgress() {
    return lastProgress;
  }

  void succeeded(int slot, long now) {
    lastProgress = hasUnsent() ? lastProgress : now;
    if (slot != Commands.NEGOTIATE_SLOT && slotEndsMessage[slot]) {
      completed++;
    }
  }

  void discard() {
    outbox.clear();
    unsent = 0;
  }

  private boolean able() {
    return counters.sendCredits > 0 && counters.sends < policy.sendBudget();
  }

  /** A last credit must grant, so it lets in more data however far behind the reader is. */
  private boolean paced() {
    return counters.sendCredits == 1
        && credits.readerIsBehind()
        && counters.unread > policy.unreadCap() / 2;
  }

  /** At this pace the second half of the cap lasts one keepalive interval. */
  private long pauseAfter(int granted, Agreement sizes) {
    double share = 2.0 * granted * (sizes.maxReceiveSize() - PAYLOAD_OFFSET) / policy.unreadCap();
    return (long) (policy.keepaliveNanos() * Math.min(share, 0.25));
  }

  private void submit() {
    unsent = outbox.nextLength();
    token = outbox.nextToken();
    outbox.open();
    journal.payload("Submit", unsent, token);
  }

  private void sendData(Agreement sizes, long now) throws Refused {
    int bytes = Math.min(unsent, sizes.maxSendSize() - PAYLOAD_OFFSET);
    boolean last = bytes > 0 && bytes == unsent;
    long carried = last ? token : NO_TOKEN;
    header.carry(bytes, unsent - bytes);
    header.creditsRequested = policy.sendCreditTarget();
    header.creditsGranted = credits.grant(keepalive.messageDue());
    header.flags = keepalive.requestDue() ? DataTransfer.RESPONSE_REQUESTED : 0;
    MemorySegment buffer = commands.sendBuffer(nextSlot);
    header.encode(buffer);
    outbox.take(buffer, PAYLOAD_OFFSET, bytes);
    commands.postSend(nextSlot, header.length, carried);

    if (paced()) {
      pacedUntil = now + pauseAfter(header.creditsGranted, sizes);
    }
    // Sends complete in order, so within the budget the next slot is always free.
    slotEndsMessage[nextSlot] = last;
    nextSlot = (nextSlot + 1) % policy.sendBudget();
    unsent -= bytes;
    fragments += bytes > 0 ? 1 : 0;
    counters.sends++;
    // What rides on a keepalive's answer says nothing of the peer's reader.
    lastProgress = bytes > 0 && !keepalive.messageDue() ? now : lastProgress;
    keepalive.sent(header, counters.receiveCredits, now);
    credits.sent(header);
    journal.data("SendData", header, carried, null);
  }
}
