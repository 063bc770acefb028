package io.github.smbdirect.internal.input;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** A file or a pipe, unzipped if need be, whose first bytes can be looked at before reading it. */
public final class Source implements AutoCloseable {
  private static final int PREVIEW_BYTES = 16 * 1024;

  private final String name;
  private final byte[] preview;
  private final InputStream stream;

  private Source(String name, InputStream in) throws IOException {
    this.name = name;
    ByteArrayOutputStream first = new ByteArrayOutputStream();
    InputStream rest = in;
    try {
      byte[] chunk = new byte[1024];
      int count = 0;
      while (count >= 0 && first.size() < PREVIEW_BYTES) {
        first.write(chunk, 0, count);
        count = in.read(chunk);
      }
      first.write(chunk, 0, Math.max(count, 0));
    } catch (IOException e) {
      if (first.size() == 0) {
        throw e;
      }
      // What came before the damage is still evidence: the reader meets the error in its turn.
      rest = failing(in, e);
    }
    preview = first.toByteArray();
    stream = new SequenceInputStream(new ByteArrayInputStream(preview), rest);
  }

  public static Source open(Path file) throws UnreadableException {
    return of(file.toString(), stream(file));
  }

  /** Opens a file's bytes as they are. */
  public static InputStream stream(Path file) throws UnreadableException {
    String name = file.toString();
    if (Files.isDirectory(file)) {
      throw new UnreadableException(name, "is a directory; name the files in it");
    }
    try {
      // Unlike a channel's stream, this one works on a pipe such as <(zcat file).
      return new FileInputStream(file.toFile());
    } catch (FileNotFoundException e) {
      throw new UnreadableException(
          name, Files.exists(file) ? "permission denied" : "no such file");
    }
  }

  /** Takes over {@code in}, and closes it in the end. */
  public static Source of(String name, InputStream in) throws UnreadableException {
    try {
      BufferedInputStream buffered = new BufferedInputStream(in, 1 << 16);
      buffered.mark(2);
      boolean zipped = buffered.read() == 0x1f && buffered.read() == 0x8b;
      buffered.reset();
      Source source = new Source(name, zipped ? new GZIPInputStream(buffered, 1 << 16) : buffered);
      if (source.preview.length == 0) {
        source.close();
        throw new UnreadableException(name, "the file is empty");
      }
      return source;
    } catch (UnreadableException e) {
      throw e;
    } catch (IOException e) {
      throw new UnreadableException(
          name, "cannot be read: " + Objects.requireNonNullElse(e.getMessage(), "it ends early"));
    }
  }

  public static Source of(String name, byte[] content) throws UnreadableException {
    return of(name, new ByteArrayInputStream(content));
  }

  static InputStream failing(InputStream in, IOException cause) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        throw cause;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        throw cause;
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  public String name() {
    return name;
  }

  /** Returns the first bytes: all of a short file, or 16 KiB or a little more. */
  public ByteBuffer preview() {
    return ByteBuffer.wrap(preview).asReadOnlyBuffer();
  }

  /** Returns the first bytes as text. */
  public String previewText() {
    return new String(preview, charset());
  }

  /** Returns the content from its start. Use this or {@link #text}, once. */
  public InputStream bytes() {
    return stream;
  }

  /** Returns the content as text: UTF-8 or UTF-16, without a byte-order mark. */
  public Reader text() throws IOException {
    return text(stream);
  }

  Reader text(InputStream content) throws IOException {
    BufferedReader reader = new BufferedReader(new InputStreamReader(content, charset()));
    reader.mark(1);
    if (reader.read() != '\uFEFF') {
      reader.reset();
    }
    return reader;
  }

  /** In UTF-16, mostly ASCII text has a zero in every second byte. */
  private Charset charset() {
    int pairs = Math.min(preview.length, 512) / 2;
    long evenZeros = IntStream.range(0, pairs).filter(i -> preview[2 * i] == 0).count();
    long oddZeros = IntStream.range(0, pairs).filter(i -> preview[2 * i + 1] == 0).count();
    if (oddZeros > pairs / 2) {
      return StandardCharsets.UTF_16LE;
    }
    return evenZeros > pairs / 2 ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_8;
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
