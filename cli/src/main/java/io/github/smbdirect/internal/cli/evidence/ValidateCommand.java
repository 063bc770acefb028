package io.github.smbdirect.internal.cli.evidence;

import io.github.smbdirect.internal.check.ShutdownHook;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.HtmlOption;
import io.github.smbdirect.internal.cli.shared.ReportingCommand;
import io.github.smbdirect.internal.cli.shared.SpecOption;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.evidence.capture.Capture;
import io.github.smbdirect.internal.evidence.capture.Pieces;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.Unpacked;
import io.github.smbdirect.internal.pages.Rulebook;
import io.github.smbdirect.internal.pages.ValidationPage;
import io.github.smbdirect.internal.report.JsonReport;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.RunningKernel;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.RuleEngine;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "validate",
    description = {
      "Tell from a capture, a kernel log or a trace whether a connection worked, and why" + " not.",
      "%nThe report gives an outcome (worked, failed or unknown), and a verdict on the"
          + " rules of MS-SMBD (conforms, violates or inconclusive). Linux breaks some rules"
          + " without harm, so a healthy mount can have the outcome worked and the verdict"
          + " violates. The exit code follows the verdict, unless you give --bisect.%n"
    },
    exitCodeList = {
      "0:No rule is broken, and the evidence is complete.",
      "1:A rule is broken.",
      "2:The command line is wrong, or a file cannot be read or written.",
      "3:No rule is seen to be broken, but the evidence is incomplete or shows some other"
          + " trouble."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  smbdirect validate hang.pcap --html hang.html",
      "  dmesg | smbdirect validate -",
      "  smbdirect validate initiator.jsonl listener.jsonl"
    })
public final class ValidateCommand extends ReportingCommand {
  public static final String BISECT = "--bisect";

  private static final Duration WRITER_GRACE = Duration.ofSeconds(3);
  private static final Duration REPORT_GRACE = Duration.ofSeconds(30);

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "A capture (pcap or pcapng), a kernel log, a trace, or the output of recorder/record."
              + " It may be compressed, in an archive or in a mail, and - is standard input. The"
              + " traces of both ends of a connection are also checked against each other.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = "--allow",
      paramLabel = "RULE",
      split = ",",
      description = "Report it if this rule is broken, but do not let that change the verdict.")
  private Set<String> allowed = new HashSet<>();

  @Option(
      names = BISECT,
      description =
          "Exit by the outcome, as git bisect run needs: 0 if the connection worked, 1 if it"
              + " failed, and 125 if that is unknown or there is an error.")
  private boolean bisect;

  @Option(
      names = "--verbose",
      description = "Also list the rules that the evidence shows too little to judge.")
  private boolean verbose;

  @Option(
      names = "--kernel",
      paramLabel = "VERSION",
      split = ",",
      description =
          "Say which Linux the evidence comes from, as uname -r prints it. The report then"
              + " names only the known bugs that it can have. For one end, write client=VERSION or"
              + " server=VERSION.")
  private List<String> kernels = new ArrayList<>();

  @Mixin private SpecOption spec = new SpecOption();

  @Mixin private HtmlOption html = new HtmlOption();
  @Mixin private AnnotateOption annotate = new AnnotateOption();
  @Mixin private TlaOption tla = new TlaOption();
  @Mixin private EngineOption engine = new EngineOption();

  @Override
  public Integer call() throws IOException {

    html.check();
    annotate.check(files);
    Specification rules = spec.load(engine.chosen);
    Timelines timelines = annotate.watch(html.timelines());
    var validator =
        new Validator(rules, allowed, timelines)
            .running(kernels.stream().map(RunningKernel::given).toList());
    // TLC keeps static state, so it cannot share the process with a second reading of the text.
    boolean judgedEarly = engine.chosen == RuleEngine.COMPILED;
    List<WatchedInput> inputs =
        terminal()
            .open(files, (name, bytes, size) -> new WatchedInput(name, bytes, size, judgedEarly));
    List<WatchedInput> pipes = inputs.stream().filter(WatchedInput::isPipe).toList();
    Callable<Validator> another = () -> new Validator(spec.loadAnother(), allowed);
    try (var _ = annotate;
        var _ = pipes.isEmpty() ? null : new ShutdownHook(hook -> awaitReport(hook, pipes));
        var interim = new InterimReporter(terminal(), terminal().watched(), inputs, another);
        Unpacked evidence = unpack(inputs)) {
      tla.write(terminal(), rules, evidence);
      annotate.keep(evidence);
      List<Capture> captures = Pieces.join(evidence);
      annotate.checkOne(captures);
      Report report = validator.validate(evidence, captures);
      interim.close();
      int exit = conclude(report);
      annotate.write(terminal(), captures, timelines, report);
      html.write(terminal(), () -> ValidationPage.of(report, new Rulebook(rules, spec.files())));
      return exit;
    }
  }

  /** Ctrl-C also ends a pipe's writer. This keeps the JVM for the report on what it wrote. */
  private void awaitReport(ShutdownHook hook, List<WatchedInput> pipes) {
    if (!hook.awaitClose(WRITER_GRACE)
        && !(pipes.stream().allMatch(WatchedInput::ended) && hook.awaitClose(REPORT_GRACE))) {
      terminal().tell("smbdirect: interrupted before all input was judged, so there is no report");
    }
  }

  private static Unpacked unpack(List<WatchedInput> inputs) throws IOException {
    List<Source> sources = new ArrayList<>();
    for (WatchedInput input : inputs) {
      sources.add(input.source());
    }
    return Unpacked.of(sources);
  }

  private int conclude(Report report) throws IOException {
    report(() -> JsonReport.of(report), () -> TextReport.lines(report, verbose));
    List<Observation> unreadable =
        report.observations().stream().filter(o -> o.kind() == ObservationKind.UNREADABLE).toList();
    unreadable.forEach(file -> terminal().tell("smbdirect: " + file.text()));
    if (bisect) {
      return Exit.of(report.outcome());
    }
    return unreadable.isEmpty() ? Exit.of(report.verdict()) : Exit.BAD_INPUT;
  }
}
