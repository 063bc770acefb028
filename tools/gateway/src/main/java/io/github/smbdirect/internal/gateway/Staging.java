package io.github.smbdirect.internal.gateway;

import io.github.smbdirect.Transfer;
import io.github.smbdirect.internal.support.NativeMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages under way in one direction, oldest first, each with its transfers. They lie in a
 * ring of native memory, which both a socket and an RDMA device can reach. One thread owns it.
 */
final class Staging implements AutoCloseable {
  private static final int SMALLEST = 64 * 1024;
  private static final int LARGEST = 16 << 20;
  private static final int MOST_MESSAGES = 32;

  /** A ring that was full grows to hold this many such messages. */
  private static final int OVERLAP = 3;

  interface Start {
    Transfer run() throws IOException, InterruptedException;
  }

  private record Slot(int start, MemorySegment memory, List<Transfer> transfers) {}

  private final Deque<Slot> slots = new ArrayDeque<>();
  private NativeMemory owned = new NativeMemory();
  private MemorySegment ring = MemorySegment.NULL;
  private int wanted = SMALLEST;

  boolean isEmpty() {
    return slots.isEmpty();
  }

  /** Returns the place for one more message, or null if an older one must go first. */
  @Nullable MemorySegment add(int length) {
    if (slots.isEmpty()) {
      growTo(Math.max(length, wanted));
      return put(0, length);
    }
    if (slots.size() == MOST_MESSAGES) {
      return null;
    }
    int head = slots.getFirst().start();
    int tail = slots.getLast().start() + (int) slots.getLast().memory().byteSize();
    boolean wrapped = tail <= head;
    if (length <= (wrapped ? head : ring.byteSize()) - tail) {
      return put(tail, length);
    }
    if (!wrapped && length <= head) {
      return put(0, length);
    }
    wanted = Math.clamp((long) OVERLAP * length, wanted, LARGEST);
    return null;
  }

  /** Starts a transfer that belongs to the newest message. */
  void start(Start start) throws IOException, InterruptedException {
    Transfer transfer;
    try {
      transfer = start.run();
    } catch (IOException _) {
      // The others may hold all the memory that can be locked.
      awaitAll();
      transfer = start.run();
    }
    slots.getLast().transfers().add(transfer);
  }

  boolean oldestIsDone() {
    return !slots.isEmpty() && slots.getFirst().transfers().stream().allMatch(Transfer::isDone);
  }

  void awaitOldest() throws IOException, InterruptedException {
    await(slots.getFirst());
  }

  void awaitAll() throws IOException, InterruptedException {
    for (Slot slot : slots) {
      await(slot);
    }
  }

  /** Returns the oldest message once its transfers succeed. It is of use until the next add. */
  MemorySegment removeOldest() throws IOException, InterruptedException {
    awaitOldest();
    return slots.removeFirst().memory();
  }

  /** Ends the client's connection if the device is still on the memory. */
  @Override
  public void close() {
    slots.forEach(slot -> slot.transfers().forEach(Transfer::close));
    owned.close();
  }

  private static void await(Slot slot) throws IOException, InterruptedException {
    for (Transfer transfer : slot.transfers()) {
      transfer.await();
    }
  }

  private MemorySegment put(int start, int length) {
    slots.add(new Slot(start, ring.asSlice(start, length), new ArrayList<>()));
    return slots.getLast().memory();
  }

  private void growTo(int size) {
    if (size > ring.byteSize()) {
      ring = MemorySegment.NULL;
      owned.close();
      owned = new NativeMemory();
      ring = owned.allocate(Long.highestOneBit(size - 1L) * 2);
    }
  }
}
