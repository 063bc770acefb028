package io.github.smbdirect.internal.playground;

import io.github.smbdirect.internal.check.TlcValue;
import io.github.smbdirect.internal.protocol.Side;
import java.util.Locale;

/**
 * A move of System.
 *
 * @param step the step, with its fields
 * @param before the mover as it was
 * @param after the mover afterwards; for a move that is not made, as it was
 * @param peer the other end, as it was
 */
record Move(TlcValue step, End before, End after, End peer) {
  /** Reads the move that leads from one state to the next. */
  static Move between(TlcValue from, TlcValue to) {
    return of(to.at("last"), from, to);
  }

  static Move unmade(TlcValue move, TlcValue state) {
    return of(move, state, state);
  }

  private static Move of(TlcValue move, TlcValue from, TlcValue to) {
    Side side = Side.valueOf(move.text("side").toUpperCase(Locale.ROOT));
    return new Move(move.at("e"), End.of(side, from), End.of(side, to), End.of(side.peer(), from));
  }

  Side side() {
    return before.side();
  }

  String name() {
    return step.text("step");
  }

  int number(String field) {
    return step.number(field);
  }
}
