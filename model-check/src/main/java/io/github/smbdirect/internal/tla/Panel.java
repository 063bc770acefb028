package io.github.smbdirect.internal.tla;

import io.github.smbdirect.internal.tla.Evaluator.Truth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The rules that judge one kind of step. */
final class Panel {
  /** Gives the values that made a rule fail. */
  interface Explainer {
    Map<String, String> explain(Expr.Call use, List<Fields> given);
  }

  private final List<Rule> rules;
  private final List<Expr.Call> uses;
  private final Evaluator.Tests tests;
  private final Explainer explainer;
  private final Truth[] results;

  /** Step after step breaks nothing and leaves the same rules open, so one judgement serves all. */
  private final Truth[] usualResults;

  private Judgement usual = Judgement.CLEAN;

  Panel(List<Rule> rules, List<Expr.Call> uses, Evaluator.Tests tests, Explainer explainer) {
    this.rules = rules;
    this.uses = uses;
    this.tests = tests;
    this.explainer = explainer;
    results = new Truth[rules.size()];
    usualResults = new Truth[rules.size()];
    Arrays.fill(usualResults, Truth.TRUE);
  }

  Judgement judge(Fields[] arguments) {
    tests.run(arguments, results);
    for (int i = 0; i < results.length; i++) {
      if (results[i] != usualResults[i]) {
        return unusual(arguments);
      }
    }
    return usual;
  }

  private Judgement unusual(Fields[] arguments) {
    List<Judgement.Breach> broken = new ArrayList<>();
    List<Rule> undecided = new ArrayList<>();
    for (int i = 0; i < results.length; i++) {
      Expr.Call use = uses.get(i);
      if (results[i] == Truth.UNKNOWN) {
        undecided.add(rules.get(i));
      } else if (results[i] == Truth.FALSE) {
        broken.add(
            new Judgement.Breach(
                rules.get(i),
                () -> explainer.explain(use, given(use, arguments)),
                () -> given(use, arguments)));
      }
    }
    Judgement judgement = new Judgement(List.copyOf(broken), List.copyOf(undecided));
    if (broken.isEmpty()) {
      usual = judgement;
      System.arraycopy(results, 0, usualResults, 0, results.length);
    }
    return judgement;
  }

  private static List<Fields> given(Expr.Call use, Fields[] arguments) {
    return use.arguments().stream().map(a -> arguments[((Expr.Parameter) a).index()]).toList();
  }
}
