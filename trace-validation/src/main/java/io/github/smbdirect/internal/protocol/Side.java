package io.github.smbdirect.internal.protocol;

/** One end of a connection. Its text is the specification's name for the role. */
public enum Side {
  INITIATOR,
  LISTENER;

  public Side peer() {
    return this == INITIATOR ? LISTENER : INITIATOR;
  }

  /** Returns what SMB calls it. */
  public String host() {
    return this == INITIATOR ? "client" : "server";
  }

  /** Names a connection by this end's address and its peer's, the initiator's first. */
  public String route(String local, String remote) {
    return this == INITIATOR ? local + " -> " + remote : remote + " -> " + local;
  }

  /** Returns its place in an array of two, for where a map would be too slow. */
  public int index() {
    return this == INITIATOR ? 0 : 1;
  }

  @Override
  public String toString() {
    return this == INITIATOR ? "initiator" : "listener";
  }
}
