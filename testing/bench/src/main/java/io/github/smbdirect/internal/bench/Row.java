package io.github.smbdirect.internal.bench;

import java.util.Locale;

/** One line of the table. A {@code target} of NaN is none. */
record Row(
    String work,
    String ours,
    String peer,
    String theirs,
    double ratio,
    String spread,
    boolean atLeast,
    double target) {
  static final String HEADING =
      "| Work | Ours | Beside | Theirs | Ratio | Spread | Target | |\n|---|--:|---|--:|--:|--:|--:|---|";

  static Row atLeast(double target, String work, String peer, Race race, String unit) {
    return of(true, target, work, peer, race, unit);
  }

  static Row atMost(double target, String work, String peer, Race race, String unit) {
    return of(false, target, work, peer, race, unit);
  }

  /** A figure that has a limit of its own, and no peer. */
  static Row within(double limit, String work, double value, String unit) {
    return new Row(work, figure(value, unit), "", "", value, "", false, limit);
  }

  private static Row of(
      boolean atLeast, double target, String work, String peer, Race race, String unit) {
    return new Row(
        work,
        figure(race.median(Race.Round::ours), unit),
        peer,
        figure(race.median(Race.Round::theirs), unit),
        race.median(Race.Round::ratio),
        race.spread(),
        atLeast,
        target);
  }

  static String figure(double value, String unit) {
    return String.format(
            Locale.ROOT,
            value >= 100 ? "%,.0f %s" : value >= 10 ? "%.1f %s" : "%.2f %s",
            value,
            unit)
        .strip();
  }

  boolean met() {
    return Double.isNaN(target) || (atLeast ? ratio >= target : ratio <= target);
  }

  @Override
  public String toString() {
    boolean aims = !Double.isNaN(target);
    return String.join(
        " | ",
        "| " + work,
        ours,
        peer,
        theirs,
        peer.isEmpty() ? "" : figure(ratio, ""),
        spread,
        aims ? (atLeast ? ">= " : "<= ") + Double.toString(target).replaceFirst("\\.0$", "") : "",
        (!aims ? "" : met() ? "met" : "MISSED") + " |");
  }
}
