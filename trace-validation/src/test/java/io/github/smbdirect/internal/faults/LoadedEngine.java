package io.github.smbdirect.internal.faults;

import io.github.smbdirect.internal.check.StateGraph;
import io.github.smbdirect.internal.replay.Divergence;
import io.github.smbdirect.internal.replay.Replay;
import io.github.smbdirect.internal.simulation.Scenario;
import io.github.smbdirect.internal.simulation.Simulation;
import java.io.IOException;
import java.io.OutputStream;

/** The engine that this class's loader finds first. */
public final class LoadedEngine implements Subject {
  @Override
  public String replay(StateGraph graph) {
    try {
      Replay.of(graph);
      return "";
    } catch (Divergence divergence) {
      return divergence.getMessage().lines().findFirst().orElseThrow();
    }
  }

  @Override
  public void simulate(long seed, OutputStream initiator, OutputStream listener)
      throws IOException {
    Simulation.run(Scenario.wild(seed), initiator, listener);
  }
}
