package io.github.smbdirect.verbs.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;

/** The structure members in use, with offset and size. The lab's tests have gcc check each. */
enum Member {
  DEVICE_TRANSPORT_TYPE(Struct.IBV_DEVICE, "transport_type", 20, 4),
  DEVICE_NAME(Struct.IBV_DEVICE, "name", 24, 64),
  DEVICE_DEV_PATH(Struct.IBV_DEVICE, "dev_path", 152, 256),

  CONTEXT_DEVICE(Struct.IBV_CONTEXT, "device", 0, 8),
  CONTEXT_ALLOC_MW(Struct.IBV_CONTEXT, "ops.alloc_mw", 64, 8),
  CONTEXT_DEALLOC_MW(Struct.IBV_CONTEXT, "ops.dealloc_mw", 80, 8),
  CONTEXT_POLL_CQ(Struct.IBV_CONTEXT, "ops.poll_cq", 96, 8),
  CONTEXT_REQ_NOTIFY_CQ(Struct.IBV_CONTEXT, "ops.req_notify_cq", 104, 8),
  CONTEXT_POST_SEND(Struct.IBV_CONTEXT, "ops.post_send", 208, 8),
  CONTEXT_POST_RECV(Struct.IBV_CONTEXT, "ops.post_recv", 216, 8),
  CONTEXT_CMD_FD(Struct.IBV_CONTEXT, "cmd_fd", 264, 4),
  CONTEXT_ASYNC_FD(Struct.IBV_CONTEXT, "async_fd", 268, 4),
  CONTEXT_NUM_COMP_VECTORS(Struct.IBV_CONTEXT, "num_comp_vectors", 272, 4),

  DEVICE_ATTR_MAX_MR_SIZE(Struct.IBV_DEVICE_ATTR, "max_mr_size", 80, 8),
  DEVICE_ATTR_VENDOR_ID(Struct.IBV_DEVICE_ATTR, "vendor_id", 96, 4),
  DEVICE_ATTR_MAX_QP_WR(Struct.IBV_DEVICE_ATTR, "max_qp_wr", 112, 4),
  DEVICE_ATTR_DEVICE_CAP_FLAGS(Struct.IBV_DEVICE_ATTR, "device_cap_flags", 116, 4),
  DEVICE_ATTR_MAX_SGE(Struct.IBV_DEVICE_ATTR, "max_sge", 120, 4),
  DEVICE_ATTR_MAX_CQE(Struct.IBV_DEVICE_ATTR, "max_cqe", 132, 4),
  DEVICE_ATTR_MAX_QP_RD_ATOM(Struct.IBV_DEVICE_ATTR, "max_qp_rd_atom", 144, 4),
  DEVICE_ATTR_MAX_QP_INIT_RD_ATOM(Struct.IBV_DEVICE_ATTR, "max_qp_init_rd_atom", 156, 4),

  PORT_ATTR_MAX_MSG_SZ(Struct.IBV_PORT_ATTR, "max_msg_sz", 20, 4),

  COMP_CHANNEL_FD(Struct.IBV_COMP_CHANNEL, "fd", 8, 4),

  MR_HANDLE(Struct.IBV_MR, "handle", 32, 4),
  MR_LKEY(Struct.IBV_MR, "lkey", 36, 4),
  MR_RKEY(Struct.IBV_MR, "rkey", 40, 4),

  MW_RKEY(Struct.IBV_MW, "rkey", 16, 4),

  QP_INIT_SEND_CQ(Struct.IBV_QP_INIT_ATTR, "send_cq", 8, 8),
  QP_INIT_RECV_CQ(Struct.IBV_QP_INIT_ATTR, "recv_cq", 16, 8),
  QP_INIT_MAX_SEND_WR(Struct.IBV_QP_INIT_ATTR, "cap.max_send_wr", 32, 4),
  QP_INIT_MAX_RECV_WR(Struct.IBV_QP_INIT_ATTR, "cap.max_recv_wr", 36, 4),
  QP_INIT_MAX_SEND_SGE(Struct.IBV_QP_INIT_ATTR, "cap.max_send_sge", 40, 4),
  QP_INIT_MAX_RECV_SGE(Struct.IBV_QP_INIT_ATTR, "cap.max_recv_sge", 44, 4),
  QP_INIT_QP_TYPE(Struct.IBV_QP_INIT_ATTR, "qp_type", 52, 4),

