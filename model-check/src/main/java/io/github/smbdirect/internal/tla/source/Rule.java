package io.github.smbdirect.internal.tla.source;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A rule, as the comment above its definition gives it: {@code \* RULE name (LEVEL, section):
 * text}. A second paragraph of the comment is for the manual, and is no part of the text.
 *
 * @param section the section of MS-SMBD that it rests on
 * @param definition the name of the TLA+ predicate
 * @param file the module's file within {@code spec/}
 * @param line where the comment starts
 */
public record Rule(
    String name,
    Level level,
    String section,
    String text,
    String definition,
    String file,
    int line) {
  private static final Pattern START = Pattern.compile("^\\\\\\* RULE ", Pattern.MULTILINE);
  private static final Pattern WHOLE =
      Pattern.compile(
          "\\\\\\* RULE ([a-z0-9-]+) \\((MUST|SHOULD|POLICY|TRACE), ([0-9.]+)\\):(.*\\n(?:\\\\\\*.*\\n)*+)\\s*(\\w+)\\s*\\(");

  /** Whose rule it is, and how binding. */
  public enum Level {
    /** Required by MS-SMBD, or by the fabric that it presumes. */
    MUST,
    /** Recommended by MS-SMBD. Breaking it is no violation. */
    SHOULD,
    /** Required of an end that claims a policy. */
    POLICY,
    /** Required of a trace's own bookkeeping. */
    TRACE
  }

  /** Finds the rules of all modules, in the order of their files. */
  public static List<Rule> readAll(SpecFiles spec) {
    List<Rule> rules = new ArrayList<>();
    spec.files()
        .forEach((file, text) ->
            START.matcher(text).results().forEach(at -> rules.add(read(file, text, at.start()))));
    return List.copyOf(rules);
  }

  private static Rule read(String file, String text, int start) {
    int line = (int) text.substring(0, start).chars().filter(c -> c == '\n').count() + 1;
    Matcher rule = WHOLE.matcher(text).region(start, text.length());
    if (!rule.lookingAt()) {
      throw new SpecException(
          file
              + " line "
              + line
              + ": expected \"RULE name (LEVEL, section): text\" above a definition");
    }
    String paragraph = rule.group(4).split("\n\\\\\\*\\s*\n", 2)[0];
    String words = paragraph.replace("\n\\*", " ").replaceAll("\\s+", " ").strip();
    return new Rule(
        rule.group(1),
        Level.valueOf(rule.group(2)),
        rule.group(3),
        words,
        rule.group(5),
        file,
        line);
  }
}
