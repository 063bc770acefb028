package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.TraceSink;
import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.iwarp.Capture;
import io.github.smbdirect.iwarp.IwarpFabric;
import io.github.smbdirect.verbs.VerbsFabric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A fabric that can reach another process, and its capture. Close it after its connections. */
public record OpenFabric(Fabric fabric, @Nullable Capture capture) implements AutoCloseable {
  static final String CAPTURE_HELP =
      "On iwarp, write all traffic to this pcapng file. It includes the payload.";

  static OpenFabric of(FabricName name, @Nullable Path file, IwarpFabric iwarp) throws IOException {
    requireCapturable(name, file);
    return switch (name) {
      case IWARP -> file == null ? new OpenFabric(iwarp, null) : capturing(iwarp, file);
      case VERBS -> new OpenFabric(VerbsFabric.open(), null);
      case SIM ->
          throw new IllegalArgumentException(
              "the sim fabric exists within one process only; try 'smbdirect run'");
    };
  }

  static void requireCapturable(FabricName name, @Nullable Path file) {
    if (file != null && name != FabricName.IWARP) {
      throw new IllegalArgumentException(
          "--capture needs --fabric iwarp"
              + (name == FabricName.VERBS ? "; record verbs with tcpdump" : ""));
    }
  }

  private static OpenFabric capturing(IwarpFabric iwarp, Path file) throws IOException {
    Path directory = file.toAbsolutePath().getParent();
    if (directory != null && !Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
    Capture capture = Capture.toFile(file);
    return new OpenFabric(iwarp.capturing(capture), capture);
  }

  /** Returns SMB Direct on this fabric, with traces if there is a directory for them. */
  SmbDirect transport(Settings settings, @Nullable Path traces) throws IOException {
    SmbDirect transport = SmbDirect.on(fabric).with(settings);
    return traces == null
        ? transport
        : transport.tracing(TraceSink.directory(Files.createDirectories(traces)));
  }

  @Override
  public void close() throws IOException {
    if (capture != null) {
      capture.close();
    }
  }
}
