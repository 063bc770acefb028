package io.github.smbdirect;

import static java.util.Objects.checkFromIndexSize;

import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.internal.engine.Sender;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The pieces of one message, for {@link Connection#send(MessageParts)}. It names memory and copies
 * none. Use it again after {@link #clear}, and it allocates nothing. For one thread at a time.
 */
public final class MessageParts {
  private static final class Part {
    ByteBuffer buffer = NO_BUFFER;
    MemorySegment segment = MemorySegment.NULL;
    long offset;
    int length;
  }

  private static final ByteBuffer NO_BUFFER = ByteBuffer.allocate(0);

  private final List<Part> parts = new ArrayList<>();
  private int count;
  private long length;
  private long token = Link.NO_TOKEN;

  /** Makes an empty message. */
  public MessageParts() {}

  /** Forgets the pieces and the token, and returns this. */
  public MessageParts clear() {
    while (count > 0) {
      Part part = parts.get(--count);
      part.buffer = NO_BUFFER;
      part.segment = MemorySegment.NULL;
    }
    length = 0;
    token = Link.NO_TOKEN;
    return this;
  }

  /** Adds the bytes between the position and the limit, which do not move, and returns this. */
  public MessageParts add(ByteBuffer bytes) {
    next(bytes.position(), bytes.remaining()).buffer = bytes;
    return this;
  }

  /** Adds all of {@code bytes}, and returns this. */
  public MessageParts add(MemorySegment bytes) {
    return add(bytes, 0, bytes.byteSize());
  }

  /** Adds {@code size} bytes from {@code offset}, and returns this. */
  public MessageParts add(MemorySegment bytes, long offset, long size) {
    checkFromIndexSize(offset, size, bytes.byteSize());
    next(offset, size).segment = bytes;
    return this;
  }

  /** Has the message do what {@link Connection#sendInvalidating} does, and returns this. */
  public MessageParts invalidating(int peersToken) {
    token = Integer.toUnsignedLong(peersToken);
    return this;
  }

  long length() {
    return length;
  }

  /** Queues the whole message, or nothing if a piece cannot be read. */
  void queueIn(Sender sender) {
    try {
      for (int i = 0; i < count; i++) {
        Part part = parts.get(i);
        if (part.segment.byteSize() > 0) {
          sender.append(part.segment, part.offset, part.length);
        } else if (part.length > 0) {
          sender.append(part.buffer, (int) part.offset, part.length);
        }
      }
      sender.endMessage(token);
    } finally {
      sender.dropPieces();
    }
  }

  /** A size beyond an {@code int} is never used, since no connection takes such a message. */
  private Part next(long offset, long size) {
    if (count == parts.size()) {
      parts.add(new Part());
    }
    Part part = parts.get(count++);
    part.offset = offset;
    part.length = (int) size;
    length += size;
    return part;
  }
}
