package io.github.smbdirect.internal.evidence.trace;

import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.simulation.Scenario;
import io.github.smbdirect.internal.simulation.Simulation;
import io.github.smbdirect.internal.validation.Reports;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The two traces of a simulated run, as lines that a test may doctor. Index 0 is the initiator. */
record Run(List<List<String>> traces) {
  static final List<String> COUNTERS =
      List.of("sendCredits", "receiveCredits", "posted", "pending", "unread");

  static Run of(Scenario scenario) {
    var initiator = new ByteArrayOutputStream();
    var listener = new ByteArrayOutputStream();
    try {
      Simulation.run(scenario, initiator, listener);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Run(
        Stream.of(initiator, listener)
            .<List<String>>map(
                trace -> new ArrayList<>(trace.toString(StandardCharsets.UTF_8).lines().toList()))
            .filter(lines -> !lines.isEmpty())
            .toList());
  }

  static Run small() {
    return of(Scenario.plain(1, 2, 5));
  }

  Run copy() {
    return new Run(traces.stream().<List<String>>map(ArrayList::new).toList());
  }

  List<String> initiator() {
    return traces.get(0);
  }

  List<String> listener() {
    return traces.get(1);
  }

  static String field(String line, String key) {
    Matcher value = Pattern.compile("\"" + key + "\":\"?([^,}\"]*)").matcher(line);
    return value.find() ? value.group(1) : "";
  }

  static String with(String line, String key, Object value) {
    return line.replaceFirst(
        "(\"" + key + "\":)(\"[^\"]*\"|[^,}]*)", "$1" + Matcher.quoteReplacement(value.toString()));
  }

  static int indexOf(List<String> trace, String step) {
    return IntStream.range(0, trace.size())
        .filter(i -> field(trace.get(i), "step").equals(step))
        .findFirst()
        .orElseThrow();
  }

  static byte[] bytes(List<String> lines) {
    return (String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8);
  }

  static Report validate(byte[]... files) throws IOException {
    List<Source> sources = new ArrayList<>();
    for (byte[] file : files) {
      sources.add(Source.of("file" + sources.size(), file));
    }
    return Reports.byBothEngines().validate(sources);
  }

  /** Renumbers the lines, as a forger would, and judges both traces. */
  Report validate() throws IOException {
    for (List<String> trace : traces) {
      int last = trace.size() - 1;
      for (int i = 1; i < last; i++) {
        trace.set(i, with(trace.get(i), "seq", i));
      }
      trace.set(last, with(trace.get(last), "steps", last - 1));
    }
    return validate(traces.stream().map(Run::bytes).toArray(byte[][]::new));
  }
}
