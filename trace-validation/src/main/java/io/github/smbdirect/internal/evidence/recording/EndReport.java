package io.github.smbdirect.internal.evidence.recording;

import io.github.smbdirect.internal.monitor.Findings;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Fact;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.timeline.Timeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a recording shows of one end, and of its peer as seen from there. */
record EndReport(
    QueuePairIdentity identity,
    Side side,
    Map<Side, Long> messages,
    List<Observation> observations,
    Judged own,
    Judged peer,
    Map<Fact, Fact.Value> facts,
    Timeline timeline) {

  /** The judgements on one side. */
  record Judged(List<Finding> violations, List<Observation> advice, List<String> notJudged) {
    static Judged of(Findings findings, boolean trusted) {
      return trusted
          ? new Judged(findings.violations(), findings.advice(), findings.notJudged())
          : new Judged(List.of(), List.of(), findings.notJudged());
    }
  }

  /** Tells whether this and the other are the two ends of a connection. */
  boolean faces(EndReport other) {
    return identity.side().isPresent()
        && identity.side().map(Side::peer).equals(other.identity.side())
        && !identity.local().isEmpty()
        && identity.local().equals(other.identity.remote())
        && identity.remote().equals(other.identity.local());
  }

  /** Returns the report on a connection of which only this end was recorded. */
  ConnectionReport alone() {
    List<Observation> all = new ArrayList<>(observations);
    if (identity.side().isEmpty()) {
      all.add(
          Observation.gap(
              "nothing shows which end connected. Here \"initiator\" only stands for the recorded end."));
    }
    all.addAll(own.advice());
    all.addAll(peer.advice());
    if (!peer.notJudged().isEmpty()) {
      all.add(
          ObservationKind.PEER
              .observed(
                  "the %s is judged by its messages alone, so not by %s.",
                  side.peer(), String.join(", ", peer.notJudged()))
              .about(side.peer()));
    }
    return new ConnectionReport(
        addresses() + ", recorded at the " + side + module(),
        messages,
        inOrder(Stream.concat(own.violations().stream(), peer.violations().stream())),
        all,
        own.notJudged(),
        Map.of(),
        facts,
        List.of(timeline));
  }

  /** Returns the report on a connection of which this is the initiator. An end's own view wins. */
  ConnectionReport with(EndReport listener) {
    Map<List<Object>, Finding> findings = new LinkedHashMap<>();
    Stream.of(own, listener.own, peer, listener.peer)
        .flatMap(outcome -> outcome.violations().stream())
        .forEach(finding -> findings.putIfAbsent(List.of(finding.rule(), finding.side()), finding));
    Map<Fact, Fact.Value> both = new LinkedHashMap<>(facts);
    both.keySet().removeIf(fact -> fact.side() == listener.side);
    listener.facts.forEach((fact, value) -> {
      if (fact.side() == listener.side) {
        both.put(fact, value);
      }
    });
    return new ConnectionReport(
        "%s, recorded at the initiator%s and the listener%s"
            .formatted(addresses(), module(), listener.module()),
        Map.of(side, sent(), listener.side, listener.sent()),
        inOrder(findings.values().stream()),
        Stream.of(observations, listener.observations, own.advice(), listener.own.advice())
            .flatMap(List::stream)
            .distinct()
            .toList(),
        Stream.concat(own.notJudged().stream(), listener.own.notJudged().stream())
            .distinct()
            .toList(),
        Map.of(),
        both,
        List.of(timeline, listener.timeline));
  }

  private long sent() {
    return messages.getOrDefault(side, 0L);
  }

  private String addresses() {
    if (identity.local().isEmpty()) {
      return "the connection from line " + identity.line();
    }
    return side.route(identity.local(), identity.remote());
  }

  private String module() {
    return identity.module().isEmpty() ? "" : " (" + identity.module() + ")";
  }

  private static List<Finding> inOrder(Stream<Finding> findings) {
    return findings.sorted(Comparator.comparingLong(finding -> finding.first().number())).toList();
  }
}
