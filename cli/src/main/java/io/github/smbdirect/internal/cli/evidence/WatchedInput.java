package io.github.smbdirect.internal.cli.evidence;

import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.Spool;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.commons.compress.utils.BoundedSeekableByteChannelInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An input whose progress another thread can see. Of a pipe it can also keep the start in a
 * temporary file without a name, to be read again while the pipe is still open.
 */
final class WatchedInput extends FilterInputStream {
  static final long MAX_KEPT = 256L << 20;

  final String name;

  /** The file's size, or 0 for a pipe. */
  final long size;

  private volatile @Nullable FileChannel copy;
  private volatile long count;
  private volatile long waitedNanos;
  private volatile long waitingSince;
  private volatile boolean waiting;
  private volatile boolean ended;

  WatchedInput(String name, InputStream in, long size, boolean judgedEarly) {
    super(in);
    this.name = name;
    this.size = size;
    try {
      copy = size > 0 || !judgedEarly ? null : Spool.scratch();
    } catch (IOException _) {
      // With no room for a copy, all findings come at the end.
    }
  }

  Source source() throws IOException {
    if (isPipe() || !(in instanceof FileInputStream file)) {
      return Source.of(name, this);
    }
    return Source.of(
        name,
        this,
        () -> {
          Source.rewound(file);
          count = 0;
          return this;
        });
  }

  boolean isPipe() {
    return size == 0;
  }

  boolean ended() {
    return ended;
  }

  long count() {
    return count;
  }

  /** Returns how long the reader has spent waiting for input in all. */
  long waitedNanos() {
    return waitedNanos + (waiting ? System.nanoTime() - waitingSince : 0);
  }

  /** Returns what has been read so far, or null if that is not kept. */
  @Nullable InputStream soFar() {
    FileChannel file = copy;
    return file == null ? null : new BoundedSeekableByteChannelInputStream(0, count, file);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  @SuppressWarnings("NonAtomicVolatileUpdate") // One thread reads.
  public int read(byte[] bytes, int offset, int length) throws IOException {
    waitingSince = System.nanoTime();
    waiting = true;
    int read = in.read(bytes, offset, length);
    waiting = false;
    waitedNanos += System.nanoTime() - waitingSince;
    if (read > 0) {
      keep(ByteBuffer.wrap(bytes, offset, read));
      count += read;
    }
    ended = read < 0;
    return read;
  }

  @Override
  public void close() throws IOException {
    dropCopy();
    super.close();
  }

  private void keep(ByteBuffer bytes) throws IOException {
    FileChannel file = copy;
    try {
      while (file != null && bytes.hasRemaining() && count < MAX_KEPT) {
        // A reader of the copy moves the channel's own position.
        file.write(bytes, file.size());
      }
    } catch (IOException _) {
      // The disk is full, and the evidence itself is not affected.
    }
    if (bytes.hasRemaining()) {
      dropCopy();
    }
  }

  private void dropCopy() throws IOException {
    FileChannel file = copy;
    copy = null;
    if (file != null) {
      file.close();
    }
  }
}
