package io.github.smbdirect.internal.playground;

import java.util.Locale;

/** The two ends. Students know them as the client and the server. */
enum Side {
  INITIATOR,
  LISTENER;

  static Side named(String role) {
    return valueOf(role.toUpperCase(Locale.ROOT));
  }

  /** Returns its name in the specification. */
  String role() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns its place in the page's lists. */
  int index() {
    return this == INITIATOR ? 0 : 1;
  }

  String noun() {
    return this == INITIATOR ? "client" : "server";
  }

  Side peer() {
    return this == INITIATOR ? LISTENER : INITIATOR;
  }
}
