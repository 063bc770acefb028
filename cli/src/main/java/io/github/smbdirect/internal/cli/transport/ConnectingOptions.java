package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.verbs.VerbsFabric;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The fabric of a command that connects. */
public final class ConnectingOptions extends FabricOptions {
  private static final Duration ROUTE_TIMEOUT = Duration.ofSeconds(30);

  @Option(
      names = "--mpa-revision",
      paramLabel = "N",
      description =
          "On iwarp, open the connection with revision 1 or 2 of its framing protocol, MPA"
              + " (default: 2).")
  private int revision = 2;

  public OpenFabric open() throws IOException {
    return open(iwarp().withMpaRevision(revision));
  }

  /**
   * Opens the fabric of a command that judges its peer. It leaves CRCs to the peer's choice, since
   * siw can drop a connection for a right one, which would count against the program above it.
   */
  public OpenFabric openToJudge() throws IOException {
    return open(iwarp().withMpaRevision(revision).withCrc(false));
  }

  /** Returns {@code remote}, with its device's port unless {@code text} gave one. */
  public static InetSocketAddress withPort(InetSocketAddress remote, String text, OpenFabric open)
      throws IOException, InterruptedException {
    return open.fabric() instanceof VerbsFabric verbs && !Addresses.hasPort(text)
        ? verbs.listenerAt(remote.getAddress(), ROUTE_TIMEOUT)
        : remote;
  }
}
