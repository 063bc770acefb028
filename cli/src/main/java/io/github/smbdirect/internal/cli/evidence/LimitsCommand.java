package io.github.smbdirect.internal.cli.evidence;

import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.ReportingCommand;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.limits.Driver;
import io.github.smbdirect.internal.limits.Generation;
import io.github.smbdirect.internal.limits.Input;
import io.github.smbdirect.internal.limits.InputReader;
import io.github.smbdirect.internal.limits.Inputs;
import io.github.smbdirect.internal.limits.Limits;
import io.github.smbdirect.internal.limits.LimitsReport;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "limits",
    customSynopsis = "smbdirect limits --kernel VERSION [OPTIONS] [FILE]",
    sortOptions = false,
    modelTransformer = LimitsCommand.InputFlags.class,
    description = {
      "Tell whether an RDMA adapter's limits suit the SMB Direct code of Linux.",
      "%nIt computes the sizes of the queues, the credits for RDMA Reads and Writes, and"
          + " the longest message that can be received, as the kernel does. It warns of any that"
          + " will make a connection fail or hang. The values come from FILE, and an option"
          + " overrides them.%n"
    },
    exitCodeList = {
      "0:There is no warning, and everything could be checked.",
      "1:There is a warning.",
      "2:The command line is wrong, or a file cannot be read or written.",
      "3:There is no warning, but not everything could be checked."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  ibv_devinfo -v | smbdirect limits --kernel 6.12 -",
      "  smbdirect limits --kernel 7.1 --driver mlx5 --max-qp-wr 8192"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class LimitsCommand extends ReportingCommand {
  /** Before the inherited {@code --json} in the help, since picocli's usual order is -1. */
  private static final int FIRST = -2;

  @Spec private CommandSpec command;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The output of ibv_devinfo -v, or a kernel log. - is standard input.")
  private @Nullable String file;

  @Option(
      names = "--kernel",
      order = FIRST,
      required = true,
      paramLabel = "VERSION",
      description =
          "The version of Linux, as uname -r prints it. The names old (6.1 to 6.17), fixed"
              + " (7.0) and shared (7.1 and later) do too.")
  private String kernel;

  @Option(
      names = "--device",
      order = FIRST,
      paramLabel = "NAME",
      description = "The device to use, if FILE lists several.")
  private @Nullable String device;

  @Option(
      names = "--driver",
      order = FIRST,
      paramLabel = "NAME",
      description =
          "The adapter's driver, such as mlx5. It gives the usual values of the two limits that"
              + " ibv_devinfo does not print.")
  private @Nullable String driver;

  /** Gives each input its flag. */
  static final class InputFlags implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      for (Input input : Input.values()) {
        spec.addOption(
            OptionSpec.builder(input.flag())
                .type(String.class)
                .paramLabel("N")
                .description(input.meaning())
                .build());
      }
      return spec;
    }
  }

  @Override
  public Integer call() throws IOException {
    Generation generation = Generation.of(kernel);
    Inputs inputs = new Inputs();
    for (Input input : Input.values()) {
      String value = command.findOption(input.flag()).getValue();
      if (value != null) {
        inputs.flag(input, value);
      }
    }
    if (driver != null) {
      inputs.driver(Driver.named(driver));
    }
    if (file != null) {
      InputReader.read(terminal().open(List.of(file)).getFirst(), device, inputs);
    } else if (device != null) {
      throw new IllegalArgumentException("--device needs a FILE with the output of ibv_devinfo -v");
    }
    Limits limits = new Limits(generation, inputs);
    report(() -> LimitsReport.json(limits), () -> LimitsReport.lines(limits));
    if (!limits.warnings().isEmpty()) {
      return Exit.UNEXPECTED;
    }
    return limits.complete() ? Exit.EXPECTED : Exit.INCONCLUSIVE;
  }
}
