package io.github.smbdirect.internal.engine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * A queue of messages, each with a token, in one circular array that grows as needed.
 *
 * <p>A message costs exactly its length plus {@link #OVERHEAD}, so a count of bytes bounds the
 * memory however small the messages are. The newest message may be unfinished, and the oldest
 * partly taken.
 */
final class MessageRing {
  /** Each message is preceded by its length and its token. */
  static final int OVERHEAD = Integer.BYTES + Long.BYTES;

  private static final int INITIAL_CAPACITY = 1024;

  private final int usualCapacity;
  private final int largestCapacity;
  private byte[] bytes = new byte[INITIAL_CAPACITY];
  private int head;
  private int used;
  private int unfinished;
  private int whole;

  /**
   * Growth stops at {@code largestCapacity}, unless the contents need more. An array above {@code
   * usualCapacity} is given up once it is empty.
   */
  MessageRing(int usualCapacity, int largestCapacity) {
    this.usualCapacity = Math.max(usualCapacity, INITIAL_CAPACITY);
    this.largestCapacity = largestCapacity;
  }

  int used() {
    return used;
  }

  int capacity() {
    return bytes.length;
  }

  /** Tells whether a finished message waits that has not been opened. */
  boolean hasMessage() {
    return whole > 0;
  }

  void append(MemorySegment from, long offset, int length) {
    int at = extend(length);
    int first = Math.min(length, bytes.length - at);
    MemorySegment.copy(from, JAVA_BYTE, offset, bytes, at, first);
    MemorySegment.copy(from, JAVA_BYTE, offset + first, bytes, 0, length - first);
    grown(length);
  }

  void append(ByteBuffer from, int offset, int length) {
    int at = extend(length);
    int first = Math.min(length, bytes.length - at);
    from.get(offset, bytes, at, first).get(offset + first, bytes, 0, length - first);
    grown(length);
  }

  void dropUnfinished() {
    used -= unfinished;
    unfinished = 0;
  }

  /** Makes what was appended, at least one call's worth, a whole message. */
  void finish(long token) {
    int start = used - unfinished;
    putNumber(start, Integer.BYTES, unfinished - OVERHEAD);
    putNumber(start + Integer.BYTES, Long.BYTES, token);
    unfinished = 0;
    whole++;
  }

  int nextLength() {
    return (int) number(0, Integer.BYTES);
  }

  long nextToken() {
    return number(Integer.BYTES, Long.BYTES);
  }

  /** Moves to the payload of the next message, all of which must be taken before another opens. */
  void open() {
    whole--;
    skip(OVERHEAD);
  }

  void take(MemorySegment to, long offset, int length) {
    int first = Math.min(length, bytes.length - head);
    MemorySegment.copy(bytes, head, to, JAVA_BYTE, offset, first);
    MemorySegment.copy(bytes, 0, to, JAVA_BYTE, offset + first, length - first);
    skip(length);
  }

  /** Copies the next message, which is not opened, to the position of {@code to}. */
  void copyNext(ByteBuffer to) {
    int length = nextLength();
    int at = index(OVERHEAD);
    int first = Math.min(length, bytes.length - at);
    to.put(bytes, at, first).put(bytes, 0, length - first);
  }

  void skip(int length) {
    head = index(length);
    used -= length;
    if (used == 0 && bytes.length > usualCapacity) {
      clear();
    }
  }

  void clear() {
    bytes = new byte[INITIAL_CAPACITY];
    head = 0;
    used = 0;
    unfinished = 0;
    whole = 0;
  }

  /** Makes room, and returns where the bytes go. Nothing counts until they have been copied. */
  private int extend(int length) {
    int start = used + (unfinished == 0 ? OVERHEAD : 0);
    int needed = Math.addExact(start, length);
    if (needed > bytes.length) {
      int ceiling = needed <= usualCapacity ? usualCapacity : largestCapacity;
      byte[] larger = new byte[Math.max(needed, (int) Math.min(2L * bytes.length, ceiling))];
      int first = Math.min(used, bytes.length - head);
      System.arraycopy(bytes, head, larger, 0, first);
      System.arraycopy(bytes, 0, larger, first, used - first);
      bytes = larger;
      head = 0;
    }
    return index(start);
  }

  private void grown(int length) {
    int growth = length + (unfinished == 0 ? OVERHEAD : 0);
    used += growth;
    unfinished += growth;
  }

  private int index(int distance) {
    int toEnd = bytes.length - head;
    return distance < toEnd ? head + distance : distance - toEnd;
  }

  private void putNumber(int distance, int size, long value) {
    for (int i = 0; i < size; i++) {
      bytes[index(distance + i)] = (byte) (value >>> (Byte.SIZE * i));
    }
  }

  private long number(int distance, int size) {
    long value = 0;
    for (int i = 0; i < size; i++) {
      value |= Byte.toUnsignedLong(bytes[index(distance + i)]) << (Byte.SIZE * i);
    }
    return value;
  }
}
