package io.github.smbdirect.internal.modeltext;

import io.github.smbdirect.internal.check.CheckReport;
import io.github.smbdirect.internal.prove.Obligation;
import io.github.smbdirect.internal.prove.Proof;
import io.github.smbdirect.internal.prove.ProofReport;
import io.github.smbdirect.internal.prove.Refutation;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A {@link ProofReport} as text. */
public final class ProofText {
  private static final String NAMES =
      "s and p are the end's state, t and q its peer's, and e is the step";

  /** The fields of a step that a run shows. The values after it have the others that matter. */
  private static final Set<String> SHOWN =
      Set.of(
          "count",
          "creditsRequested",
          "creditsGranted",
          "flags",
          "dataLength",
          "remainingDataLength");

  private final List<String> lines = new ArrayList<>();

  private ProofText() {}

  public static String describe(Obligation.Result result) {
    return switch (result) {
      case PROVED -> "proved";
      case ENDS -> "proved (it ends the connection)";
      case NEVER -> "proved (it is never taken)";
      case POSSIBLE -> "possible";
      case FAILED -> "FAILED";
      case VACUOUS -> "FAILED: its hypotheses cannot all hold";
      case UNKNOWN -> "FAILED: Z3 answered unknown";
    };
  }

  public static List<String> lines(ProofReport report) {
    ProofText text = new ProofText();
    Proof proof = report.proof();
    text.byZ3(proof);
    proof.failures().stream()
        .filter(o -> o.result() == Obligation.Result.FAILED)
        .forEach(o -> text.explain(o, proof.refutations().isEmpty()));
    proof.refutations().forEach(text::run);
    text.advise(proof);
    text.paragraph(
        "By TLC, within bounds only: that the System's channels behave as the proof's counters, that each step which the proof awaits does come, and that what arrives is sound.");
    CheckText.lines(CheckReport.of(report.link()), false)
        .forEach(line -> text.lines.add("  " + line));
    if (report.proved()) {
      text.paragraph(
          "Argued, not by Z3: assume that the ends do not both stand still while a step is due, and that the programs and timers stop at some time. The rank cannot fall for ever, so the connection falls quiet. It is then at rest, so if the readers have read, each end has a credit, each message is delivered and each keepalive is answered. Not shown: that a timer fires, that an RDMA transfer is posted, or that a teardown ends.");
    }
    text.paragraph(
        "%s: %d of %s, in %s."
            .formatted(
                report.proved() ? "Proved" : "NOT PROVED",
                proof.obligations().size() - proof.failures().size(),
                Text.count(proof.obligations().size(), "obligation"),
                Text.duration(report.time().toNanos())));
    text.lines.add("Verdict: " + verdict(report) + ".");
    return text.lines.subList(1, text.lines.size());
  }

  private static String verdict(ProofReport report) {
    return switch (report.verdict()) {
      case PROVED -> "safe, and makes progress";
      case SAFE -> "safe; progress not shown";
      case UNDECIDED -> "safety not shown, and not refuted";
      case REFUTED -> "refuted, by a run above";
    };
  }

  private void paragraph(String words) {
    lines.add("");
    lines.addAll(Text.wrap(0, Text.printable(words)));
  }

  private void byZ3(Proof proof) {
    paragraph(
        "By Z3, for all credit limits from 1 to 65535 on each side and any number of messages in flight (spec/Proof.tla, spec/ProofProgress.tla). Each obligation's hypotheses were first shown to be satisfiable.");
    Table.of(
            List.of("obligation", "", "result"),
            proof.obligations().stream()
                .map(o -> List.of(o.kind().toString(), o.name(), describe(o.result())))
                .toList())
        .lines()
        .forEach(line -> lines.add("  " + line));
    if (!proof.inferred().isEmpty()) {
      paragraph("Inferred from templates, as part of the invariant:");
      proof.inferred().forEach(fact -> lines.add("    " + Text.printable(fact)));
    }
    if (!proof.rank().isEmpty()) {
      paragraph(
          "The rank, with the weightiest measure first: " + String.join(", ", proof.rank()) + ".");
    }
  }

