package io.github.smbdirect.internal.engine;

import io.github.smbdirect.internal.engine.Commands.Refused;
import io.github.smbdirect.internal.wire.DescriptorCursor;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Posts RDMA transfers in order, a chunk at a time as the send queue and the Read depth allow
 * (ReadWrite.tla). No transfer needs more than one place, however many descriptors it has. One
 * above MaxReadWriteSize is started several times, a part at a time.
 */
public final class Transfers {
  private final Policy policy;
  private final Commands commands;
  private final EngineCounters counters;
  private final Journal journal;
  private final Queue<Transfer> waiting = new ArrayDeque<>();
  private final Queue<Transfer> chunkOwners = new ArrayDeque<>();
  private @Nullable Transfer posting;
  private int readDepth = Integer.MAX_VALUE;
  private long leftOfPart;
  private long succeeded;

  Transfers(Context context) {
    policy = context.policy();
    commands = context.commands();
    counters = context.counters();
    journal = context.journal();
  }

  /** Returns how many RDMA Reads may be under way at once. */
  public int readDepth() {
    return readDepth;
  }

  /** Queues a transfer, which is not empty. */
  public void queue(Transfer transfer) {
    waiting.add(transfer);
  }

  /** Takes back a transfer. Returns false if it has begun: then only teardown can stop it. */
  public boolean withdraw(Transfer transfer) {
    transfer.withdrawn |= waiting.remove(transfer);
    return transfer.withdrawn;
  }

  /** Returns how many transfers have ever succeeded. */
  public long succeeded() {
    return succeeded;
  }

  void limitReadDepth(int limit) {
    readDepth = Math.min(readDepth, limit);
  }

  void advance(Agreement sizes) throws Refused {
    while (true) {
      Transfer next = posting != null ? posting : waiting.peek();
      if (next == null
          || counters.reads + counters.writes >= policy.rdmaBudget()
          || (next.read && counters.reads >= readDepth)) {
        return;
      }
      if (posting == null) {
        posting = waiting.remove();
      }
      if (leftOfPart == 0) {
        leftOfPart = Math.min(next.remote.remaining(), sizes.maxReadWriteSize());
        journal.startTransfer(next.read, leftOfPart);
      }
      postChunk(next);
      if (next.remote.remaining() == 0) {
        posting = null;
      }
    }
  }

  void completed(boolean read, boolean success) {
    if (read) {
      counters.reads--;
    } else {
      counters.writes--;
    }
    Transfer owner = chunkOwners.remove();
    owner.chunksUnderWay--;
    owner.failed |= !success;
    if (owner.succeeded()) {
      succeeded++;
    }
  }

  private void postChunk(Transfer transfer) throws Refused {
    DescriptorCursor remote = transfer.remote;
    Transfer.Local local = transfer.local;
    long position = local.start() + transfer.length - remote.remaining();
    long offset = position % local.regionSize();
    long fits = Math.min(remote.contiguous(), local.regionSize() - offset);
    int length = (int) Math.min(Math.min(fits, leftOfPart), policy.maxChunkSize());
    commands.postRdma(
        transfer.read,
        local.regions().get((int) (position / local.regionSize())),
        offset,
        length,
        remote.address(),
        remote.token());
    if (transfer.read) {
      counters.reads++;
    } else {
      counters.writes++;
    }
    chunkOwners.add(transfer);
    transfer.chunksUnderWay++;
    journal.rdma(transfer.read, remote, length);
    remote.advance(length);
    leftOfPart -= length;
  }
}
