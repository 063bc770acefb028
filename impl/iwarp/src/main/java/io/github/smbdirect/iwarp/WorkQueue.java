package io.github.smbdirect.iwarp;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.fabric.Link;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Work in the order of its posting. A request holds its place until its completion is taken. */
final class WorkQueue {
  private final String name;
  private final @Nullable Work[] ring;
  private long posted;
  private long started;
  private long taken;

  WorkQueue(String name, int depth) {
    this.name = name;
    ring = new Work[depth];
  }

  int size() {
    return (int) (posted - taken);
  }

  Work post(long id, int opcode, @Nullable IwarpRegion memory, long offset, int length)
      throws IOException {
    if (size() == ring.length) {
      throw new IOException("the " + name + " is full at its depth of " + ring.length);
    }
    return add(id, opcode, memory, offset, length);
  }

  /** Like {@link #post}, for a queue that is not full. */
  Work add(long id, int opcode, @Nullable IwarpRegion memory, long offset, int length) {
    int index = (int) (posted++ % ring.length);
    Work work = ring[index];
    if (work == null) {
      work = new Work();
      ring[index] = work;
    }
    work.id = id;
    work.opcode = opcode;
    work.memory = memory;
    work.offset = offset;
    work.length = length;
    work.token = Link.NO_TOKEN;
    work.moved = 0;
    work.status = null;
    return work;
  }

  /** Returns the first request that the wire has not dealt with, or null. */
  @Nullable Work current() {
    return started == posted ? null : at(started);
  }

  /** Tells whether the current request's memory is that of one whose completion is not taken. */
  boolean currentIsOccupied() {
    if (started == posted || taken == started) {
      return false;
    }
    Work last = at(started - 1);
    Work next = at(started);
    return last.offset == next.offset && last.memory().equals(next.memory);
  }

  void advance() {
    started++;
  }

  /** Returns the first request whose completion has not been taken, or null. */
  @Nullable Work oldest() {
    return taken == posted ? null : at(taken);
  }

  /** Returns the outcome of the oldest request, or null if it has none yet. */
  @Nullable CompletionStatus outcome() {
    return taken == posted ? null : at(taken).status;
  }

  void release() {
    at(taken++).memory = null;
  }

  /** Ends all that is not over. */
  void flush() {
    for (long i = posted - 1; i >= taken; i--) {
      Work work = at(i);
      if (work.status == null) {
        work.status = CompletionStatus.FLUSHED;
      }
    }
    started = posted;
  }

  private Work at(long number) {
    return requireNonNull(ring[(int) (number % ring.length)]);
  }
}
