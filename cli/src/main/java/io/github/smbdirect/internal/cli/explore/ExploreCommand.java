package io.github.smbdirect.internal.cli.explore;

import io.github.smbdirect.fabric.Acceptor;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.Options;
import io.github.smbdirect.internal.cli.shared.ReportingCommand;
import io.github.smbdirect.internal.cli.shared.SpecOption;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.cli.transport.Addresses;
import io.github.smbdirect.internal.cli.transport.ConnectingOptions;
import io.github.smbdirect.internal.cli.transport.FabricName;
import io.github.smbdirect.internal.cli.transport.OpenFabric;
import io.github.smbdirect.internal.explore.Exploration;
import io.github.smbdirect.internal.explore.Explorer;
import io.github.smbdirect.internal.explore.FailedRun;
import io.github.smbdirect.internal.explore.OwnEngine;
import io.github.smbdirect.internal.explore.Remote;
import io.github.smbdirect.internal.explore.Rules;
import io.github.smbdirect.internal.explore.Selection;
import io.github.smbdirect.internal.explore.SmbClient;
import io.github.smbdirect.internal.explore.Symptom;
import io.github.smbdirect.internal.explore.Target;
import io.github.smbdirect.internal.explore.UpperLayer;
import io.github.smbdirect.internal.explore.UpperLayers;
import io.github.smbdirect.internal.pages.Rulebook;
import io.github.smbdirect.internal.support.Endpoints;
import io.github.smbdirect.internal.tla.RuleEngine;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "explore",
    description = {
      "Test an implementation against a random peer that keeps every rule.",
      "%nThe peer takes the rules to their limits: it grants few credits or late, sends"
          + " tiny fragments, and closes at any moment. Each run is one connection. A run fails if"
          + " the other end stalls, disconnects, loses data or breaks a rule, and is then cut down"
          + " to the moves that matter. Without HOST or --listen, this project's own"
          + " implementation is tested.",
      "%nUse it on your own test machines only: it may hang or crash a faulty"
          + " implementation.%n"
    },
    exitCodeList = {
      "0:No run failed.",
      "1:A run failed.",
      "2:The command line is wrong, or the other end cannot be reached.",
      "3:It was interrupted."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  smbdirect explore --runs 20",
      "  smbdirect explore 192.0.2.7 --allow last-credit",
      "  smbdirect explore --listen 192.0.2.2 --relay 127.0.0.1:445 --minutes 60"
    })
public final class ExploreCommand extends ReportingCommand {
  private static final double SHORTEST = 0.1;

  @Parameters(
      arity = "0..1",
      paramLabel = "HOST[:PORT]",
      description = "The server to test." + Addresses.PORT_HELP)
  private @Nullable String host;

