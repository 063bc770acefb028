package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * How two sides stand after their last message, by spec/Stalls.tla. What their states leave unknown
 * is never taken for a lack.
 */
public record FinalStates(Specification spec, Function<Side, Fields> states) {
  /** The order in which a report speaks of them. */
  static final List<Side> SIDES = List.of(Side.LISTENER, Side.INITIATOR);

  /** Returns both sides as the state of one shows them. */
  public static FinalStates seenBy(Specification spec, Side end, Supplier<Fields> state) {
    return new FinalStates(
        spec, side -> side == end ? state.get() : spec.apply("PeerOf", state.get()));
  }

  boolean inTrain(Side side) {
    return spec.holds("InMidTrain", states.apply(side));
  }

  Optional<Side> firstInTrain() {
    return SIDES.stream().filter(this::inTrain).findFirst();
  }

  boolean owesAnswer(Side side) {
    return spec.holds("OwesAnswer", states.apply(side));
  }

  boolean outOfCredit(Side side) {
    return spec.holds("OutOfCredit", states.apply(side));
  }

  boolean bothOutOfCredit() {
    return holds("BothOutOfCredit", Side.INITIATOR);
  }

  boolean receivesUsedUp(Side side) {
    return holds("ReceivesUsedUp", side);
  }

  /** Returns the sides that cannot go on. {@code wantsMore} is what other signs tell of a side. */
  List<Side> starved(Predicate<Side> wantsMore) {
    return SIDES.stream()
        .filter(side -> holds("Starved", side) || (wantsMore.test(side) && outOfCredit(side)))
        .toList();
  }

  private boolean holds(String predicate, Side side) {
    return spec.holds(predicate, states.apply(side), states.apply(side.peer()));
  }

  /** Returns one of a side's sizes, or 0 if it is not known. */
  long size(Side side, String field) {
    return Integer.toUnsignedLong(states.apply(side).number(field, 0));
  }

  /** Returns the bytes that a side's train still owes. */
  Figure unsent(Side side) {
    return Figure.bytes(side + "Unsent", size(side, "sendRemaining"));
  }

  /** Adds to a sentence on the listener's train that the initiator has one too. */
  Phrase peerInTrain(Side side) {
    return Phrase.when(
        side == SIDES.getFirst() && inTrain(side.peer()),
        ". The %s is in the middle of a message too, with %s unsent",
        side.peer(),
        unsent(side.peer()));
  }

  /** Says that some sides "has" or "had" no credit. */
  Phrase noCredit(List<Side> starved, String verb) {
    return starved.stream()
        .map(side ->
            Phrase.of(
                "the %s %s no credit%s",
                side, verb, Phrase.when(inTrain(side), " and %s unsent", unsent(side))))
        .collect(Phrase.joining("; "));
  }
}
