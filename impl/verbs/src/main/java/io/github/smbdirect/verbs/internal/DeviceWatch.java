package io.github.smbdirect.verbs.internal;

import com.ibm.disni.verbs.IbvCQ;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.RdmaCmId;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One link's share of its device's asynchronous events.
 *
 * <p>The links of a device have one descriptor for these. Whichever finds it readable reads the
 * events for all, and wakes those that they concern.
 *
 * <p>A driver that cannot take a device from its users, such as siw or cxgb4, may send no event for
 * a removal until they have all left. Only the device's entry in sysfs goes, so that is watched
 * too.
 */
public final class DeviceWatch implements AutoCloseable {
  /** The longest time for which {@link #checkPresence} should not be called. */
  public static final long PRESENCE_NANOS = 1_000_000_000;

  /** Guards itself and the queues of every watch. */
  private static final Set<DeviceWatch> ALL = new HashSet<>();

  private final long context;
  private final int descriptor;
  private final long port;
  private final Runnable wake;
  private final @Nullable Path entry;
  private long checkedAt = System.nanoTime();
  private long queuePair;
  private long completionQueue;
  private volatile @Nullable String fault;

  /**
   * Watches the device and port of {@code id}. Any thread may run {@code wake}, until the close.
   */
  public DeviceWatch(RdmaCmId id, Runnable wake) throws IOException {
    this.wake = wake;
    context = Handles.pointer(id.getVerbs());
    descriptor = (int) Member.CONTEXT_ASYNC_FD.of(context);
    port = Member.ID_PORT_NUM.of(Handles.pointer(id));
    MemorySegment device = Struct.IBV_DEVICE.at(Member.CONTEXT_DEVICE.of(context));
    Path path = Path.of(Member.DEVICE_DEV_PATH.slice(device).getString(0));
    entry = Files.exists(path) ? path : null;
    Function.FCNTL.number(descriptor, Constants.F_SETFL, Constants.O_NONBLOCK);
    synchronized (ALL) {
      // What happened earlier, such as a port that went down and came back, is not this link's.
      read();
      ALL.add(this);
    }
  }

  /** Watches these queues too, until {@link #forgetQueues}. */
  public void watch(IbvQP pair, IbvCQ completions) throws IOException {
    synchronized (ALL) {
      queuePair = ((ForeignQueuePair) pair).pointer();
      completionQueue = ((ForeignCompletionQueue) completions).pointer();
    }
  }

  /** Must precede the queues' end, after which another link's may get their addresses. */
  public void forgetQueues() throws IOException {
    synchronized (ALL) {
      read();
      queuePair = 0;
      completionQueue = 0;
    }
  }

  /** Returns what is readable when {@link #read} is due. */
  public int descriptor() {
    return descriptor;
  }

  /** Returns the first fault that has been read for this link, or null. */
  public @Nullable String fault() {
    return fault;
  }

  /** Looks whether the device is still there, unless it has just done so. */
  public void checkPresence() {
    long now = System.nanoTime();
    if (entry != null && now - checkedAt >= PRESENCE_NANOS) {
      checkedAt = now;
      if (fault == null && Files.notExists(entry)) {
        fault = "the RDMA device was removed";
      }
    }
  }

  /** Takes the device's waiting events, without blocking. */
  public void read() throws IOException {
    synchronized (ALL) {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment event = Struct.IBV_ASYNC_EVENT.allocate(arena);
        while ((int) Function.IBV_GET_ASYNC_EVENT.call(context, event.address()).value() == 0) {
          try {
            ALL.stream().filter(one -> one.context == context).forEach(one -> one.take(event));
          } finally {
            // Destroying a queue waits for this.
            Function.IBV_ACK_ASYNC_EVENT.call(event.address());
          }
        }
      }
    }
  }

  private void take(MemorySegment event) {
    long queue = Member.ASYNC_QUEUE.get(event);
    String cause =
        switch (Member.ASYNC_TYPE.getInt(event)) {
          case Constants.IBV_EVENT_DEVICE_FATAL -> "the RDMA device failed or was removed";
          case Constants.IBV_EVENT_PORT_ERR ->
              Member.ASYNC_PORT_NUM.get(event) == port ? "the RDMA device's port went down" : null;
          case Constants.IBV_EVENT_CQ_ERR ->
              queue == completionQueue ? "the RDMA device's completion queue overran" : null;
          case Constants.IBV_EVENT_QP_FATAL ->
              queue == queuePair
                  ? "the RDMA device reported a fatal error of the queue pair"
                  : null;
          case Constants.IBV_EVENT_QP_REQ_ERR ->
              queue == queuePair ? "the RDMA device refused an invalid request" : null;
          case Constants.IBV_EVENT_QP_ACCESS_ERR ->
              queue == queuePair ? "the RDMA device refused an access to memory" : null;
          default -> null;
        };
    if (cause != null && fault == null) {
      fault = cause;
      wake.run();
    }
  }

  @Override
  public void close() {
    synchronized (ALL) {
      ALL.remove(this);
    }
  }
}
