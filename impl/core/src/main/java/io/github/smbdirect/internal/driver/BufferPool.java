package io.github.smbdirect.internal.driver;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.support.NativeMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Registered buffers of one size, made when they are asked for. They die with the link. */
final class BufferPool {
  private record Slot(MemorySegment buffer, Region region, long offset) {}

  private final Link link;
  private final NativeMemory owner;
  private final int count;
  private final int size;
  private final Set<Access> access;
  private final List<Slot> slots = new ArrayList<>();

  BufferPool(Link link, NativeMemory owner, int count, int size, Set<Access> access) {
    this.link = link;
    this.owner = owner;
    this.count = count;
    this.size = size;
    this.access = access;
  }

  /** Makes sure of the first {@code wanted} buffers, in few regions. */
  void provide(int wanted) throws IOException {
    while (slots.size() < wanted) {
      int goal = Math.clamp(4L * slots.size(), wanted, count);
      long more = Math.min(goal - slots.size(), link.device().maxRegionSize() / size);
      MemorySegment memory = allocate(owner, more * size);
      Region region = link.register(memory, access);
      for (long offset = 0; offset < memory.byteSize(); offset += size) {
        slots.add(new Slot(memory.asSlice(offset, size), region, offset));
      }
    }
  }

  int size() {
    return size;
  }

  MemorySegment buffer(int slot) {
    return slots.get(slot).buffer();
  }

  Region region(int slot) {
    return slots.get(slot).region();
  }

  long offset(int slot) {
    return slots.get(slot).offset();
  }

  private static MemorySegment allocate(NativeMemory owner, long bytes) throws IOException {
    try {
      return owner.allocate(bytes);
    } catch (OutOfMemoryError e) {
      throw new IOException("no memory for " + bytes + " bytes of buffers", e);
    }
  }
}
