package io.github.smbdirect.internal.diagrams;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.github.smbdirect.internal.check.StateGraph;
import io.github.smbdirect.internal.check.StateGraph.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * One machine of Diagrams.tla, written as Markdown.
 *
 * @param states with the initial one first
 * @param arrows the names of the steps that make each change
 */
record Machine(List<String> states, Map<Arrow, Set<String>> arrows) {
  private static final int MOST_STEPS_ON_AN_ARROW = 2;
  private static final int MOST_ARROWS_TO_A_STATE = 6;

  record Arrow(String from, String to) {}

  static Machine of(StateGraph graph, String name) {
    List<State> found =
        graph.states().stream().filter(state -> state.text("machine").equals(name)).toList();
    // Sorted, since an edit elsewhere in the specification can change the order of TLC's search.
    Map<Arrow, Set<String>> arrows = new TreeMap<>(comparing(Arrow::from).thenComparing(Arrow::to));
    for (State from : found) {
      for (State to : from.next()) {
        Arrow arrow = new Arrow(from.text("shown"), to.text("shown"));
        if (!arrow.from().equals(arrow.to())) {
          arrows.computeIfAbsent(arrow, _ -> new TreeSet<>()).add(to.text("by"));
        }
      }
    }
    return new Machine(
        found.stream().map(state -> state.text("shown")).distinct().toList(), arrows);
  }

  /** The diagram, and a table for the arrows that have too many steps for a label. */
  String markdown(String mark) {
    List<String> lines =
        new ArrayList<>(List.of("stateDiagram-v2", "[*] --> " + states.getFirst()));
    StringBuilder rows = new StringBuilder();
    arrows.forEach((arrow, steps) -> {
      String label = String.join("<br>", steps);
      if (steps.size() > MOST_STEPS_ON_AN_ARROW) {
        rows.append(
            "| %s | %s | %s |\n".formatted(arrow.from(), arrow.to(), String.join(", ", steps)));
        label = "one of " + steps.size() + " steps";
      }
      if (!isCrowded(arrow.to())) {
        lines.add(arrow.from() + " --> " + arrow.to() + (label.isEmpty() ? "" : ": " + label));
      }
    });
    states.stream().filter(this::isCrowded).forEach(state -> lines.addAll(bundledArrowsTo(state)));
    return "```mermaid %s\n%s\n```".formatted(mark, String.join("\n  ", lines))
        + (rows.isEmpty()
            ? ""
            : "\n\n| From | To | Steps |\n|---|---|---|\n" + rows.toString().strip());
  }

  private boolean isCrowded(String state) {
    return arrows.keySet().stream().filter(arrow -> arrow.to().equals(state)).count()
        > MOST_ARROWS_TO_A_STATE;
  }

  private List<String> bundledArrowsTo(String target) {
    String exceptions =
        states.stream()
            .filter(state -> !state.equals(target) && !arrows.containsKey(new Arrow(state, target)))
            .sorted()
            .collect(joining(", "));
    String source = "before_" + target;
    return List.of(
        "state \"any other%s\" as %s"
            .formatted(exceptions.isEmpty() ? "" : " but " + exceptions, source),
        source + " --> " + target);
  }
}
