package io.github.smbdirect.internal.cli.model;

import io.github.smbdirect.internal.check.Checker;
import io.github.smbdirect.internal.check.Meanwhile;
import io.github.smbdirect.internal.check.Model;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.ReportingCommand;
import io.github.smbdirect.internal.cli.shared.SpecOption;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.modeltext.ProofText;
import io.github.smbdirect.internal.prove.Obligation;
import io.github.smbdirect.internal.prove.Proof;
import io.github.smbdirect.internal.prove.ProofReport;
import io.github.smbdirect.internal.prove.Prover;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "prove",
    description = {
      "Prove a credit policy right for every credit limit, with the solver Z3.",
      "%nThe policy must be safe, which means that it keeps the rules, and make progress,"
          + " which means that each message is delivered and the connection then falls quiet. If"
          + " the proof fails, the command looks for a run that goes wrong.%n"
    },
    exitCodeList = {
      "0:Safety and progress are both proved.",
      "1:The policy is refuted, by a run that is shown.",
      "2:The command line is wrong, or a file cannot be read or written.",
      "3:The policy is neither proved nor refuted. The last line says whether it is safe."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {"  smbdirect prove", "  smbdirect prove --policy MyPolicy.tla"})
public final class ProveCommand extends ReportingCommand {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  @Option(
      names = "--smt",
      paramLabel = "DIR",
      description =
          "Also write each step of the proof into DIR as SMT-LIB, for checking with another"
              + " solver.")
  private @Nullable Path smt;

  @Mixin private SpecOption spec = new SpecOption();
  @Mixin private PolicyOption policy = new PolicyOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    long start = System.nanoTime();
    SpecFiles files = policy.apply(spec.files());
    Model link = Model.named(spec.files(), ProofReport.LINK_MODEL);
    if (policy.given() && !link.judgesPolicy()) {
      throw new IllegalArgumentException(
          link.file()
              + " is not a model that Reference must pass, so it would not check your policy");
    }
    Prover prover = new Prover(files, PATIENCE);
    terminal().tell("proving with Z3");
    try (var linked = new Meanwhile<>(() -> new Checker(files).check(List.of(link)).getFirst())) {
      Proof proof = prover.prove();
      writeScripts(proof);
      terminal().tell("checking the link to the System with TLC");
      return conclude(
          new ProofReport(proof, linked.get(), Duration.ofNanos(System.nanoTime() - start)));
    }
  }

  private void writeScripts(Proof proof) throws IOException {
    if (smt != null) {
      Files.createDirectories(smt);
      for (Obligation obligation : proof.obligations()) {
        Files.writeString(
            smt.resolve(obligation.kind() + "-" + obligation.name() + ".smt2"), obligation.smt());
      }
    }
  }

  private int conclude(ProofReport report) throws IOException {
    report(() -> ProveJson.of(report), () -> ProofText.lines(report));
    return switch (report.verdict()) {
      case PROVED -> Exit.EXPECTED;
      case REFUTED -> Exit.UNEXPECTED;
      case SAFE, UNDECIDED -> Exit.INCONCLUSIVE;
    };
  }
}
