package io.github.smbdirect.internal.cli.evidence;

import io.github.smbdirect.internal.tla.RuleEngine;
import picocli.CommandLine.Option;

/** The choice of what evaluates the rules. */
final class EngineOption {
  @Option(
      names = "--engine",
      paramLabel = "NAME",
      description =
          "Choose what evaluates the rules: compiled (the default), tlc (the TLA+ model"
              + " checker, which is far slower) or both, which compares the two at each step.")
  RuleEngine chosen = RuleEngine.COMPILED;
}
