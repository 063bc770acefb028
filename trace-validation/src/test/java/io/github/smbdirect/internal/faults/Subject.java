package io.github.smbdirect.internal.faults;

import io.github.smbdirect.internal.check.StateGraph;
import java.io.IOException;
import java.io.OutputStream;

/** One build of the engine, which has a class loader of its own. */
public interface Subject {
  /** Returns what differs first between the engine and the model, or "" if nothing does. */
  String replay(StateGraph graph);

  /** Runs the simulation of this seed, for the sake of its traces. */
  void simulate(long seed, OutputStream initiator, OutputStream listener) throws IOException;
}
