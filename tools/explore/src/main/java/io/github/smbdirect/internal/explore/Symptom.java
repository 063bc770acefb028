package io.github.smbdirect.internal.explore;

import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.source.Rule;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * What the far end did wrong in one run.
 *
 * @param rule the name of the rule that it broke, if it broke one
 */
public record Symptom(Kind kind, Optional<String> rule, Situation situation, String text) {
  /** Symptoms that agree in this count as one failure. */
  record Likeness(String name, Situation situation) {}

  /** The ways in which a run fails. */
  public enum Kind {
    /** A message, or a step in the engine's trace, breaks a rule. */
    RULE,
    /** A message, a token, an RDMA transfer or the agreed sizes did not reach a program as sent. */
    DELIVERY,
    /** The peer waited in vain for a credit. */
    NO_CREDIT,
    /** It waited in vain for something else. */
    STALL,
    /** The far end never fell quiet. */
    RESTLESS,
    /** It turned down a lawful connection or negotiation. */
    REFUSED,
    /** It ended the connection without cause. */
    DROPPED,
    /** The fabric reported an error. */
    TRANSPORT,
    /** Our engine ended at the wrong time, for the wrong reason, or not at all. */
    ENDING,
    /** Our engine threw an exception. */
    CRASH,
    /** The far end was there for an earlier run, and is no longer. */
    GONE;

    Seen seen(String text) {
      return new Seen(new Symptom(this, Optional.empty(), Situation.ANY, text));
    }

    @Override
    public String toString() {
      return Text.id(this);
    }
  }

  static Symptom of(Rule rule, Map<String, String> values) {
    StringJoiner read = new StringJoiner(", ", " The values were ", ".").setEmptyValue("");
    values.forEach((name, value) -> read.add(name + " = " + value));
    String text = "It breaks the rule that says: \"" + rule.text() + "\"" + read;
    return new Symptom(Kind.RULE, Optional.of(rule.name()), Situation.ANY, text);
  }

  /** Returns the rule's name or else the kind's. */
  public String name() {
    return rule.orElse(kind.toString());
  }

  /** Notes where the peer stood, if the kind alone says little of the cause. */
  Symptom in(Situation now) {
    boolean vague = kind == Kind.NO_CREDIT || kind == Kind.STALL || kind == Kind.DROPPED;
    return vague ? new Symptom(kind, rule, now, text) : this;
  }

  Likeness likeness() {
    return new Likeness(name(), situation);
  }

  /** Ends a run. */
  static final class Seen extends IOException {
    final Symptom symptom;

    Seen(Symptom symptom) {
      super(symptom.text);
      this.symptom = symptom;
    }
  }
}
