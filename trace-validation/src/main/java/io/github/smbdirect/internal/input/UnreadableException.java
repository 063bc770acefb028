package io.github.smbdirect.internal.input;

import java.io.IOException;
import java.util.Objects;

/** A file holds nothing that can be judged. The message names the file and the cause. */
public final class UnreadableException extends IOException {
  /** A file is past a limit. This is unchecked, so that no reader takes it for damage. */
  public static final class OverLimit extends IllegalArgumentException {
    OverLimit(String file, String cause) {
      super(file + ": " + cause);
    }
  }

  private final String file;

  public UnreadableException(String file, String cause) {
    super(file + ": " + cause);
    this.file = file;
  }

  public String file() {
    return file;
  }

  /** Says why a file could not be read. The libraries meet damage with unchecked exceptions too. */
  static UnreadableException of(String file, Exception cause) {
    return switch (cause) {
      case OverLimit limit -> throw limit;
      case UnreadableException named -> named;
      default -> new UnreadableException(file, "cannot be read: " + reason(cause));
    };
  }

  /** The libraries give an early end of their input no message. */
  public static String reason(Exception cause) {
    return Objects.requireNonNullElse(cause.getMessage(), "it ends early");
  }
}
