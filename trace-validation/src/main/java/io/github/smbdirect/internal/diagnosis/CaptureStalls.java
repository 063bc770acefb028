package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.text.Table;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Stalls as a capture shows them: by both sides' messages, with exact times. */
public final class CaptureStalls extends Stalls {
  /** No server takes longer to start on a request while it answers others. */
  private static final long PATIENCE_NANOS = 1_000_000_000L;

  /** An SMB2 READ or WRITE whose data is to move by RDMA. */
  public record Request(Frame frame, long messageId, boolean write, int descriptors) {
    Figure descriptorCount() {
      return Figure.count("descriptors", descriptors, "descriptor");
    }
  }

  /**
   * A side's latest upper-layer message, and the most credits that it ever held.
   *
   * @param receiveSize the MaxReceiveSize that its peer offered, or 0
   */
  public record Train(Side sender, long length, int mostCredits, long receiveSize) {}

  private final Frame lastAct;
  private final Frame end;
  private final List<Train> trains;
  private final Supplier<Table> lastMessages;

  /** {@code end} is the close, if it is {@code closed}, or else the capture's last frame. */
  public CaptureStalls(
      FinalStates sides,
      Frame lastAct,
      Frame end,
      boolean closed,
      List<Train> trains,
      Supplier<Table> lastMessages) {
    super(sides, closed, end.nanos() - lastAct.nanos() >= PATIENCE_NANOS);
    this.lastAct = lastAct;
    this.end = end;
    this.trains = trains;
    this.lastMessages = lastMessages;
  }

  @Override
  boolean wantsMore(Side side) {
    return false;
  }

  @Override
  List<Observation> poolsExceeded() {
    return trains.stream()
        .flatMap(train -> ReceivePool.exceededOnTheWire(sides, train).stream())
        .toList();
  }

  @Override
  Observation stall(List<Side> starved, boolean byLastCredit) {
    boolean forGood =
        sides.bothOutOfCredit()
            || trains.stream().anyMatch(train -> ReceivePool.exceededInLinux(sides, train));
    return stopped(
        ObservationKind.STALL,
        Phrase.of(
            "%s%s%s",
            sides.noCredit(starved, "has"),
            sides.bothOutOfCredit()
                ? ". A grant needs a credit too, so neither can ever send again"
                : "",
            lastCredit(byLastCredit)),
        forGood || lasted(lastAct));
  }

  @Override
  Optional<Observation> overdue() {
    return Stream.concat(
            FinalStates.SIDES.stream().flatMap(side -> debt(side).map(o -> o.about(side)).stream()),
            FinalStates.SIDES.stream().flatMap(side -> leftWithoutCredit(side).stream()))
        .findFirst();
  }

  private Optional<Observation> debt(Side side) {
    if (sides.inTrain(side)) {
      boolean known = sides.states().apply(side).number("sendCredits").isPresent();
      return Optional.of(
          stopped(
              known ? ObservationKind.TIMEOUT : ObservationKind.STALL,
              Phrase.of(
                  "the %s stopped in mid-train with %s unsent, %s%s",
                  side,
                  sides.unsent(side),
                  known ? "though it has credit" : "perhaps for want of credit",
                  sides.peerInTrain(side)),
              lasted(lastAct)));
    }
    return sides.owesAnswer(side)
        ? Optional.of(stopped(ObservationKind.TIMEOUT, unanswered(side), lasted(lastAct)))
        : Optional.empty();
  }

  private Optional<Observation> leftWithoutCredit(Side side) {
    if (!sides.outOfCredit(side) || since(lastAct) < TOO_LONG_WITHOUT_CREDIT.toNanos()) {
      return Optional.empty();
    }
    return Optional.of(
        ObservationKind.STALL
            .observed(
                "the %s has no credit, so whatever it has to send must wait. %s %s",
                side, silence(lastAct, "the last message", true), LateGrants.CAUSES)
            .headed(headline(side))
            .with(Certainty.SUSPECTED)
            .about(side)
            .showing(lastMessages.get()));
  }

  private Observation stopped(ObservationKind kind, Phrase why, boolean certain) {
    return kind.observed("%s. %s", why, silence(lastAct, "the last message", certain))
        .with(certain ? Certainty.SHOWN : Certainty.SUSPECTED)
        .showing(lastMessages.get());
  }

  private long since(Frame frame) {
    return end.nanos() - frame.nanos();
  }

  private boolean lasted(Frame start) {
    return closed || since(start) >= STALL_NANOS;
  }

  private Phrase silence(Frame start, String what, boolean certain) {
    long nanos = Math.max(0, since(start));
    return Phrase.of(
        "The %s for %s after %s (%s)%s.",
        closed ? "connection stays open" : "capture goes on",
        silence(nanos),
        what,
        start,
        certain ? "" : "; " + MAY_BE_CUT);
  }

  /**
   * Tells of the unserved requests that are stuck, and not merely the last of a busy capture.
   *
   * @param overtaken whether the server has answered a request that was numbered after this one
   */
  public List<Observation> stuck(Collection<Request> unserved, Predicate<Request> overtaken) {
    List<Request> stuck =
        unserved.stream()
            .filter(request -> lastAct.number() > request.frame().number())
            .filter(request -> since(request.frame()) >= PATIENCE_NANOS || overtaken.test(request))
            .toList();
    if (stuck.isEmpty()) {
      return List.of();
    }
    Request first = stuck.getFirst();
    boolean certain = lasted(first.frame()) || sides.bothOutOfCredit();
    Observation stall =
        ObservationKind.STALL
            .observed(
                "the SMB2 %s at %s (MessageId %s), with %s, got neither an RDMA operation nor a response, though later traffic flowed.%s %s",
                first.write() ? "WRITE" : "READ",
                first.frame(),
                Long.toUnsignedString(first.messageId()),
                first.descriptorCount(),
                Phrase.when(
                    stuck.size() > 1,
                    " So did %s.",
                    Figure.count("laterRequests", stuck.size() - 1L, "later request")),
                silence(first.frame(), "it", certain))
            .with(certain ? Certainty.SHOWN : Certainty.SUSPECTED)
            .about(Side.LISTENER)
            .headed("an offloaded request was never served");
    int most = stuck.stream().mapToInt(Request::descriptors).max().orElse(0);
    return Stream.concat(
            Stream.of(stall),
            new RwCredits(sides.spec())
                .exceededOnTheWire(most).map(cause -> cause.with(stall.certainty())).stream())
        .toList();
  }

  /** Says what a close cut short, if anything. */
  public Phrase unfinished(Collection<Request> unserved) {
    List<Side> starved = sides.starved(this::wantsMore);
    if (!starved.isEmpty()) {
      return sides.noCredit(starved, "had");
    }
    return Stream.concat(
            Stream.of(Side.values())
                .filter(sides::inTrain)
                .map(side ->
                    Phrase.of("the %s had %s of a message unsent", side, sides.unsent(side))),
            unserved.stream()
                .limit(1)
                .map(request ->
                    Phrase.of(
                        "the request at %s, with %s, was unserved",
                        request.frame(), request.descriptorCount())))
        .collect(Phrase.joining(" and "));
  }
}
