package io.github.smbdirect.internal.learn;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.internal.check.TlcValue;
import io.github.smbdirect.internal.pages.Resources;
import io.github.smbdirect.internal.prove.Obligation;
import io.github.smbdirect.internal.prove.Proof;
import io.github.smbdirect.internal.prove.Refutation;
import io.github.smbdirect.internal.tla.Specification;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The lesson in which the student changes a policy until it is proved. */
public final class PolicyLesson implements Experiments {
  private static final String UNCHANGED = "MyGrant(s, p) == Missing(s, p)";

  /** What the lesson has the student write in the place of that line. */
  public static final String SOLUTION = lastCreditGrants("Max(1, 2 - s.receiveCredits)");

  PolicyLesson() {}

  /** Returns the text of the file that the student starts from. */
  public static String starter() {
    return Resources.read(PolicyLesson.class, "FirstPolicy.tla");
  }

  private static String lastCreditGrants(String least) {
    return """
    MyGrant(s, p) ==
        IF s.sendCredits = 1
        THEN Max(Missing(s, p), %s)
        ELSE Missing(s, p)\
    """
        .formatted(least);
  }

  private static Proof prove(LessonTools tools, String grant) {
    return tools.prove(starter().replace(UNCHANGED, grant));
  }

  @Override
  public Results run(LessonTools tools) {
    Proof refuted = tools.prove(starter());
    Refutation run =
        refuted.refutations().stream()
            .filter(one -> one.broken().contains("last-credit"))
            .findFirst()
            .orElseThrow();
    return new Results()
        .show(
            "decision",
            new Exhibit.Listing(
                starter().lines().filter(line -> line.matches("(Missing|MyGrant).*")).toList()))
        .show("refuted", ProofLesson.verdict(refuted))
        .show("refutation", sends(tools.spec(), run))
        .show("solution", new Exhibit.Listing(SOLUTION.lines().toList()))
        .show("proved", ProofLesson.verdict(ProofLesson.proved(prove(tools, SOLUTION))))
        .quote("credits", Long.parseLong(requireNonNull(run.values().get("s.sendCredits"))))
        .quote("believed", Long.parseLong(requireNonNull(run.values().get("s.receiveCredits"))));
  }

  private static Exhibit sends(Specification spec, Refutation run) {
    List<Exhibit.Row> rows = new ArrayList<>();
    for (Refutation.Step step : run.lastSteps()) {
      if (step.name().equals("SendData")) {
        Map<String, TlcValue> fields = new HashMap<>();
        step.fields().forEach((name, value) -> fields.put(name, new TlcValue.Atom(value)));
        String words =
            Diagram.dataTransfer(new TlcValue.Struct(fields).as(spec.stepShape(step.name())));
        rows.add(new Exhibit.Row("", Run.side(step.side()), true, words, List.of(), List.of()));
      }
    }
    return new Exhibit.Sequence(List.of(), rows);
  }

  @Override
  public Question question(LessonTools tools) {
    Proof proof = prove(tools, lastCreditGrants("1"));
    return Question.ofChoices(
        "In the proved policy, replace Max(1, 2 - s.receiveCredits) by a plain 1, so that a last credit just grants at least one. What does the prover say then? You may run it to find out.",
        new Question.Choice(
            "It is still proved.",
            proof.verdict() == Proof.Verdict.PROVED,
            "It does keep every rule. But the prover also asks whether the connection comes to rest. Think of a credit limit of 1."),
        new Question.Choice(
            "It is refuted: a run breaks last-credit.",
            breaks(proof, "last-credit"),
            "That rule asks only that a last credit grants something, and a grant of 1 is something."),
        new Question.Choice(
            "It is refuted: a run breaks grant-without-receive.",
            breaks(proof, "grant-without-receive"),
            "This policy never grants more than the proved one, and the spare is there to back that grant."),
        new Question.Choice(
            "It is refuted: a run never comes to rest.",
            proof.refutations().stream().anyMatch(run -> run.kind() == Obligation.Kind.RANK),
            "At a limit of 1, each grant spends its sender's last credit, so the peer must grant in turn, for ever. No rule is broken, and yet the policy is wrong."));
  }

  private static boolean breaks(Proof proof, String rule) {
    return proof.refutations().stream().anyMatch(run -> run.broken().contains(rule));
  }
}
