package io.github.smbdirect.internal.evidence.powershell;

import io.github.smbdirect.internal.input.PastedText.Line;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Observation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Judges the output of PowerShell in one paste, which may hold other things too. */
public final class PowerShellOutput {
  /** No line of an object is further than this from one of its flags. */
  private static final int NEAR = 24;

  private static final int MAX_LINES = 20_000;
  private static final int LONGEST_LINE = 1000;

  private final String file;
  private final Deque<Line> recent = new ArrayDeque<>();
  private final List<Line> kept = new ArrayList<>();
  private int toKeep;

  public PowerShellOutput(String file) {
    this.file = file;
  }

  public void take(Line line) {
    String text = line.text();
    if (line.patch() || text.length() > LONGEST_LINE || kept.size() >= MAX_LINES) {
      return;
    }
    if (text.contains("True") || text.contains("False") || text.startsWith("PS ")) {
      kept.addAll(recent);
      recent.clear();
      toKeep = NEAR;
    }
    if (toKeep > 0) {
      toKeep--;
      kept.add(line);
    } else {
      recent.addLast(line);
      if (recent.size() > NEAR) {
        recent.removeFirst();
      }
    }
  }

  /** Adds what it finds to the two lists, and tells whether there was any such output. */
  public boolean judge(List<ConnectionReport> connections, List<Observation> observations) {
    if (kept.isEmpty()) {
      return false;
    }
    var state = new WindowsState(Rows.of(file, kept));
    List<ConnectionReport> open = state.openConnections();
    List<Observation> found = open.isEmpty() ? state.observations() : List.of();
    if (kept.size() >= MAX_LINES && !found.isEmpty()) {
      found =
          List.of(
              Observation.gap(
                  "%s has more than %s lines of PowerShell's output, so that was not judged.",
                  file, MAX_LINES));
    }
    connections.addAll(open);
    observations.addAll(found);
    return !open.isEmpty() || !found.isEmpty();
  }
}
