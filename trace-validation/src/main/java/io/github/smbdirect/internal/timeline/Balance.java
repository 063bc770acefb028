package io.github.smbdirect.internal.timeline;

/**
 * What one side holds after a step.
 *
 * @param credits its send credits, or {@link #UNKNOWN}
 * @param posted its posted receives, or {@link #UNKNOWN}
 * @param starved whether it has had credit, and has none now
 * @param unsent the bytes that its train still owes, as far as that is known
 */
public record Balance(int credits, int posted, boolean starved, long unsent) {
  public static final int UNKNOWN = Integer.MIN_VALUE;
  static final Balance NOT_SHOWN = new Balance(UNKNOWN, UNKNOWN, false, 0);

  /** Returns the balance that follows this one. The wait for the first credit is no starvation. */
  public Balance then(int nextCredits, int nextPosted, long nextUnsent) {
    return new Balance(
        nextCredits,
        nextPosted,
        nextCredits != UNKNOWN && nextCredits <= 0 && (starved || credits > 0),
        nextUnsent);
  }
}
