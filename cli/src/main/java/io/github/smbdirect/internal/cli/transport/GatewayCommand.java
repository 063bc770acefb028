package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.gateway.Gateway;
import io.github.smbdirect.internal.support.Endpoints;
import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "gateway",
    customSynopsis = "smbdirect gateway --to HOST[:PORT] [OPTIONS]",
    description = {
      "Accept SMB Direct clients on behalf of an SMB server that has only TCP.",
      "%nIt runs until it gets Ctrl-C or SIGTERM.%n"
    },
    exitCodeList = {
      "2:The command line is wrong, the gateway cannot listen, or a file cannot be written.",
      "130:Ctrl-C stopped it. After SIGTERM the code is 143."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  smbdirect gateway --listen 192.0.2.2 --to 127.0.0.1",
      "  smbdirect gateway --fabric verbs --to 127.0.0.1"
    })
public final class GatewayCommand extends Subcommand {

  @Option(
      names = "--listen",
      paramLabel = "[HOST][:PORT]",
      description =
          "Where clients connect (default: loopback, or on verbs every RDMA address)."
              + Addresses.PORT_HELP)
  private String listen = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "HOST[:PORT]",
      description = "The SMB server (default port: 445).")
  private String to = "";

  @Mixin private ListeningOptions fabric = new ListeningOptions();

  @Mixin private SettingsOptions settings = new SettingsOptions();

  @Option(
      names = "--trace",
      paramLabel = "DIR",
      description = "Write a trace of each connection into DIR, for validate.")
  private @Nullable Path trace;

  @Option(
      names = "--max-clients",
      paramLabel = "N",
      description = "The most connections at once (default: ${DEFAULT-VALUE}).")
  private int maxClients = Gateway.Options.DEFAULTS.maxClients();

  @Option(
      names = "--max-per-host",
      paramLabel = "N",
      description = "The most connections from one address (default: ${DEFAULT-VALUE}).")
  private int maxPerHost = Gateway.Options.DEFAULTS.maxPerHost();

  @Option(
      names = "--trust-encrypted",
      description =
          "Promise that no client asks for an RDMA transfer in an encrypted READ, as Linux did"
              + " until February 2023. The gateway then does not watch for such READs, which it cannot"
              + " carry.")
  private boolean trustEncrypted;

  @Override
  public Integer call() throws IOException {
    InetSocketAddress local = fabric.parse(listen);
    InetSocketAddress server = Addresses.server("--to", to);
    if (fabric.name() == FabricName.IWARP && isItself(local, server)) {
      throw new IllegalArgumentException(
          "--to " + Text.quote(to) + " is the gateway's own address");
    }
    if (maxClients < 1 || maxPerHost < 1) {
      throw new IllegalArgumentException("--max-clients and --max-per-host must be at least 1");
    }
    Settings frugal = Gateway.frugal(settings.settings());
    return stoppable(() -> serve(frugal, local, server));
  }

  private int serve(Settings frugal, InetSocketAddress local, InetSocketAddress server)
      throws IOException {
    var options =
        new Gateway.Options(
            maxClients, maxPerHost, Gateway.Options.LOG_ON_DEADLINE, trustEncrypted);
    try (OpenFabric open = fabric.openToListen(listen)) {
      SmbDirect direct = open.transport(frugal, trace);
      try (Gateway gateway = Gateway.start(direct, local, server, options, terminal()::tell)) {
        String address = Endpoints.show(gateway.localAddress());
        terminal().tell("listening at " + address + ", for " + Endpoints.show(server));
        gateway.await();
      } catch (InterruptedException _) {
        // The way to stop.
      }
    }
    return Exit.EXPECTED;
  }

  private static boolean isItself(InetSocketAddress local, InetSocketAddress server) {
    return local.equals(server)
        || (local.getPort() == server.getPort()
            && local.getAddress().isAnyLocalAddress()
            && server.getAddress().isLoopbackAddress());
  }
}
