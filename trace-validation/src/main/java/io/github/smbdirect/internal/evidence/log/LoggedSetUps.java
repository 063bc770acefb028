package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.protocol.Side;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the connections that a log shows to have been set up, though its lines name none. */
final class LoggedSetUps {
  /** Several forms tell of one connection, but each end prints each form once for it. */
  private record Sign(LineForm form, @Nullable Side printer) {}

  private final Map<Sign, Long> signs = new HashMap<>();

  void take(LogLine line) {
    if (line.is(Meaning.TRACED, "event") && line.get("name").equals("ESTABLISHED")) {
      note(line.printedBy(TracefsConnection.side(line)));
    } else if (line.form().meaning == Meaning.CONNECTED
        || line.get("event").equals("established")) {
      note(line);
    }
  }

  private void note(LogLine line) {
    signs.merge(new Sign(line.form(), line.side()), 1L, Long::sum);
  }

  long count() {
    return signs.values().stream().reduce(0L, Math::max);
  }
}
