package io.github.smbdirect.internal.evidence.log;

/** What a line tells. Any line may give a {@code status}, and an errno as {@code result}. */
enum Meaning {
  /** This end sent the step that the argument names. */
  SENT,
  /** The peer sent the step that the argument names. */
  RECEIVED,
  /** This end refuses a message. If the argument names its step, the line shows some fields. */
  REFUSED,
  /** Nothing but a status, perhaps with its {@code socket}, {@code function} and {@code error}. */
  STATUS,
  /** A connection {@code event}, or an {@code unexpected} one. */
  EVENT,
  /** A socket's first error, perhaps with a status that is {@code forced} on it. */
  CLEANUP,
  /** The idle timer ends the connection, with its keepalive in the state {@code keepalive}. */
  KEEPALIVE,
  /** The kernel finds another status than it {@code expected}. */
  MISMATCH,
  /** Work fails because the connection is already down. */
  AFTERMATH,
  /**
   * A connection is up, perhaps between {@code local} and {@code remote}, and perhaps "negotiated".
   */
  CONNECTED,
  /** The client starts to connect again, or has "negotiated" again. */
  RECONNECT,
  /** An attempt to connect fails. Unless it is the "last", the client may yet try another port. */
  ATTEMPT,
  DISCONNECT,
  /** A mount of a {@code share} begins, or has "failed". */
  MOUNT,
  /** This end has an SMB2 message to send. */
  SENDING,
  /** This end hands on an SMB2 message that has arrived. */
  DELIVERED,
  /** A request asks the server for an RDMA Read or Write. */
  OFFLOADED,
  /** The server fails a request with an SMB2 {@code command}. */
  REQUEST,
  /**
   * The server's listener is "up", finds a {@code device} or passes over an {@code interface}; or a
   * client was "offered" RDMA.
   */
  LISTENER,
  /** The listener has too many connections {@code pending} or {@code ready}. */
  BACKLOG,
  /** The server has a client. */
  CLIENT,
  /** This end cannot use RDMA, for the reason that the argument names. */
  UNUSED,
  /** The name of a thread that serves an RDMA connection, as in a list of processes. */
  THREAD,
  /** A {@code completion} status. The argument tells whether it is of a "send" or a "transfer". */
  COMPLETION,
  /** An iWARP Terminate with its {@code layer}, {@code type} and {@code code}. */
  TERMINATE,
  /** The device has {@code allowed} too few scatter/gather entries. */
  SGES,
  /** The RDMA read/write credits {@code needed} at once, perhaps beside the {@code pool}. */
  NEEDED,
  /** Limits of a device or a connection, as {@code pairs} of key and value. */
  LIMITS,
  /** A failure of the kind that the argument names. */
  FAILURE,
  /**
   * A {@code count} of lines is missing. If the form is shared, they may be another subsystem's.
   */
  LOST,
  /** DebugData turns to the server with an {@code id} and a {@code host}. */
  SERVER,
  /** DebugData starts on that server's SMB Direct connection. */
  DUMP,
  /** Some of that connection's counters, perhaps after the mark of a mount with "rdma". */
  COUNTERS,
  /** A tracepoint of the connection manager, between {@code local} and {@code remote}. */
  TRACED,
  /** Nothing that is judged, but perhaps that a connection is "closed". */
  QUIET
}
