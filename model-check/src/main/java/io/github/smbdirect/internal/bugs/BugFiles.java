package io.github.smbdirect.internal.bugs;

import io.github.smbdirect.internal.tla.source.FileHeader;
import io.github.smbdirect.internal.tla.source.SpecException;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads {@code spec/bugs/}, whose fields spec/README.md describes.
 *
 * @param files gives the text at a path within {@code spec/}
 */
public record BugFiles(UnaryOperator<String> files) {
  public static final BugFiles BUNDLED = new BugFiles(SpecFiles::bundledText);

  private static final Set<String> KEYS =
      Set.of(
          "about", "rule", "story", "affects", "cause", "fix", "note", "status", "server", "client",
          "commit", "other", "end", "since", "until");
  private static final Pattern COMMIT =
      Pattern.compile("\\{(?:(\\w+)\\.)?(server|client|commit|other)}");

  /** A bug's code, unless it is part of a model's name or has its own explanation. */
  private static final Pattern CODE = Pattern.compile("\\b[ABH]\\d{1,2}\\b(?!-| \\()");

  /** Puts each bug's name after the first mention of its code, in a text of {@code spec}. */
  public static String withNames(SpecFiles spec, String text) {
    Set<String> seen = new HashSet<>();
    return CODE.matcher(text)
        .replaceAll(code ->
            seen.add(code.group()) && has(spec, code.group())
                ? Matcher.quoteReplacement(new BugFiles(spec::text).named(code.group()))
                : "$0");
  }

  /** A user's copy of {@code spec} need not have a file for each bug that its models name. */
  public static boolean has(SpecFiles spec, String bug) {
    return spec.files().containsKey(file(bug));
  }

  /** Returns a bug's code with its name, since a code alone tells a reader nothing. */
  public String named(String bug) {
    return bug + " (" + summary(bug) + ")";
  }

  /** Returns what the bug is, as a phrase. */
  public String summary(String bug) {
    return read(bug).summary();
  }

  /** Returns a field with its commits filled in, or the empty string. */
  public String field(String bug, String key) {
    return COMMIT
        .matcher(read(bug).get(key))
        .replaceAll(use -> {
          String commit = read(use.group(1) == null ? bug : use.group(1)).get(use.group(2));
          if (commit.isEmpty()) {
            throw new SpecException("bugs/" + bug + ".txt: there is no commit " + use.group());
          }
          return Matcher.quoteReplacement(commit);
        });
  }

  public KernelRange range(String bug) {
    FileHeader file = read(bug);
    return new KernelRange(file.get("end"), file.get("since"), file.get("until"));
  }

  /** Returns whom the bug affects: its range, unless its file has more to say. */
  public String affects(String bug) {
    String words = field(bug, "affects");
    return words.isEmpty() ? range(bug).toString() : words;
  }

  private static String file(String bug) {
    return "bugs/" + bug + ".txt";
  }

  private FileHeader read(String bug) {
    return FileHeader.parse(files.apply(file(bug)).lines().toList(), KEYS);
  }
}
