package io.github.smbdirect.iwarp;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.support.NativeMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The registrations of one link. */
final class RegionTable {
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Like a page of a process, without giving a real address away. */
  private static final long ADDRESS_MASK = 0x3FFF_FFFF_F000L;

  private final ReentrantLock lock;
  private final Map<Integer, IwarpRegion> byToken = new HashMap<>();
  private @Nullable IwarpRegion lastFound;

  /** Closing a region takes the link's {@code lock}; all else is called under it. */
  RegionTable(ReentrantLock lock) {
    this.lock = lock;
  }

  IwarpRegion add(MemorySegment bytes, Set<Access> access) throws IOException {
    if (!bytes.isNative() || bytes.byteSize() == 0 || !NativeMemory.isShared(bytes)) {
      throw new IOException(
          "only native memory that is neither empty nor confined to a thread can be registered");
    }
    if (bytes.isReadOnly()
        && (access.contains(Access.LOCAL_WRITE) || access.contains(Access.REMOTE_WRITE))) {
      throw new IOException("read-only memory cannot be registered for writing");
    }
    int token;
    do {
      token = RANDOM.nextInt();
    } while (token == 0 || byToken.containsKey(token));
    var memory = new IwarpRegion(this, bytes, access, token, RANDOM.nextLong() & ADDRESS_MASK);
    byToken.put(token, memory);
    return memory;
  }

  /** Returns the usable region that {@code token} names, or null. */
  @Nullable IwarpRegion find(int token) {
    IwarpRegion memory =
        lastFound != null && lastFound.token() == token ? lastFound : byToken.get(token);
    lastFound = memory;
    return memory != null && memory.usable() ? memory : null;
  }

  IwarpRegion own(Region region) throws IOException {
    if (region instanceof IwarpRegion memory && memory.belongsTo(this)) {
      return memory;
    }
    throw new IOException("the region belongs to another link");
  }

  void remove(IwarpRegion memory) {
    lock.lock();
    try {
      memory.valid = false;
      byToken.remove(memory.token(), memory);
      lastFound = null;
    } finally {
      lock.unlock();
    }
  }

  void clear() {
    List.copyOf(byToken.values()).forEach(this::remove);
  }
}
