package io.github.smbdirect.internal.explore;

import io.github.smbdirect.internal.text.Text;

/**
 * One line of a script. It says what the peer sets out to do; the values of each step come from
 * {@code seed} and from what the rules admit then. So a script stays lawful when moves are left
 * out.
 *
 * @param number its place in the whole script of the run's seed, from 1
 * @param count how often it is done
 */
record Move(int number, Kind kind, int count, Manner manner, long seed) {
  enum Kind {
    /** Sends the rest of its message, or a new one. Beyond its count, fragments are full. */
    MESSAGE,
    /** Sends fragments, of as many messages as it takes, and may stop in mid-train. */
    FRAGMENTS,
    /** Sends Data Transfers without payload. */
    EMPTY,
    /** Sends a keepalive, and may wait for the answer. */
    PROBE,
    /** Takes what has arrived. Other moves do so only when they must wait. */
    TAKE,
    /** Grants until the far end's upper layer has sent all that it is to send. */
    COLLECT,
    /** Lets time pass. */
    IDLE,
    /** The far end's program sends. */
    FAR_SEND,
    /** It stops reading for a while. */
    FAR_PAUSE,
    /** It starts an RDMA Read or Write. */
    FAR_RDMA,
    /** It closes, once its messages are with the engine. */
    FAR_CLOSE,
    /** The peer falls silent, as a dead one does. */
    SILENCE,
    /** The peer closes at once. */
    CLOSE;

    /** Tells whether it takes a far end whose program and timers are ours. */
    boolean needsOwnEngine() {
      return compareTo(FAR_SEND) >= 0 && this != CLOSE;
    }
  }

  @Override
  public String toString() {
    String name = Text.id(kind);
    return "move " + number + ": " + name + (count > 1 ? " x" + count : "");
  }

  Move times(int newCount) {
    return new Move(number, kind, newCount, manner, seed);
  }
}
