package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.diagnosis.Stalls;
import io.github.smbdirect.internal.evidence.capture.smbd.SmbDirectFilter.Result;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Phrase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Finds the connections that their client replaced, though it had not done with them. */
final class Reconnects {
  private static final long SOON_NANOS = Duration.ofSeconds(30).toNanos();
  private static final int LOOP = 3;

  /** How a connection ends. */
  enum Ending {
    /** As an unmount does, or in some way that shows nothing. */
    IN_ORDER,
    /** By a disconnect while its session was in use. */
    DROPPED,
    /** With no disconnect, and nothing under way. */
    IDLE,
    /** With no disconnect, in the middle of some work. */
    BUSY
  }

  /**
   * What is needed of a connection.
   *
   * @param hosts the client's and the server's, without ports
   * @param last its close, or else its last message
   * @param furtherChannel whether it joined a session, as multichannel does beside a sound
   *     connection
   */
  record Life(List<String> hosts, Frame last, Ending ending, boolean furtherChannel) {}

  private Reconnects() {}

  /** Returns the results, which are in the order of their first frames, with what was found. */
  static List<Result> noted(List<Result> results) {
    Map<List<String>, NavigableMap<Long, Result>> all = new HashMap<>();
    Map<List<String>, NavigableMap<Long, Result>> fresh = new HashMap<>();
    for (Result result : results) {
      for (var starts : result.life().furtherChannel() ? List.of(all) : List.of(all, fresh)) {
        starts
            .computeIfAbsent(result.life().hosts(), _ -> new TreeMap<>())
            .put(result.first().number(), result);
      }
    }
    Map<Frame, Integer> dropsBefore = new HashMap<>();
    List<Result> noted = new ArrayList<>();
    for (Result result : results) {
      Life life = result.life();
      var starts =
          (life.ending() == Ending.IDLE ? fresh : all).getOrDefault(life.hosts(), new TreeMap<>());
      Optional<Frame> next =
          Optional.ofNullable(starts.higherEntry(life.last().number()))
              .map(entry -> entry.getValue().first());
      int drops = dropsBefore.getOrDefault(result.first(), 0) + 1;
      Optional<Observation> found = next.flatMap(start -> replaced(life, start, drops));
      if (found.isPresent() && life.ending() == Ending.DROPPED) {
        dropsBefore.put(next.orElseThrow(), drops);
      }
      boolean isNews = result.report().outcome() != Outcome.FAILED || drops >= LOOP;
      noted.add(found.filter(_ -> isNews).map(result::with).orElse(result));
    }
    return noted;
  }

  private static Optional<Observation> replaced(Life life, Frame next, int drops) {
    long nanos = Math.max(0, next.nanos() - life.last().nanos());
    Phrase again =
        Phrase.of("the same client connects again %s later, at %s", Stalls.silence(nanos), next);
    return switch (life.ending()) {
      case IN_ORDER -> Optional.empty();
      case DROPPED -> Optional.of(dropped(life, again, drops)).filter(_ -> nanos < SOON_NANOS);
      case IDLE, BUSY ->
          Optional.of(
              silent(life, again, life.ending() == Ending.BUSY && nanos >= Stalls.STALL_NANOS));
    };
  }

  private static Observation dropped(Life life, Phrase again, int drops) {
    return ObservationKind.DISCONNECT
        .observed(
            "the connection ends at %s with no sign of an unmount, and %s.%s",
            life.last(),
            again,
            Phrase.when(
                drops >= LOOP,
                " That makes %s in a row: a reconnect loop.",
                Figure.count("times", drops, "time")))
        .with(drops >= LOOP ? Certainty.SHOWN : Certainty.SUSPECTED)
        .headed(drops >= LOOP ? "the client reconnects in a loop" : "the client had to reconnect");
  }

  private static Observation silent(Life life, Phrase again, boolean certain) {
    return ObservationKind.DISCONNECT
        .observed(
            "the connection falls silent after %s%s, with no disconnect, and %s.%s",
            life.last(),
            life.ending() == Ending.BUSY ? " with work under way" : "",
            again,
            certain ? "" : " A second mount beside an idle one would look the same.")
        .with(certain ? Certainty.SHOWN : Certainty.SUSPECTED)
        .headed("a connection was lost, and its client made another");
  }
}
