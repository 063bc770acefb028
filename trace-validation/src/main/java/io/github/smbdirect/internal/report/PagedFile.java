package io.github.smbdirect.internal.report;

import io.github.smbdirect.internal.input.Spool;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * A temporary file for many small reads and writes, most of them near the ones before. What was
 * never written reads as zeros. It is not mapped, since a full disk would then be no IOException.
 */
final class PagedFile implements Closeable {
  private static final int PAGE_BYTES = 4096;

  private static final class Page {
    final ByteBuffer bytes = ByteBuffer.allocate(PAGE_BYTES);
    final long start;
    boolean changed;

    Page(long start) {
      this.start = start;
    }
  }

  private final FileChannel file = Spool.scratch();

  /** A page is held at its number, modulo the length. */
  private final Page[] held;

  PagedFile(int pagesHeld) throws IOException {
    held = new Page[pagesHeld];
  }

  ByteBuffer read(long at, int count) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(count);
    while (bytes.hasRemaining()) {
      bytes.put(part(at + bytes.position(), bytes.remaining(), false));
    }
    return bytes;
  }

  void write(long at, byte[] bytes) throws IOException {
    for (int done = 0; done < bytes.length; ) {
      ByteBuffer part = part(at + done, bytes.length - done, true);
      done += part.put(bytes, done, part.limit()).limit();
    }
  }

  /** Returns as many of these bytes as lie in one page. */
  private ByteBuffer part(long at, int count, boolean changes) throws IOException {
    int slot = (int) (at / PAGE_BYTES % held.length);
    int offset = (int) (at % PAGE_BYTES);
    Page page = held[slot];
    if (page == null || page.start != at - offset) {
      if (page != null && page.changed) {
        for (ByteBuffer rest = page.bytes.duplicate(); rest.hasRemaining(); ) {
          file.write(rest, page.start + rest.position());
        }
      }
      page = load(at - offset);
      held[slot] = page;
    }
    page.changed |= changes;
    return page.bytes.slice(offset, Math.min(count, PAGE_BYTES - offset));
  }

  private Page load(long start) throws IOException {
    var page = new Page(start);
    ByteBuffer rest = page.bytes.duplicate();
    for (int read = 0; read >= 0 && rest.hasRemaining(); ) {
      read = file.read(rest, start + rest.position());
    }
    return page;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
