package io.github.smbdirect.internal.support;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Native memory that any thread may use, and that is cheap to give back. For one owner at a time.
 *
 * <p>Closing a shared arena interrupts every thread of the JVM, so with many connections their
 * teardowns would queue up behind one another. This memory goes to the next connection instead.
 * Unlike an arena's, its segments do not notice: the owner must have dropped them, and any device
 * must have let go of them, before {@link #close}.
 */
public final class NativeMemory implements AutoCloseable {
  private static final Thread ANOTHER_THREAD = Thread.ofVirtual().unstarted(() -> {});

  private final BlockPool pool;
  private final List<BlockPool.Block> blocks = new ArrayList<>();
  private boolean closed;

  public NativeMemory() {
    this(BlockPool.SHARED);
  }

  NativeMemory(BlockPool pool) {
    this.pool = pool;
  }

  /** Tells whether any thread may use {@code memory}. */
  public static boolean isShared(MemorySegment memory) {
    return memory.isAccessibleBy(ANOTHER_THREAD);
  }

  /** Keeps memory that a device may still reach from ever being lent again or collected. */
  public static void strand(MemorySegment memory) {
    BlockPool.SHARED.strand(memory);
  }

  /** Returns so many zeros, aligned for a {@code long}. */
  public MemorySegment allocate(long bytes) {
    if (closed) {
      throw new IllegalStateException("the memory has been given back");
    }
    BlockPool.Block block = pool.take(bytes);
    blocks.add(block);
    return block.memory().asSlice(0, bytes);
  }

  /** Gives everything back. Further calls do nothing. */
  @Override
  public void close() {
    closed = true;
    while (!blocks.isEmpty()) {
      pool.giveBack(blocks.removeLast());
    }
  }
}
