package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.Listener;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.TraceSink;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.simulation.Outcome;
import io.github.smbdirect.internal.simulation.Scenario;
import io.github.smbdirect.internal.simulation.Simulation;
import io.github.smbdirect.internal.support.OutputFile;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.iwarp.IwarpFabric;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    customSynopsis = "smbdirect run --trace DIR [OPTIONS]",
    description = {
      "Let two ends in this process exchange random messages, and write their traces.",
      "%nA trace lists each step that an end took. Give it to validate or compare.%n"
    },
    exitCodeList = {
      "0:Every message arrived unchanged.",
      "1:The exchange failed.",
      "2:The command line is wrong, or a file cannot be read or written."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  smbdirect run --credits 2 --trace out",
      "  smbdirect run --fabric iwarp --trace out --capture out/run.pcapng"
    })
public final class RunCommand extends Subcommand {
  static final String INITIATOR_TRACE = "initiator.jsonl";
  static final String LISTENER_TRACE = "listener.jsonl";

  private static final int MAX_MESSAGES = 1_000_000;

  @Option(
      names = "--fabric",
      paramLabel = "NAME",
      description =
          "What carries the messages: sim is a simulated network (the default), iwarp is RDMA"
              + " in software over TCP, and verbs is an RDMA device.")
  private FabricName fabric = FabricName.SIM;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description =
          "The seed for the messages' sizes and contents, and on sim for the order of events"
              + " (default: ${DEFAULT-VALUE}).")
  private long seed = 1;

  @Mixin private SettingsOptions options = new SettingsOptions();

  @Option(
      names = "--messages",
      paramLabel = "N",
      description = "How many messages each end sends (default: ${DEFAULT-VALUE}).")
  private int messages = 100;

  @Option(
      names = "--address",
      paramLabel = "HOST",
      description =
          "The local address to use (default: loopback, or on verbs the first that has an RDMA"
              + " device).")
  private @Nullable String address;

  @Option(names = "--capture", paramLabel = "FILE", description = OpenFabric.CAPTURE_HELP)
  private @Nullable Path capture;

  @Option(
      names = "--trace",
      required = true,
      paramLabel = "DIR",
      description = "Write initiator.jsonl and listener.jsonl into DIR.")
  private Path trace = Path.of("");

  @Override
  public Integer call() throws IOException {
    return stoppable(this::run);
  }

  private int run() throws IOException, InterruptedException {
    Settings settings = options.settings();
    if (messages < 0 || messages > MAX_MESSAGES) {
      throw new IllegalArgumentException(
          "--messages is " + messages + ", outside 0 to " + MAX_MESSAGES);
    }
    OpenFabric.requireCapturable(fabric, capture);
    if (fabric == FabricName.SIM) {
      refuse("with --fabric sim, which has no network", "--address");
      return simulated(settings);
    }
    try (OpenFabric open = OpenFabric.of(fabric, capture, IwarpFabric.create());
        OutputStream initiator = traceFile(INITIATOR_TRACE);
        OutputStream listener = traceFile(LISTENER_TRACE)) {
      TraceSink files = role -> role.equals("initiator") ? initiator : listener;
      return real(open.transport(settings, null).tracing(once(files)));
    }
  }

  /** A file takes one connection, though a stranger may call our listener too. */
  private static TraceSink once(TraceSink files) {
    Set<String> taken = ConcurrentHashMap.newKeySet();
    return role -> taken.add(role) ? files.open(role) : OutputStream.nullOutputStream();
  }

  private OutputStream traceFile(String name) throws IOException {
    return OutputFile.open(Files.createDirectories(trace).resolve(name));
  }

  private int simulated(Settings settings) throws IOException, InterruptedException {
    Scenario scenario = Scenario.plain(seed, settings, messages);
    Outcome outcome;
    try (OutputStream initiator = traceFile(INITIATOR_TRACE)) {
      outcome = Simulation.run(scenario, initiator, traceFile(LISTENER_TRACE));
    }
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (!outcome.complete()) {
      terminal().tell("smbdirect: the run failed: " + outcome);
      return Exit.UNEXPECTED;
    }
    return succeeded(outcome.initiator().bytesReceived() + outcome.listener().bytesReceived());
  }

  private int real(SmbDirect transport) throws IOException, InterruptedException {
    MessageExchange exchange = new MessageExchange(transport, seed, messages);
    String local = address == null && fabric == FabricName.IWARP ? "0" : address;
    try (Listener listener =
        local == null
            ? exchange.listenAnywhere()
            : transport.listen(Addresses.parse(local, Addresses.LOOPBACK, 0))) {
      try {
        return succeeded(exchange.run(listener));
      } catch (IOException e) {
        complain("the run failed: " + e.getMessage(), e);
        return Exit.UNEXPECTED;
      }
    }
  }

  private int succeeded(long bytes) {
    String traces = trace.resolve(INITIATOR_TRACE) + " " + trace.resolve(LISTENER_TRACE);
    print(
        "Each end sent %s on %s with %s; %s arrived unchanged."
            .formatted(
                Text.count(messages, "message"),
                fabric,
                Text.count(options.settings().receiveCreditMax(), "credit"),
                Text.count(bytes, "byte")),
        "Traces: " + Text.printable(traces));
    return Exit.EXPECTED;
  }
}
