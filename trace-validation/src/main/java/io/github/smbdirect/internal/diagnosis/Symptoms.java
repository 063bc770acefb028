package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.diagnosis.Symptom.Rank;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Candidates;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.Section;
import io.github.smbdirect.internal.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Folds symptoms into counts, and tells them with the cause before its aftermath. */
public final class Symptoms {
  private static final int MOST_SYMPTOMS = 64;
  private static final int MOST_TOLD = 4;
  private static final int MOST_QUEUE_PAIRS = 1000;
  private static final Phrase RECORD =
      Section.NEXT_STEP.of(
          "Record a capture from before the mount, and the peer's log (docs/guides/hangs.md).");

  private final Map<Symptom, Tally> tallies = new LinkedHashMap<>();

  /** Counts what is added, since line numbers do not order the parts of a joined line. */
  private long clock;

  private long lastConnected;

  /**
   * A line that reports a symptom.
   *
   * @param side the end that printed it, if that is known
   * @param form differs between the lines by which one event is reported several times
   * @param queuePair the one that it names, or empty
   */
  public record Line(Place place, @Nullable Side side, String form, String queuePair) {}

  private static final class Tally {
    final Symptom symptom;
    final Place first;
    final long since;
    final Map<String, Long> linesByForm = new HashMap<>();
    final Set<Optional<Side>> sides = new HashSet<>();
    final Set<String> queuePairs = new HashSet<>();
    long last;

    Tally(Symptom symptom, Place first, long since) {
      this.symptom = symptom;
      this.first = first;
      this.since = since;
    }

    long count() {
      return Collections.max(linesByForm.values());
    }

    Phrase told() {
      Phrase where =
          Phrase.when(queuePairs.size() > 1, " on %s", Text.count(queuePairs.size(), "queue pair"));
      return count() == 1
          ? Phrase.of("%s at %s%s", symptom.what(), where, first)
          : Phrase.of(
              "%s, %s%s, first at %s", symptom.what(), Text.count(count(), "time"), where, first);
    }
  }

  public void add(Symptom symptom, Line line) {
    Symptom kept =
        tallies.size() < MOST_SYMPTOMS || tallies.containsKey(symptom)
            ? symptom
            : Symptom.of(symptom.rank(), symptom.kind(), "another such line came");
    Tally tally = tallies.computeIfAbsent(kept, _ -> new Tally(kept, line.place(), clock));
    tally.linesByForm.merge(line.side() + line.form(), 1L, Long::sum);
    tally.sides.add(Optional.ofNullable(line.side()));
    tally.last = clock++;
    if (!line.queuePair().isEmpty() && tally.queuePairs.size() < MOST_QUEUE_PAIRS) {
      tally.queuePairs.add(line.queuePair());
    }
  }

  /** Notes that an attempt to connect has succeeded. */
  public void connected() {
    lastConnected = clock;
  }

  public boolean isEmpty() {
    return tallies.isEmpty();
  }

  public List<Observation> observations() {
    List<Observation> observations = new ArrayList<>();
    ranked(Rank.FATAL, Rank.FAULT, Rank.SETUP, Rank.NOTE).stream()
        .collect(
            Collectors.groupingBy(t -> t.symptom.kind(), LinkedHashMap::new, Collectors.toList()))
        .forEach((kind, alike) -> {
          Observation cause = kind.observed("%s", told(alike)).about(sideOf(alike));
          boolean lawful = alike.stream().allMatch(t -> t.symptom.rank() == Rank.NOTE);
          observations.add(lawful ? cause.with(Certainty.NOTE) : cause);
        });
    List<Tally> attempts = ranked(Rank.ATTEMPT);
    if (!attempts.isEmpty()) {
      observations.add(attempts(attempts).about(sideOf(attempts)));
    }
    List<Tally> signs = ranked(Rank.DISCONNECT, Rank.AFTERMATH, Rank.INTERRUPTION);
    if (!signs.isEmpty()) {
      observations.add(disconnect(signs).about(sideOf(signs)));
    }
    return observations;
  }

