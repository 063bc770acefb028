package io.github.smbdirect.internal.learn;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.internal.check.CheckReport;
import io.github.smbdirect.internal.check.Checker;
import io.github.smbdirect.internal.check.Model;
import io.github.smbdirect.internal.check.Outcome;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.modeltext.CheckText;
import io.github.smbdirect.internal.pages.Rulebook;
import io.github.smbdirect.internal.prove.Proof;
import io.github.smbdirect.internal.prove.Prover;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.simulation.Scenario;
import io.github.smbdirect.internal.simulation.Simulation;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.Excerpt;
import io.github.smbdirect.internal.tla.source.PolicyFile;
import io.github.smbdirect.internal.tla.source.Rule;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import io.github.smbdirect.internal.validation.Validator;
import io.github.smbdirect.sim.SimFabric;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The product's own engine, checker, prover and validator, as the lessons use them. If one gives
 * what the prose does not expect, the lesson fails rather than teach something false.
 */
public final class LessonTools {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final Rulebook rulebook = Rulebook.bundled();
  private final Consumer<String> progress;
  private final Map<SpecFiles, Proof> proofs = new HashMap<>();
  private final Map<String, Outcome> outcomes = new ConcurrentHashMap<>();

  /** {@code progress} hears of work that takes seconds. */
  public LessonTools(Consumer<String> progress) {
    this.progress = progress;
  }

  Rulebook rulebook() {
    return rulebook;
  }

  Specification spec() {
    return rulebook.spec();
  }

  SpecFiles files() {
    return rulebook.files();
  }

  void tell(String work) {
    progress.accept(work);
  }

  /** Runs two ends on the simulated fabric, and has the validator judge their traces. */
  Run run(Scenario.End initiator, Scenario.End listener, Scenario.Injection... faults)
      throws IOException {
    List<byte[]> traces = traces(initiator, listener, faults);
    Report report =
        validate(
            Source.of("initiator.jsonl", traces.getFirst()),
            Source.of("listener.jsonl", traces.getLast()));
    if (!report.findings().isEmpty()) {
      throw new IllegalStateException("a lesson's run failed: " + TextReport.lines(report));
    }
    return Run.of(rulebook, report);
  }

  /** Runs two ends, and returns their traces with the initiator's first. */
  static List<byte[]> traces(
      Scenario.End initiator, Scenario.End listener, Scenario.Injection... faults)
      throws IOException {
    var first = new ByteArrayOutputStream();
    var second = new ByteArrayOutputStream();
    var scenario =
        new Scenario(1, new SimFabric().device(), initiator, listener, List.of(faults), false);
    List<String> defects = Simulation.run(scenario, first, second).defects();
    if (!defects.isEmpty()) {
      throw new IllegalStateException("a lesson's run failed: " + defects);
    }
    return List.of(first.toByteArray(), second.toByteArray());
  }

  Report validate(Source... sources) throws IOException {
    return new Validator(spec(), Set.of(), Timelines.kept()).validate(List.of(sources));
  }

  /** Validates one of the real captures that are packed with the lessons. */
  Report capture(String file) throws IOException {
    return validate(
        Source.of(file, requireNonNull(LessonTools.class.getResourceAsStream(file), file)));
  }

  Proof prove(SpecFiles files) {
    return proofs.computeIfAbsent(
        files,
        _ -> {
          tell("proving with Z3");
          return new Prover(files, PATIENCE).prove();
        });
  }

  /** Proves a policy that is given as the text of its file. */
  Proof prove(String policy) {
    return prove(PolicyFile.install(files(), "a lesson's policy", policy));
  }

  /** Runs the models that have not run yet, side by side. Another thread may call this. */
  Map<String, Outcome> check(List<String> names) throws IOException, InterruptedException {
    List<String> missing = names.stream().filter(name -> !outcomes.containsKey(name)).toList();
    if (!missing.isEmpty()) {
      tell("checking " + Text.count(missing.size(), "model") + " with TLC");
      List<Model> models = missing.stream().map(name -> Model.named(files(), name)).toList();
      for (Outcome outcome : new Checker(files(), new Checker.Progress() {}).check(models)) {
        if (!outcome.asExpected()) {
          throw new IllegalStateException(
              String.join("\n", CheckText.lines(CheckReport.of(outcome), true)));
        }
        outcomes.put(outcome.model().name(), outcome);
      }
    }
    return outcomes;
  }

  /** Returns what belongs in a place of a lesson's prose. */
  Exhibit exhibit(Prose.Figure place, Results results) throws IOException, InterruptedException {
    String name = place.name();
    return switch (place.kind()) {
      case "run" -> results.exhibit(name);
      case "model" -> model(requireNonNull(check(List.of(name)).get(name)));
      case "rule" -> rule(name);
      case "definition" -> definition(name);
      default -> throw new IllegalStateException("there is no kind of exhibit " + place.kind());
    };
  }

  private Exhibit model(Outcome outcome) {
    String states = Text.count(outcome.states(), "state");
    String again = " To repeat that, run: smbdirect check " + outcome.model().name();
    if (outcome.counterexample().isEmpty()) {
      return new Exhibit.Words(
          List.of("TLC looked at all " + states + ", and nothing goes wrong in any." + again));
    }
    return Diagram.ofCounterexample(
        Run.of(rulebook, outcome), "TLC found this run after " + states + "." + again);
  }

  private Exhibit rule(String name) {
    Rule rule =
        spec().rules().stream().filter(r -> r.name().equals(name)).findFirst().orElseThrow();
    return new Exhibit.Words(
        List.of("Rule %s (MS-SMBD %s): %s".formatted(name, rule.section(), rule.text())));
  }

  /** Shows the text of a definition that is named as in {@code Credits.Granted}. */
  private Exhibit definition(String name) {
    String[] parts = name.split("\\.", 2);
    return new Exhibit.Listing(
        Excerpt.find(files(), parts[0] + ".tla", parts[1]).orElseThrow().text().lines().toList());
  }
}
