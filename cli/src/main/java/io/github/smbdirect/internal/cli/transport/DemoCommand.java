package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.Listener;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.TraceSink;
import io.github.smbdirect.internal.check.Checker;
import io.github.smbdirect.internal.check.Model;
import io.github.smbdirect.internal.check.Outcome;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.modeltext.CheckText;
import io.github.smbdirect.internal.modeltext.MessageChart;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.source.ScratchDirectory;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import io.github.smbdirect.internal.validation.Validator;
import io.github.smbdirect.iwarp.IwarpFabric;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description = {
      "Show the main tools at work, with no set-up.",
      "%nIt checks a model of the protocol, lets two ends talk over loopback, and validates"
          + " their traces. Then it changes one number in a trace, to show that validation catches"
          + " that.%n"
    },
    exitCodeList = {
      "0:All came out as expected.",
      "1:Something did not.",
      "2:The command line is wrong, or a file cannot be read or written."
    })
public final class DemoCommand extends Subcommand {
  private static final List<String> MODELS = List.of("write-first", "without-last-credit");
  private static final int CREDITS = 3;
  private static final int MESSAGES = 20;
  private static final Pattern LAST_CREDIT =
      Pattern.compile(
          "(?<before>\"step\":\"SendData\".*\"creditsGranted\":)[1-9]\\d*(?<after>.*\"sendCredits\":0,)");

  @Override
  public Integer call() throws IOException {
    return stoppable(this::demonstrate);
  }

  private int demonstrate() throws IOException, InterruptedException {
    try (ScratchDirectory scratch = ScratchDirectory.create()) {
      Path directory = scratch.path();
      boolean fine = checkModels() && run(directory) && validate(directory) && doctor(directory);
      print(
          "",
          fine
              ? "All came out as expected. Next: smbdirect learn, smbdirect --help"
              : "UNEXPECTED.");
      return fine ? Exit.EXPECTED : Exit.UNEXPECTED;
    }
  }

  private boolean checkModels() throws IOException, InterruptedException {
    print(
        "1. TLC checks the specification, then the same with the last-credit rule taken out.", "");
    SpecFiles spec = SpecFiles.bundled();
    List<Model> models =
        Model.all(spec).stream().filter(model -> MODELS.contains(model.name())).toList();
    List<Outcome> outcomes = new Checker(spec).check(models);
    for (Outcome outcome : outcomes) {
      print(CheckText.headline(outcome), "  " + outcome.model().summary());
      outcome
          .counterexample()
          .map(MessageChart::draw)
          .orElse(List.of())
          .forEach(line -> print("  " + line));
    }
    return outcomes.size() == MODELS.size() && outcomes.stream().allMatch(Outcome::asExpected);
  }

  private boolean run(Path directory) throws IOException, InterruptedException {
    print("", "2. Two Java ends, with " + CREDITS + " credits each, talk iWARP over loopback.", "");
    SmbDirect transport =
        SmbDirect.on(IwarpFabric.create())
            .with(Settings.builder().credits(CREDITS).build())
            .tracing(TraceSink.directory(directory));
    try (Listener listener = transport.listen(Addresses.parse("0", Addresses.LOOPBACK))) {
      long bytes = new MessageExchange(transport, 1, MESSAGES).run(listener);
      print(
          "Each sent "
              + Text.count(MESSAGES, "message")
              + "; "
              + Text.count(bytes, "byte")
              + " arrived unchanged.");
      return true;
    } catch (IOException e) {
      print("The run failed: " + e.getMessage());
      return false;
    }
  }

  private boolean validate(Path directory) throws IOException {
    print("", "3. Each step of their traces is judged by the same TLA+ text.", "");
    return judge(
                RunCommand.INITIATOR_TRACE,
                Files.readString(directory.resolve(RunCommand.INITIATOR_TRACE)),
                directory)
            .verdict()
        == Verdict.CONFORMS;
  }

  private boolean doctor(Path directory) throws IOException {
    print("", "4. One figure is changed: a message that spent a last credit now grants 0.", "");
    String trace = Files.readString(directory.resolve(RunCommand.INITIATOR_TRACE));
    Report report =
        judge(
            "doctored.jsonl",
            LAST_CREDIT.matcher(trace).replaceFirst("${before}0${after}"),
            directory);
    return report.findings().stream()
        .anyMatch(finding -> finding.rule().name().equals("last-credit"));
  }

  private Report judge(String name, String initiatorTrace, Path directory) throws IOException {
    Report report =
        Validator.bundled()
            .validate(
                List.of(
                    Source.of(name, initiatorTrace.getBytes(StandardCharsets.UTF_8)),
                    Source.of(
                        RunCommand.LISTENER_TRACE,
                        Files.readAllBytes(directory.resolve(RunCommand.LISTENER_TRACE)))));
    terminal().print(TextReport.lines(report));
    return report;
  }
}
