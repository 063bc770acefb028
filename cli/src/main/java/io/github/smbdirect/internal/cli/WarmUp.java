package io.github.smbdirect.internal.cli;

import io.github.smbdirect.internal.cli.shared.Terminal;
import java.util.stream.Stream;

/**
 * The run from which the launcher makes its start-up cache: both kinds of report on its samples.
 */
final class WarmUp {
  private WarmUp() {}

  static void main(String[] samples) {
    for (String form : new String[] {"--verbose", "--json"}) {
      Main.run(
          new Terminal(System.in, System.out, System.err, false),
          Stream.concat(Stream.of("validate", form), Stream.of(samples)).toArray(String[]::new));
    }
    System.exit(0);
  }
}
