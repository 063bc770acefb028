package io.github.smbdirect.internal.cli.shared;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Predicate;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Checks of options that several commands share. */
public final class Options {
  private static final int LONGEST = 86_400;
  private static final int START_BYTES = 1 << 16;

  private Options() {}

  /** Reads the value of an option that gives seconds, from {@code least} to a day. */
  public static Duration seconds(String option, double seconds, double least) {
    if (!(seconds >= least && seconds <= LONGEST)) {
      throw new IllegalArgumentException(
          "%s is %s, outside %s to %s".formatted(option, seconds, least, LONGEST));
    }
    return Duration.ofMillis(Math.round(seconds * 1000));
  }

  /**
   * Refuses, before any long work, a file that an option cannot or should not write.
   *
   * @param isOurs tells by the start of an existing file whether the option may replace it
   */
  public static void checkOutput(String option, Path file, Predicate<String> isOurs)
      throws IOException {
    Path directory = file.toAbsolutePath().getParent();
    if (directory == null || Files.isDirectory(file) || file.toString().equals("-")) {
      throw new IllegalArgumentException(
          option + " needs the name of a file, and " + file + " is none");
    }
    if (!Files.isDirectory(directory)) {
      throw new NoSuchFileException(directory.toString());
    }
    if (!Files.isWritable(Files.exists(file) ? file : directory)) {
      throw new AccessDeniedException(file.toString());
    }
    // "--html hang.pcap other.pcap", with the output's name forgotten, must not cost the evidence.
    if (Files.isRegularFile(file) && Files.size(file) > 0) {
      try (InputStream in = Files.newInputStream(file)) {
        if (!isOurs.test(new String(in.readNBytes(START_BYTES), StandardCharsets.ISO_8859_1))) {
          throw new IllegalArgumentException(
              option + " would overwrite " + file + ", which it did not write");
        }
      }
    }
  }

  /** Throws if {@code command} was given an option whose name is {@code useless}. */
  public static void refuse(CommandSpec command, String when, Predicate<String> useless) {
    for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
      if (useless.test(option.longestName())) {
        throw new IllegalArgumentException(option.longestName() + " has no effect " + when);
      }
    }
  }
}
