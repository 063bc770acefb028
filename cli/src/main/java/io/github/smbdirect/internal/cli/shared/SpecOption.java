package io.github.smbdirect.internal.cli.shared;

import io.github.smbdirect.internal.tla.RuleEngine;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice between the built-in specification and an edited copy. */
public final class SpecOption {
  @Option(
      names = "--spec",
      paramLabel = "DIR",
      description =
          "Use the specification in DIR, an edited copy of spec/, instead of the built-in one.")
  private @Nullable Path directory;

  public boolean given() {
    return directory != null;
  }

  public SpecFiles files() throws IOException {
    return directory == null ? SpecFiles.bundled() : SpecFiles.read(directory);
  }

  /** Returns the compiled rules, for a second thread. */
  public Specification loadAnother() throws IOException {
    return directory == null ? Specification.unshared() : Specification.load(files());
  }

  public Specification load(RuleEngine engine) throws IOException {
    return directory == null ? Specification.bundled(engine) : Specification.load(files(), engine);
  }
}
