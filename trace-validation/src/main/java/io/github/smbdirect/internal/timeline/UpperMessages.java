package io.github.smbdirect.internal.timeline;

import io.github.smbdirect.internal.tla.data.Fields;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the upper-layer messages of one sender. */
final class UpperMessages {
  private final Map<String, Long> counts = new HashMap<>();
  private long count;
  private @Nullable UpperMessage underWay;

  /** Returns what a step has a fragment of, if it has any. A first fragment gives the name. */
  @Nullable UpperMessage of(Fields step, String name) {
    if (step.number("dataLength", 0) == 0) {
      return null;
    }
    UpperMessage message =
        underWay != null
            ? underWay
            : new UpperMessage(++count, name, counts.merge(name, 1L, Long::sum));
    underWay = step.number("remainingDataLength", 0) == 0 ? null : message;
    return message;
  }
}
