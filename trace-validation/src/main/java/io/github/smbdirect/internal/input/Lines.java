package io.github.smbdirect.internal.input;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.util.Collections;
import java.util.List;
import org.apache.commons.io.input.CircularInputStream;

/** A source's lines as bytes, for a reader that saves the time of decoding them. */
public final class Lines {
  private final Source source;
  private final byte[] bytes = new byte[1 << 16];
  private InputStream in;
  private int start;

  /** The end of the last whole line that has been read. */
  private int limit;

  private int end;
  private long number = 1;
  private boolean ended;

  public Lines(Source source) {
    this.source = source;
    in = source.bytes();
  }

  /**
   * Tells whether nothing is left, and otherwise makes the next line available. If that is too long
   * or has no end, then {@link #start} is {@link #limit}.
   */
  public boolean atEnd() {
    if (start == limit) {
      fill();
    }
    return ended && start == end;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** Returns where the next line starts in {@link #bytes}. */
  public int start() {
    return start;
  }

  /** Returns where the whole lines end. */
  public int limit() {
    return limit;
  }

  /** Returns the next line's number, counted from 1. */
  public long number() {
    return number;
  }

  /** Moves past one line. The next starts at {@code position}. */
  public void pass(int position) {
    start = position;
    number++;
  }

  /** Returns the text with the lines that were passed left empty, so that numbers stay right. */
  public Reader rest() throws IOException {
    InputStream passed = new CircularInputStream(new byte[] {'\n'}, number - 1);
    InputStream unread = new ByteArrayInputStream(bytes, start, end - start);
    return source.text(
        new SequenceInputStream(Collections.enumeration(List.of(passed, unread, in))));
  }

  private void fill() {
    end -= start;
    System.arraycopy(bytes, start, bytes, 0, end);
    start = 0;
    limit = 0;
    try {
      while (limit == 0 && !ended && end < bytes.length) {
        int read = in.read(bytes, end, bytes.length - end);
        ended = read < 0;
        int before = end;
        end += Math.max(read, 0);
        for (int at = end; at > before && limit == 0; at--) {
          limit = bytes[at - 1] == '\n' ? at : 0;
        }
      }
    } catch (IOException e) {
      in = Source.failing(in, e);
    }
  }
}
