package io.github.smbdirect.internal.evidence.trace;

import io.github.smbdirect.internal.diagnosis.FinalStates;
import io.github.smbdirect.internal.diagnosis.LateGrants;
import io.github.smbdirect.internal.diagnosis.TraceStalls;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows whether one end's traffic got through, and how its connection ended. */
final class TracedFate {
  static final Set<String> FAILURES =
      Set.of(
          "Fail",
          "Reject",
          "RefuseRequest",
          "RefuseResponse",
          "RefuseData",
          "NegotiationTimeout",
          "KeepaliveTimeout");
  private static final Set<String> HARMLESS_RESULTS = Set.of("", "SUCCESS", "FLUSHED");

  private final Side side;
  private final FinalStates sides;
  private final Supplier<Table> lastSteps;
  private final LateGrants lateGrants;
  private @Nullable TraceStep last;
  private @Nullable TraceStalls atClose;
  private @Nullable Observation failure;
  private long lastMessageNanos;
  private List<Observation> finalStalls = List.of();

  TracedFate(Specification spec, Side side, Supplier<Fields> state, Supplier<Table> lastSteps) {
    this.side = side;
    this.lastSteps = lastSteps;
    sides = FinalStates.seenBy(spec, side, state);
    lateGrants = new LateGrants(sides);
  }

  /** Takes a step before it has changed the end's state. */
  void accept(TraceStep line) {
    last = line;
    switch (line.name()) {
      case "SendData" -> message(side, line);
      case "ReceiveData" -> message(side.peer(), line);
      case "Disconnect", "Disconnected" -> close(line);
      default -> {
        if (FAILURES.contains(line.name())
            || !HARMLESS_RESULTS.contains(line.step().text("result"))) {
          failure = failure == null ? failure(line) : failure;
          close(line);
        }
      }
    }
  }

  private void message(Side from, TraceStep line) {
    lateGrants.accept(from, line.place(), line.nanos(), line.step(), OptionalLong.empty());
    lastMessageNanos = line.nanos();
  }

  private void close(TraceStep line) {
    if (atClose == null) {
      atClose = stalls(line, true);
      finalStalls = atClose.find();
    }
  }

  private TraceStalls stalls(TraceStep line, boolean closed) {
    return new TraceStalls(
        sides,
        line.place(),
        closed,
        line.nanos() - lastMessageNanos,
        line.name().equals("KeepaliveTimeout"),
        lastSteps);
  }

  private Observation failure(TraceStep line) {
    String result = line.step().text("result");
    String why =
        Stream.of(line.name(), result, line.step().text("cause"), line.remark())
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(": "));
    Observation failed =
        (HARMLESS_RESULTS.contains(result)
                ? ObservationKind.DISCONNECT
                : ObservationKind.COMPLETION_ERROR)
            .observed("the %s's connection failed at %s (%s).", side, line.place(), why)
            .about(side);
    return switch (line.name()) {
      case "KeepaliveTimeout", "NegotiationTimeout" ->
          failed.headed("the " + side + " gave up on a silent peer");
      default -> failed;
    };
  }

  /** Returns the stalls that a grant ended. */
  List<Observation> endedStalls() {
    return lateGrants.stalls();
  }

  /** Returns the stall in which the connection ends, if any. */
  List<Observation> finalStalls() {
    return atClose != null || last == null ? finalStalls : stalls(last, false).find();
  }

  /** Returns why the connection failed, or else what its close cut short. */
  Optional<Observation> failure() {
    return Optional.ofNullable(failure)
        .or(() -> Optional.ofNullable(atClose).flatMap(TraceStalls::cutShort));
  }
}
