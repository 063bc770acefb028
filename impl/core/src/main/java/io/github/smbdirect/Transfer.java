package io.github.smbdirect;

import java.io.IOException;
import java.time.Duration;

/**
 * An RDMA Read or Write that has been started. It goes on without any thread of the program. Leave
 * its memory alone until it is done or closed.
 */
public final class Transfer implements AutoCloseable {
  final io.github.smbdirect.internal.engine.Transfer work;
  final long number;

  /** Set once every byte has moved and the memory is released. The session's lock guards it. */
  boolean succeeded;

  private final Session session;
  private boolean withdrawn;

  Transfer(Session session, io.github.smbdirect.internal.engine.Transfer work, long number) {
    this.session = session;
    this.work = work;
    this.number = number;
  }

  /** Like {@link #await(Duration)}, with no time-out. */
  public void await() throws IOException, InterruptedException {
    await(Timeouts.FOREVER);
  }

  /**
   * Waits until every byte has moved. After a time-out or an interrupt the transfer goes on.
   *
   * @throws IOException if the connection ended first, or the transfer was closed before it began
   */
  public void await(Duration timeout) throws IOException, InterruptedException {
    try (var _ = session.enterInterruptibly()) {
      session.await(timeout, what(), this::settled);
      if (!succeeded) {
        throw withdrawn
            ? new IOException(what() + " was closed before it began")
            : session.failure();
      }
    }
  }

  /** Tells whether the device has let go of the memory. {@link #await} then gives the outcome. */
  public boolean isDone() {
    try (var _ = session.enter()) {
      return settled();
    }
  }

  /**
   * Returns once the device has let go of the memory. A transfer that has not begun is dropped. One
   * that is under way can be stopped only by ending the connection, and this does so.
   */
  @Override
  public void close() {
    try (var _ = session.enter()) {
      if (settled()) {
        return;
      }
      withdrawn = session.rdma.withdraw(this);
      if (withdrawn) {
        session.advance();
      } else {
        session.abort("the connection was ended to stop " + what() + " that its caller gave up");
        session.awaitOver();
      }
    }
  }

  private boolean settled() {
    return succeeded || withdrawn || session.isOver();
  }

  private String what() {
    return work.isRead() ? "an RDMA Read" : "an RDMA Write";
  }
}
