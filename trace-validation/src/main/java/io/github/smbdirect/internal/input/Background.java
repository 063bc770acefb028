package io.github.smbdirect.internal.input;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** For the readers that share their work with another thread. */
public final class Background {
  private Background() {}

  /** Waits for work, and throws what it threw as if this thread had done it. */
  public static <T> T await(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    }
  }
}
