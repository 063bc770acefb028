package io.github.smbdirect.internal.timeline;

import io.github.smbdirect.internal.protocol.Side;

/**
 * Steps that follow each other, of which only the extremes are kept. Its time is that of the first.
 */
public record Stretch(
    long index,
    long nanos,
    long count,
    long firstPlace,
    long lastPlace,
    Range initiator,
    Range listener)
    implements Span {

  /**
   * A side's least and most credits, and whether it ever starved, was in mid-train or broke a rule.
   */
  public record Range(int least, int most, boolean starved, boolean inTrain, boolean broke) {
    static Range of(Moment moment, Side side) {
      Balance balance = side == Side.INITIATOR ? moment.initiator() : moment.listener();
      return new Range(
          balance.credits(),
          balance.credits(),
          balance.starved(),
          balance.unsent() > 0,
          moment.cases().stream().anyMatch(broken -> broken.side() == side));
    }

    /** One unknown balance leaves the least unknown. */
    Range and(Range other) {
      return new Range(
          Math.min(least, other.least),
          Math.max(most, other.most),
          starved || other.starved,
          inTrain || other.inTrain,
          broke || other.broke);
    }
  }

  static Stretch of(Span span) {
    return switch (span) {
      case Stretch stretch -> stretch;
      case Moment moment ->
          new Stretch(
              moment.index(),
              moment.nanos(),
              1,
              moment.place(),
              moment.place(),
              Range.of(moment, Side.INITIATOR),
              Range.of(moment, Side.LISTENER));
    };
  }

  Stretch and(Stretch later) {
    return new Stretch(
        index,
        nanos,
        count + later.count,
        Math.min(firstPlace, later.firstPlace),
        Math.max(lastPlace, later.lastPlace),
        initiator.and(later.initiator),
        listener.and(later.listener));
  }
}
