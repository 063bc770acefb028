package io.github.smbdirect.internal.probe;

import io.github.smbdirect.internal.wire.DataTransfer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * The probe's end after negotiation. It keeps the protocol, except where a case alters a header or
 * holds back grants or answers. It acts only while a case sends or waits.
 */
final class Peer {
  /** The most credits that the far end is given at a time. */
  static final int WINDOW = 10;

  private static final byte SPARE_BYTE = (byte) 0xA5;

  final RawConnection wire;
  final Limits far;
  final Inbox inbox;

  private final Offer offer;
  private final Timing timing;

  private int window;
  private long credits;
  private long creditsEverGranted;
  private long arrivals;
  private long unsent;
  private DataTransfer latest = new DataTransfer();
  private boolean keepaliveUnanswered;
  private boolean granting = true;
  private boolean answering = true;

  Peer(RawConnection wire, Offer offer, Limits far, Timing timing, Consumer<String> notes) {
    this.wire = wire;
    this.offer = offer;
    this.far = far;
    this.timing = timing;

    inbox = new Inbox(offer, wire.peer, notes);
    window = Math.min(WINDOW, offer.credits());
    credits = far.creditsGranted();
  }

  /** From now on only {@link #sendEmpty} and payload grant, and bring the far end to this many. */
  void rationCredits(int atATime) {
    window = atATime;
    granting = false;
  }

  /** Stops grants of their own too, since any message answers a keepalive. */
  void ignoreKeepalives() {
    granting = false;
    answering = false;
  }

  long credits() {
    return credits;
  }

  /** Returns the sum of the grants in Data Transfers. */
  long creditsEverGranted() {
    return creditsEverGranted;
  }

  long arrivals() {
    return arrivals;
  }

  DataTransfer latest() {
    return latest;
  }

  boolean keepaliveUnanswered() {
    return keepaliveUnanswered;
  }

  /** Returns the largest Send that both ends agreed to. */
  int sendSize() {
    return (int) Math.min(offer.sendSize(), far.maxReceiveSize());
  }

  /** Returns the payload of a full fragment. */
  int room() {
    return sendSize() - DataTransfer.PAYLOAD_OFFSET;
  }

  /** Returns SMB2's NEGOTIATE of so many bytes, as a request or a response as befits this end. */
  byte[] negotiate(int length) {
    return wire.initiator ? Smb2.negotiate(length) : Smb2.negotiateResponse(length);
  }

  void send(byte[] message) throws IOException {
    send(message, _ -> room(), _ -> {});
  }

  /** Sends a train whose fragment number i has {@code sizes(i)} bytes, and returns their count. */
  int send(byte[] message, IntUnaryOperator sizes, Consumer<DataTransfer> change)
      throws IOException {
    int count = 0;
    for (int at = 0; at < message.length; count++) {
      int bytes = Math.min(Math.min(sizes.applyAsInt(count), room()), message.length - at);
      sendFragment(message, at, bytes, change);
      at += bytes;
    }
    return count;
  }

  void sendEmpty(int flags) throws IOException {
    sendFragment(new byte[0], 0, 0, m -> m.flags = flags);
  }

  /** Waits for a credit, and sends part of a message under a sound header after {@code change}. */
  void sendFragment(byte[] message, int from, int bytes, Consumer<DataTransfer> change)
      throws IOException {
    if (!await(() -> credits > 0, timing.deadline())) {
      throw new Failure(
          "the %s granted no credit for %s, with %s of %s bytes sent"
              .formatted(wire.peer, Timing.show(timing.patience()), from, message.length));
    }
    var m = new DataTransfer();
    m.carry(bytes, message.length - from - bytes);
    unsent = m.remainingDataLength;
    m.creditsRequested = offer.credits();
    m.creditsGranted = grant();
    change.accept(m);

    byte[] out = new byte[Math.max(m.length, DataTransfer.PAYLOAD_OFFSET + bytes)];
    Arrays.fill(out, SPARE_BYTE);
    m.encode(MemorySegment.ofArray(out));
    long start = m.dataOffset + bytes <= m.length ? m.dataOffset : DataTransfer.PAYLOAD_OFFSET;
    System.arraycopy(message, from, out, (int) start, bytes);
    credits--;
    inbox.granted(m.creditsGranted);
    keepaliveUnanswered = false;
    wire.send(Arrays.copyOf(out, m.length));
  }

  /** Sends a request in full fragments, and checks it. */
  String carryOut(CheckedRequest request) throws IOException {
    send(request.bytes());
    return request.check();
  }

  /** Like {@link #receive(long)}, with the usual patience. */
  byte[] receive() throws IOException {
    return receive(timing.deadline());
  }

  /** Returns the far end's next whole message. */
  byte[] receive(long deadline) throws IOException {
    if (!await(inbox::hasMessage, deadline)) {
      throw new Failure.NoReply(
          "%s within %s; the %s had %s credits and the probe %s"
              .formatted(
                  inbox.inTrain() ? "the reply did not end" : "no reply came",
                  Timing.show(timing.patience()),
                  wire.peer,
                  inbox.credits(),
                  credits));
    }
    return inbox.takeMessage();
  }

  /** Takes arrivals, grants and answers until {@code done}. Returns false at the deadline. */
  boolean await(BooleanSupplier done, long deadline) throws IOException {
    while (!done.getAsBoolean()) {
      boolean due =
          (answering && keepaliveUnanswered) || (granting && inbox.credits() <= (window - 1) / 2);
      if (due && credits > 0 && unsent == 0) {
        sendEmpty(0);
      }
      boolean late = System.nanoTime() - deadline > 0;
      if (!takeArrival(deadline) || late) {
        return done.getAsBoolean();
      }
    }
    return true;
  }

  /** Sends nothing more, and tells whether the connection ends before a reply or the deadline. */
  boolean awaitDrop(long deadline) throws IOException {
    ignoreKeepalives();
    try {
      await(inbox::hasMessage, deadline);
      return false;
    } catch (Failure.Dropped _) {
      return true;
    }
  }

  /** A last credit must grant (3.1.5.1). Leaving the far end two lets the exchange fall quiet. */
  private int grant() {
    int least = credits > 1 ? 0 : inbox.credits() == 0 ? 2 : 1;
    return Math.max(window - inbox.credits(), least);
  }

  private boolean takeArrival(long deadline) throws IOException {
    byte[] bytes = wire.receive(deadline);
    if (bytes == null) {
      return false;
    }
    latest = inbox.accept(bytes);
    arrivals++;
    credits += latest.creditsGranted;
    creditsEverGranted += latest.creditsGranted;
    keepaliveUnanswered |= latest.requestsResponse();

    return true;
  }
}
