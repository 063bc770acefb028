package io.github.smbdirect.internal.tla;

/** What evaluates the rules. All read the same TLA+ text. */
public enum RuleEngine {
  /** The typed form, compiled to closures over integers, and to bytecode where it runs often. */
  COMPILED,
  /** TLC's own evaluator: the reference, and many times slower. */
  TLC,
  /** TLC, the closures and the bytecode, at every step. A disagreement is an internal error. */
  BOTH
}
