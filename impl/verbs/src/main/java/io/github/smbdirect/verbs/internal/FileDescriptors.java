package io.github.smbdirect.verbs.internal;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Waits for file descriptors. */
final class FileDescriptors {
  private FileDescriptors() {}

  /** Waits as DiSNI's calls do: in milliseconds, and for ever if those are negative. */
  static boolean isReadable(int descriptor, int timeoutMillis) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment entry = Struct.POLLFD.allocate(arena);
      Member.POLL_FD.set(entry, descriptor);
      Member.POLL_EVENTS.set(entry, Constants.POLLIN);
      Native.Result result = Function.POLL.call(entry.address(), 1, timeoutMillis);
      if ((int) result.value() < 0 && result.errno() != Constants.EINTR) {
        throw new ErrnoException(Function.POLL.symbol(), result.errno());
      }
      return Member.POLL_REVENTS.get(entry) != 0;
    }
  }
}
