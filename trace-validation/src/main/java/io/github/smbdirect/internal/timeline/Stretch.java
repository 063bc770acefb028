package io.github.smbdirect.internal.timeline;

/**
 * Steps that follow each other, of which only the extremes are kept. Its time and progress are
 * those of the first.
 *
 * @param broken how many of them broke a rule
 */
public record Stretch(
    long index,
    long nanos,
    double progress,
    long count,
    long firstPlace,
    long lastPlace,
    Range initiator,
    Range listener,
    long broken)
    implements Span {

  /** A side's least and most credits, and whether it was ever starved or in mid-train. */
  public record Range(int least, int most, boolean starved, boolean inTrain) {
    static Range of(Balance balance) {
      return new Range(
          balance.credits(), balance.credits(), balance.starved(), balance.unsent() > 0);
    }

    /** One unknown balance leaves the least unknown. */
    Range and(Range other) {
      return new Range(
          Math.min(least, other.least),
          Math.max(most, other.most),
          starved || other.starved,
          inTrain || other.inTrain);
    }
  }

  static Stretch of(Span span) {
    return switch (span) {
      case Stretch stretch -> stretch;
      case Moment moment ->
          new Stretch(
              moment.index(),
              moment.nanos(),
              moment.progress(),
              1,
              moment.place(),
              moment.place(),
              Range.of(moment.initiator()),
              Range.of(moment.listener()),
              moment.cases().isEmpty() ? 0 : 1);
    };
  }

  Stretch and(Stretch later) {
    return new Stretch(
        index,
        nanos,
        progress,
        count + later.count,
        Math.min(firstPlace, later.firstPlace),
        Math.max(lastPlace, later.lastPlace),
        initiator.and(later.initiator),
        listener.and(later.listener),
        broken + later.broken);
  }
}
