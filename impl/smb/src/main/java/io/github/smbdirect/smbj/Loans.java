package io.github.smbdirect.smbj;

import io.github.smbdirect.Connection;
import io.github.smbdirect.Registration;
import io.github.smbdirect.fabric.Access;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The native memory that one connection lends to its server, a block for each request. */
final class Loans {
  private static final int MOST_BYTES = 32 << 20;

  /** The requests that hold all blocks may themselves wait for the one that wants another. */
  private static final int PATIENCE_MILLIS = 500;

  /** Memory that the server can reach, and the block that it is part of. */
  record Loan(MemorySegment memory, Registration registration, MemorySegment block) {}

  private final Connection connection;
  private final int blockSize;
  private final Semaphore unlent;
  private final Deque<MemorySegment> idle = new ConcurrentLinkedDeque<>();

  Loans(Connection connection, int blockSize) {
    this.connection = connection;
    this.blockSize = blockSize;
    unlent = new Semaphore(Math.max(2, MOST_BYTES / Math.max(Sizes.UNIT, blockSize)), true);
  }

  int blockSize() {
    return blockSize;
  }

  /**
   * Lends so many zeros, so that neither side can come by an earlier request's data. Returns null
   * if all blocks stay lent, if native memory is short, or if the device refuses, as it does at the
   * limit on locked memory.
   */
  @Nullable Loan lend(int size, Access... rights) throws InterruptedException {
    if (!unlent.tryAcquire(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
      return null;
    }
    MemorySegment block = idle.poll();
    if (block == null) {
      try {
        block = Arena.ofAuto().allocate(blockSize, Long.BYTES);
      } catch (OutOfMemoryError _) {
        unlent.release();
        return null;
      }
    }
    MemorySegment memory = block.asSlice(0, size).fill((byte) 0);
    try {
      return new Loan(memory, connection.register(memory, rights), block);
    } catch (IOException _) {
      // If the cause is that the connection has ended, the request's send reports it.
      keep(block);
      return null;
    }
  }

  /** Ends the server's access, and only then copies out the first {@code count} bytes. */
  byte[] takeBack(Loan loan, int count) throws IOException {
    loan.registration().close();
    byte[] data = new byte[count];
    MemorySegment.ofArray(data).copyFrom(loan.memory().asSlice(0, count));
    keep(loan.block());
    return data;
  }

  private void keep(MemorySegment block) {
    idle.push(block);
    unlent.release();
  }
}
