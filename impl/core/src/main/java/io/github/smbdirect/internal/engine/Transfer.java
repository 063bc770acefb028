package io.github.smbdirect.internal.engine;

import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.wire.DescriptorCursor;
import java.util.List;

/** One RDMA Read or Write of the upper layer, which may take many work requests. */
public final class Transfer {
  final boolean read;
  final DescriptorCursor remote;
  final Local local;
  final long length;
  int chunksUnderWay;
  boolean failed;
  boolean withdrawn;

  /** Begins {@code start} bytes into regions of which all but the last have {@code regionSize}. */
  public record Local(List<Region> regions, long regionSize, long start) {}

  public Transfer(boolean read, Local local, DescriptorCursor remote) {
    this.read = read;
    this.local = local;
    this.remote = remote;
    length = remote.remaining();
  }

  public boolean isRead() {
    return read;
  }

  public long length() {
    return length;
  }

  /** Tells whether some of it is still to be posted. */
  public boolean isUnposted() {
    return remote.remaining() > 0 && !withdrawn;
  }

  /** Tells whether every byte has been moved. */
  public boolean succeeded() {
    return remote.remaining() == 0 && chunksUnderWay == 0 && !failed;
  }
}
