package io.github.smbdirect;

import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.Sender;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** The calls of {@link Connection} that put messages into the outbox. */
final class SendCalls {
  private final Session session;
  private final Engine engine;
  private final Sender sender;
  private final int largest;

  /** First come, first served, or small messages could keep a large one out for ever. */
  private final Queue<Thread> line = new ArrayDeque<>();

  /** What a sender with nothing ahead of it waits for. It is made once, to allocate nothing. */
  private final BooleanSupplier roomForFirst;

  private int firstLength;
  long bytesSent;

  SendCalls(Session session, int largest) {
    this.session = session;
    this.largest = largest;
    engine = session.engine;
    sender = engine.sender();
    roomForFirst = () -> engine.closing() || sender.hasRoomFor(firstLength);
  }

  void send(ByteBuffer message, long token, Duration timeout)
      throws IOException, InterruptedException {
    int length = checked(message.remaining());
    try (var _ = session.enterInterruptibly()) {
      awaitRoom(length, timeout);
      sender.queue(message, token);
      queued(length);
    }
  }

  void send(MessageParts message, Duration timeout) throws IOException, InterruptedException {
    int length = checked(message.length());
    try (var _ = session.enterInterruptibly()) {
      awaitRoom(length, timeout);
      message.queueIn(sender);
      queued(length);
    }
  }

  void flush(Duration timeout) throws IOException, InterruptedException {
    try (var _ = session.enterInterruptibly()) {
      long target = sender.queued();
      session.await(timeout, "flush", () -> sender.completed() >= target);
      if (sender.completed() < target) {
        throw session.failure();
      }
    }
  }

  private int checked(long length) {
    if (length == 0 || length > largest) {
      throw new IllegalArgumentException(
          "a message of %d bytes is outside 1 to the peer's MaxFragmentedSize of %d"
              .formatted(length, largest));
    }
    return (int) length;
  }

  private void queued(int length) {
    bytesSent += length;
    session.advance();
  }

  private void awaitRoom(int length, Duration timeout) throws IOException, InterruptedException {
    BooleanSupplier wish = roomForFirst;
    long transfers = session.rdma.started();
    if (!line.isEmpty() || !session.rdma.writesArePosted(transfers)) {
      Thread self = Thread.currentThread();
      wish =
          () ->
              engine.closing()
                  || (self.equals(line.peek())
                      && sender.hasRoomFor(length)
                      && session.rdma.writesArePosted(transfers));
    } else {
      firstLength = length;
    }
    line.add(Thread.currentThread());
    try {
      session.await(timeout, "send", wish);
    } finally {
      line.remove(Thread.currentThread());
      session.wakeWaiters();
    }
    if (!engine.open()) {
      throw session.failure();
    }
  }
}
