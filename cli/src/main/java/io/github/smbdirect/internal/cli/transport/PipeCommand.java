package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.Connection;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code listen} and {@code connect} share. */
abstract class PipeCommand extends Subcommand {
  @Mixin private SettingsOptions options = new SettingsOptions();

  @Option(
      names = "--trace",
      paramLabel = "DIR",
      description = "Write this end's trace into DIR, for validate.")
  private @Nullable Path trace;

  @Option(
      names = "--raw",
      description =
          "Use this if the other end is not smbdirect. It leaves out the message that marks the"
              + " end of the input, and runs until the other end closes.")
  private boolean raw;

  abstract InetSocketAddress address();

  abstract OpenFabric openFabric() throws IOException;

  abstract Connection open(OpenFabric open, SmbDirect transport, InetSocketAddress address)
      throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException {
    return stoppable(this::openAndPipe);
  }

  private int openAndPipe() throws IOException, InterruptedException {
    InetSocketAddress address = address();
    Settings settings = options.settings();
    try (OpenFabric open = openFabric()) {
      return pipe(open, open.transport(settings, trace), address);
    }
  }

  private int pipe(OpenFabric open, SmbDirect transport, InetSocketAddress address)
      throws InterruptedException {
    try (Connection connection = open(open, transport, address)) {
      try {
        new Pipe(connection, terminal(), !raw).run();
      } catch (InterruptedException e) {
        // So that closing does not wait for a peer that has stopped reading.
        Thread.currentThread().interrupt();
        throw e;
      }
      return Exit.EXPECTED;
    } catch (IOException e) {
      complain(String.valueOf(e.getMessage()), e);
      return Exit.UNEXPECTED;
    }
  }
}
