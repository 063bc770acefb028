package io.github.smbdirect.internal.cli.shared;

import io.github.smbdirect.internal.text.Json;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** A command whose result is text, or else JSON. */
public abstract class ReportingCommand extends Subcommand {
  @Option(names = "--json", description = "Print the result as one JSON object, for scripts.")
  protected boolean json;

  protected final void report(Supplier<Record> asJson, Supplier<List<String>> asText)
      throws IOException {
    List<String> lines = json ? List.of(Json.of(asJson.get())) : asText.get();
    // In one piece, so that a reader of the first lines only, such as head, causes no error.
    terminal().print(List.of(String.join(System.lineSeparator(), lines)));
    if (terminal().out().checkError()) {
      throw new IOException("cannot write the report to standard output");
    }
  }
}
