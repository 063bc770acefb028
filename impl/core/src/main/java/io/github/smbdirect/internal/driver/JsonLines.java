package io.github.smbdirect.internal.driver;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Spells JSON objects into a buffer, one to a line. A general generator costs more for each line
 * than the step that it records, so keys and plain words are encoded once and then copied.
 */
final class JsonLines {
  private static final int LONGEST_NUMBER = 20;
  private static final int CACHE_SIZE = 512;

  private final @Nullable String[] cachedWords = new String[CACHE_SIZE];
  private final byte[] @Nullable [] cachedBytes = new byte[CACHE_SIZE][];
  private byte[] buffer = new byte[4096];
  private int size;
  private boolean first;

  int size() {
    return size;
  }

  void open() {
    room(1);
    buffer[size++] = '{';
    first = true;
  }

  void close() {
    room(1);
    buffer[size++] = '}';
    first = false;
  }

  void endLine() {
    close();
    room(1);
    buffer[size++] = '\n';
  }

  void key(String key) {
    byte[] quoted = quoted(key);
    room(quoted.length + 2);
    if (!first) {
      buffer[size++] = ',';
    }
    first = false;
    put(quoted);
    buffer[size++] = ':';
  }

  void number(long value) {
    room(LONGEST_NUMBER);
    if (value < 0) {
      buffer[size++] = '-';
    }
    int digits = 1;
    for (long rest = value / 10; rest != 0; rest /= 10) {
      digits++;
    }
    long rest = value;
    for (int at = size + digits - 1; at >= size; at--, rest /= 10) {
      buffer[at] = (byte) ('0' + Math.abs(rest % 10));
    }
    size += digits;
  }

  void flag(boolean value) {
    String word = value ? "true" : "false";
    room(word.length());
    for (int i = 0; i < word.length(); i++) {
      buffer[size++] = (byte) word.charAt(i);
    }
  }

  void text(String value) {
    byte[] quoted = quoted(value);
    room(quoted.length);
    put(quoted);
  }

  /** Empties the buffer into {@code out}. */
  void drainTo(OutputStream out) throws IOException {
    int length = size;
    size = 0;
    out.write(buffer, 0, length);
    out.flush();
  }

  /** Each word has two places, so that the few words of a trace do not push each other out. */
  private byte[] quoted(String word) {
    int place = word.hashCode() & (CACHE_SIZE - 1);
    if (cachedWords[place] != null && !word.equals(cachedWords[place])) {
      place ^= 1;
    }
    byte[] bytes = cachedBytes[place];
    if (bytes == null || !word.equals(cachedWords[place])) {
      bytes = quote(word).getBytes(StandardCharsets.UTF_8);
      cachedWords[place] = word;
      cachedBytes[place] = bytes;
    }
    return bytes;
  }

  private static String quote(String word) {
    var quoted = new StringBuilder("\"");
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      if (c < ' ') {
        quoted.append("\\u%04X".formatted((int) c));
      } else {
        quoted.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return quoted.append('"').toString();
  }

  private void put(byte[] bytes) {
    System.arraycopy(bytes, 0, buffer, size, bytes.length);
    size += bytes.length;
  }

  private void room(int count) {
    if (size + count > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(size + count, 2 * buffer.length));
    }
  }
}
