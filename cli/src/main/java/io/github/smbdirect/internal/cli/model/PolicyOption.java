package io.github.smbdirect.internal.cli.model;

import io.github.smbdirect.internal.tla.source.PolicyFile;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice between Reference and a user's policy. */
final class PolicyOption {
  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description =
          "Use the credit policy in FILE instead of this project's own, Reference. A policy is"
              + " a TLA+ module that says when an end sends and how many credits it grants. Start from"
              + " a copy of spec/examples/MyPolicy.tla.")
  private @Nullable Path file;

  boolean given() {
    return file != null;
  }

  SpecFiles apply(SpecFiles spec) throws IOException {
    return file == null ? spec : PolicyFile.install(spec, file);
  }
}
