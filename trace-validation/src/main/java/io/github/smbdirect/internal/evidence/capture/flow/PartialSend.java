package io.github.smbdirect.internal.evidence.capture.flow;

import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Send;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.OptionalInt;

/** A Send whose packets are being put together. */
public final class PartialSend {
  private static final byte[] NOTHING = {};

  /** Enough for the headers of SMB Direct and SMB2. */
  private static final int START_BYTES = 256;

  private byte[] buffer = NOTHING;
  private long serial;
  private int captured;
  private long length;

  /** Adds a packet's payload of {@code count} bytes, of which {@code bytes} were recorded. */
  public void append(Bytes bytes, int count) {
    // Nothing is kept after the first byte that is missing.
    int kept = length == captured ? Math.min(bytes.limit(), Send.MAX_CAPTURED - captured) : 0;
    if (kept > 0) {
      if (captured + kept > buffer.length) {
        buffer = Arrays.copyOf(buffer, Math.max(captured + kept, 2 * captured));
      }
      bytes.copyTo(buffer, captured, kept);
    }
    captured += kept;
    length += count;
  }

  /** The same for an array that it may keep, which saves most Sends a copy. */
  public void append(byte[] bytes, int count) {
    buffer = length == 0 ? bytes : buffer;
    append(Bytes.of(bytes), count);
  }

  /** Starts the next Send. */
  public void reset() {
    buffer = NOTHING;
    captured = 0;
    length = 0;
    serial++;
  }

  /** Tells one Send from the next. */
  long serial() {
    return serial;
  }

  void shorten() {
    captured = Math.min(captured, START_BYTES);
    buffer = Arrays.copyOf(buffer, captured);
  }

  public long length() {
    return length;
  }

  /** Returns the Send, and starts the next. */
  public Send complete(Side side, Frame frame, OptionalInt invalidated) {
    var send = new Send(side, frame, length, ByteBuffer.wrap(buffer, 0, captured), invalidated);
    reset();
    return send;
  }
}
