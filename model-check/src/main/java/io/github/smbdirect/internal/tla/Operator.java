package io.github.smbdirect.internal.tla;

/** A definition of the specification, looked up once for use at every step. */
public final class Operator {
  private final Prepared<Panel> panels;
  private final Prepared<Evaluator.Tests> predicates;
  private final Prepared<Evaluator.Transform> transforms;
  private final Evaluator.Truth[] truth = new Evaluator.Truth[1];

  Operator(
      Prepared<Panel> panels,
      Prepared<Evaluator.Tests> predicates,
      Prepared<Evaluator.Transform> transforms) {
    this.panels = panels;
    this.predicates = predicates;
    this.transforms = transforms;
  }

  /** See {@link Specification#judge}. */
  public Judgement judge(Fields... arguments) {
    return panels.get(arguments).judge(arguments);
  }

  /** See {@link Specification#holds}. */
  public boolean holds(Fields... arguments) {
    predicates.get(arguments).run(arguments, truth);
    return truth[0] == Evaluator.Truth.TRUE;
  }

  /** See {@link Specification#apply}. */
  public Fields apply(Fields... arguments) {
    return transforms.get(arguments).run(arguments);
  }
}
