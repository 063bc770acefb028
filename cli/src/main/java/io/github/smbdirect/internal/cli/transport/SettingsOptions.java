package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.Settings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The settings that the command line can change. */
final class SettingsOptions {
  private static final int MAX_CREDITS = 65535;

  @Option(
      names = "--credits",
      paramLabel = "N",
      description =
          "How many credits to ask for, and the most to grant. A credit lets its holder send"
              + " one message (default: ${DEFAULT-VALUE}).")
  private int credits = Settings.defaults().receiveCreditMax();

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description =
          "How long to wait for negotiation, for the answer to a keepalive, and for closing."
              + " Raise it on a slow machine.")
  private @Nullable Integer timeout;

  @Option(
      names = "--overlook-empty-in-train",
      negatable = true,
      defaultValue = "true",
      fallbackValue = "true",
      description =
          "Accept an empty message between two fragments, as Linux before 7.0 sends. This is on"
              + " by default. With --no-, disconnect, as MS-SMBD says.")
  private boolean overlookEmptyInTrain = true;

  Settings settings() {
    if (credits < 1 || credits > MAX_CREDITS) {
      throw new IllegalArgumentException(
          "--credits is " + credits + ", outside 1 to " + MAX_CREDITS);
    }
    if (timeout != null && timeout < 1) {
      throw new IllegalArgumentException("--timeout is " + timeout + ", below 1");
    }
    Settings.Builder settings =
        Settings.builder().credits(credits).overlookEmptyInTrain(overlookEmptyInTrain);
    if (timeout != null) {
      Duration patience = Duration.ofSeconds(timeout);
      settings.negotiationTimeout(patience).replyTimeout(patience).lingerTimeout(patience);
    }
    return settings.build();
  }
}
