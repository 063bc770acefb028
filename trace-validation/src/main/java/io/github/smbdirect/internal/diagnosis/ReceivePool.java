package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.Section;
import io.github.smbdirect.internal.tla.Specification;
import java.util.Optional;

/** An end's receives, and the signs that a message is too long for them (B4). */
public record ReceivePool(Specification spec, long receives, long size) {
  /** Returns the bytes of payload that they hold. */
  public long room() {
    return spec.number("PoolRoom", receives, size);
  }

  public boolean isExceededBy(long length) {
    return spec.holdsOf("ExceedsPool", length, receives, size);
  }

  /** The wire shows no receives, so the most credits that the sender held stand for them. */
  static Optional<Observation> exceededOnTheWire(FinalStates sides, CaptureStalls.Train train) {
    Side sender = train.sender();
    var pool =
        new ReceivePool(sides.spec(), train.mostCredits(), sides.size(sender, "maxSendSize"));
    long sent = train.length() - sides.unsent(sender).value();
    return found(
        sides.outOfCredit(sender)
            && sides.inTrain(sender)
            && pool.isExceededBy(train.length())
            && sides.spec().holdsOf("MayHoldItsBuffers", sent, pool.receives, pool.size),
        sender.peer(),
        "offered to reassemble %s but never had more than %s (%s) out, and the %s is sending %s. A receiver that holds its buffers until a message is whole can then never grant again: %s.%s",
        Figure.bytes("offered", sides.size(sender, "maxFragmentedSendSize")),
        pool.count(),
        Figure.bytes("room", pool.room()),
        sender,
        Figure.bytes("length", train.length()),
        KnownBug.B4,
        Section.NEXT_STEP.of("The receiver needs more receives, or a smaller offer."));
  }

  /** Tells whether the train is stuck for good, since its receiver negotiates as Linux does. */
  static boolean exceededInLinux(FinalStates sides, CaptureStalls.Train train) {
    long offer = sides.size(train.sender(), "maxFragmentedSendSize");
    return exceededOnTheWire(sides, train).isPresent()
        && (sides.spec().holdsOf("OffersAsLinux", offer, train.receiveSize())
            || (train.sender() == Side.LISTENER
                && sides.spec().holdsOf("OffersAsOldClient", offer, train.receiveSize())));
  }

  static Optional<Observation> usedUp(FinalStates sides, Side receiver) {
    return found(
        sides.receivesUsedUp(receiver),
        receiver,
        "has used up its receives in the middle of a message, and posts none again. This fits %s.",
        KnownBug.B4);
  }

  Optional<Observation> exceededInADump(long offered) {
    return found(
        isExceededBy(offered),
        Side.INITIATOR,
        "offered to reassemble %s, but its %s hold only %s and all wait in the reassembly queue. This is %s.",
        Figure.bytes("offered", offered),
        count(),
        Figure.bytes("room", room()),
        KnownBug.B4);
  }

  private Figure count() {
    return Figure.count("receives", receives, "receive");
  }

  private static Optional<Observation> found(
      boolean fits, Side receiver, String template, Object... values) {
    return fits
        ? Optional.of(
            ObservationKind.REASSEMBLY_EXCEEDS_RECEIVES
                .observed("the %s %s", receiver, Phrase.of(template, values))
                .about(receiver))
        : Optional.empty();
  }
}
