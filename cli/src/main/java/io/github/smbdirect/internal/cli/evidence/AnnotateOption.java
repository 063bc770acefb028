package io.github.smbdirect.internal.cli.evidence;

import io.github.smbdirect.internal.check.ShutdownHook;
import io.github.smbdirect.internal.cli.shared.Options;
import io.github.smbdirect.internal.cli.shared.Terminal;
import io.github.smbdirect.internal.evidence.capture.Capture;
import io.github.smbdirect.internal.evidence.capture.CaptureReader;
import io.github.smbdirect.internal.evidence.capture.file.CommentedCopy;
import io.github.smbdirect.internal.evidence.capture.file.DamagedCapture;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.Unpacked;
import io.github.smbdirect.internal.report.PacketComments;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.timeline.Timelines;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice to write the capture again, with the results as packet comments. */
final class AnnotateOption implements Closeable {

  @Option(
      names = "--annotate",
      paramLabel = "OUT.pcapng",
      description =
          "Also write a copy of the capture for Wireshark, with the credits, broken rules and"
              + " stalls as packet comments.")
  private @Nullable Path file;

  private @Nullable PacketComments comments;

  /** Refuses, before any long work, a file that cannot or should not be written. */
  void check(List<String> inputs) throws IOException {
    if (file == null) {
      return;
    }
    for (String input : inputs) {
      Path path = Path.of(input.equals("-") ? "/dev/stdin" : input);
      if (Files.exists(file) && Files.exists(path) && Files.isSameFile(path, file)) {
        throw new IllegalArgumentException("--annotate would overwrite its input, " + file);
      }
    }
    Options.checkOutput("--annotate", file, start -> start.contains(CommentedCopy.MARK));
    // The copy is made beside its place and then moved there, which would replace a device or a
    // pipe.
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IllegalArgumentException(
          "--annotate needs the name of a file, and " + file + " is none");
    }
    if (!Files.isWritable(file.toAbsolutePath().getParent())) {
      throw new AccessDeniedException(String.valueOf(file.toAbsolutePath().getParent()));
    }
  }

  /** Returns timelines that also pass each step of a capture on to this. */
  Timelines watch(Timelines timelines) throws IOException {
    if (file == null) {
      return timelines;
    }
    comments = new PacketComments();
    return timelines.showingCaptures(comments::add);
  }

  /** Keeps a capture that comes through a pipe, since it will be read twice. */
  void keep(Unpacked evidence) throws IOException {
    for (Source source : evidence.files()) {
      if (file != null && CaptureReader.recognises(source)) {
        evidence.rereadable(source);
      }
    }
  }

  void checkOne(List<Capture> captures) {
    if (file != null && captures.size() != 1) {
      throw new IllegalArgumentException(
          "--annotate needs one capture, whole or in pieces, and %d were given"
              .formatted(captures.size()));
    }
  }

  void write(Terminal terminal, List<Capture> captures, Timelines timelines, Report report)
      throws IOException {
    if (file == null || comments == null) {
      return;
    }
    timelines.showLastSteps();
    comments.add(report);
    // Only its owner can read such a file, and a capture holds log-ons.
    Path part = Files.createTempFile(file.toAbsolutePath().getParent(), ".smbdirect", ".part");
    try (var _ = new ShutdownHook(_ -> part.toFile().delete())) {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(part), 1 << 16)) {
        var copy = new CommentedCopy(out, comments::of);
        for (Capture.Piece piece : captures.getFirst().pieces()) {
          try (InputStream in = piece.source().bytes()) {
            copy.add(in);
          } catch (DamagedCapture e) {
            terminal.tell(
                "%s is copied only up to offset %d: %s"
                    .formatted(piece.source().name(), e.offset(), e.getMessage()));
          }
        }
      } catch (IOException e) {
        throw new IOException(file + " could not be written: " + e.getMessage(), e);
      }
      Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(part);
    }
    terminal.tell("wrote " + file);
  }

  @Override
  public void close() throws IOException {
    if (comments != null) {
      comments.close();
    }
  }
}
