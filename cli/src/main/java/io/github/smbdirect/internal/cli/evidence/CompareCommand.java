package io.github.smbdirect.internal.cli.evidence;

import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.HtmlOption;
import io.github.smbdirect.internal.cli.shared.ReportingCommand;
import io.github.smbdirect.internal.cli.shared.SpecOption;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.cli.shared.Terminal;
import io.github.smbdirect.internal.compare.Comparison;
import io.github.smbdirect.internal.compare.ComparisonReport;
import io.github.smbdirect.internal.compare.Replay;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.pages.ComparisonPage;
import io.github.smbdirect.internal.pages.Rulebook;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    customSynopsis = {
      "smbdirect compare [OPTIONS] A B",
      "       smbdirect compare [OPTIONS] --replay CAPTURE"
    },
    description = {
      "Show how two captures, logs or traces differ, such as a good run and a bad one."
    },
    exitCodeList = {
      "0:The comparison was made, whether or not the two differ.",
      "2:The command line is wrong, or a file cannot be read or written."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  smbdirect compare good.pcap hang.pcap --html both.html",
      "  smbdirect compare --replay hang.pcap"
    })
public final class CompareCommand extends ReportingCommand {
  @Parameters(
      arity = "1..2",
      paramLabel = "FILE",
      description = "A file that validate can read, or a directory of traces. - is standard input.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = "--replay",
      description =
          "Have this project's implementation carry the capture's payload, and compare the"
              + " capture with that run.")
  private boolean replay;

  @Mixin private SpecOption spec = new SpecOption();

  @Mixin private HtmlOption html = new HtmlOption();
  @Mixin private EngineOption engine = new EngineOption();

  @Override
  public Integer call() throws IOException {
    if (files.size() != (replay ? 1 : 2)) {
      throw new IllegalArgumentException(
          "give two pieces of evidence, or --replay and one capture");
    }
    html.check();
    Specification rules = spec.load(engine.chosen);
    Comparison comparison;
    if (replay) {
      comparison = Replay.compare(rules, terminal().open(files).getFirst(), html.timelines());
    } else {
      Terminal.checkInputReadOnce(files);
      Validator validator = new Validator(rules, Set.of(), html.timelines());
      Report a = validator.validate(terminal().open(expand(files.get(0))));
      Report b = validator.validate(terminal().open(expand(files.get(1))));
      comparison = Comparison.of(files.get(0), a, files.get(1), b, List.of());
    }
    report(() -> ComparisonReport.json(comparison), () -> ComparisonReport.lines(comparison));
    html.write(terminal(), () -> ComparisonPage.of(comparison, new Rulebook(rules, spec.files())));
    return Exit.EXPECTED;
  }

  /** A directory stands for the traces in it, as {@code run} leaves them. */
  private static List<String> expand(String name) throws IOException {
    if (!Files.isDirectory(Path.of(name))) {
      return List.of(name);
    }
    try (Stream<Path> entries = Files.list(Path.of(name))) {
      List<String> traces =
          entries
              .map(Path::toString)
              .filter(file -> file.matches(".*\\.jsonl(\\.(gz|xz|zst|bz2|lz4))?"))
              .sorted()
              .toList();
      if (traces.isEmpty()) {
        throw new UnreadableException(name, "the directory has no *.jsonl traces");
      }
      return traces;
    }
  }
}
