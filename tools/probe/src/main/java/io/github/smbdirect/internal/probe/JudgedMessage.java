package io.github.smbdirect.internal.probe;

import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.internal.protocol.WireMessage;
import io.github.smbdirect.internal.tla.Judgement;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.data.Shape;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the specification says of one message from the far end. The probe only words the answer. */
final class JudgedMessage {
  /** Also the lock on itself, since the timer cases run side by side. */
  private static final Specification SPEC = Specification.unshared();

  private final Fields step;
  private final Judgement judgement;

  /** {@code sender} has the fields of the far end's state that the probe knows. */
  JudgedMessage(WireMessage kind, byte[] bytes, Map<String, Long> sender) {
    synchronized (SPEC) {
      Shape.Builder state = SPEC.shape("EndpointState").builder();
      sender.forEach(state::set);
      step = kind.decode(SPEC, kind.sendStep(), new RawConnection.Message(bytes, Link.NO_TOKEN));
      judgement = SPEC.judge("Allowed", state.build(), step);
    }
  }

  /** Tells whether a predicate of the specification holds of the message. */
  boolean satisfies(String predicate) {
    synchronized (SPEC) {
      return SPEC.holds(predicate, step);
    }
  }

  boolean keeps(String rule) {
    return breach(rule).isEmpty();
  }

  /** Fails unless the message keeps the rule, and names the field that breaks it. */
  void require(String rule, String noun) throws Failure {
    Judgement.Breach breach = breach(rule).orElse(null);
    if (breach == null) {
      return;
    }
    Map.Entry<String, String> field;
    synchronized (SPEC) {
      // A conjunction is read up to the part that is false.
      field = List.copyOf(breach.values().get().entrySet()).getLast();
    }
    String name = Character.toUpperCase(field.getKey().charAt(0)) + field.getKey().substring(1);
    String value =
        name.endsWith("Version")
            ? "0x%04X".formatted(Integer.valueOf(field.getValue()))
            : field.getValue();
    throw new Failure(
        "the %s's %s is %s, which breaks %s (%s)"
            .formatted(noun, name, value, rule, breach.rule().text()));
  }

  private Optional<Judgement.Breach> breach(String rule) {
    if (judgement.undecided().stream().anyMatch(open -> open.name().equals(rule))) {
      throw new IllegalStateException("the probe knows too little to judge " + rule);
    }
    return judgement.broken().stream().filter(one -> one.rule().name().equals(rule)).findFirst();
  }
}
