package io.github.smbdirect.iwarp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a socket is still to send. Large payload is not copied in but attached, which holds only
 * until the next {@link #writeTo}: what TCP does not take then is copied after all.
 */
final class Output {
  static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  private final SocketLoop loop;

  /** In order, all that precedes {@link #start} in the buffer. Empty unless some is attached. */
  private final List<ByteBuffer> pieces = new ArrayList<>();

  private @Nullable SocketBuffer buffer;
  private int start;
  private int attached;

  Output(SocketLoop loop) {
    this.loop = loop;
  }

  /** Returns the buffer, at whose position more is appended. */
  SocketBuffer buffer() {
    if (buffer == null) {
      buffer = loop.borrow();
    }
    return buffer;
  }

  ByteBuffer bytes() {
    return buffer().bytes;
  }

  boolean isEmpty() {
    return buffer == null || buffer.bytes.position() == 0;
  }

  int room() {
    return bytes().remaining() - attached;
  }

  void attach(ByteBuffer payload) {
    closePiece();
    pieces.add(payload);
    attached += payload.remaining();
  }

  /** Tells whether all has gone. */
  boolean writeTo(SocketChannel channel) throws IOException {
    if (isEmpty()) {
      return true;
    }
    if (!pieces.isEmpty()) {
      return gatherTo(channel);
    }
    int end = bytes().position();
    start += channel.write(buffer().window(start, end));
    if (start < end) {
      return false;
    }
    start = 0;
    bytes().clear();
    return true;
  }

  void discard() {
    pieces.clear();
    attached = 0;
    start = 0;
    if (buffer != null) {
      loop.giveBack(buffer);
      buffer = null;
    }
  }

  private boolean gatherTo(SocketChannel channel) throws IOException {
    closePiece();
    channel.write(pieces.toArray(ByteBuffer[]::new));
    SocketBuffer rest = null;
    if (pieces.getLast().hasRemaining()) {
      rest = loop.borrow();
      pieces.forEach(rest.bytes::put);
    }
    discard();
    buffer = rest;
    return rest == null;
  }

  private void closePiece() {
    int end = bytes().position();
    pieces.add(bytes().slice(start, end - start));
    start = end;
  }
}
