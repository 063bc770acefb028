package io.github.smbdirect.internal.manual;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** The project's own files. */
final class Checkout {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  /** All but what git and the build keep. */
  static final List<Path> FILES = filesIn(ROOT).sorted().toList();

  private Checkout() {}

  static Stream<Path> files(String suffix) {
    return FILES.stream().filter(file -> file.getFileName().toString().endsWith(suffix));
  }

  static String read(Path file) {
    try (InputStream raw = Files.newInputStream(file);
        InputStream in = file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<Path> filesIn(Path directory) {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList().stream()
          .filter(entry -> !entry.endsWith("target") && !entry.endsWith(".git"))
          .flatMap(entry -> Files.isDirectory(entry) ? filesIn(entry) : Stream.of(entry));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
