package io.github.smbdirect.verbs.internal;

import io.github.smbdirect.internal.support.EventLoop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** An event loop on epoll. It tells each time that something new can be read, and not again. */
public final class DescriptorLoop extends EventLoop {
  public static final Group<DescriptorLoop> ALL = new Group<>("verbs", DescriptorLoop::new);

  private static final int BATCH = 64;

  /** The links of a device share the descriptor of its events. */
  private final Map<Integer, List<Runnable>> handlers = new ConcurrentHashMap<>();

  private final MemorySegment events = Struct.EPOLL_EVENT.allocateArray(Arena.ofAuto(), BATCH);
  private final MemorySegment count = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG);
  private final int epoll = Function.EPOLL_CREATE1.number(Constants.EPOLL_CLOEXEC);
  private int bell = -1;
  private boolean closed;

  private DescriptorLoop() throws IOException {
    try {
      bell = Function.EVENTFD.number(0, Constants.EFD_CLOEXEC | Constants.EFD_NONBLOCK);
      control(Constants.EPOLL_CTL_ADD, bell);
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  public synchronized void add(int descriptor, Runnable handler) throws IOException {
    if (!handlers.containsKey(descriptor)) {
      control(Constants.EPOLL_CTL_ADD, descriptor);
    }
    handlers.computeIfAbsent(descriptor, _ -> new CopyOnWriteArrayList<>()).add(handler);
  }

  /** Must precede the descriptor's end. Does nothing if it was not added. */
  public synchronized void remove(int descriptor, Runnable handler) throws IOException {
    List<Runnable> all = handlers.get(descriptor);
    if (all != null && all.remove(handler) && all.isEmpty()) {
      handlers.remove(descriptor);
      control(Constants.EPOLL_CTL_DEL, descriptor);
    }
  }

  @Override
  protected void select(boolean wait) throws IOException {
    Native.Result result = Function.EPOLL_WAIT.call(epoll, events.address(), BATCH, wait ? -1 : 0);
    if ((int) result.value() < 0 && result.errno() != Constants.EINTR) {
      throw new ErrnoException(Function.EPOLL_WAIT.symbol(), result.errno());
    }
    for (int i = 0; i < (int) result.value(); i++) {
      int descriptor = Member.EPOLL_FD.getInt(Struct.EPOLL_EVENT.element(events, i));
      if (descriptor == bell) {
        var _ = Function.EVENTFD_READ.call(bell, count.address());
      }
      handlers.getOrDefault(descriptor, List.of()).forEach(Runnable::run);
    }
  }

  @Override
  protected synchronized void wakeUp() {
    try {
      // Once closed, the descriptor's number may belong to another file.
      if (!closed) {
        Function.EVENTFD_WRITE.run(bell, 1);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected synchronized void close() {
    closed = true;
    try {
      var _ = Function.CLOSE.call(bell);
      var _ = Function.CLOSE.call(epoll);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void control(int operation, int descriptor) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment event = Struct.EPOLL_EVENT.allocate(arena);
      Member.EPOLL_EVENTS.set(event, Constants.EPOLLIN | Constants.EPOLLET);
      Member.EPOLL_FD.set(event, descriptor);
      Function.EPOLL_CTL.run(epoll, operation, descriptor, event.address());
    }
  }
}
