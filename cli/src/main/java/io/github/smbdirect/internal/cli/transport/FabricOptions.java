package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.internal.cli.shared.Options;
import io.github.smbdirect.iwarp.IwarpFabric;
import io.github.smbdirect.verbs.VerbsFabric;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code --fabric} and {@code --capture}, for commands that talk to another process. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
abstract sealed class FabricOptions permits ConnectingOptions, ListeningOptions {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--fabric",
      paramLabel = "NAME",
      description =
          "What carries the messages: iwarp is RDMA in software over TCP (the default), and"
              + " verbs is an RDMA device.")
  private FabricName name = FabricName.IWARP;

  @Option(names = "--capture", paramLabel = "FILE", description = OpenFabric.CAPTURE_HELP)
  private @Nullable Path capture;

  @Option(
      names = "--no-crc",
      description =
          "On iwarp, do not ask for a checksum on each frame. One is still used if the other"
              + " end asks. When probe and explore connect, they never ask.")
  private boolean noCrc;

  public FabricName name() {
    return name;
  }

  /** Returns the software fabric as the options have it, and refuses them for any other. */
  final IwarpFabric iwarp() {
    if (name != FabricName.IWARP) {
      Options.refuse(
          command, "with --fabric " + name, List.of("--no-crc", "--mpa-revision")::contains);
    }
    return IwarpFabric.create().withCrc(!noCrc);
  }

  final OpenFabric open(IwarpFabric iwarp) throws IOException {
    return OpenFabric.of(name, capture, iwarp);
  }

  /** Opens the fabric. Unless {@code address} has a port, each device listens on its own. */
  public final OpenFabric openToListen(String address) throws IOException {
    OpenFabric open = open(iwarp());
    return open.fabric() instanceof VerbsFabric verbs && !Addresses.hasPort(address)
        ? new OpenFabric(verbs.onDevicePorts(), null)
        : open;
  }

  /** With no host that is loopback, which RDMA devices do not serve, or else every address. */
  public final InetSocketAddress parse(String text) {
    return Addresses.parse(
        text, name == FabricName.IWARP ? Addresses.LOOPBACK : Addresses.EVERYWHERE);
  }
}
