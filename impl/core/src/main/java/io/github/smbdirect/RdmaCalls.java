package io.github.smbdirect;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.internal.driver.Regions;
import io.github.smbdirect.internal.support.NativeMemory;
import io.github.smbdirect.internal.wire.DescriptorCursor;
import io.github.smbdirect.internal.wire.RemoteBuffer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/** The calls of {@link Connection} that hand the program's own memory to the device. */
final class RdmaCalls {

  private interface DeviceCall<T> {
    T on(Regions regions) throws IOException;
  }

  private interface Release {
    void on(Regions regions) throws IOException;
  }

  private final Session session;

  /** In the order of their start, which is that of their end. */
  private final Queue<Transfer> unfinished = new ArrayDeque<>();

  /** The Writes that must be posted before a later message is. */
  private final Queue<Transfer> leading = new ArrayDeque<>();

  private final Map<Integer, Registration> invalidatable = new HashMap<>();
  private long started;
  long bytesRead;
  long bytesWritten;

  RdmaCalls(Session session) {
    this.session = session;
  }

  Registration register(MemorySegment memory, List<Access> rights) throws IOException {
    Set<Access> access = EnumSet.noneOf(Access.class);
    access.addAll(rights);
    if (!access.contains(Access.REMOTE_READ) && !access.contains(Access.REMOTE_WRITE)) {
      throw new IllegalArgumentException(access + " has neither REMOTE_READ nor REMOTE_WRITE");
    }
    requireRegistrable(
        memory, access.contains(Access.REMOTE_WRITE) || access.contains(Access.LOCAL_WRITE));
    try (var _ = session.enter()) {
      Regions.Exposed exposed = whileOpen(regions -> regions.expose(memory, access));
      var registration = new Registration(session, exposed);
      if (access.contains(Access.REMOTE_INVALIDATE)) {
        exposed.descriptors().forEach(part -> invalidatable.put(part.token(), registration));
      }
      return registration;
    }
  }

  void deregister(Registration registration, Regions.Exposed exposed) throws IOException {
    letGo(regions -> {
      exposed.descriptors().forEach(part -> invalidatable.remove(part.token(), registration));
      regions.withdraw(exposed);
    });
  }

  /** The program has taken a message that invalidated {@code token}. */
  void invalidated(int token) {
    Registration registration = invalidatable.remove(token);
    if (registration != null) {
      registration.invalidated = true;
    }
  }

  PinnedMemory pin(MemorySegment memory, boolean peerIsTrusted) throws IOException {
    requireRegistrable(memory, false);
    try (var _ = session.enter()) {
      return new PinnedMemory(session, whileOpen(regions -> regions.pin(memory, peerIsTrusted)));
    }
  }

  void unpin(Regions.Pinned pinned) throws IOException {
    letGo(regions -> regions.unpin(pinned));
  }

  Transfer start(
      boolean read,
      MemorySegment local,
      List<BufferDescriptor> remote,
      long offset,
      boolean holdsMessagesBack)
      throws IOException, InterruptedException {
    requireUsable(local, read);
    List<RemoteBuffer> buffers =
        remote.stream().map(d -> new RemoteBuffer(d.offset(), d.token(), d.length())).toList();
    var cursor = new DescriptorCursor(buffers, offset, local.byteSize());
    try (var _ = session.enterInterruptibly()) {
      var work = whileOpen(regions -> regions.begin(read, local, cursor));
      var transfer = new Transfer(session, work, ++started);
      if (local.byteSize() == 0) {
        release(transfer);
      } else {
        unfinished.add(transfer);
        if (holdsMessagesBack) {
          leading.add(transfer);
        }
        session.advance();
      }
      return transfer;
    }
  }

  /** Takes back a transfer that has not begun, and tells whether it could. */
  boolean withdraw(Transfer transfer) {
    if (!session.engine.transfers().withdraw(transfer.work)) {
      return false;
    }
    unfinished.remove(transfer);
    return release(transfer);
  }

  /** Returns how many transfers have been started. */
  long started() {
    return started;
  }

  /** Tells whether a message would follow the Writes among the first {@code count} transfers. */
  boolean writesArePosted(long count) {
    dropPosted();
    return leading.isEmpty() || leading.element().number > count;
  }

  boolean isIdle() {
    return unfinished.isEmpty();
  }

  /** Releases the memory of what has succeeded. A refusal fails the connection, and gives false. */
  boolean releaseFinished() {
    dropPosted();
    boolean all = true;
    while (!unfinished.isEmpty() && unfinished.element().work.succeeded()) {
      all &= release(unfinished.remove());
    }
    if (session.isOver()) {
      unfinished.clear();
    }
    return all;
  }

  private void dropPosted() {
    while (!leading.isEmpty() && !leading.element().work.isUnposted()) {
      leading.remove();
    }
  }

  private boolean release(Transfer transfer) {
    try {
      session.driver.regions().finish(transfer.work);
    } catch (IOException _) {
      // That has failed the connection, whose end tells the transfer's owner.
      return false;
    }
    var moved = transfer.work;
    if (moved.succeeded()) {
      transfer.succeeded = true;
      bytesRead += moved.isRead() ? moved.length() : 0;
      bytesWritten += moved.isRead() ? 0 : moved.length();
    }
    return true;
  }

  private <T> T whileOpen(DeviceCall<T> call) throws IOException {
    if (!session.engine.open()) {
      throw session.failure();
    }
    try {
      return call.on(session.driver.regions());
    } catch (IOException e) {
      // A region that would not close fails the connection, and is gone only with the link.
      if (session.engine.endReason() != null) {
        session.awaitOver();
      }
      throw e;
    }
  }

  /** A refusal fails the connection, and the memory is then released with the link. */
  private void letGo(Release release) throws IOException {
    try (var _ = session.enter()) {
      try {
        release.on(session.driver.regions());
      } catch (IOException e) {
        session.awaitOver();
        throw e;
      }
    }
  }

  private static void requireRegistrable(MemorySegment memory, boolean stored) {
    if (memory.byteSize() == 0) {
      throw new IllegalArgumentException("the memory to register is empty");
    }
    requireUsable(memory, stored);
  }

  private static void requireUsable(MemorySegment memory, boolean stored) {
    if (!memory.isNative()) {
      throw new IllegalArgumentException("a device cannot reach heap memory: use an Arena");
    }
    if (!NativeMemory.isShared(memory)) {
      throw new IllegalArgumentException(
          "the memory is confined to one thread: use Arena.ofShared() or Arena.ofAuto()");
    }
    if (!memory.scope().isAlive()) {
      throw new IllegalStateException("the memory's arena is closed");
    }
    if (stored && memory.isReadOnly()) {
      throw new IllegalArgumentException("the memory is read-only");
    }
  }
}
