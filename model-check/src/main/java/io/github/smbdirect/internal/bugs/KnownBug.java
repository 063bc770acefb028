package io.github.smbdirect.internal.bugs;

import org.jspecify.annotations.Nullable;

/** The bugs of {@code spec/bugs/} that evidence can point to. */
public enum KnownBug {
  B1,
  B3,
  B4,
  B5,
  B6,
  B7,
  B9,
  B10,
  B11,
  B12,
  B13,
  /** A short read is refused. */
  B14,
  /** No pool of memory registrations. */
  B15,
  /** The listener's backlog leaks places. */
  B16,
  /** Too many SGEs in one Send of the server's. The client's like is B10. */
  B17,
  B18,
  B19,
  B20,
  B21,
  B22,
  B23,
  B24,
  B27,
  B29,
  B31,
  B32,
  B33,
  B34,
  H1,
  H2;

  @SuppressWarnings("ImmutableEnumChecker") // Read when first cited, since most reports cite none.
  private @Nullable String citation;

  @SuppressWarnings("ImmutableEnumChecker") // Likewise.
  private @Nullable KernelRange range;

  public KernelRange range() {
    if (range == null) {
      range = BugFiles.BUNDLED.range(name());
    }
    return range;
  }

  /** Returns the name of the rule that it breaks, or the empty string. */
  public String rule() {
    return BugFiles.BUNDLED.field(name(), "rule");
  }

  /** See {@link BugFiles#named}. */
  public String named() {
    return BugFiles.BUNDLED.named(name());
  }

  /** Returns which kernels have it, and its fix. Our own finds have none that can be cited. */
  public String whereabouts() {
    String status = BugFiles.BUNDLED.field(name(), "status");
    return "in " + range() + (status.isEmpty() ? "" : "; " + status);
  }

  @Override
  public String toString() {
    if (citation == null) {
      citation = "%s (%s; %s)".formatted(name(), BugFiles.BUNDLED.summary(name()), whereabouts());
    }
    return citation;
  }
}
