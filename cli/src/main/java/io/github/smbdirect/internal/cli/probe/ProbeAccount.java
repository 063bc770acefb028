package io.github.smbdirect.internal.cli.probe;

import io.github.smbdirect.internal.cli.shared.Terminal;
import io.github.smbdirect.internal.probe.Credentials;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The account with which {@code probe} logs on. A password is never an argument, for all to see.
 */
final class ProbeAccount {
  private static final String VARIABLE = "SMB_PASSWORD";
  private static final int LARGEST_FILE = 4096;

  @Option(
      names = "--user",
      paramLabel = "[DOMAIN\\]NAME",
      description =
          "Log on as this user, with the password in --password-file or $" + VARIABLE + ".")
  private @Nullable String user;

  @Option(
      names = "--share",
      paramLabel = "NAME",
      description = "The share to use with --user, who must be allowed to create files there.")
  private @Nullable String share;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Read the password from the first line of FILE. - is standard input.")
  private @Nullable String passwordFile;

  @Nullable Credentials credentials(Terminal terminal) throws IOException {
    if (user == null && share == null && passwordFile == null) {
      return null;
    }
    if (user == null || share == null || user.isBlank() || share.isBlank()) {
      throw new IllegalArgumentException("to log on, give both --user and --share");
    }
    if (share.contains("\\") || share.contains("/")) {
      throw new IllegalArgumentException("--share takes the share's name alone, without a path");
    }
    String password = passwordFile == null ? System.getenv(VARIABLE) : read(passwordFile, terminal);
    if (password == null) {
      throw new IllegalArgumentException(
          "--user needs a password: give --password-file, or set " + VARIABLE);
    }
    return new Credentials(user, password, share);
  }

  private static String read(String file, Terminal terminal) throws IOException {
    if (file.equals("-")) {
      return firstLine(terminal.in());
    }
    if (Files.isDirectory(Path.of(file))) {
      throw new IllegalArgumentException(file + " is a directory");
    }
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      return firstLine(in);
    }
  }

  /** Takes UTF-8, or UTF-16 with a byte order mark as PowerShell writes it. Spaces count. */
  static String firstLine(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
    if (bytes.length > LARGEST_FILE) {
      throw new IllegalArgumentException(
          "the password file has more than " + LARGEST_FILE + " bytes");
    }
    boolean wide = bytes.length >= 2 && (bytes[0] & 0xFE) == 0xFE;
    String text = new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
    return text.replaceFirst("^\uFEFF", "").lines().findFirst().orElse("");
  }
}
