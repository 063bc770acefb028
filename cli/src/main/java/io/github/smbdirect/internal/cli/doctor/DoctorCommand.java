package io.github.smbdirect.internal.cli.doctor;

import io.github.smbdirect.internal.cli.doctor.Check.Need;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.ReportingCommand;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = {
      "Tell what this machine lacks for these tools or for SMB Direct, and how to get it.",
      "%nIt looks at Java, the RDMA libraries and devices, the limit on locked memory, the"
          + " kernel's options and ksmbd's settings. It changes nothing.%n"
    },
    exitCodeList = {
      "0:The tools are ready.",
      "1:Something that the tools need is missing.",
      "2:The command line is wrong."
    })
public final class DoctorCommand extends ReportingCommand {
  @Option(
      names = "--verbs",
      description =
          "Also exit 1 if --fabric verbs, which needs an RDMA device, would not work here.")
  private boolean verbs;

  @Override
  public Integer call() throws IOException {
    DoctorReport diagnosis = Doctor.examine(new Machine());
    report(diagnosis::json, diagnosis::lines);
    boolean ready = diagnosis.meets(Need.TOOLS) && (!verbs || diagnosis.meets(Need.VERBS));
    return ready ? Exit.EXPECTED : Exit.UNEXPECTED;
  }
}
