package io.github.smbdirect.verbs.internal;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The exported C functions in use, under their C names, and C's three ways to report failure. */
enum Function {
  IBV_GET_DEVICE_LIST,
  IBV_FREE_DEVICE_LIST,
  IBV_QUERY_DEVICE,
  IBV_QUERY_PORT,
  IBV_ALLOC_PD,
  IBV_DEALLOC_PD,
  IBV_REG_MR,
  IBV_DEREG_MR,
  IBV_CREATE_COMP_CHANNEL,
  IBV_DESTROY_COMP_CHANNEL,
  IBV_CREATE_CQ,
  IBV_DESTROY_CQ,
  IBV_GET_CQ_EVENT,
  IBV_ACK_CQ_EVENTS,
  IBV_MODIFY_QP,
  IBV_GET_ASYNC_EVENT,
  IBV_ACK_ASYNC_EVENT,

  RDMA_CREATE_EVENT_CHANNEL,
  RDMA_DESTROY_EVENT_CHANNEL,
  RDMA_GET_CM_EVENT,
  RDMA_ACK_CM_EVENT,
  RDMA_CREATE_ID,
  RDMA_DESTROY_ID,
  RDMA_MIGRATE_ID,
  RDMA_SET_OPTION,
  RDMA_BIND_ADDR,
  RDMA_LISTEN,
  RDMA_RESOLVE_ADDR,
  RDMA_RESOLVE_ROUTE,
  RDMA_CREATE_QP,
  RDMA_DESTROY_QP,
  RDMA_CONNECT,
  RDMA_ACCEPT,
  RDMA_REJECT,
  RDMA_DISCONNECT,

  EVENTFD,
  EVENTFD_READ,
  EVENTFD_WRITE,
  EPOLL_CREATE1,
  EPOLL_CTL,
  EPOLL_WAIT,
  POLL,
  FCNTL,
  SETENV,
  CLOSE,
  STRERROR;

  private static final AtomicReferenceArray<MemorySegment> ADDRESSES =
      new AtomicReferenceArray<>(values().length);

  /** Calls a function that returns nothing, or whose result the caller judges. */
  Native.Result call(long... arguments) throws IOException {
    return Native.call(address(), arguments);
  }

  /** Calls a function that returns a pointer, or null with errno set. */
  long pointer(long... arguments) throws IOException {
    Native.Result result = call(arguments);
    if (result.value() == 0) {
      throw new ErrnoException(symbol(), result.errno());
    }
    return result.value();
  }

  /** Calls a function that returns a count or a descriptor, or -1 with errno set. */
  int number(long... arguments) throws IOException {
    Native.Result result = call(arguments);
    if ((int) result.value() < 0) {
      throw new ErrnoException(symbol(), result.errno());
    }
    return (int) result.value();
  }

  /** Calls a function that returns 0, or else an error number, or -1 with errno set. */
  void run(long... arguments) throws IOException {
    Native.Result result = call(arguments);
    int value = (int) result.value();
    if (value != 0) {
      throw new ErrnoException(symbol(), value == -1 ? result.errno() : Math.abs(value));
    }
  }

  String symbol() {
    return name().toLowerCase(Locale.ROOT);
  }

  @SuppressWarnings("EnumOrdinal")
  private MemorySegment address() throws IOException {
    MemorySegment address = ADDRESSES.get(ordinal());
    if (address == null) {
      address = Libraries.find(symbol());
      ADDRESSES.set(ordinal(), address);
    }
    return address;
  }
}
