package io.github.smbdirect.verbs.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The C structures in use, under their C names, with their sizes on 64-bit Linux. */
enum Struct {
  IBV_DEVICE(664),
  IBV_CONTEXT(328),
  IBV_DEVICE_ATTR(232),
  IBV_PORT_ATTR(52),
  IBV_COMP_CHANNEL(16),
  IBV_MR(48),
  IBV_MW(32),
  IBV_QP_INIT_ATTR(64),
  IBV_QP_ATTR(144),
  IBV_QP(160),
  IBV_SGE(16),
  IBV_SEND_WR(128),
  IBV_RECV_WR(32),
  IBV_WC(48),
  IBV_ASYNC_EVENT(16),
  RDMA_EVENT_CHANNEL(4),
  RDMA_CM_ID(416),
  RDMA_CM_EVENT(80),
  RDMA_CONN_PARAM(24),
  SOCKADDR_IN(16),
  SOCKADDR_IN6(28),
  // Linux packs it on x86-64 alone.
  EPOLL_EVENT(System.getProperty("os.arch").equals("amd64") ? 12 : 16),
  POLLFD(8);

  final int size;

  Struct(int size) {
    this.size = size;
  }

  /** Returns a structure of zeros, with room for members that later libraries append. */
  MemorySegment allocate(Arena arena) {
    return arena.allocate(2L * size, Long.BYTES).asSlice(0, size);
  }

  MemorySegment allocateArray(Arena arena, int count) {
    return arena.allocate((long) size * count, Long.BYTES);
  }

  MemorySegment element(MemorySegment array, int index) {
    return array.asSlice((long) size * index, size);
  }

  /** Views a structure that a library owns. */
  MemorySegment at(long pointer) {
    return Native.memory(pointer, size);
  }
}
