package io.github.smbdirect.internal.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** Two measurements that took turns, so that a drift of the machine hit both. */
record Race(List<Round> rounds) {
  /** A median of fewer rounds is too easily luck. */
  static final int FEWEST_ROUNDS = 5;

  record Round(double ours, double theirs) {
    double ratio() {
      return ours / theirs;
    }
  }

  double median(ToDoubleFunction<Round> figure) {
    double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  /** Returns the lowest and the highest of the rounds' ratios. */
  String spread() {
    var ratios = rounds.stream().mapToDouble(Round::ratio).summaryStatistics();
    return Row.figure(ratios.getMin(), "") + " to " + Row.figure(ratios.getMax(), "");
  }
}
