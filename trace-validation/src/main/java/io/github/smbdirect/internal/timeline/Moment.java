package io.github.smbdirect.internal.timeline;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.tla.Judgement;
import io.github.smbdirect.internal.tla.data.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step.
 *
 * @param side who took it
 * @param place its frame or line
 * @param step null if it is not a step of the specification, such as a reset
 * @param note what else the evidence says of it, or empty
 * @param partOf null unless it is a message with payload
 */
public record Moment(
    long index,
    long nanos,
    Kind kind,
    Side side,
    long place,
    @Nullable Fields step,
    String note,
    @Nullable UpperMessage partOf,
    Balance initiator,
    Balance listener,
    List<Case> cases)
    implements Span {

  /** How a step is drawn. */
  public enum Kind {
    /** A message from this side to its peer. */
    SENT,
    /** A message from the peer, whose sending is not on this timeline. */
    RECEIVED,
    /** An RDMA Read or Write of the peer's memory. */
    RDMA,
    LOCAL,
    /** A close, an error or a gap in the evidence. */
    INCIDENT
  }

  /** A rule that a side broke at this step. */
  public record Case(Side side, Judgement.Breach breach) {}

  Moment with(Balance nextInitiator, Balance nextListener, List<Case> nextCases) {
    return new Moment(
        index,
        nanos,
        kind,
        side,
        place,
        step,
        note,
        partOf,
        nextInitiator,
        nextListener,
        nextCases);
  }
}
