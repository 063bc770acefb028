package io.github.smbdirect.internal.evidence.capture.net;

import java.util.Arrays;
import java.util.Objects;
import java.util.zip.Checksum;

/**
 * A stretch of an array, read in network order. A capture makes several for each frame, and a
 * {@code ByteBuffer} costs far more until the JVM has compiled its many layers.
 */
public final class Bytes {
  private static final byte[] NOTHING = {};
  public static final Bytes EMPTY = of(NOTHING);

  private final byte[] array;
  private final int start;
  private final int limit;

  public Bytes(byte[] array, int start, int limit) {
    this.array = array;
    this.start = start;
    this.limit = limit;
  }

  public static Bytes of(byte[] array) {
    return new Bytes(array, 0, array.length);
  }

  /** Returns how many bytes there are. */
  public int limit() {
    return limit;
  }

  public byte get(int at) {
    return array[index(at, 1)];
  }

  public char getChar(int at) {
    int i = index(at, Character.BYTES);
    return (char) (array[i] << 8 | (array[i + 1] & 255));
  }

  public int getInt(int at) {
    int i = index(at, Integer.BYTES);
    return array[i] << 24
        | (array[i + 1] & 255) << 16
        | (array[i + 2] & 255) << 8
        | (array[i + 3] & 255);
  }

  public long getLong(int at) {
    return (long) getInt(at) << 32 | Integer.toUnsignedLong(getInt(at + Integer.BYTES));
  }

  /** Returns {@code count} bytes from {@code offset}, or as many of them as there are. */
  public Bytes part(int offset, int count) {
    int from = Math.min(offset, limit);
    return new Bytes(array, index(from, 0), Math.max(0, Math.min(limit - from, count)));
  }

  /** Copies what {@link #part} would give. */
  public byte[] copy(int offset, int count) {
    int size = Math.min(limit - offset, count);
    return size <= 0
        ? NOTHING
        : Arrays.copyOfRange(array, index(offset, size), start + offset + size);
  }

  /** Returns where the two first differ, or -1 if they agree as far as both go. */
  public int difference(Bytes other) {
    int both = Math.min(limit, other.limit);
    return Arrays.mismatch(
        array, start, start + both, other.array, other.start, other.start + both);
  }

  /** Adds all the bytes to a checksum. */
  public void addTo(Checksum checksum) {
    checksum.update(array, start, limit());
  }

  /** Copies the first {@code count} bytes into an array. */
  public void copyTo(byte[] target, int at, int count) {
    System.arraycopy(array, index(0, count), target, at, count);
  }

  private int index(int at, int size) {
    if ((at | (limit - size - at)) < 0) {
      Objects.checkFromIndexSize(at, size, limit);
    }
    return start + at;
  }
}
