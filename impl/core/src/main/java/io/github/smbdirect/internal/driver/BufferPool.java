package io.github.smbdirect.internal.driver;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.support.NativeMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/**
 * Registered buffers of one size, in as few regions as the device allows. They die with the link.
 */
final class BufferPool {
  private final int size;
  private final int perRegion;
  private final MemorySegment[] buffers;
  private final Region[] regions;

  BufferPool(Link link, NativeMemory owner, int count, int size, Set<Access> access)
      throws IOException {
    this.size = size;
    perRegion = (int) Math.min(count, link.device().maxRegionSize() / size);
    buffers = new MemorySegment[count];
    regions = new Region[Math.ceilDiv(count, perRegion)];
    for (int first = 0; first < count; first += perRegion) {
      int slots = Math.min(perRegion, count - first);
      MemorySegment memory = allocate(owner, (long) slots * size);
      regions[first / perRegion] = link.register(memory, access);
      for (int slot = first; slot < first + slots; slot++) {
        buffers[slot] = memory.asSlice(offset(slot), size);
      }
    }
  }

  int size() {
    return size;
  }

  MemorySegment buffer(int slot) {
    return buffers[slot];
  }

  Region region(int slot) {
    return regions[slot / perRegion];
  }

  long offset(int slot) {
    return (long) (slot % perRegion) * size;
  }

  private static MemorySegment allocate(NativeMemory owner, long bytes) throws IOException {
    try {
      return owner.allocate(bytes);
    } catch (OutOfMemoryError e) {
      throw new IOException("no memory for " + bytes + " bytes of buffers", e);
    }
  }
}
