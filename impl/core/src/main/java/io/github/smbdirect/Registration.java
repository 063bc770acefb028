package io.github.smbdirect;

import io.github.smbdirect.internal.driver.Regions;
import java.io.IOException;
import java.util.List;

/** Memory that the peer of one connection can reach. Close it before freeing the memory. */
public final class Registration implements AutoCloseable {
  private final Session session;
  private final Regions.Exposed exposed;
  volatile boolean invalidated;

  Registration(Session session, Regions.Exposed exposed) {
    this.session = session;
    this.exposed = exposed;
  }

  /** Returns descriptors that cover the memory in order: one, unless it is large for the device. */
  public List<BufferDescriptor> descriptors() {
    return exposed.descriptors().stream()
        .map(d -> new BufferDescriptor(d.offset(), d.token(), d.length()))
        .toList();
  }

  /** Tells whether a message that the program has received invalidated one of the descriptors. */
  public boolean isInvalidated() {
    return invalidated;
  }

  /**
   * Ends the peer's access. Does nothing the second time, or once the connection is over.
   *
   * @throws IOException if the device refuses; access is then ended by ending the connection
   */
  @Override
  public void close() throws IOException {
    session.rdma.deregister(this, exposed);
  }
}
