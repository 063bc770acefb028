package io.github.smbdirect;

import io.github.smbdirect.internal.driver.Regions;
import java.io.IOException;

/**
 * Memory that one connection's Reads and Writes use without registering it each time. Close it
 * before freeing the memory.
 */
public final class PinnedMemory implements AutoCloseable {
  private final Session session;
  private final Regions.Pinned pinned;

  PinnedMemory(Session session, Regions.Pinned pinned) {
    this.session = session;
    this.pinned = pinned;
  }

  /**
   * Releases the memory, as soon as no transfer uses it. Does nothing the second time, or once the
   * connection is over.
   *
   * @throws IOException if the device refuses; the memory is then released by ending the connection
   */
  @Override
  public void close() throws IOException {
    session.rdma.unpin(pinned);
  }
}
