package io.github.smbdirect.internal.evidence.trace;

import io.github.smbdirect.internal.diagnosis.LinuxDepartures;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.monitor.Findings;
import io.github.smbdirect.internal.monitor.Monitor;
import io.github.smbdirect.internal.monitor.Recent;
import io.github.smbdirect.internal.monitor.TraceClaims;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Moment;
import io.github.smbdirect.internal.timeline.Timeline;
import io.github.smbdirect.internal.tla.Judgement;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Datum;
import io.github.smbdirect.internal.tla.data.FieldNames;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.source.SpecException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Steps the specification along one end's trace. */
final class TracedEnd {
  private static final List<String> COUNTERS = List.of("sendCredits", "receiveCredits", "posted");

  private static final List<String> SHOWN =
      List.of(
          "creditsGranted",
          "dataLength",
          "remainingDataLength",
          "flags",
          "count",
          "result",
          "cause",
          "reclaimed");

  final TracedFate fate;
  private final Specification spec;
  private final TraceReader reader;
  private final StepsAhead steps;
  private final Monitor monitor;
  private final TraceClaims claims;
  private final Timeline timeline;
  private final Recent<Taken> recent = new Recent<>();

  private final List<Observation> observations = new ArrayList<>();

  private @Nullable TraceStep next;
  private boolean whole;
  private long overlooked;
  private @Nullable Place firstOverlooked;

  private record Taken(TraceStep line, Fields after) {}

  TracedEnd(Specification spec, TraceReader reader, Findings findings, Timeline timeline) {
    this.timeline = timeline;
    this.spec = spec;
    this.reader = reader;
    steps = new StepsAhead(reader);
    monitor = new Monitor(spec, side(), new FieldNames(List.of()), findings);
    fate = new TracedFate(spec, side(), monitor::state, this::context);
    claims = new TraceClaims(spec, monitor, reader.header().settings());
    if (reader.header().settings().isEmpty()) {
      observe(
          ObservationKind.POLICY,
          "the %s follows the policy %s, so it is judged by the Endpoint layer alone.",
          side(),
          Text.quote(reader.header().policy()));
    }
    readAhead();
  }

  Side side() {
    return reader.header().side();
  }

  /** Returns the step that {@link #advance} will judge, or null if there is no more. */
  @Nullable TraceStep next() {
    return next;
  }

  /** Tells whether the trace has been followed to a proper last line. */
  boolean whole() {
    return whole;
  }

  /**
   * Tells whether it claims our policy, which holds grants back only for a reader that is behind.
   */
  boolean followsReference() {
    return reader.header().settings().isPresent();
  }

  Fields state() {
    return monitor.state();
  }

  List<Observation> observations() {
    List<Observation> all = new ArrayList<>(observations);
    if (firstOverlooked != null) {
      all.add(LinuxDepartures.overlooked(side(), overlooked, firstOverlooked));
    }
    return all;
  }

  /** Judges the next step, along with what the other end's trace says of it, and applies it. */
  void advance(@Nullable Judgement byPeer, long nanos) {
    TraceStep line = Objects.requireNonNull(next);
    fate.accept(line);
    try {
      if (claims.take(line.step(), line.ledger(), byPeer) && overlooked++ == 0) {
        firstOverlooked = line.place();
      }
    } catch (SpecException e) {
      next = null;
      String why = String.valueOf(e.getMessage()).lines().limit(3).collect(Collectors.joining(" "));
      observe(
          ObservationKind.GAP,
          "%s was not judged beyond %s: %s",
          line.place().file(),
          line.place(),
          why);
    }
    recent.add(new Taken(line, state()));
    if (timeline.kept()) {
      draw(line, nanos);
    }

    if (monitor.hasReport()) {
      monitor.report(line.place(), this::context);
    }

    if (next != null) {
      readAhead();
    }
  }

  private void observe(ObservationKind kind, String template, Object... values) {
    observations.add(kind.observed(template, values).about(side()));
  }

  private void draw(TraceStep line, long nanos) {
    boolean alone = timeline.origin() == Timeline.Origin.ONE_TRACE;
    Moment.Kind kind = Moment.Kind.LOCAL;
    if (spec.holds("IsSend", line.step())) {
      kind = Moment.Kind.SENT;
    } else if (alone && spec.holds("IsArrival", line.step())) {
      kind = Moment.Kind.RECEIVED;
    } else if (line.name().equals("PostRead") || line.name().equals("PostWrite")) {
      kind = Moment.Kind.RDMA;
    } else if (TracedFate.FAILURES.contains(line.name())) {
      kind = Moment.Kind.INCIDENT;
    }
    timeline.add(kind, side(), line.place().number(), nanos, line.step(), line.remark());
    timeline.state(side(), state());
    if (alone) {
      timeline.peerAsSeenBy(side(), state());
    }
  }

  private void readAhead() {
    try {
      next = steps.next();
      if (next == null) {
        whole = true;
        timeline.add(Moment.Kind.LOCAL, side(), reader.place().number(), 0, null, "the trace ends");
        monitor.note(spec.judge("MayEnd", state()));
        monitor.report(reader.place(), this::context);
      }
    } catch (DamagedTrace damage) {
      next = null;
      Place place = Place.line(reader.place().file(), damage.line());
      String why = String.valueOf(damage.getMessage());
      long unsent = Integer.toUnsignedLong(state().number("sendRemaining", 0));
      if (damage.cut()) {
        observe(
            ObservationKind.GAP,
            "%s is cut short at %s (%s). Its writer may have been killed. The %s was then %s%s.",
            place.file(),
            place,
            why,
            side(),
            state().text("status"),
            Phrase.when(
                unsent > 0,
                ", in mid-train with %s unsent",
                Figure.bytes(side() + "Unsent", unsent)));
      } else {
        observe(
            ObservationKind.GAP,
            "%s is damaged at %s: %s. Only the lines before it were judged.",
            place.file(),
            place,
            why);
      }
    }
  }

  private Table context() {
    return recent.table(
        Stream.concat(Stream.of("line", "step"), COUNTERS.stream()).toList(),
        taken -> {
          List<String> row =
              new ArrayList<>(
                  List.of(Long.toString(taken.line().place().number()), describe(taken.line())));
          COUNTERS.forEach(name -> row.add(Integer.toString(taken.after().number(name).orElse(0))));
          return row;
        });
  }

  private static String describe(TraceStep line) {
    StringBuilder text = new StringBuilder(line.name());
    for (String name : SHOWN) {
      String value =
          switch (line.step().get(name)) {
            case Datum.Int(long number) when number != 0 || name.equals("creditsGranted") ->
                Integer.toUnsignedString((int) number);
            case Datum.Text(String word) -> word;
            default -> "";
          };
      if (!value.isEmpty()) {
        text.append(' ')
            .append(name.replace("creditsGranted", "granted").replace("DataLength", ""))
            .append('=')
            .append(value);
      }
    }
    return text.toString();
  }
}
