package io.github.smbdirect.internal.cli;

import io.github.smbdirect.internal.cli.doctor.DoctorCommand;
import io.github.smbdirect.internal.cli.evidence.CompareCommand;
import io.github.smbdirect.internal.cli.evidence.LimitsCommand;
import io.github.smbdirect.internal.cli.evidence.ValidateCommand;
import io.github.smbdirect.internal.cli.explore.ExploreCommand;
import io.github.smbdirect.internal.cli.learn.LearnCommand;
import io.github.smbdirect.internal.cli.model.CheckCommand;
import io.github.smbdirect.internal.cli.model.ProveCommand;
import io.github.smbdirect.internal.cli.probe.ProbeCommand;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.cli.shared.Terminal;
import io.github.smbdirect.internal.cli.transport.ConnectCommand;
import io.github.smbdirect.internal.cli.transport.DemoCommand;
import io.github.smbdirect.internal.cli.transport.GatewayCommand;
import io.github.smbdirect.internal.cli.transport.ListenCommand;
import io.github.smbdirect.internal.cli.transport.RunCommand;
import io.github.smbdirect.internal.tla.source.SpecException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code smbdirect} command. */
@Command(
    name = "smbdirect",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    abbreviateSynopsis = true,
    description = {
      "Tools for SMB Direct (MS-SMBD), which carries SMB over remote direct memory access"
          + " (RDMA). They explain captures and kernel logs, test implementations, and check the"
          + " protocol's specification.",
      "%nIf a mount hangs, start with validate. If the protocol is new to you, start with"
          + " learn. Each command explains itself with --help.%n"
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:All came out as expected.",
      "1:A rule is broken, or a result is not the expected one.",
      "2:The command line is wrong, or a file cannot be read or written.",
      "3:The result is inconclusive."
    })
public final class Main implements Subcommand.Parent {
  private static final List<Class<? extends Subcommand>> SUBCOMMANDS =
      List.of(
          ValidateCommand.class,
          CompareCommand.class,
          LimitsCommand.class,
          DoctorCommand.class,
          LearnCommand.class,
          DemoCommand.class,
          CheckCommand.class,
          ProveCommand.class,
          ProbeCommand.class,
          ExploreCommand.class,
          GatewayCommand.class,
          RunCommand.class,
          ListenCommand.class,
          ConnectCommand.class);

  private final Terminal terminal;

  private Main(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Terminal terminal() {
    return terminal;
  }

  public static void main(String[] arguments) {
    WarningLog.install();
    // Or picocli searches every jar for Groovy.
    System.setProperty("picocli.disable.closures", "true");
    System.exit(run(standardStreams(), arguments));
  }

  /** Returns the commands and their options, from which man pages and completion are made. */
  public static CommandLine commands() {
    return commands(standardStreams(), "");
  }

  /** If {@code first} names a command, the others are left out: reading each takes picocli long. */
  private static CommandLine commands(Terminal terminal, String first) {
    List<Class<? extends Subcommand>> named =
        SUBCOMMANDS.stream()
            .filter(type -> type.getAnnotation(Command.class).name().equals(first))
            .toList();
    CommandLine command = new CommandLine(new Main(terminal));
    String version = Main.class.getPackage().getImplementationVersion();
    command.getCommandSpec().version("smbdirect " + (version == null ? "(unpackaged)" : version));
    for (Class<? extends Subcommand> type : named.isEmpty() ? SUBCOMMANDS : named) {
      // Given a bare class, picocli would not apply the command's model transformer.
      command.addSubcommand(new CommandLine(type));
    }
    return command;
  }

  private static Terminal standardStreams() {
    return new Terminal(System.in, System.out, System.err, Terminal.isTerminal(0));
  }

  static int run(Terminal terminal, String... arguments) {
    int exit = execute(terminal, arguments);
    return exit == Exit.BAD_INPUT && List.of(arguments).contains(ValidateCommand.BISECT)
        ? Exit.SKIP
        : exit;
  }

  private static int execute(Terminal terminal, String... arguments) {
    CommandLine command = commands(terminal, arguments.length == 0 ? "" : arguments[0]);
    command.setOut(new PrintWriter(terminal.out(), true, StandardCharsets.UTF_8));
    command.setErr(new PrintWriter(terminal.err(), true, StandardCharsets.UTF_8));
    command.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    command.setParameterExceptionHandler((e, _) -> {
      String name = e.getCommandLine().getCommandSpec().qualifiedName();
      terminal.tell("smbdirect: " + e.getMessage() + "\nSee '" + name + " --help'.");
      return Exit.BAD_INPUT;
    });
    command.setExecutionExceptionHandler((e, _, _) -> fail(terminal, e));
    if (arguments.length == 0) {
      command.usage(command.getErr());
      return Exit.BAD_INPUT;
    }
    try {
      return command.execute(arguments);
    } catch (Error e) {
      return fail(terminal, e);
    }
  }

  /** Never exit 1: a crash must not read as a violation. */
  private static int fail(Terminal terminal, Throwable failure) {
    switch (failure) {
      case IOException e -> terminal.tell("smbdirect: " + Subcommand.describe(e));
      case SpecException _, IllegalArgumentException _ ->
          terminal.tell("smbdirect: " + failure.getMessage());
      case OutOfMemoryError _ ->
          terminal.tell(
              "smbdirect: out of memory, with a heap of %d MB. Allow more, as with JAVA_OPTS=-Xmx4g, or give a smaller input."
                  .formatted(Runtime.getRuntime().maxMemory() >> 20));
      default -> {
        terminal.tell("smbdirect: internal error; please report it.");
        failure.printStackTrace(terminal.err());
      }
    }
    return Exit.BAD_INPUT;
  }
}
