package io.github.smbdirect.internal.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;

/** Checks what running text names: links, commands, options, files and identifiers. */
final class Mentions {
  private static final Pattern WORD = Pattern.compile("--[a-z][a-z-]*|\\w+");

  private final Set<String> known =
      Stream.concat(
              Usage.options().stream(),
              Checkout.FILES.stream()
                  .filter(file -> !file.toString().matches(".*\\.(md|gz|png|pcapng)"))
                  .flatMap(file -> WORD.matcher(Checkout.read(file)).results())
                  .map(MatchResult::group))
          .collect(Collectors.toSet());
  private final List<List<String>> inBlocks;

  Mentions(List<Page> manual) {
    inBlocks =
        manual.stream()
            .flatMap(page -> page.find(FencedCodeBlock.class).stream())
            .flatMap(block -> Blocks.commands(block.getLiteral()).stream())
            .toList();
  }

  List<String> faults(Page page) {
    List<String> faults = new ArrayList<>();
    for (String link : page.localLinks()) {
      note(faults, page + ": " + link, () -> checkLink(page, link));
    }
    for (String span : Page.spans(page.document())) {
      note(faults, page + ": `" + span + "`", () -> checkSpan(span));
    }
    return faults;
  }

  private static void note(List<String> faults, String subject, Runnable check) {
    try {
      check.run();
    } catch (AssertionError | RuntimeException e) {
      faults.add(subject + ": " + e.getMessage());
    }
  }

  static void checkLink(Page page, String link) {
    assertThat(page.target(link)).exists();
    if (link.contains("#")) {
      assertThat(Page.read(page.target(link)).anchors()).contains(link.replaceFirst(".*#", ""));
    }
  }

  private void checkSpan(String span) {
    for (List<String> words : new ShellLine(span).commands()) {
      String first = words.getFirst();
      if (words.size() > 1) {
        checkCommand(words);
      }
      if (first.matches("[\\w.-]+/[\\w./*-]*")) {
        checkPath(first);
      } else if (first.matches("--[a-z-]+|[A-Z][a-z]+[A-Z][\\w.]*|[a-z]+[A-Z]\\w*")) {
        assertThat(WORD.matcher(first).results().map(MatchResult::group))
            .allMatch(known::contains, "a name in the sources");
      }
    }
  }

  private void checkCommand(List<String> words) {
    if (words.getFirst().equals("./smbdirect")) {
      assertThat(inBlocks.contains(words)).as("it also stands in a block, with a mark").isTrue();
    } else if (Usage.COMMANDS.contains(words.getFirst())) {
      Usage.checkMention(Stream.concat(Stream.of("smbdirect"), words.stream()).toList());
    } else {
      Usage.checkMention(words);
    }
  }

  /** A path is the project's if it starts with one of its directories, and is not built. */
  private static void checkPath(String path) {
    String top = path.replaceFirst("/.*", "");
    if (top.matches("\\.+")
        || path.contains("/target")
        || path.matches(".*[A-Z]{4}.*")
        || !Files.isDirectory(Checkout.ROOT.resolve(top))) {
      return;
    }
    var glob = FileSystems.getDefault().getPathMatcher("glob:" + Path.of(path) + "{,/**}");
    assertThat(Checkout.FILES.stream().map(Checkout.ROOT::relativize).anyMatch(glob::matches))
        .as("such a file exists")
        .isTrue();
  }
}
