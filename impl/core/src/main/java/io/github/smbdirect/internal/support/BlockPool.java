package io.github.smbdirect.internal.support;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lends blocks of native memory. Of each size it never has more than were in use at once. A thread
 * frees those that nobody has wanted for a while, and ends when none is spare.
 */
final class BlockPool {
  static final BlockPool SHARED = new BlockPool(Duration.ofSeconds(2));

  private static final long SMALLEST = 1024;

  /** Peers choose the sizes, so near ones must share blocks. At most an eighth is wasted. */
  private static final int SIZES_PER_DOUBLING = 8;

  /** Each has an arena of its own, so that it can be freed alone. */
  record Block(Arena arena, MemorySegment memory) {}

  private record Spare(Block block, long since) {}

  private final long keepNanos;

  /** By size, the oldest first. No queue is empty. */
  private final Map<Long, Deque<Spare>> spares = new HashMap<>();

  private final List<MemorySegment> stranded = new ArrayList<>();
  private boolean tended;

  BlockPool(Duration keep) {
    keepNanos = keep.toNanos();
  }

  /** Returns a block of at least {@code bytes}, all zeros. */
  @SuppressWarnings("MustBeClosedChecker") // By tend.
  Block take(long bytes) {
    long step = Math.max(SMALLEST, Long.highestOneBit(bytes) / SIZES_PER_DOUBLING);
    long size = Math.ceilDiv(bytes, step) * step;
    Block spare = newest(size);
    if (spare != null) {
      // One peer must never be shown what another sent.
      spare.memory.fill((byte) 0);
      return spare;
    }
    Arena arena = Arena.ofShared();
    return new Block(arena, arena.allocate(size, Long.BYTES));
  }

  synchronized void strand(MemorySegment memory) {
    stranded.add(memory);
  }

  synchronized void giveBack(Block block) {
    if (stranded.stream().anyMatch(part -> part.asOverlappingSlice(block.memory).isPresent())) {
      return;
    }
    spares
        .computeIfAbsent(block.memory.byteSize(), _ -> new ArrayDeque<>())
        .add(new Spare(block, System.nanoTime()));
    if (!tended) {
      try {
        Workers.named("memory").newThread(this::tend).start();
        tended = true;
      } catch (OutOfMemoryError _) {
        // No thread is to be had. The block is still lent again, and the next return tries anew.
      }
    }
  }

  private synchronized @Nullable Block newest(long size) {
    Deque<Spare> queue = spares.get(size);
    if (queue == null) {
      return null;
    }
    if (queue.size() == 1) {
      spares.remove(size);
    }
    return queue.removeLast().block;
  }

  private void tend() {
    do {
      // A stray interrupt must not turn every later wait into a spin.
      var _ = Thread.interrupted();
      LockSupport.parkNanos(keepNanos / 2);
      // One at a time, so that the rest can still be lent while a close takes long.
      for (Block block = stale(); block != null; block = stale()) {
        block.arena.close();
      }
    } while (stillTended());
  }

  private synchronized @Nullable Block stale() {
    long now = System.nanoTime();
    for (Iterator<Deque<Spare>> queues = spares.values().iterator(); queues.hasNext(); ) {
      Deque<Spare> queue = queues.next();
      if (now - queue.getFirst().since >= keepNanos) {
        Block block = queue.removeFirst().block;
        if (queue.isEmpty()) {
          queues.remove();
        }
        return block;
      }
    }
    return null;
  }

  private synchronized boolean stillTended() {
    tended = !spares.isEmpty();
    return tended;
  }
}