  @Option(
      names = "--listen",
      paramLabel = "ADDRESS",
      description =
          "Test a client instead, and wait for it at this [HOST][:PORT]. It must connect once"
              + " for each run.")
  private @Nullable String listen;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description =
          "The seed of the first run, from which those of the others follow (default:"
              + " ${DEFAULT-VALUE}).")
  private long seed = 1;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "How many runs to make (default: ${DEFAULT-VALUE}).")
  private int runs = 200;

  @Option(
      names = "--minutes",
      paramLabel = "N",
      description = "Keep starting runs for this many minutes, instead of counting them.")
  private @Nullable Double minutes;

  @Option(
      names = "--moves",
      paramLabel = "LIST",
      description =
          "Play a failure again: make one run, with the --seed and the --moves that its report"
              + " gives.")
  private @Nullable String moves;

  @Option(
      names = "--upper",
      paramLabel = "NAME",
      description =
          "What the other end does with messages: smb2 answers as an SMB server, echo sends the"
              + " bytes back, and sink only takes them (default: smb2 with HOST, and sink with"
              + " --listen).")
  private @Nullable UpperLayers upper;

  @Option(
      names = "--relay",
      paramLabel = "HOST[:PORT]",
      description =
          "With --listen, test an SMB client by passing its requests over TCP to this SMB"
              + " server (default port: 445). The client must sign, and not encrypt.")
  private @Nullable String relay;

  @Option(
      names = "--allow",
      split = ",",
      paramLabel = "RULE",
      description =
          "Do not fail a run if the other end breaks this rule. Healthy Linux breaks"
              + " last-credit.")
  private List<String> allowed = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description =
          "How long to wait for a connection, a credit or a reply (default: ${DEFAULT-VALUE}).")
  private double patience = 12;

  @Option(
      names = "--idle",
      paramLabel = "SECONDS",
      description =
          "The peer's longest pause (default: ${DEFAULT-VALUE}). Go above the other end's idle"
              + " timer to test its keepalives.")
  private double idle = 0.3;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Write the report, page and capture of each failure into DIR (default: a new temporary"
              + " directory).")
  private @Nullable Path out;

  @Mixin private ConnectingOptions fabric = new ConnectingOptions();
  @Mixin private SpecOption spec = new SpecOption();

  private @Nullable Selection selection;

  @Override
  public Integer call() {
    if (host != null && listen != null) {
      throw new IllegalArgumentException("give HOST or --listen, not both");
    }
    if (runs < 1) {
      throw new IllegalArgumentException("--runs is " + runs + ", below 1");
    }
    if (minutes != null) {
      refuse("with --minutes", "--runs");
      if (!(minutes > 0)) {
        throw new IllegalArgumentException("--minutes must be above 0");
      }
    }
    if (listen == null) {
      refuse("without --listen", "--relay");
    }
    if (moves != null) {
      refuse("with --moves, which makes one run", "--runs", "--minutes");
      selection = Selection.parse(moves);
    }
    return stoppable(() -> {
      try {
        return host != null
            ? exploreListener(host)
            : listen != null ? exploreInitiator(listen) : exploreOwnEngine();
      } catch (InterruptedIOException _) {
        throw new InterruptedException();
      }
    });
  }

  private int exploreOwnEngine() throws IOException {
    refuse(
        "without HOST or --listen",
        "--upper",
        "--timeout",
        "--idle",
        "--capture",
        "--no-crc",
        "--mpa-revision");
    if (fabric.name() != FabricName.SIM) {
      refuse("without HOST or --listen, since our own engine is explored on sim", "--fabric");
    }
    return explore(new OwnEngine(), rules(), "our own engine on sim");
  }

  private int exploreListener(String text) throws IOException, InterruptedException {
    InetSocketAddress given = Addresses.tested(text);
    UpperLayers layer = upper == null ? UpperLayers.SMB2 : upper;
    Remote.Terms terms = terms(layer::start, false);
    Rules rules = rules();
    try (OpenFabric open = fabric.openToJudge()) {
      InetSocketAddress address = ConnectingOptions.withPort(given, text, open);
      String name = "the listener at " + Endpoints.show(address) + " on " + fabric.name();
      return exploreRemote(
          Remote.listenerAt(open.fabric(), address, terms), rules, name, describe(layer));
    }
  }

  private int exploreInitiator(String text) throws IOException {
    refuse("with --listen", "--mpa-revision");
    if (upper == UpperLayers.SMB2) {
      throw new IllegalArgumentException(
          "--upper smb2 is for a server, which does not call; give its HOST");
    }
    UpperLayers layer = upper == null ? UpperLayers.SINK : upper;
    InetSocketAddress server = server();
    Remote.Terms terms =
        server == null ? terms(layer::start, false) : terms(_ -> new SmbClient(server), true);
    InetSocketAddress local = fabric.parse(text);
    Rules rules = rules();
    try (OpenFabric open = fabric.openToListen(text);
        Acceptor acceptor = open.fabric().listen(local)) {
      String at = Endpoints.show(acceptor.localAddress());
      terminal().tell("listening at " + at);
      return exploreRemote(
          Remote.initiatorCalling(acceptor, terms),
          rules,
          "the initiator that calls " + at + " on " + fabric.name(),
          server == null ? describe(layer) : "a client of " + Endpoints.show(server));
    }
  }

  private @Nullable InetSocketAddress server() {
    if (relay == null) {
      return null;
    }
    refuse("with --relay", "--upper");
    return Addresses.server("--relay", relay);
  }

  private static String describe(UpperLayers layer) {
    return layer + (layer == UpperLayers.SINK ? ", so what it delivers is not judged" : "");
  }

  private int exploreRemote(Target target, Rules rules, String name, String upperLayer)
      throws IOException {
    try {
      return explore(target, rules, name + ", as " + upperLayer);
    } catch (ConnectException e) {
      throw new IOException("cannot reach " + name + ": " + e.getMessage(), e);
    }
  }

  private int explore(Target target, Rules rules, String name) throws IOException {
    var explorer = new Explorer(target, rules);
    Exploration result =
        selection == null
            ? explorer.explore(seed, more(), this::tellOf)
            : explorer.replay(seed, selection);
    var output = new ExploreOutput(result, name, seed, out);
    output.writeFiles(
        new FailurePage(new Rulebook(rules.spec(), spec.files()), Set.copyOf(allowed)));
    report(output::json, output::text);
    return result.failures().isEmpty() ? Exit.EXPECTED : Exit.UNEXPECTED;
  }

  private IntPredicate more() {
    if (minutes == null) {
      return made -> made < runs;
    }
    double nanos = minutes * Duration.ofMinutes(1).toNanos();
    long start = System.nanoTime();
    return made -> made == 0 || System.nanoTime() - start < nanos;
  }

  private void tellOf(FailedRun run) {
    Symptom symptom = run.symptom();
    terminal()
        .tell(
            "Seed "
                + run.seed()
                + " fails with "
                + symptom.name()
                + symptom.situation().words
                + ".");
  }

  /** The directory is made first, so that a bad path costs no run. */
  private Rules rules() throws IOException {
    var rules = new Rules(spec.load(RuleEngine.COMPILED), Set.copyOf(allowed));
    if (out != null && !Files.isDirectory(out)) {
      Files.createDirectories(out);
    }
    return rules;
  }

  private Remote.Terms terms(Function<Long, UpperLayer> upperLayer, boolean wilful) {
    return new Remote.Terms(
        upperLayer,
        Options.seconds("--timeout", patience, SHORTEST),
        Options.seconds("--idle", idle, SHORTEST),
        wilful);
  }
}
