package io.github.smbdirect.internal.check;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Has TLC run while the caller does something else. Closing stops what is unfinished. */
public final class Meanwhile<T> implements AutoCloseable {
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final Future<T> result;

  public Meanwhile(Callable<T> work) {
    result = thread.submit(work);
  }

  /** Waits for the result, and throws what the work threw. */
  public T get() throws IOException, InterruptedException {
    try {
      return result.get();
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case IOException failure -> throw failure;
        case RuntimeException failure -> throw failure;
        case null, default -> throw new IOException("cannot run TLC: " + e.getCause(), e);
      }
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    thread.close();
  }
}
