package io.github.smbdirect.internal.evidence.capture.file;

import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import io.github.smbdirect.internal.input.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A stream read in pieces. It knows the offset of the current record, for messages. */
final class FileInput {
  private final InputStream in;
  private byte[] buffer = new byte[1 << 17];
  private int start;
  private int end;
  private long offset;
  private long recordOffset;

  FileInput(InputStream in) {
    this.in = in;
  }

  /** Starts the next record, or returns false at the end of the file. */
  boolean nextRecord() throws DamagedCapture {
    recordOffset = offset;
    return has(1);
  }

  /** Returns the next bytes, which stay valid until the next call. */
  ByteBuffer take(int count, ByteOrder order) throws DamagedCapture {
    ByteBuffer bytes = peek(count, order);
    start += count;
    offset += count;
    return bytes;
  }

  /** Like {@link #take(int, ByteOrder)}, for what is read most often. */
  Bytes take(int count) throws DamagedCapture {
    require(count);
    start += count;
    offset += count;
    return new Bytes(buffer, start - count, count);
  }

  ByteBuffer peek(int count, ByteOrder order) throws DamagedCapture {
    require(count);
    return ByteBuffer.wrap(buffer).slice(start, count).order(order);
  }

  void skip(long count) throws DamagedCapture {
    for (long left = count; left > 0; left -= 1 << 16) {
      take((int) Math.min(left, 1 << 16), ByteOrder.BIG_ENDIAN);
    }
  }

  DamagedCapture damage(String cause) {
    return new DamagedCapture(recordOffset, cause);
  }

  private void require(int count) throws DamagedCapture {
    if (!has(count)) {
      throw damage("the file ends in mid-record");
    }
  }

  private boolean has(int count) throws DamagedCapture {
    return end - start >= count || fill(count);
  }

  private boolean fill(int count) throws DamagedCapture {
    byte[] target = count > buffer.length ? new byte[count] : buffer;
    System.arraycopy(buffer, start, target, 0, end - start);
    buffer = target;
    end -= start;
    start = 0;
    try {
      while (end < count) {
        int read = in.read(buffer, end, buffer.length - end);
        if (read < 0) {
          return false;
        }
        end += read;
      }
      return true;
    } catch (IOException e) {
      throw damage("reading failed (" + UnreadableException.reason(e) + ")");
    }
  }
}
