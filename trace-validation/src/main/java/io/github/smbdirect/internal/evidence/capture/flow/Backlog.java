package io.github.smbdirect.internal.evidence.capture.flow;

import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The packets that have been read but not yet turned into events.
 *
 * <p>Nothing is decided about a packet until this window has moved past it, or the file has ended.
 * By then its retransmission, its misplaced neighbours and a slower tap's frames have had their
 * chance to appear, so every decision is final and no connection needs a timer.
 */
public final class Backlog {
  /** Roughly what the objects that describe one packet take. */
  private static final int OVERHEAD_BYTES = 256;

  /** A packet that waits. */
  public interface Held {
    /** Returns how many bytes {@link #keep} has just kept for it. */
    default int payloadBytes() {
      return 0;
    }

    /** Delivers it, and whatever has to precede it. */
    void release();
  }

  private final Deque<Held> queue = new ArrayDeque<>();
  private final long limitBytes;

  /** The payloads, in a ring: as arrays of their own, each garbage collection would copy them. */
  private byte[] ring = {};

  private int cursor;
  private int largest;
  private long payloadBytes;

  public Backlog(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /**
   * Returns a copy of the payload of the packet that is held next. It is valid until that has been
   * released, or if none is held, until the next call.
   */
  public Bytes keep(Bytes payload) {
    int size = payload.limit();
    largest = Math.max(largest, size);
    // Room for this one, and for the end of the ring where one did not fit.
    long needed = payloadBytes + 2L * largest;
    if (needed > ring.length) {
      ring = new byte[ringSize(needed)];
      cursor = 0;
    } else if (size > ring.length - cursor) {
      cursor = 0;
    }
    payload.copyTo(ring, cursor, size);
    return new Bytes(ring, cursor, size);
  }

  /** Grows in few steps, of which one just holds a full window. */
  private int ringSize(long needed) {
    long size = limitBytes + limitBytes / 16 + 1;
    while (size < needed) {
      size *= 2;
    }
    while (size / 8 >= needed) {
      size /= 8;
    }
    return Math.toIntExact(size);
  }

  public void hold(Held packet) {
    queue.add(packet);
    cursor += packet.payloadBytes();
    payloadBytes += packet.payloadBytes();
  }

  /** Releases the oldest packets until the rest fit. */
  public void trim() {
    trimTo(limitBytes);
  }

  public void drain() {
    trimTo(0);
  }

  private void trimTo(long limit) {
    while (payloadBytes + (long) queue.size() * OVERHEAD_BYTES > limit) {
      Held oldest = queue.remove();
      payloadBytes -= oldest.payloadBytes();
      oldest.release();
    }
  }
}
