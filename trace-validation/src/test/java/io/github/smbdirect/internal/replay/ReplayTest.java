package io.github.smbdirect.internal.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.check.StateGraph;
import io.github.smbdirect.internal.tla.Specification;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class ReplayTest {
  @Test
  void theEngineFollowsEveryTransitionAndTheyTakeEveryAction() throws Exception {
    Set<String> steps = new TreeSet<>();
    for (var model : ReplayModels.exploreAll().entrySet()) {
      StateGraph graph = model.getValue();
      Replay.Coverage coverage = Replay.of(graph);

      assertThat(coverage.transitions()).as(model.getKey()).isEqualTo(graph.transitions());
      steps.addAll(coverage.steps());
    }
    assertThat(steps).containsExactlyInAnyOrderElementsOf(Specification.bundled().steps().keySet());
  }
}
