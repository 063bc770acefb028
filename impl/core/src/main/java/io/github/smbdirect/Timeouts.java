package io.github.smbdirect;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

/** The time-outs of blocking calls. One of zero or less does not wait. */
final class Timeouts {
  static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

  private Timeouts() {}

  static long nanos(Duration timeout) {
    return Math.max(0, NANOSECONDS.convert(timeout));
  }

  static SocketTimeoutException passed(String what, long nanos) {
    return new SocketTimeoutException(
        what + " timed out after " + NANOSECONDS.toMillis(nanos) + " ms");
  }
}
