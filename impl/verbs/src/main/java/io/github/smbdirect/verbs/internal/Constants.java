package io.github.smbdirect.verbs.internal;

/** The C constants that DiSNI lacks, under their C names. The lab's tests have gcc check each. */
public final class Constants {
  public static final int IBV_WR_SEND_WITH_INV = 9;
  public static final int IBV_WC_WITH_INV = 1 << 3;
  public static final int RDMA_MAX_RESP_RES = 0xff;

  public static final int EACCES = 13;
  public static final int EAFNOSUPPORT = 97;
  public static final int EINVAL = 22;
  public static final int ENOTCONN = 107;
  public static final int EIO = 5;
  static final int EINTR = 4;
  static final int ENOMEM = 12;

  static final int IBV_WR_BIND_MW = 8;
  static final int IBV_WC_IP_CSUM_OK = 1 << 2;
  static final int IBV_MW_TYPE_2 = 2;
  static final int RDMA_OPTION_ID = 0;
  static final int RDMA_OPTION_ID_AFONLY = 2;
  static final int IBV_QP_STATE = 1;
  static final int IBV_TRANSPORT_IWARP = 1;
  static final int IBV_DEVICE_MEM_WINDOW_TYPE_2A = 1 << 23;
  static final int IBV_DEVICE_MEM_WINDOW_TYPE_2B = 1 << 24;

  static final int IBV_EVENT_CQ_ERR = 0;
  static final int IBV_EVENT_QP_FATAL = 1;
  static final int IBV_EVENT_QP_REQ_ERR = 2;
  static final int IBV_EVENT_QP_ACCESS_ERR = 3;
  static final int IBV_EVENT_DEVICE_FATAL = 8;
  static final int IBV_EVENT_PORT_ERR = 10;

  static final int F_SETFL = 4;
  static final int O_NONBLOCK = 0x800;
  static final int AF_INET = 2;
  static final int AF_INET6 = 10;
  static final int POLLIN = 1;
  static final int EPOLLIN = 1;
  static final long EPOLLET = 1L << 31;
  static final int EPOLL_CTL_ADD = 1;
  static final int EPOLL_CTL_DEL = 2;
  static final int EPOLL_CLOEXEC = 0x80000;
  static final int EFD_NONBLOCK = 0x800;
  static final int EFD_CLOEXEC = 0x80000;

  private Constants() {}
}
