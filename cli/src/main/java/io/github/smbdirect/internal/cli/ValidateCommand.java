package io.github.smbdirect.internal.cli;

import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.pages.Rulebook;
import io.github.smbdirect.internal.pages.ValidationPage;
import io.github.smbdirect.internal.report.JsonReport;
import io.github.smbdirect.internal.report.Observation;
import io.github.smbdirect.internal.report.Report;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.tla.RuleEngine;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "validate",
    description = {
      "Judge traces, captures (pcap, pcapng) and kernel logs by the rules in spec/.",
      "The traces of a connection's two ends, given together, must also agree message for message."
    })
final class ValidateCommand extends Subcommand {
  private static final int LAST_REPORT_SECONDS = 3;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Evidence, gzipped or not; - is standard input.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = "--allow",
      paramLabel = "RULE",
      split = ",",
      description = "Report this rule, but keep it out of the verdict.")
  private Set<String> allowed = new HashSet<>();

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Mixin private SpecOption spec = new SpecOption();

  @Mixin private HtmlOption html = new HtmlOption();
  @Mixin private EngineOption engine = new EngineOption();

  @Override
  public Integer call() throws IOException {
    html.check();
    // Ctrl-C also ends a pipe's writer, and the report on what it wrote is worth a moment's wait.
    var reported = new CountDownLatch(1);
    Thread patience = new Thread(() -> awaitBriefly(reported));
    if (files.contains("-")) {
      Runtime.getRuntime().addShutdownHook(patience);
    }
    try {
      Specification rules = spec.load(engine.chosen);
      Report report = judge(new Validator(rules, allowed, html.timelines()));
      int exit = print(report);
      html.write(terminal(), () -> ValidationPage.of(report, new Rulebook(rules, spec.files())));
      return exit;
    } finally {
      reported.countDown();
    }
  }

  private static void awaitBriefly(CountDownLatch reported) {
    try {
      var _ = reported.await(LAST_REPORT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private Report judge(Validator validator) throws IOException {
    Terminal.checkInputReadOnce(files);
    List<WatchedInput> inputs = new ArrayList<>();
    for (String file : files) {
      inputs.add(
          file.equals("-")
              ? new WatchedInput("standard input", terminal().in(), 0)
              : watched(Path.of(file)));
    }
    // TLC keeps static state, so it cannot share the process with a second reading of the text.
    List<WatchedInput> watched =
        engine.chosen == RuleEngine.COMPILED
            ? inputs
            : inputs.stream().filter(input -> input.size > 0).toList();
    try (var _ =
        new Watcher(terminal(), watched, () -> new Validator(spec.loadAnother(), allowed))) {
      List<Source> sources = new ArrayList<>();
      for (WatchedInput input : inputs) {
        sources.add(Source.of(input.name, input));
      }
      return validator.validate(sources);
    }
  }

  private static WatchedInput watched(Path file) throws IOException {
    return new WatchedInput(
        file.toString(), Source.stream(file), Files.isRegularFile(file) ? Files.size(file) : 0);
  }

  private int print(Report report) throws IOException {
    if (json) {
      terminal().print(generator -> JsonReport.write(report, generator));
    } else {
      terminal().print(TextReport.lines(report));
    }
    List<Observation> unreadable =
        report.observations().stream().filter(o -> o.kind().equals(Validator.UNREADABLE)).toList();
    unreadable.forEach(file -> terminal().tell("smbdirect: " + file.text()));
    return unreadable.isEmpty() ? Exit.of(report.verdict()) : Exit.BAD_INPUT;
  }
}