  QP_ATTR_QP_STATE(Struct.IBV_QP_ATTR, "qp_state", 0, 4),

  QP_QP_NUM(Struct.IBV_QP, "qp_num", 52, 4),

  SGE_ADDR(Struct.IBV_SGE, "addr", 0, 8),
  SGE_LENGTH(Struct.IBV_SGE, "length", 8, 4),
  SGE_LKEY(Struct.IBV_SGE, "lkey", 12, 4),

  SEND_WR_ID(Struct.IBV_SEND_WR, "wr_id", 0, 8),
  SEND_SG_LIST(Struct.IBV_SEND_WR, "sg_list", 16, 8),
  SEND_NUM_SGE(Struct.IBV_SEND_WR, "num_sge", 24, 4),
  SEND_OPCODE(Struct.IBV_SEND_WR, "opcode", 28, 4),
  SEND_FLAGS(Struct.IBV_SEND_WR, "send_flags", 32, 4),
  SEND_INVALIDATE_RKEY(Struct.IBV_SEND_WR, "invalidate_rkey", 36, 4),
  SEND_REMOTE_ADDR(Struct.IBV_SEND_WR, "wr.rdma.remote_addr", 40, 8),
  SEND_RKEY(Struct.IBV_SEND_WR, "wr.rdma.rkey", 48, 4),
  SEND_BIND_MW(Struct.IBV_SEND_WR, "bind_mw.mw", 80, 8),
  SEND_BIND_RKEY(Struct.IBV_SEND_WR, "bind_mw.rkey", 88, 4),
  SEND_BIND_MR(Struct.IBV_SEND_WR, "bind_mw.bind_info.mr", 96, 8),
  SEND_BIND_ADDR(Struct.IBV_SEND_WR, "bind_mw.bind_info.addr", 104, 8),
  SEND_BIND_LENGTH(Struct.IBV_SEND_WR, "bind_mw.bind_info.length", 112, 8),
  SEND_BIND_ACCESS(Struct.IBV_SEND_WR, "bind_mw.bind_info.mw_access_flags", 120, 4),

  RECV_WR_ID(Struct.IBV_RECV_WR, "wr_id", 0, 8),
  RECV_SG_LIST(Struct.IBV_RECV_WR, "sg_list", 16, 8),
  RECV_NUM_SGE(Struct.IBV_RECV_WR, "num_sge", 24, 4),

  WC_WR_ID(Struct.IBV_WC, "wr_id", 0, 8),
  WC_STATUS(Struct.IBV_WC, "status", 8, 4),
  WC_OPCODE(Struct.IBV_WC, "opcode", 12, 4),
  WC_BYTE_LEN(Struct.IBV_WC, "byte_len", 20, 4),
  WC_INVALIDATED_RKEY(Struct.IBV_WC, "invalidated_rkey", 24, 4),
  WC_FLAGS(Struct.IBV_WC, "wc_flags", 36, 4),

  ASYNC_QUEUE(Struct.IBV_ASYNC_EVENT, "element.qp", 0, 8),
  ASYNC_PORT_NUM(Struct.IBV_ASYNC_EVENT, "element.port_num", 0, 4),
  ASYNC_TYPE(Struct.IBV_ASYNC_EVENT, "event_type", 8, 4),

  EVENT_CHANNEL_FD(Struct.RDMA_EVENT_CHANNEL, "fd", 0, 4),

  ID_VERBS(Struct.RDMA_CM_ID, "verbs", 0, 8),
  ID_QP(Struct.RDMA_CM_ID, "qp", 24, 8),
  ID_SRC_ADDR(Struct.RDMA_CM_ID, "route.addr.src_addr", 32, 16),
  ID_DST_ADDR(Struct.RDMA_CM_ID, "route.addr.dst_addr", 160, 16),
  ID_PORT_NUM(Struct.RDMA_CM_ID, "port_num", 348, 1),

