package io.github.smbdirect.internal.playground;

import io.github.smbdirect.internal.check.Printed;
import io.github.smbdirect.internal.tla.FieldType;
import io.github.smbdirect.internal.tla.Fields;
import io.github.smbdirect.internal.tla.Judgement.Breach;
import io.github.smbdirect.internal.tla.Shape;
import io.github.smbdirect.internal.tla.Specification;
import java.util.List;

/** Names the rules that a move breaks. TLC's graph tells only whether the move can be made. */
record Referee(Specification spec) {
  /** Returns no breach for a step that is the fabric's, or a policy's own. */
  List<Breach> breaches(Move move) {
    return isEndpointStep(move)
        ? spec.judge("Allowed", state(move.before()), step(move)).broken()
        : List.of();
  }

  boolean isEndpointStep(Move move) {
    return spec.steps().containsKey(move.name());
  }

  Fields state(End end) {
    return fields(spec.shape("EndpointState"), end.endpoint());
  }

  Fields step(Move move) {
    return fields(spec.stepShape(move.name()), move.step());
  }

  private static Fields fields(Shape shape, Printed record) {
    Shape.Builder fields = shape.builder();
    shape
        .types()
        .forEach((name, type) -> {
          if (type.isNumber()) {
            fields.set(name, End.number(record, name));
          } else if (type == FieldType.BOOLEAN) {
            fields.set(name, End.truth(record, name));
          } else {
            fields.set(name, record.at(name).show());
          }
        });
    return fields.build();
  }
}
