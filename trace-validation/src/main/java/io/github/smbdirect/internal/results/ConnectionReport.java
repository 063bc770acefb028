package io.github.smbdirect.internal.results;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.timeline.Timeline;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the evidence shows of one connection.
 *
 * @param title its addresses and transport, as far as they are known
 * @param messages the messages that each side sent, negotiation included
 * @param findings in the order of their first cases
 * @param notJudged the rules that the evidence could not decide at some step
 * @param actions for a trace, how often each of the specification's actions was taken
 * @param facts negotiated values, device limits and figures of the traffic
 * @param timelines its steps, if they were asked for; two if each end was recorded by itself
 */
public record ConnectionReport(
    String title,
    Map<Side, Long> messages,
    List<Finding> findings,
    List<Observation> observations,
    List<String> notJudged,
    Map<String, Long> actions,
    Map<Fact, Fact.Value> facts,
    List<Timeline> timelines) {

  public ConnectionReport {
    timelines = timelines.stream().filter(timeline -> timeline.length() > 0).toList();
  }

  /** Returns the verdict, leaving out the findings of the allowed rules. */
  public Verdict verdict(Set<String> allowed) {
    if (findings.stream().anyMatch(finding -> !allowed.contains(finding.rule().name()))) {
      return Verdict.VIOLATES;
    }
    return observations.stream().anyMatch(Observation::inconclusive)
        ? Verdict.INCONCLUSIVE
        : Verdict.CONFORMS;
  }

  /**
   * Returns whether it worked. It takes a sign of use to say so, and not only a lack of trouble.
   */
  public Outcome outcome() {

    return observations.stream()
        .map(Observation::outcome)
        .reduce(used() ? Outcome.WORKED : Outcome.UNKNOWN, Outcome::worse);
  }

  /** Tells whether something went wrong on it, or looks as if it had. */
  public boolean hasTrouble() {
    return observations.stream().anyMatch(Observation::isTrouble);
  }

  private boolean used() {
    // Each side's first message only negotiates.
    long fewest = Math.min(messagesOf(Side.INITIATOR), messagesOf(Side.LISTENER));
    return fewest > 1
        || (fewest == 1
            && Stream.of(Side.values())
                .anyMatch(side ->
                    facts.get(Quantity.PAYLOAD_BYTES.of(side))
                            instanceof Fact.Measured(double bytes)
                        && bytes > 0))
        || observations.stream().anyMatch(one -> one.kind() == ObservationKind.RDMA_IN_USE);
  }

  /** Returns this report with the file that it came from in its title. */
  public ConnectionReport in(String file) {
    return titled(file + ": " + title);
  }

  public ConnectionReport titled(String other) {
    return new ConnectionReport(
        other, messages, findings, observations, notJudged, actions, facts, timelines);
  }

  /** Returns this report with one more observation, after those that show a failure. */
  public ConnectionReport with(Observation further) {
    List<Observation> all = new ArrayList<>(observations);
    all.add((int) all.stream().takeWhile(one -> one.outcome() == Outcome.FAILED).count(), further);
    return observing(all);
  }

  public ConnectionReport observing(List<Observation> others) {
    return new ConnectionReport(
        title, messages, findings, others, notJudged, actions, facts, timelines);
  }

  /** Returns the facts in words. */
  public Map<String, String> shownFacts() {
    Map<String, String> shown = new LinkedHashMap<>();
    facts.forEach((fact, value) -> shown.put(fact.toString(), fact.show(value)));
    return shown;
  }

  /** Returns the messages of both sides together. */
  public long messageCount() {
    return messagesOf(Side.INITIATOR) + messagesOf(Side.LISTENER);
  }

  public long messagesOf(Side side) {
    return messages.getOrDefault(side, 0L);
  }
}
