package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.Connection;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.net.InetSocketAddress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "connect",
    description = {"Make one SMB Direct connection, and join it to standard input and output."},
    exitCodeList = {
      "0:All input of both ends was passed on.",
      "1:The connection could not be made, or it failed.",
      "2:The command line is wrong, or a file cannot be read or written."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {"  smbdirect connect 127.0.0.1:5445 <file"})
public final class ConnectCommand extends PipeCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "[HOST][:PORT]",
      description =
          "Where to connect (default: loopback; verbs needs a host)." + Addresses.PORT_HELP)
  private String address = "";

  @Mixin private ConnectingOptions fabric = new ConnectingOptions();

  @Override
  OpenFabric openFabric() throws IOException {
    return fabric.open();
  }

  @Override
  InetSocketAddress address() {
    InetSocketAddress remote = fabric.parse(address);
    if (remote.getAddress().isAnyLocalAddress()) {
      throw new IllegalArgumentException(
          Text.quote(address) + " names no host; give HOST or HOST:PORT");
    }
    return remote;
  }

  @Override
  Connection open(OpenFabric open, SmbDirect transport, InetSocketAddress remote)
      throws IOException, InterruptedException {
    return transport.connect(ConnectingOptions.withPort(remote, address, open));
  }
}
