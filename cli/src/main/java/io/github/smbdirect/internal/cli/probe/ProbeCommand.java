package io.github.smbdirect.internal.cli.probe;

import io.github.smbdirect.fabric.Acceptor;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.ReportingCommand;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.cli.transport.Addresses;
import io.github.smbdirect.internal.cli.transport.ConnectingOptions;
import io.github.smbdirect.internal.cli.transport.OpenFabric;
import io.github.smbdirect.internal.probe.Case;
import io.github.smbdirect.internal.probe.Cases;
import io.github.smbdirect.internal.probe.Credentials;
import io.github.smbdirect.internal.probe.JUnitReport;
import io.github.smbdirect.internal.probe.Probe;
import io.github.smbdirect.internal.probe.Report;
import io.github.smbdirect.internal.probe.Result;
import io.github.smbdirect.internal.probe.Target;
import io.github.smbdirect.internal.probe.Timing;
import io.github.smbdirect.internal.support.Endpoints;
import io.github.smbdirect.internal.support.OutputFile;
import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "probe",
    description = {
      "Test an SMB Direct server or client with a fixed set of cases.",
      "%nUse it on your own test machines only: some cases send malformed messages, which"
          + " may hang or crash a faulty implementation. Without --user, some cases are scaled"
          + " down and others do not run. The cases that wait for a timer take minutes.%n"
    },
    exitCodeList = {
      "0:Every chosen case ran, and none failed but an optional one.",
      "1:A case failed, or the other end stopped answering.",
      "2:The command line is wrong, the other end cannot be reached, or the log-on is"
          + " refused.",
      "3:No case failed, but some did not run."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  smbdirect probe --list",
      "  smbdirect probe 192.0.2.7 --skip timers",
      "  smbdirect probe 192.0.2.7 --user tester --share scratch --junit probe.xml"
    })
public final class ProbeCommand extends ReportingCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "HOST[:PORT]",
      description = "The server to test." + Addresses.PORT_HELP)
  private @Nullable String host;

  @Option(
      names = "--listen",
      paramLabel = "ADDRESS",
      description =
          "Test a client instead, and wait for it at this [HOST][:PORT]. Each step needs a new"
              + " connection, so have the client try to mount again and again.")
  private @Nullable String listen;

  @Option(names = "--list", description = "List the cases, and run none.")
  private boolean list;

  @Option(
      names = "--case",
      split = ",",
      paramLabel = "NAME",
      description =
          "Run only these cases, as --list names them, or these groups: negotiate, data,"
              + " credits, offload and timers.")
  private List<String> wanted = new ArrayList<>();

  @Option(
      names = "--skip",
      split = ",",
      paramLabel = "NAME",
      description = "Leave out these cases or groups.")
  private List<String> skipped = new ArrayList<>();

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the results as JUnit XML, for a CI system.")
  private @Nullable Path junit;

  @Mixin private ConnectingOptions fabric = new ConnectingOptions();
  @Mixin private ProbeAccount account = new ProbeAccount();
  @Mixin private ProbeTimers timers = new ProbeTimers();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Case> cases =
        Cases.select(listen == null ? Cases.forListener() : Cases.forInitiator(), wanted, skipped);
    if (list) {
      refuseAllBut("with --list", "--list", "--json", "--case", "--skip", "--listen");
      if (host != null) {
        throw new IllegalArgumentException("--list runs no case, so it takes no HOST");
      }
      report(() -> ProbeJson.list(cases), () -> ProbeOutput.list(cases));
      return Exit.EXPECTED;
    }
    return listen == null ? probeListener(cases) : probeInitiator(listen, cases);
  }

  private int probeListener(List<Case> cases) throws IOException {
    String text = Objects.requireNonNullElse(host, "");
    InetSocketAddress given = Addresses.tested(text);
    Timing timing = timers.timing(false);
    Credentials credentials = account.credentials(terminal());
    return stoppable(() -> {
      try (OpenFabric open = fabric.openToJudge()) {
        InetSocketAddress address = ConnectingOptions.withPort(given, text, open);
        return probe(new Target(open.fabric(), address, timing, credentials), cases);
      }
    });
  }

  private int probeInitiator(String text, List<Case> cases) {
    if (host != null) {
      throw new IllegalArgumentException("give HOST or --listen, not both");
    }
    refuse("with --listen", "--user", "--share", "--password-file", "--pause", "--mpa-revision");
    InetSocketAddress local = fabric.parse(text);
    Timing timing = timers.timing(true);
    return stoppable(() -> {
      try (OpenFabric open = fabric.openToListen(text);
          Acceptor acceptor = open.fabric().listen(local)) {
        terminal().tell("listening at " + Endpoints.show(acceptor.localAddress()));
        return probe(Target.initiatorCalling(open.fabric(), acceptor, timing), cases);
      }
    });
  }

  private int probe(Target target, List<Case> cases) throws IOException, InterruptedException {
    String listener = Endpoints.show(target.address());
    Report report;
    // Claimed first, so that a bad path costs no run.
    try (OutputStream xml =
        junit == null ? OutputStream.nullOutputStream() : OutputFile.open(junit)) {
      report = run(target, cases, xml);
      JUnitReport.write(report, listener, xml);
    }
    report(() -> ProbeJson.of(report, listener, target.name()), () -> ProbeOutput.summary(report));
    report.error().ifPresent(error -> terminal().tell("smbdirect: " + error));
    return Exit.of(ProbeOutput.verdict(report));
  }

  private Report run(Target target, List<Case> cases, OutputStream xml)
      throws IOException, InterruptedException {
    try {
      return Probe.run(target, cases, new Progress(target, xml));
    } catch (ConnectException e) {
      throw new IOException(
          "no SMB Direct %s at %s on %s: %s"
              .formatted(
                  listen == null ? "listener answers" : "initiator calls",
                  Endpoints.show(target.address()),
                  fabric.name(),
                  e.getMessage()),
          e);
    }
  }

  private final class Progress implements Probe.Progress {
    private final Target target;
    private final OutputStream xml;

    Progress(Target target, OutputStream xml) {
      this.target = target;
      this.xml = xml;
    }

    @Override
    public void finished(Result result) {
      try {
        // Empties the file, so that no earlier report passes for that of a run that was cut short.
        xml.write(new byte[0]);
      } catch (IOException _) {
        // Writing the report will fail too, and say so.
      }
      if (json) {
        terminal().tell(ProbeOutput.lines(result).getFirst());
      } else {
        terminal().print(ProbeOutput.lines(result));
      }
    }

    @Override
    public void waiting(int cases) {
      terminal()
          .tell(
              "Waiting for the "
                  + target.name()
                  + "'s timers in "
                  + Text.count(cases, "case")
                  + "...");
    }
  }
}
