package io.github.smbdirect.internal.tla.mutation;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.tla.Judgement;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Datum;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.eval.PartialEvaluator;
import io.github.smbdirect.internal.tla.source.Rule;
import io.github.smbdirect.internal.tla.typed.Definitions;
import io.github.smbdirect.internal.tla.typed.Expr;
import io.github.smbdirect.internal.tla.typed.StoredDefinitions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the rules to tables of cases, and shows that no part of a rule can go unnoticed. */
class RuleMutationTest {
  private static final Path TABLES = Path.of("src/test/resources/rules");
  private static final Definitions DEFINITIONS = new StoredDefinitions();
  private static final Map<String, String> RULE_NAMES =
      DEFINITIONS.rules().stream().collect(Collectors.toMap(Rule::definition, Rule::name));
  private static final List<RuleCase> CASES = new ArrayList<>();

  @BeforeAll
  static void readTables() throws IOException {
    for (String file : List.of("endpoint.txt", "reference.txt", "evidence.txt")) {
      CASES.addAll(RuleCase.read(file, Files.readAllLines(TABLES.resolve(file)), DEFINITIONS));
    }
  }

  @Test
  void eachCaseBreaksTheRulesThatItNamesAndNoOthers() {
    Map<String, String> wrong = new LinkedHashMap<>();
    for (RuleCase one : CASES) {
      Judgement judgement =
          Specification.bundled().judge(one.operator(), one.arguments().toArray(Fields[]::new));
      Set<String> broken =
          judgement.broken().stream().map(b -> b.rule().name()).collect(Collectors.toSet());
      if (!broken.equals(one.broken()) || !judgement.undecided().isEmpty()) {
        wrong.put(one.place(), "breaks " + broken + ", and leaves open " + judgement.undecided());
      }
    }

    assertThat(wrong).isEmpty();
  }

  @Test
  void eachDefinitionGivesTheListedValues() throws IOException {
    assertThat(entries("values.txt"))
        .isNotEmpty()
        .allSatisfy(line -> {
          ValueCase one = ValueCase.read(line);
          assertThat(one.holdsOf(call(one.definition()).body())).isTrue();
        });
  }

  @Test
  void eachRuleIsBrokenBySomeCase() {
    assertThat(CASES.stream().flatMap(one -> one.broken().stream()).distinct())
        .containsExactlyInAnyOrderElementsOf(RULE_NAMES.values());
  }

  @Test
  void eachMutantFailsSomeCaseOrIsListedAsEquivalent() throws IOException {
    Map<String, Expr> bodies = new TreeMap<>();
    Map<String, List<RuleCase>> reaching = new HashMap<>();
    Map<String, Map<String, Expr>> reached = new HashMap<>();
    for (RuleCase one : CASES) {
      assertThat(passes(one, call(one.operator()).body())).as(one.place()).isTrue();
      reached
          .computeIfAbsent(one.operator() + one.arguments().getLast().layout.step, _ -> used(one))
          .forEach((name, body) -> {
            bodies.put(name, body);
            reaching.computeIfAbsent(name, _ -> new ArrayList<>()).add(one);
          });
    }
    List<Mutant> mutants = new ArrayList<>();
    bodies.forEach((name, body) -> mutants.addAll(Mutant.of(name, body)));
    List<ValueCase> values = entries("values.txt").stream().map(ValueCase::read).toList();

    List<String> survivors =
        mutants.stream()
            .filter(mutant -> survives(mutant, reaching.get(mutant.definition())))
            .filter(mutant ->
                values.stream()
                    .filter(one -> one.definition().equals(mutant.definition()))
                    .allMatch(one -> one.holdsOf(mutant.body())))
            .map(Mutant::toString)
            .toList();

    System.out.printf(
        "%d of %d mutants of %d rules fail one of %d cases%n",
        mutants.size() - survivors.size(),
        mutants.size(),
        RULE_NAMES.size(),
        CASES.size() + values.size());
    assertThat(survivors)
        .as("mutants that pass every case, against equivalent.txt")
        .containsExactlyInAnyOrderElementsOf(entries("equivalent.txt"));
  }

  private static List<String> entries(String file) throws IOException {
    return Files.readAllLines(TABLES.resolve(file)).stream()
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .toList();
  }

  private static boolean survives(Mutant mutant, List<RuleCase> cases) {
    Map<String, Expr> mutated = new HashMap<>();
    return cases.stream()
        .allMatch(one ->
            passes(
                one,
                mutated.computeIfAbsent(one.operator(), name -> mutant.in(call(name)).body())));
  }

  /** What the first test asks, of an operator in the typed form. */
  private static boolean passes(RuleCase one, Expr operator) {
    List<Datum> arguments = arguments(one);
    Map<String, Datum> failing = new HashMap<>();
    for (Expr.Call rule : rules(operator, arguments)) {
      Datum truth = PartialEvaluator.evaluate(rule, arguments);
      if (!truth.equals(Datum.TRUE)) {
        failing.put(RULE_NAMES.get(rule.name()), truth);
      }
    }
    return failing.keySet().equals(one.broken())
        && failing.values().stream().allMatch(Datum.FALSE::equals);
  }

  private static List<Expr.Call> rules(Expr operator, List<Datum> arguments) {
    return switch (operator) {
      case Expr.Call rule -> List.of(rule);
      case Expr.And(List<Expr> parts) ->
          parts.stream().flatMap(part -> rules(part, arguments).stream()).toList();
      case Expr.If(Expr condition, Expr then, Expr otherwise) ->
          rules(
              PartialEvaluator.evaluate(condition, arguments).equals(Datum.TRUE) ? then : otherwise,
              arguments);
      default -> List.of();
    };
  }

  /** Returns the operator, the rules that it applies to this kind of step, and all they call. */
  private static Map<String, Expr> used(RuleCase one) {
    Expr operator = call(one.operator()).body();
    Map<String, Expr> bodies = new HashMap<>(Map.of(one.operator(), operator));
    rules(operator, arguments(one)).forEach(rule -> collect(rule, bodies));
    return bodies;
  }

  private static void collect(Expr expr, Map<String, Expr> bodies) {
    if (expr instanceof Expr.Call call && bodies.put(call.name(), call.body()) == null) {
      collect(call.body(), bodies);
    }
    Expr.parts(expr).forEach(part -> collect(part, bodies));
  }

  private static Expr.Call call(String name) {
    return new Expr.Call(name, DEFINITIONS.definition(name).body(), List.of());
  }

  private static List<Datum> arguments(RuleCase one) {
    return one.arguments().stream().<Datum>map(Fields::asDatum).toList();
  }
}