  EVENT_ID(Struct.RDMA_CM_EVENT, "id", 0, 8),
  EVENT_TYPE(Struct.RDMA_CM_EVENT, "event", 16, 4),
  EVENT_STATUS(Struct.RDMA_CM_EVENT, "status", 20, 4),
  EVENT_CONN(Struct.RDMA_CM_EVENT, "param.conn", 24, 24),

  CONN_PRIVATE_DATA(Struct.RDMA_CONN_PARAM, "private_data", 0, 8),
  CONN_PRIVATE_DATA_LEN(Struct.RDMA_CONN_PARAM, "private_data_len", 8, 1),
  CONN_RESPONDER_RESOURCES(Struct.RDMA_CONN_PARAM, "responder_resources", 9, 1),
  CONN_INITIATOR_DEPTH(Struct.RDMA_CONN_PARAM, "initiator_depth", 10, 1),
  CONN_RETRY_COUNT(Struct.RDMA_CONN_PARAM, "retry_count", 12, 1),
  CONN_RNR_RETRY_COUNT(Struct.RDMA_CONN_PARAM, "rnr_retry_count", 13, 1),

  IN_FAMILY(Struct.SOCKADDR_IN, "sin_family", 0, 2),
  IN_PORT(Struct.SOCKADDR_IN, "sin_port", 2, 2),
  IN_ADDR(Struct.SOCKADDR_IN, "sin_addr", 4, 4),

  IN6_FAMILY(Struct.SOCKADDR_IN6, "sin6_family", 0, 2),
  IN6_PORT(Struct.SOCKADDR_IN6, "sin6_port", 2, 2),
  IN6_ADDR(Struct.SOCKADDR_IN6, "sin6_addr", 8, 16),
  IN6_SCOPE_ID(Struct.SOCKADDR_IN6, "sin6_scope_id", 24, 4),

  EPOLL_EVENTS(Struct.EPOLL_EVENT, "events", 0, 4),
  EPOLL_FD(Struct.EPOLL_EVENT, "data.fd", Struct.EPOLL_EVENT.size - 8, 4),

  POLL_FD(Struct.POLLFD, "fd", 0, 4),
  POLL_EVENTS(Struct.POLLFD, "events", 4, 2),
  POLL_REVENTS(Struct.POLLFD, "revents", 6, 2);

  final Struct struct;
  final String path;
  final int offset;
  final int size;

  Member(Struct struct, String path, int offset, int size) {
    this.struct = struct;
    this.path = path;
    this.offset = offset;
    this.size = size;
  }

  /** Reads an integer or a pointer, as unsigned. */
  long get(MemorySegment structure) {
    return switch (size) {
      case 1 -> Byte.toUnsignedLong(structure.get(JAVA_BYTE, offset));
      case 2 -> Short.toUnsignedLong(structure.get(JAVA_SHORT, offset));
      case 4 -> Integer.toUnsignedLong(structure.get(JAVA_INT, offset));
      case 8 -> structure.get(JAVA_LONG, offset);
      default -> throw new IllegalStateException(this + " is not a scalar");
    };
  }

  int getInt(MemorySegment structure) {
    return (int) get(structure);
  }

  /** Reads this member of the structure at {@code pointer}. */
  long of(long pointer) {
    return get(struct.at(pointer));
  }

  void set(MemorySegment structure, long value) {
    switch (size) {
      case 1 -> structure.set(JAVA_BYTE, offset, (byte) value);
      case 2 -> structure.set(JAVA_SHORT, offset, (short) value);
      case 4 -> structure.set(JAVA_INT, offset, (int) value);
      case 8 -> structure.set(JAVA_LONG, offset, value);
      default -> throw new IllegalStateException(this + " is not a scalar");
    }
  }

  MemorySegment slice(MemorySegment structure) {
    return structure.asSlice(offset, size);
  }
}
