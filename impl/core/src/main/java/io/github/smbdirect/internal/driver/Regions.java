package io.github.smbdirect.internal.driver;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.engine.EndReason;
import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.Transfer;
import io.github.smbdirect.internal.support.NativeMemory;
import io.github.smbdirect.internal.wire.DescriptorCursor;
import io.github.smbdirect.internal.wire.RemoteBuffer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The program's own memory on one link: what it exposes to the peer, and what its transfers use.
 * Registering needs an open connection. If a region cannot be closed, the connection is failed.
 */
public final class Regions {
  /** Keeps a descriptor's length positive as an {@code int}. */
  private static final long LARGEST_REGION = 1 << 30;

  /** Memory that the peer can reach. */
  public record Exposed(List<Region> regions, List<RemoteBuffer> descriptors) {}

  /** Memory that is registered for this end's own transfers, for as long as it has users. */
  public static final class Pinned {
    private final MemorySegment memory;
    private final List<Region> regions;
    private final boolean takesReads;
    private int users;

    private Pinned(MemorySegment memory, List<Region> regions, boolean takesReads) {
      this.memory = memory;
      this.regions = regions;
      this.takesReads = takesReads;
    }

    private boolean serves(boolean read, MemorySegment part) {
      long start = part.address() - memory.address();
      return (takesReads || !read)
          && memory.scope().isAlive()
          && start >= 0
          && start <= memory.byteSize() - part.byteSize();
    }
  }

  private final Link link;
  private final Engine engine;
  private final long regionSize;
  private final Set<Access> sinkRights;
  private final List<Pinned> pins = new ArrayList<>();
  private final IdentityHashMap<Transfer, Pinned> inUse = new IdentityHashMap<>();

  /** Also keeps the garbage collector from freeing memory that the device can reach. */
  private final IdentityHashMap<Region, MemorySegment> open = new IdentityHashMap<>();

  Regions(Link link, Engine engine) {
    this.link = link;
    this.engine = engine;
    regionSize = Math.min(LARGEST_REGION, link.device().maxRegionSize());
    // On iWARP a Read's response arrives like an RDMA Write, and adapters check it like one.
    sinkRights =
        link.device().iwarp() && !link.isSoftware()
            ? Set.of(Access.LOCAL_WRITE, Access.REMOTE_WRITE)
            : Set.of(Access.LOCAL_WRITE);
  }

  /** Registers all of {@code memory} for the peer, or none of it (MS-SMBD 3.1.4.3). */
  public Exposed expose(MemorySegment memory, Set<Access> access) throws IOException {
    List<Region> regions = register(memory, access);
    List<RemoteBuffer> descriptors = new ArrayList<>();
    for (Region region : regions) {
      long length = Objects.requireNonNull(open.get(region)).byteSize();
      descriptors.add(new RemoteBuffer(region.address(), region.token(), (int) length));
      engine.registered(length);
    }
    return new Exposed(regions, List.copyOf(descriptors));
  }

  /** Ends the peer's access. Does nothing the second time, or once the link is gone. */
  public void withdraw(Exposed exposed) throws IOException {
    for (Region region : exposed.regions()) {
      if (close(region)) {
        engine.deregistered();
      }
    }
  }

  /** Registers {@code memory} for later transfers. It gives the peer no right unless trusted. */
  public Pinned pin(MemorySegment memory, boolean peerIsTrusted) throws IOException {
    boolean safe = peerIsTrusted || !sinkRights.contains(Access.REMOTE_WRITE);
    Pinned pinned = registerOwn(memory, safe && !memory.isReadOnly());
    pinned.users++;
    pins.add(pinned);
    return pinned;
  }

  /** Does nothing the second time. */
  public void unpin(Pinned pinned) throws IOException {
    if (pins.remove(pinned)) {
      release(pinned);
    }
  }

  /** Queues a Read into, or a Write from, {@code local}. An empty one has succeeded already. */
  public Transfer begin(boolean read, MemorySegment local, DescriptorCursor remote)
      throws IOException {
    if (read && local.byteSize() > 0 && engine.transfers().readDepth() == 0) {
      throw new IOException("this connection agreed on an RDMA Read depth of 0");
    }
    Pinned pinned = pins.stream().filter(pin -> pin.serves(read, local)).findFirst().orElse(null);
    if (pinned == null) {
      pinned = registerOwn(local, read);
    }
    pinned.users++;
    long start = local.address() - pinned.memory.address();
    var transfer =
        new Transfer(read, new Transfer.Local(pinned.regions, regionSize, start), remote);
    if (transfer.isUnposted()) {
      engine.transfers().queue(transfer);
    }
    inUse.put(transfer, pinned);
    return transfer;
  }

  /** Releases the memory of a transfer that succeeded, was withdrawn, or died with the link. */
  public void finish(Transfer transfer) throws IOException {
    Pinned pinned = inUse.remove(transfer);
    if (pinned != null) {
      release(pinned);
    }
  }

  /** For a link that would not close. */
  void strand() {
    open.values().forEach(NativeMemory::strand);
  }

  void forget() {
    open.clear();
    pins.clear();
    inUse.clear();
  }

  private Pinned registerOwn(MemorySegment memory, boolean forReads) throws IOException {
    return new Pinned(memory, register(memory, forReads ? sinkRights : Set.of()), forReads);
  }

  private void release(Pinned pinned) throws IOException {
    if (--pinned.users == 0) {
      closeAll(pinned.regions);
    }
  }

  private List<Region> register(MemorySegment memory, Set<Access> access) throws IOException {
    List<Region> regions = new ArrayList<>();
    try {
      for (long offset = 0; offset < memory.byteSize(); offset += regionSize) {
        MemorySegment piece =
            memory.asSlice(offset, Math.min(regionSize, memory.byteSize() - offset));
        Region region = link.register(piece, access);
        open.put(region, piece);
        regions.add(region);
      }
    } catch (IOException | RuntimeException e) {
      closeAll(regions);
      throw e;
    }
    return List.copyOf(regions);
  }

  private void closeAll(List<Region> regions) throws IOException {
    for (Region region : regions) {
      close(region);
    }
  }

  private boolean close(Region region) throws IOException {
    if (!open.containsKey(region)) {
      return false;
    }
    try {
      region.close();
    } catch (IOException e) {
      engine.fail(EndReason.Kind.LOCAL_ERROR.because("deregistering failed: " + e.getMessage()));
      throw e;
    }
    open.remove(region);
    return true;
  }
}
