package io.github.smbdirect.internal.cli.shared;

import io.github.smbdirect.internal.check.ShutdownHook;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** What all commands share. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public abstract class Subcommand implements Callable<Integer> {
  /** The heading of the examples in a command's help. */
  public static final String EXAMPLES = "%nExamples:%n";

  /** A file that takes no more bytes, such as an unread pipe, must not make Ctrl-C useless. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  @ParentCommand private Parent parent;
  @Spec private CommandSpec self;

  /** The command above this one, which owns the streams. */
  public interface Parent {
    Terminal terminal();
  }

  /** A command's work, which gives its exit code. */
  protected interface Work {
    int run() throws IOException, InterruptedException;
  }

  protected final Terminal terminal() {
    return parent.terminal();
  }

  protected final void print(String... lines) {
    terminal().print(List.of(lines));
  }

  /** Refuses these options, which would do nothing {@code when}, such as "with --json". */
  protected final void refuse(String when, String... options) {
    Options.refuse(self, when, List.of(options)::contains);
  }

  /** Refuses all options but these. */
  protected final void refuseAllBut(String when, String... options) {
    Options.refuse(self, when, option -> !List.of(options).contains(option));
  }

  /**
   * Runs work that Ctrl-C and SIGTERM interrupt, and keeps the JVM until it has closed its files
   * and told of any failure.
   */
  protected final int stoppable(Work work) {
    Thread command = Thread.currentThread();
    try (var _ =
        new ShutdownHook(hook -> {
          command.interrupt();
          hook.awaitClose(GRACE);
        })) {
      try {
        return work.run();
      } catch (InterruptedException e) {
        complain("interrupted", e);
        return Exit.INCONCLUSIVE;
      } catch (IOException e) {
        complain(describe(e), e);
        return Exit.BAD_INPUT;
      }
    }
  }

  /** Adds the cause where Java's message is only a file's name. */
  public static String describe(IOException failure) {
    if (!(failure instanceof FileSystemException e) || e.getReason() != null) {
      return String.valueOf(failure.getMessage());
    }
    return e.getFile()
        + ": "
        + switch (e) {
          case NoSuchFileException _ -> "no such file or directory";
          case AccessDeniedException _ -> "permission denied";
          case FileAlreadyExistsException _ -> "a file is in the way";
          default -> e.getClass().getSimpleName();
        };
  }

  /** Tells of a failure, and of what went wrong while closing after it, such as a full disk. */
  protected final void complain(String what, Exception failure) {
    terminal().tell("smbdirect: " + what);
    tellSuppressed(failure);
  }

  private void tellSuppressed(Throwable failure) {
    for (Throwable further : failure.getSuppressed()) {
      terminal().tell("smbdirect: " + further.getMessage());
      tellSuppressed(further);
    }
  }
}
