package io.github.smbdirect.fabric;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.Set;

/**
 * One end of an RDMA connection: its identifier, protection domain, queue pair and completion
 * queue.
 *
 * <p>The order of calls is {@link #createQueues}, any receives, {@link #connect} or {@link
 * #accept}, traffic, {@link #disconnect}, {@link #drain}, {@link #close}. Closing is allowed at any
 * point.
 *
 * <p>The owner makes one call at a time, except that one thread may be in {@link #await} during
 * other calls (but not {@code close}), and any thread may call {@link #wake} at any time.
 *
 * <p>Each work request has one scatter/gather entry and gives exactly one completion. Completions
 * of one queue keep their order. Nothing orders the two queues or connection events among
 * themselves. A Send that finds no receive is not retried: it breaks the connection.
 */
public interface Link extends AutoCloseable {
  /** Stands for "no token" where a {@code long} otherwise holds an unsigned 32-bit token. */
  long NO_TOKEN = -1;

  /** Returns what the device can do. */
  Device device();

  /** Returns this end's address. */
  InetSocketAddress localAddress();

  /** Returns the peer's address. */
  InetSocketAddress remoteAddress();

  /** Returns what the initiator offered. Only for links that came from an {@link Acceptor}. */
  Handshake request();

  /** Creates the queues. Sends, Reads and Writes share the send queue. */
  void createQueues(int sendDepth, int receiveDepth) throws IOException;

  /** Sends a connection request. The outcome arrives through {@link #poll}. */
  void connect(Handshake offer) throws IOException;

  /** Accepts the request. The outcome arrives through {@link #poll}. */
  void accept(Handshake reply) throws IOException;

  /** Refuses the request. No event follows. */
  void reject() throws IOException;

  /** Pins native, non-empty {@code memory} for this link alone. Local reading is always allowed. */
  Region register(MemorySegment memory, Set<Access> access) throws IOException;

  /** Posts a receive of {@code length} bytes at {@code offset} in {@code region}. */
  void postReceive(long id, Region region, long offset, int length) throws IOException;

  /** Posts a Send, with Invalidate unless {@code invalidateToken} is {@link #NO_TOKEN}. */
  void postSend(long id, Region region, long offset, int length, long invalidateToken)
      throws IOException;

  /**
   * Posts an RDMA Read from the peer's memory into {@code region}, which needs {@link
   * Access#LOCAL_WRITE}, and on an iWARP device {@link Access#REMOTE_WRITE} as well.
   */
  void postRead(long id, Region region, long offset, int length, long remoteAddress, int token)
      throws IOException;

  /** Posts an RDMA Write from {@code region} into the peer's memory. */
  void postWrite(long id, Region region, long offset, int length, long remoteAddress, int token)
      throws IOException;

  /**
   * Hands some of the waiting events to {@code events} without blocking, and returns their number.
   * The handler may call any method of this link but {@code poll} and {@code close}.
   */
  int poll(LinkEvents events) throws IOException;

  /**
   * Blocks until {@link #poll} may have something, {@link #wake} is called or the time is up. It
   * returns at once if events are waiting, and may return early for no reason. It may block in
   * native code, so call it on a platform thread.
   */
  void await(long timeoutNanos) throws IOException;

  /**
   * Waits as {@link #await} does, but without a thread of the owner's: it returns at once, and runs
   * {@code ready} once, on a thread of the fabric, when that wait would end. {@code ready} must not
   * block. A link need not offer this, but then each connection takes a thread.
   *
   * <p>From then on the link may hold back posted Sends, Reads and Writes until the next {@link
   * #poll}. The owner polls until that returns 0, or else calls {@link #wake}.
   *
   * @return false if the link cannot do this
   */
  default boolean whenReady(Runnable ready) {
    return false;
  }

  /**
   * Tells whether the link's own code moves the bytes, and no device. Such a link hands over a
   * receive before it fills another that has the same memory, so all may share one buffer. Its
   * Reads need no {@link Access#REMOTE_WRITE}, and only {@link #await} blocks.
   */
  default boolean isSoftware() {
    return false;
  }

  /** Ends the current wait, or else the next one. Does nothing after {@link #close}. */
  void wake();

  /** Tells the peer that the connection is over. Does nothing if there is no connection to end. */
  void disconnect() throws IOException;

  /** Moves the queue pair to its error state, so that all outstanding work completes. */
  void drain() throws IOException;

  /**
   * Frees everything, open regions too. Afterwards the device touches none of their memory.
   *
   * @throws java.io.UncheckedIOException if the device did not let go, so that the memory must not
   *     be freed
   */
  @Override
  void close();
}
