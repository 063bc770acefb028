package io.github.smbdirect.iwarp;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.internal.support.Alarm;
import io.github.smbdirect.internal.support.EventLoop;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** An event loop for sockets, and the buffers that its links share. */
final class SocketLoop extends EventLoop {
  static final Group<SocketLoop> ALL = new Group<>("iwarp", SocketLoop::new);

  private static final long LINGER_NANOS = Duration.ofSeconds(5).toNanos();
  private static final int MAX_LINGERING = 128;
  private static final int MAX_SPARES = 8;

  private final Selector selector = Selector.open();
  private final Deque<SocketBuffer> spares = new ArrayDeque<>();
  private int lingering;

  private SocketLoop() throws IOException {}

  /** The key's attachment is what runs when the socket is ready. */
  SelectionKey register(SocketChannel channel, Runnable handler) throws IOException {
    return channel.register(selector, 0, handler);
  }

  /** Returns an empty buffer. Beyond its position it holds what other links left there. */
  synchronized SocketBuffer borrow() {
    return spares.isEmpty() ? new SocketBuffer() : spares.pop();
  }

  synchronized void giveBack(SocketBuffer buffer) {
    if (spares.size() < MAX_SPARES) {
      buffer.bytes.clear();
      spares.push(buffer);
    } else {
      buffer.free();
    }
  }

  /** Closes a link's socket, and gives up its place. The descriptor goes with the next select. */
  void leave(SocketChannel channel) {
    Sockets.close(channel);
    lookAgain();
    ALL.leave(this);
  }

  /**
   * Like {@link #leave}, once the peer has closed too. Closing at once would answer its next bytes
   * with a reset, and lose what is unsent.
   */
  void linger(SelectionKey key) {
    execute(new Lingering(key)::begin);
  }

  @Override
  protected void select(boolean wait) throws IOException {
    var _ = wait ? selector.select(SocketLoop::handle) : selector.selectNow(SocketLoop::handle);
  }

  private static void handle(SelectionKey key) {
    ((Runnable) requireNonNull(key.attachment())).run();
  }

  @Override
  protected void wakeUp() {
    selector.wakeup();
  }

  @Override
  protected synchronized void close() {
    Sockets.close(selector);
    spares.forEach(SocketBuffer::free);
    spares.clear();
  }

  private final class Lingering implements Runnable {
    private final SelectionKey key;
    private final SocketChannel channel;
    private final Alarm alarm = new Alarm(() -> execute(this::end));

    Lingering(SelectionKey key) {
      this.key = key;
      channel = (SocketChannel) key.channel();
    }

    void begin() {
      if (++lingering > MAX_LINGERING) {
        end();
      } else {
        key.interestOps(SelectionKey.OP_READ).attach(this);
        alarm.within(LINGER_NANOS);
      }
    }

    @Override
    public void run() {
      SocketBuffer scrap = borrow();
      try {
        if (channel.read(scrap.bytes) < 0) {
          end();
        }
      } catch (IOException _) {
        end();
      } finally {
        giveBack(scrap);
      }
    }

    private void end() {
      if (channel.isOpen()) {
        lingering--;
        alarm.cancel();
        leave(channel);
      }
    }
  }
}
