package io.github.smbdirect.internal.timeline;

/** One step of a timeline, or the summary of some that were not kept. */
public sealed interface Span permits Moment, Stretch {
  /** Returns the number of steps before this. */
  long index();

  /** Returns the time since the timeline's first step. It never falls. */
  long nanos();
}
