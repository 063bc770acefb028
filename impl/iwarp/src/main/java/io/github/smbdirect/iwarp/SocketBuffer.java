package io.github.smbdirect.iwarp;

import io.github.smbdirect.internal.support.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Bytes on their way from or to a socket. A link has one only while it holds some. */
final class SocketBuffer {
  /** Four FPDUs: enough to make system calls cheap, and small enough to stay in the cache. */
  static final int SIZE = 256 * 1024;

  private final NativeMemory memory = new NativeMemory();

  final MemorySegment segment = memory.allocate(SIZE);
  final ByteBuffer bytes = segment.asByteBuffer();

  private final ByteBuffer window = bytes.duplicate();

  /** Returns a view of a range, which the next call changes. */
  ByteBuffer window(int start, int end) {
    return window.limit(end).position(start);
  }

  void free() {
    memory.close();
  }
}
