package io.github.smbdirect.internal.engine;

import io.github.smbdirect.fabric.Region;
import java.lang.foreign.MemorySegment;

/**
 * What the engine asks of its driver. No command blocks or calls back. Buffers are named by slot,
 * and a command that throws has had no effect.
 */
public interface Commands {
  /** The slot of the buffers for the two negotiate messages, which come with the queues. */
  int NEGOTIATE_SLOT = -1;

  /** The fabric would not carry out a command. */
  final class Refused extends Exception {
    public Refused(String what, Throwable cause) {
      super(what + " failed: " + cause.getMessage(), cause);
    }
  }

  void createQueues(int sendDepth, int receiveDepth) throws Refused;

  /** Connects or accepts, as the role has it. */
  void handshake() throws Refused;

  void reject() throws Refused;

  /** Provides the buffers for Data Transfers, in slots from 0. */
  void createBuffers(int sends, int sendSize, int receives, int receiveSize) throws Refused;

  MemorySegment sendBuffer(int slot) throws Refused;

  MemorySegment receiveBuffer(int slot);

  void postReceive(int slot) throws Refused;

  void postSend(int slot, int length, long invalidateToken) throws Refused;

  void postRdma(boolean read, Region local, long offset, int length, long address, int token)
      throws Refused;

  void disconnect() throws Refused;

  void drain() throws Refused;

  void destroy();
}
