package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.Connection;
import io.github.smbdirect.Listener;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.support.Endpoints;
import java.io.IOException;
import java.net.InetSocketAddress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "listen",
    description = {"Accept one SMB Direct connection, and join it to standard input and output."},
    exitCodeList = {
      "0:All input of both ends was passed on.",
      "1:The connection could not be made, or it failed.",
      "2:The command line is wrong, or a file cannot be read or written."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {"  smbdirect listen 127.0.0.1:5445 >received"})
public final class ListenCommand extends PipeCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "[HOST][:PORT]",
      description =
          "Where to listen (default: loopback, or on verbs every RDMA address)."
              + Addresses.PORT_HELP)
  private String address = "";

  @Mixin private ListeningOptions fabric = new ListeningOptions();

  @Override
  OpenFabric openFabric() throws IOException {
    return fabric.openToListen(address);
  }

  @Override
  InetSocketAddress address() {
    return fabric.parse(address);
  }

  @Override
  Connection open(OpenFabric open, SmbDirect transport, InetSocketAddress local)
      throws IOException, InterruptedException {
    try (Listener listener =
        transport.listen(
            local,
            failure -> terminal().tell("a peer failed to connect: " + failure.getMessage()))) {
      terminal().tell("listening at " + Endpoints.show(listener.localAddress()));
      return listener.accept();
    }
  }
}
