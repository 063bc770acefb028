package io.github.smbdirect.internal.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** One line of a shell block, with those that continue it. */
record ShellLine(String text) {
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?<comment>\\#.*)|(?<redirection>\\d?>&\\d|\\d?[<>]+\\s*[^\\s|&;]+)|(?<operator>[|&;]+)\
          |(?:'[^']*'|"[^"]*"|[^\\s|&;<>])+\
          """);

  static List<ShellLine> of(String block) {
    return block
        .replaceAll("\\\\\n\\s*", "")
        .lines()
        .filter(line -> !line.isBlank() && !line.strip().startsWith("#"))
        .map(ShellLine::new)
        .toList();
  }

  /** Returns each program with its arguments, unquoted. Nothing is expanded. */
  List<List<String>> commands() {
    List<List<String>> commands = new ArrayList<>(List.of(new ArrayList<>()));
    for (MatchResult token : TOKEN.matcher(text).results().toList()) {
      boolean prefix = commands.getLast().isEmpty() && token.group().matches("sudo|[A-Z_]+=.*");
      if (token.group("operator") != null) {
        commands.add(new ArrayList<>());
      } else if (token.group("comment") == null && token.group("redirection") == null && !prefix) {
        commands.getLast().add(token.group().replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"));
      }
    }
    return commands.stream().filter(words -> !words.isEmpty()).toList();
  }
}