  /** Says in a sentence what an obligation that was not proved leaves possible. */
  public static String failure(Obligation failed) {
    String broken = String.join(", ", failed.broken());
    return switch (failed.kind()) {
      case ACTION -> "The step " + failed.name() + " can break " + broken + ".";
      case INITIAL -> "At the start, " + broken + " may be false.";
      case RANK -> "The step " + failed.name() + " can fail to lower the rank.";
      case CONSEQUENCE, SITUATION, REST -> "The invariant does not imply " + broken + ".";
    };
  }

  private void explain(Obligation failed, boolean withValues) {
    String what = failure(failed);
    paragraph(withValues ? what + " Here " + NAMES + ":" : what);
    if (withValues) {
      values(failed.counterexample());
    }
  }

  private void advise(Proof proof) {
    proof
        .unreadable()
        .ifPresent(why ->
            paragraph(
                "ChosenProposals cannot be translated ("
                    + why
                    + "). So the invariant was tried for every step that ChosenAllowed admits, and neither the Endpoint rules nor progress were."));
    if (!proof.failures().isEmpty() && proof.refutations().isEmpty()) {
      paragraph(
          "This does not refute the policy: "
              + (proof.unreadable().isPresent()
                  ? "no run was tried"
                  : "no run was found that goes wrong")
              + ". If a state above cannot occur, rule it out in ChosenInvariant."
              + (proof.failures().stream().anyMatch(o -> o.kind() == Obligation.Kind.RANK)
                  ? " If a step can come only so many times, say in ChosenRank what it lowers."
                  : ""));
    }
  }

  private void run(Refutation run) {
    String broken = String.join(", ", run.broken());
    paragraph(
        "A run of %s from the start %s. The settings are:"
            .formatted(
                Text.count(run.length(), "step"),
                switch (run.kind()) {
                  case RANK ->
                      "never falls quiet: its last "
                          + Text.count(run.loop(), "step")
                          + " can repeat for ever, with no input";
                  case REST -> "comes to rest and breaks " + broken + " for the " + run.side();
                  default -> "breaks " + broken + " at the " + run.side();
                }));
    run.settings().forEach((side, settings) -> wrapped(side + ": ", settings));
    lines.add("  It ends with:");
    for (Refutation.Step step : run.lastSteps()) {
      Map<String, String> fields = new LinkedHashMap<>(step.fields());
      if (!Set.of("Submit", "Deliver", "Consume").contains(step.name())) {
        fields.keySet().retainAll(SHOWN);
      }
      fields
          .entrySet()
          .removeIf(field ->
              Set.of("0", "false").contains(field.getValue())
                  && !field.getKey().startsWith("credits"));
      wrapped("%-9s  %s  ".formatted(step.side(), step.name()), fields);
    }
    lines.addAll(
        Text.wrap(
            2,
            (run.kind() == Obligation.Kind.ACTION ? "Before its last step" : "Then")
                + ", as the "
                + run.side()
                + " sees it ("
                + NAMES
                + "):"));
    values(run.values());
  }

  /** Gives each record's fields a paragraph. */
  private void values(Map<String, String> values) {
    Map<String, Map<String, String>> records = new LinkedHashMap<>();
    values.forEach((name, value) ->
        records
            .computeIfAbsent(name.split("\\.", 2)[0], _ -> new LinkedHashMap<>())
            .put(name, value));
    records.values().forEach(fields -> wrapped("", fields));
  }

  /** Breaks lines only between fields. */
  private void wrapped(String start, Map<String, String> fields) {
    StringBuilder line = new StringBuilder("    " + start);
    String separator = "";
    for (Map.Entry<String, String> field : fields.entrySet()) {
      String text = Text.printable(field.getKey() + " = " + field.getValue());
      if (line.length() + text.length() > 98) {
        lines.add(line + separator.strip());
        line = new StringBuilder("      ");
        separator = "";
      }
      line.append(separator).append(text);
      separator = ", ";
    }
    lines.add(line.toString().stripTrailing());
  }
}
