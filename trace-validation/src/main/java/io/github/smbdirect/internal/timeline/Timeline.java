package io.github.smbdirect.internal.timeline;

import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.input.Position;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.tla.Judgement;
import io.github.smbdirect.internal.tla.data.Fields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one connection in the order in which they were judged. A long one keeps every step
 * near its start, its end, its findings, incidents and longest silences, and sums up the rest.
 */
public final class Timeline {
  /** Keeps nothing. */
  public static final Timeline NONE = new Timeline(null, Origin.CAPTURE, "");

  /** What a timeline was read from. */
  public enum Origin {
    CAPTURE,
    ONE_TRACE,
    TWO_TRACES,
    /** Has no times finer than seconds, so none are kept. */
    RECORDING,
    /** A counterexample, whose places are the numbers of its steps. */
    MODEL
  }

  private final @Nullable Timelines keeper;
  private final Origin origin;
  private final String viewpoint;
  private final Landmarks landmarks = new Landmarks();
  private final List<UpperMessages> senders = List.of(new UpperMessages(), new UpperMessages());
  private List<Span> spans = new ArrayList<>();
  private Balance initiator = Balance.NOT_SHOWN;
  private Balance listener = Balance.NOT_SHOWN;
  private long length;
  private long firstNanos;
  private long nanos;
  private int moments;
  private int reach = Timelines.LONGEST_REACH;
  private long grain = 1;
  private long thinnedLength;

  Timeline(@Nullable Timelines keeper, Origin origin, String viewpoint) {
    this.keeper = keeper;
    this.origin = origin;
    this.viewpoint = viewpoint;
  }

  /** Tells whether steps are kept, so that a caller can spare itself their description. */
  public boolean kept() {
    return keeper != null;
  }

  /** Adds a step. What {@link #state} and {@link #broken} then tell belongs to it. */
  public void add(
      Moment.Kind kind, Side side, long place, long stamp, @Nullable Fields step, String note) {
    if (keeper == null) {
      return;
    }
    keeper.showLatest(this);
    if (!keeper.keeps()) {
      spans.clear();
    }
    keeper.makeRoom();
    firstNanos = length == 0 ? stamp : firstNanos;
    long now = Math.max(nanos, stamp - firstNanos);
    landmarks.silence(now - nanos, length);
    nanos = now;
    UpperMessage partOf = null;
    if (kind == Moment.Kind.INCIDENT) {
      landmarks.mark(side + " incident", length);
    } else if (step != null && (kind == Moment.Kind.SENT || kind == Moment.Kind.RECEIVED)) {
      Side sender = kind == Moment.Kind.SENT ? side : side.peer();
      // Only a capture shows the payload, and so the name.
      partOf = senders.get(sender.index()).of(step, origin == Origin.CAPTURE ? note : "");
    }
    spans.add(
        new Moment(
            length++, now, kind, side, place, step, note, partOf, initiator, listener, List.of()));
    moments++;
  }

  /** Notes a side's state after the latest step. */
  public void state(Side side, Fields state) {
    if (keeper != null) {
      set(side, Balance.own(state));
    }
  }

  /** Notes what a side's state after the latest step shows of its peer. */
  public void peerAsSeenBy(Side side, Fields state) {
    if (keeper != null) {
      set(side.peer(), Balance.peers(state));
    }
  }

  private void set(Side side, Balance next) {
    initiator = side == Side.INITIATOR ? next : initiator;
    listener = side == Side.LISTENER ? next : listener;
    if (!spans.isEmpty() && spans.getLast() instanceof Moment latest) {
      spans.set(spans.size() - 1, latest.with(initiator, listener, latest.cases()));
    }
  }

  /** Notes that the latest step breaks a rule. */
  public void broken(Side side, Judgement.Breach breach) {
    if (!spans.isEmpty() && spans.getLast() instanceof Moment latest) {
      List<Moment.Case> cases = new ArrayList<>(latest.cases());
      cases.add(new Moment.Case(side, breach));
      spans.set(spans.size() - 1, latest.with(initiator, listener, List.copyOf(cases)));
      landmarks.mark(side + " " + breach.rule().name(), latest.index());
    }
  }

  public Origin origin() {
    return origin;
  }

  /** Returns the side whose trace or recording this is, or the empty string. */
  public String viewpoint() {
    return viewpoint;
  }

  /** Returns the frame or line of the last step that is kept, and of one of these kinds. */
  public Optional<Position> lastPlace(Set<Moment.Kind> kinds) {
    return spans.reversed().stream()
        .filter(span -> span instanceof Moment moment && kinds.contains(moment.kind()))
        .findFirst()
        .map(span -> ((Moment) span).place())
        .map(place -> origin == Origin.CAPTURE ? Place.frame("", place) : Place.line("", place));
  }

  public List<Span> spans() {
    return Collections.unmodifiableList(spans);
  }

  /** Returns the number of steps, kept or not. */
  public long length() {
    return length;
  }

  int moments() {
    return moments;
  }

  /**
   * Sums up the steps that are further than {@code newReach} from every landmark, in stretches of
   * which about {@code cells} cover the whole timeline.
   */
  void thin(int newReach, long cells) {
    long newGrain = Math.max(grain, Long.highestOneBit(length / cells) * 2);
    if (newReach >= reach && newGrain == grain && thinnedLength == length) {
      return;
    }
    reach = Math.min(reach, newReach);
    grain = newGrain;
    thinnedLength = length;
    List<Span> thinned = new ArrayList<>();
    moments = 0;
    for (Span span : spans) {
      if (span instanceof Moment
          && (span.index() >= length - 1 - reach || landmarks.near(span.index(), reach))) {
        thinned.add(span);
        moments++;
      } else if (!thinned.isEmpty()
          && thinned.getLast() instanceof Stretch before
          && before.index() / grain == span.index() / grain) {
        thinned.set(thinned.size() - 1, before.and(Stretch.of(span)));
      } else {
        thinned.add(Stretch.of(span));
      }
    }
    spans = thinned;
  }
}
