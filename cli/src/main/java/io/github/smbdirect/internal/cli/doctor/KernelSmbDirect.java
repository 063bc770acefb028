package io.github.smbdirect.internal.cli.doctor;

import static io.github.smbdirect.internal.cli.doctor.Check.Need.KERNEL;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Checks what cifs.ko and ksmbd need before they use RDMA. See docs/guides/rdma-not-used.md. */
final class KernelSmbDirect {
  private static final String CLIENT = "CONFIG_CIFS_SMB_DIRECT";
  private static final String SERVER = "CONFIG_SMB_SERVER_SMBDIRECT";
  private static final String MULTICHANNEL = "server multi channel support";

  /** Older ksmbd-tools call the file smb.conf. */
  private static final List<String> KSMBD_FILES =
      List.of(
          "etc/ksmbd/ksmbd.conf",
          "usr/local/etc/ksmbd/ksmbd.conf",
          "etc/ksmbd/smb.conf",
          "usr/local/etc/ksmbd/smb.conf");

  private final Machine machine;

  KernelSmbDirect(Machine machine) {
    this.machine = machine;
  }

  List<Check> checks() {
    Optional<String> ksmbdFile =
        KSMBD_FILES.stream().filter(file -> Files.exists(machine.root().resolve(file))).findFirst();
    List<String> options = options();
    // A machine needs only the half that it uses.
    boolean serves = ksmbdFile.isPresent() || !machine.list("sys/module/ksmbd").isEmpty();
    List<Check> checks = new ArrayList<>();
    checks.add(option("cifs", CLIENT, options, !serves));
    checks.add(option("ksmbd", SERVER, options, serves));
    checks.add(multichannel(ksmbdFile));
    checks.addAll(new Interfaces(machine).checks());
    return checks;
  }

  /** Returns the running kernel's configuration, or nothing. */
  private List<String> options() {
    try (var file = Files.newInputStream(machine.root().resolve("proc/config.gz"));
        var in = new GZIPInputStream(file)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    } catch (IOException _) {
      String release = machine.value("proc/sys/kernel/osrelease");
      return Stream.of("boot/config-%s", "lib/modules/%s/config", "lib/modules/%s/build/.config")
          .map(file -> machine.lines(file.formatted(release)))
          .filter(lines -> !lines.isEmpty())
          .findFirst()
          .orElse(List.of());
    }
  }

  private static Check option(String name, String option, List<String> options, boolean needed) {
    if (options.isEmpty()) {
      return Check.warning(
          name,
          KERNEL,
          "the kernel's configuration is neither in /proc/config.gz nor in /boot",
          "See that it has " + option + "=y.");
    }
    if (options.contains(option + "=y")) {
      return Check.ok(name, KERNEL, option + "=y");
    }
    String found = "the kernel was built without " + option;
    String advice =
        "So its %s has no SMB Direct. Use a kernel, or build the module, with that option."
            .formatted(name);
    return needed
        ? Check.missing(name, KERNEL, found, advice)
        : Check.warning(name, KERNEL, found, advice);
  }

  private Check multichannel(Optional<String> file) {
    String advice =
        "Without it ksmbd's Windows clients stay on TCP. Put \"%s = yes\" under [global] in ksmbd.conf, and restart ksmbd."
            .formatted(MULTICHANNEL);
    if (file.isEmpty()) {
      return Check.warning("channels", KERNEL, "there is no /" + KSMBD_FILES.getFirst(), advice);
    }
    String path = "/" + file.get();
    if (!Files.isReadable(machine.root().resolve(file.get()))) {
      return Check.warning("channels", KERNEL, "you may not read " + path, advice);
    }
    return isOn(machine.lines(file.get()))
        ? Check.ok("channels", KERNEL, "multichannel is on in " + path)
        : Check.warning("channels", KERNEL, "multichannel is off in " + path, advice);
  }

  private static boolean isOn(List<String> configuration) {
    boolean global = false;
    for (String whole : configuration) {
      String line = whole.replaceFirst("[;#].*", "").strip().toLowerCase(Locale.ROOT);
      if (line.startsWith("[")) {
        global = line.equals("[global]");
      } else if (global && line.startsWith(MULTICHANNEL)) {
        return line.matches(".*=\\s*(yes|1|true|enable).*");
      }
    }
    return false;
  }
}
