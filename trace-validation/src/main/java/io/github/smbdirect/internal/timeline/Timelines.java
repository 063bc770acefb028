package io.github.smbdirect.internal.timeline;

import java.util.ArrayList;
import java.util.List;

/** Starts the timelines of one validation, and bounds the memory that they hold together. */
public final class Timelines {
  /** Keeps nothing. */
  public static final Timelines NONE = new Timelines(0);

  static final int LONGEST_REACH = 1 << 16;

  /** The steps on each side of a landmark that are kept whatever the budget. */
  public static final int SHORTEST_REACH = 8;

  private static final int HELD = 120_000;
  private static final int STEPS_FOR_EACH_STRETCH = 8;
  private static final int FEWEST_STRETCHES = 8;
  private static final int MOST_STRETCHES = 4000;

  private final int budget;
  private final List<Timeline> all = new ArrayList<>();
  private int added;

  Timelines(int budget) {
    this.budget = budget;
  }

  /** Returns a keeper for one thread at a time. */
  public static Timelines kept() {
    return new Timelines(HELD);
  }

  /** Starts a timeline. {@code viewpoint} is the side that wrote the evidence, or empty. */
  public Timeline start(Timeline.Origin origin, String viewpoint) {
    if (budget == 0) {
      return Timeline.NONE;
    }
    all.add(new Timeline(this, origin, viewpoint));
    return all.getLast();
  }

  void makeRoom() {
    if (++added > budget) {
      added = 0;
      fit(all, budget);
    }
  }

  /**
   * Thins timelines alike, until they hold no more than {@code steps} or can be thinned no more.
   */
  public static void fit(List<Timeline> timelines, int steps) {
    long length = timelines.stream().mapToLong(Timeline::length).sum();
    for (int reach = LONGEST_REACH;
        reach >= SHORTEST_REACH && timelines.stream().mapToLong(Timeline::moments).sum() > steps;
        reach /= 2) {
      for (Timeline timeline : timelines) {
        long share = timeline.length() * steps / STEPS_FOR_EACH_STRETCH / length;
        timeline.thin(reach, Math.clamp(share, FEWEST_STRETCHES, MOST_STRETCHES));
      }
    }
  }
}
