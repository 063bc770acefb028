package io.github.smbdirect.verbs;

import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;

/** What the lab's guest tells its tests. */
final class Lab {
  /** Long enough for an emulated guest on busy cores. */
  static final Duration PATIENCE = Duration.ofSeconds(90);

  private Lab() {}

  static String provider() {
    return variable("LAB_PROVIDER");
  }

  static InetAddress address() {
    return InetAddress.ofLiteral(variable("LAB_ADDRESS"));
  }

  static InetAddress address6() {
    return InetAddress.ofLiteral(variable("LAB_ADDRESS6"));
  }

  /** Returns SMB Direct's port on the guest's device. */
  static int port() {
    return provider().equals("siw") ? 5445 : 445;
  }

  static Path launcher() {
    return Path.of(variable("LAB_CHECKOUT"), "smbdirect");
  }

  /** Returns the directory whose traces the host validates. */
  static Path traces() {
    return Path.of("/share/traces");
  }

  private static String variable(String name) {
    String value = System.getenv(name);
    if (value == null) {
      throw new IllegalStateException(name + " is not set: run this test with lab/run test");
    }
    return value;
  }
}
