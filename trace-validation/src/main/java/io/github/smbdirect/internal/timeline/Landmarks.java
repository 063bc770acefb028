package io.github.smbdirect.internal.timeline;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The steps of a timeline around which a reader will want every detail. */
final class Landmarks {
  private static final int MOST_OF_A_KIND = 16;
  private static final int SILENCES = 3;

  /** A lesser landmark gets this fraction of the reach. */
  private static final int LESSER = 4;

  private final NavigableSet<Long> chief = new TreeSet<>(List.of(0L));
  private final NavigableSet<Long> lesser = new TreeSet<>();
  private final Map<String, Integer> counts = new HashMap<>();

  /** The steps that ended the longest silences, by their lengths. */
  private final TreeMap<Long, Long> silences = new TreeMap<>();

  /** Notes a step of some kind, such as a broken rule. The first of each kind matters most. */
  void mark(String kind, long index) {
    int count = counts.getOrDefault(kind, 0);
    if (count < MOST_OF_A_KIND) {
      counts.put(kind, count + 1);
      (count == 0 ? chief : lesser).add(index);
    }
  }

  void silence(long nanos, long index) {
    if (nanos > 0 && (silences.size() < SILENCES || nanos > silences.firstKey())) {
      silences.put(nanos, index);
      if (silences.size() > SILENCES) {
        silences.pollFirstEntry();
      }
    }
  }

  boolean near(long index, int reach) {
    int little = reach / LESSER;
    // When room is shortest, later cases give way to the first cases of other connections.
    return within(chief, index, reach)
        || (reach > Timelines.SHORTEST_REACH && within(lesser, index, little))
        || silences.values().stream().anyMatch(end -> Math.abs(end - index) <= little);
  }

  private static boolean within(NavigableSet<Long> marks, long index, int reach) {
    Long next = marks.ceiling(index - reach);
    return next != null && next <= index + reach;
  }
}
