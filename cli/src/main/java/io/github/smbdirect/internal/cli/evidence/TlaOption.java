package io.github.smbdirect.internal.cli.evidence;

import io.github.smbdirect.internal.cli.shared.Options;
import io.github.smbdirect.internal.cli.shared.Terminal;
import io.github.smbdirect.internal.evidence.trace.TraceModule;
import io.github.smbdirect.internal.evidence.trace.Traces;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.Unpacked;
import io.github.smbdirect.internal.tla.Specification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice to write a trace as a module that stock TLC can check. */
final class TlaOption {
  @Option(
      names = "--tla",
      paramLabel = "NAME.tla",
      description =
          "Also write the trace as a TLA+ module, which TLC can check with spec/TraceSpec.cfg.")
  private @Nullable Path file;

  /** Writes the module, and leaves the trace to be read again. */
  void write(Terminal terminal, Specification rules, Unpacked evidence) throws IOException {
    if (file == null) {
      return;
    }
    String name = String.valueOf(file.getFileName());
    if (!name.matches("[A-Za-z]\\w*\\.tla")) {
      throw new IllegalArgumentException(
          "--tla needs a file that is named as a module is, such as Run.tla, and not " + file);
    }
    Options.checkOutput("--tla", file, start -> start.startsWith(TraceModule.MARK));
    List<Source> traces = evidence.files().stream().filter(Traces::recognises).toList();
    if (traces.size() != 1) {
      throw new IllegalArgumentException(
          "--tla needs one end's trace, and %d traces were given".formatted(traces.size()));
    }
    Source trace = evidence.rereadable(traces.getFirst());
    try (Source again = Source.of(trace.name(), trace.bytes())) {
      Files.writeString(file, TraceModule.of(rules, again, name.replace(".tla", "")));
    }
    terminal.tell("wrote " + file);
  }
}