  private Observation attempts(List<Tally> attempts) {
    if (attempts.stream().allMatch(attempt -> attempt.last < lastConnected)) {
      return ObservationKind.CONNECT_FAILED
          .observed(
              "%s. A later attempt succeeded. The client tries port 5445 and then 445, so on RoCE one failure is usual.",
              attempts.getFirst().told())
          .headed("a first attempt to connect failed")
          .with(Certainty.NOTE);
    }
    return ObservationKind.CONNECT_FAILED
        .observed(
            "%s The client tries port 5445 (iWARP) and then 445 (RoCE, InfiniBand).",
            told(attempts))
        .advising(
            "If both ports fail, check that the address is on an RDMA device and that the server listens there.")
        .with(Certainty.SUSPECTED);
  }

  private Observation disconnect(List<Tally> signs) {
    List<Tally> ends = ranked(Rank.DISCONNECT);
    List<Tally> after = ranked(Rank.INTERRUPTION, Rank.AFTERMATH);
    long lastSign = signs.stream().mapToLong(t -> t.last).max().orElse(0);
    long explained =
        ranked(Rank.FATAL).stream().filter(t -> t.since < lastSign).mapToLong(Tally::count).sum();
    Certainty certainty = Certainty.SHOWN;
    Phrase why;
    if (explained >= (ends.isEmpty() ? 1 : ends.getFirst().count())) {
      why = Phrase.of("That follows from the error above.");
    } else if (ranked(Rank.INTERRUPTION).isEmpty()) {
      certainty = Certainty.UNKNOWN;
      why = Phrase.of("No Send was cut off, so an unmount would look the same.%s", RECORD);
    } else {
      why =
          Phrase.of(
              "It was still in use, and the log cannot show why%s. %s%s",
              explained > 0 ? " each time" : "", suddenEnds(sideOf(signs)), RECORD);
    }
    return ObservationKind.DISCONNECT
        .observed(
            "%s. %s%s",
            ends.isEmpty() ? Phrase.of("a connection was already down") : ends.getFirst().told(),
            why,
            after.isEmpty() ? Phrase.EMPTY : Section.AFTERMATH.of("%s.", listed(after)))
        .with(certainty);
  }

  /** The server logs an error when it meets B13, but the client may see only the disconnect. */
  private static Candidates suddenEnds(@Nullable Side logger) {
    return Candidates.of("A sudden disconnect fits", KnownBug.B13, KnownBug.B1, KnownBug.B5)
        .keeping(bug -> bug != KnownBug.B13 || logger == Side.INITIATOR);
  }

  private List<Tally> ranked(Rank... ranks) {
    List<Rank> wanted = List.of(ranks);
    return tallies.values().stream().filter(t -> wanted.contains(t.symptom.rank())).toList();
  }

  private static @Nullable Side sideOf(List<Tally> alike) {
    List<Optional<Side>> sides = alike.stream().flatMap(t -> t.sides.stream()).distinct().toList();
    return sides.size() == 1 ? sides.getFirst().orElse(null) : null;
  }

  private static Phrase told(List<Tally> alike) {
    Stream<Phrase> reasons =
        alike.stream().limit(MOST_TOLD).map(t -> t.symptom.why()).filter(why -> !why.isEmpty());
    return Stream.concat(Stream.of(Phrase.of("%s.", listed(alike))), reasons.distinct())
        .collect(Phrase.joining(" "));
  }

  private static Phrase listed(List<Tally> alike) {
    long more = alike.stream().skip(MOST_TOLD).mapToLong(Tally::count).sum();
    return Phrase.of(
        "%s%s",
        alike.stream().limit(MOST_TOLD).map(Tally::told).collect(Phrase.joining("; ")),
        Phrase.when(more > 0, "; and %s more", Text.number(more)));
  }
}
