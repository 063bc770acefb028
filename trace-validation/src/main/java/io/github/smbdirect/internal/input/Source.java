package io.github.smbdirect.internal.input;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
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
import org.jspecify.annotations.Nullable;

/**
 * A file or a pipe, decompressed if need be, whose first bytes can be looked at before reading it.
 */
public final class Source implements AutoCloseable {
  /** An expression for how the name of a compressed file ends. */
  public static final String COMPRESSED = "\\.(?:gz|xz|zst|bz2|lz4)";

  private static final int PREVIEW_BYTES = 16 * 1024;

  /** Starts a file's bytes anew. The stream that it gave before is no longer used. */
  public interface Rewinder {
    InputStream fromStart() throws IOException;
  }

  private final String name;
  private final Closeable origin;
  private final @Nullable Rewinder rewinder;
  private final byte[] preview;
  private Charset declared = StandardCharsets.UTF_8;
  private Decompressed content;
  private InputStream stream;
  private boolean used;

  private Source(String name, InputStream in, @Nullable Rewinder rewinder) throws IOException {
    this.name = name;
    origin = in;
    this.rewinder = rewinder;
    content = new Decompressed(name, in);
    ByteArrayOutputStream first = new ByteArrayOutputStream();
    InputStream rest = content;
    try {
      byte[] chunk = new byte[1024];
      int count = 0;
      while (count >= 0 && first.size() < PREVIEW_BYTES) {
        first.write(chunk, 0, count);
        count = content.read(chunk);
      }
      first.write(chunk, 0, Math.max(count, 0));
    } catch (IOException e) {
      if (first.size() == 0) {
        throw e;
      }
      // What came before the damage is still evidence: the reader meets the error in its turn.
      rest = failing(content, e);
    }
    preview = first.toByteArray();
    stream = new SequenceInputStream(new ByteArrayInputStream(preview), rest);
    // A decompressor holds megabytes, and hundreds of files may be waiting for their turn.
    used = rewinder != null && content.isCompressed();
    if (used) {
      content.close();
    }
  }

  public static Source open(Path file) throws UnreadableException {
    FileInputStream in = stream(file);
    return Files.isRegularFile(file)
        ? of(file.toString(), in, () -> rewound(in))
        : of(file.toString(), in);
  }

  /** Opens a file's bytes as they are. */
  public static FileInputStream stream(Path file) throws UnreadableException {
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

  /** Takes a regular file back to its start. */
  public static InputStream rewound(FileInputStream file) throws IOException {
    file.getChannel().position(0);
    return file;
  }

  /** Takes over {@code in}, which can be read only once, and closes it in the end. */
  public static Source of(String name, InputStream in) throws UnreadableException {
    return of(name, in, null);
  }

  public static Source of(String name, byte[] content) throws UnreadableException {
    return of(name, new ByteArrayInputStream(content), () -> new ByteArrayInputStream(content));
  }

  /** Takes over {@code in}, and closes it in the end. */
  public static Source of(String name, InputStream in, @Nullable Rewinder rewinder)
      throws UnreadableException {
    try {
      Source source = new Source(name, in, rewinder);
      if (source.preview.length == 0) {
        source.close();
        throw new UnreadableException(name, "the file is empty");
      }
      return source;
    } catch (IOException e) {
      throw UnreadableException.of(name, e);
    }
  }

  static InputStream failing(InputStream in, IOException cause) {
    return new BulkInputStream() {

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

  /** Sets the character set that a mail declares for it. */
  Source in(Charset charset) {
    declared = charset;
    return this;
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

  /** Tells a file from a pipe. */
  public boolean rereadable() {
    return rewinder != null;
  }

  /** Returns how many bytes of the file itself have been read. */
  long packedBytes() {
    return content.packedBytes();
  }

  /**
   * Returns the content from its start. Of a pipe, use this or {@link #text} only once.
   *
   * <p>At a limit the stream throws {@link UnreadableException.OverLimit}.
   */
  public InputStream bytes() {
    if (used && rewinder != null) {
      try {
        content.close();
        content = new Decompressed(name, rewinder.fromStart());
        stream = content;
      } catch (IOException e) {
        stream = failing(content, e);
      }
    }
    used = true;
    return stream;
  }

  /** Refuses a decompression bomb now, which a slow reader would take far longer to reach. */
  public void checkRatio() {
    if (rewinder != null && content.isCompressed()) {
      try {
        bytes().skipNBytes(Decompressed.ANY_RATIO_BYTES + 1);
      } catch (IOException _) {
        // It is shorter, or has damage that the reader will report.
      }
    }
  }

  /** Returns the content as text, without a byte-order mark. */
  public Reader text() throws IOException {
    return text(bytes());
  }

  Reader text(InputStream bytes) throws IOException {
    BufferedReader reader = new BufferedReader(new InputStreamReader(bytes, charset()));
    reader.mark(1);
    if (reader.read() != '\uFEFF') {
      reader.reset();
    }
    return reader;
  }

  /** In UTF-16, mostly ASCII text has a zero in every second byte. */
  Charset charset() {
    int pairs = Math.min(preview.length, 512) / 2;
    int evenZeros = 0;
    int oddZeros = 0;
    for (int i = 0; i < pairs; i++) {
      evenZeros += preview[2 * i] == 0 ? 1 : 0;
      oddZeros += preview[2 * i + 1] == 0 ? 1 : 0;
    }
    if (oddZeros > pairs / 2) {
      return StandardCharsets.UTF_16LE;
    }
    return evenZeros > pairs / 2 ? StandardCharsets.UTF_16BE : declared;
  }

  @Override
  public void close() throws IOException {
    try (origin) {
      content.close();
    }
  }
}
