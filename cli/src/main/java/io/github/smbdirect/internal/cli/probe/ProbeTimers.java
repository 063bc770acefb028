package io.github.smbdirect.internal.cli.probe;

import io.github.smbdirect.internal.cli.shared.Options;
import io.github.smbdirect.internal.probe.Timing;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The times that {@code probe} goes by. */
final class ProbeTimers {
  private static final double SHORTEST = 0.1;
  private static final Duration INITIATOR_NEGOTIATION = Duration.ofMinutes(2);

  @Option(
      names = "--negotiation-timer",
      paramLabel = "SECONDS",
      description =
          "How long the other end waits for negotiation before it gives up (default: 5 for a"
              + " server, and 120 for a client).")
  private @Nullable Double negotiation;

  @Option(
      names = "--idle-timer",
      paramLabel = "SECONDS",
      description =
          "How long the other end lets a connection idle before it sends a keepalive (default:"
              + " ${DEFAULT-VALUE}).")
  private double keepalive = seconds(Timing.USUAL.keepalive());

  @Option(
      names = "--reply-timer",
      paramLabel = "SECONDS",
      description =
          "How long the other end waits for the answer to a keepalive (default:"
              + " ${DEFAULT-VALUE}).")
  private double reply = seconds(Timing.USUAL.reply());

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description =
          "How long to wait for a reply, a credit or an expected disconnect (default:"
              + " ${DEFAULT-VALUE}).")
  private double patience = seconds(Timing.USUAL.patience());

  @Option(
      names = "--pause",
      paramLabel = "SECONDS",
      description =
          "How long to wait between connecting and sending the Negotiate Request (default:"
              + " ${DEFAULT-VALUE}). Linux 6.12's siw can miss a prompt request on verbs; give 0.3"
              + " there.")
  private double pause = seconds(Timing.USUAL.pause());

  Timing timing(boolean ofInitiator) {
    Duration usual = ofInitiator ? INITIATOR_NEGOTIATION : Timing.USUAL.negotiation();
    return new Timing(
        negotiation == null ? usual : Options.seconds("--negotiation-timer", negotiation, SHORTEST),
        Options.seconds("--idle-timer", keepalive, SHORTEST),
        Options.seconds("--reply-timer", reply, SHORTEST),
        Options.seconds("--timeout", patience, SHORTEST),
        Options.seconds("--pause", pause, 0));
  }

  private static double seconds(Duration time) {
    return time.toMillis() / 1000.0;
  }
}
