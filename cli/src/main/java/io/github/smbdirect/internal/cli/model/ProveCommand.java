package io.github.smbdirect.internal.cli.model;

import io.github.smbdirect.internal.check.Checker;
import io.github.smbdirect.internal.check.Meanwhile;
import io.github.smbdirect.internal.check.Model;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.ReportingCommand;
import io.github.smbdirect.internal.cli.shared.SpecOption;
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

@Command(name = "prove", description = "Prove safety and progress for every limit, with Z3.")
public final class ProveCommand extends ReportingCommand {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  @Option(
      names = "--smt",
      paramLabel = "DIR",
      description = "Also write each obligation as SMT-LIB, for another solver.")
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
    try (var linked =
        new Meanwhile<>(
            () -> new Checker(files, new Checker.Progress() {}).check(List.of(link)).getFirst())) {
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
