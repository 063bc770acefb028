package io.github.smbdirect.internal.driver;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.fabric.Handshake;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.engine.Commands;
import io.github.smbdirect.internal.engine.Completions;
import io.github.smbdirect.internal.engine.Policy;
import io.github.smbdirect.internal.engine.Role;
import io.github.smbdirect.internal.support.NativeMemory;
import io.github.smbdirect.internal.wire.NegotiateResponse;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries out the engine's commands on a link, and owns the buffers that they name. */
final class LinkCommands implements Commands {
  // A work request's id has its kind in the upper half and its slot in the lower.
  private static final long RECEIVE = 0;
  private static final long SEND = 1;
  private static final long READ = 2;
  private static final long WRITE = 3;
  private static final Set<Access> WRITABLE = Set.of(Access.LOCAL_WRITE);

  private record Buffers(BufferPool sends, BufferPool receives) {}

  private final Role role;
  private final Link link;
  private final @Nullable Handshake handshake;
  private final boolean software;
  private final NativeMemory memory = new NativeMemory();
  private @Nullable Buffers negotiate;
  private @Nullable Buffers data;
  boolean posted;
  private boolean hasQueues;
  private boolean disconnected;
  private boolean destroyed;
  private boolean linkClosed;

  LinkCommands(Role role, Link link, @Nullable Handshake handshake) {
    this.role = role;
    this.link = link;
    this.handshake = handshake;
    software = link.isSoftware();
  }

  static void dispatch(
      Completions to, long id, CompletionStatus status, int length, long token, long now) {
    long kind = id >>> Integer.SIZE;
    if (kind == RECEIVE) {
      to.receive((int) id, status, length, token, now);
    } else if (kind == SEND) {
      to.send((int) id, status, now);
    } else {
      to.rdma(kind == READ, status, now);
    }
  }

  @Override
  public void createQueues(int sendDepth, int receiveDepth) throws Refused {
    try {
      link.createQueues(sendDepth, receiveDepth);
      hasQueues = true;
      negotiate = buffers(1, NegotiateResponse.LENGTH, 1, Policy.NEGOTIATE_RECEIVE_SIZE);
    } catch (IOException e) {
      throw new Refused("creating the queues", e);
    }
  }

  @Override
  public void handshake() throws Refused {
    try {
      if (role == Role.INITIATOR) {
        link.connect(requireNonNull(handshake));
      } else {
        link.accept(requireNonNull(handshake));
      }
    } catch (IOException e) {
      throw new Refused(role == Role.INITIATOR ? "connecting" : "accepting", e);
    }
  }

  @Override
  public void reject() throws Refused {
    try {
      link.reject();
    } catch (IOException e) {
      throw new Refused("rejecting", e);
    }
  }

  @Override
  public void createBuffers(int sends, int sendSize, int receives, int receiveSize) throws Refused {
    try {
      data = buffers(sends, sendSize, receives, receiveSize);
    } catch (IOException e) {
      throw new Refused("registering the buffers", e);
    }
  }

  @Override
  public MemorySegment sendBuffer(int slot) throws Refused {
    BufferPool pool = holding(slot).sends();
    try {
      pool.provide(index(slot) + 1);
    } catch (IOException e) {
      throw new Refused("registering the buffers", e);
    }
    return pool.buffer(index(slot));
  }

  @Override
  public MemorySegment receiveBuffer(int slot) {
    return holding(slot).receives().buffer(receiveIndex(slot));
  }

  @Override
  public void postReceive(int slot) throws Refused {
    BufferPool pool = holding(slot).receives();
    int index = receiveIndex(slot);
    try {
      link.postReceive(id(RECEIVE, slot), pool.region(index), pool.offset(index), pool.size());
    } catch (IOException e) {
      throw new Refused("posting a receive", e);
    }
  }

  @Override
  public void postSend(int slot, int length, long invalidateToken) throws Refused {
    BufferPool pool = holding(slot).sends();
    int index = index(slot);
    posted = true;
    try {
      link.postSend(
          id(SEND, slot), pool.region(index), pool.offset(index), length, invalidateToken);
    } catch (IOException e) {
      throw new Refused("posting a Send", e);
    }
  }

  @Override
  public void postRdma(boolean read, Region local, long offset, int length, long address, int token)
      throws Refused {
    posted = true;
    try {
      if (read) {
        link.postRead(id(READ, 0), local, offset, length, address, token);
      } else {
        link.postWrite(id(WRITE, 0), local, offset, length, address, token);
      }
    } catch (IOException e) {
      throw new Refused(read ? "posting an RDMA Read" : "posting an RDMA Write", e);
    }
  }

  @Override
  public void disconnect() throws Refused {
    disconnected = true;
    try {
      link.disconnect();
    } catch (IOException e) {
      throw new Refused("disconnecting", e);
    }
  }

  @Override
  public void drain() throws Refused {
    if (!hasQueues) {
      return;
    }
    // The peer's disconnect is still owed its answer.
    if (!disconnected) {
      try {
        disconnect();
      } catch (Refused _) {
        // The connection is gone either way, and the drain must still be tried.
      }
    }
    try {
      link.drain();
    } catch (IOException e) {
      throw new Refused("draining", e);
    }
  }

  @Override
  public void destroy() {
    // If closing the link throws, the device may still use the buffers: they must then leak.
    // A second close would return quietly, and prove nothing.
    if (destroyed) {
      return;
    }
    destroyed = true;
    link.close();
    linkClosed = true;
    negotiate = null;
    data = null;
    memory.close();
  }

  /** Tells whether the device has let go of all memory. */
  boolean linkClosed() {
    return linkClosed;
  }

  private Buffers buffers(int sends, int sendSize, int receives, int receiveSize)
      throws IOException {
    var buffers =
        new Buffers(
            new BufferPool(link, memory, sends, sendSize, Set.of()),
            new BufferPool(link, memory, receives, receiveSize, WRITABLE));
    // A device may refuse memory, which is better learnt now than in mid-message.
    buffers.sends().provide(software ? 1 : sends);
    buffers.receives().provide(software ? 1 : receives);
    return buffers;
  }

  /** The engine copies an arrival out as soon as it is told of it. */
  private int receiveIndex(int slot) {
    return software ? 0 : index(slot);
  }

  private Buffers holding(int slot) {
    return requireNonNull(slot == NEGOTIATE_SLOT ? negotiate : data);
  }

  private static int index(int slot) {
    return slot == NEGOTIATE_SLOT ? 0 : slot;
  }

  private static long id(long kind, int slot) {
    return (kind << Integer.SIZE) | Integer.toUnsignedLong(slot);
  }
}
