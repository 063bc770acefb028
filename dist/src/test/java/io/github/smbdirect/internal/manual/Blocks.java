package io.github.smbdirect.internal.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.IndentedCodeBlock;
import org.jspecify.annotations.Nullable;

/**
 * Does with each block of a page what its mark says. docs/internals/development.md lists the marks.
 */
final class Blocks {
  private static final Set<String> REASONS =
      Set.of("root", "adapter", "lab", "server", "minutes", "install", "person");

  private final Page page;
  private final Path scratch;
  private final Sandbox sandbox;
  private @Nullable String output;

  private Blocks(Page page, Path scratch, Sandbox sandbox) {
    this.page = page;
    this.scratch = scratch;
    this.sandbox = sandbox;
  }

  static void check(Page page, Path scratch) throws IOException, InterruptedException {
    assertThat(page.find(IndentedCodeBlock.class)).as("blocks without fences").isEmpty();
    try (var sandbox = new Sandbox(scratch)) {
      var blocks = new Blocks(page, scratch, sandbox);
      for (FencedCodeBlock block : page.find(FencedCodeBlock.class)) {
        try {
          blocks.check(block.getInfo(), block.getLiteral());
        } catch (AssertionError | RuntimeException e) {
          int line = block.getSourceSpans().getFirst().getLineIndex() + 1;
          throw new AssertionError(page + ":" + line + ": " + e.getMessage(), e);
        }
      }
    }
  }

  private void check(String info, String text) throws IOException, InterruptedException {
    String printed = output;
    output = null;
    String value = info.replaceFirst(".*=", "");
    switch (info.replaceFirst("=.*", "=").replaceFirst("^\\w+ (output|from=|by=)$", "$1")) {
      case "sh run" -> run(text, List.of());
      case "sh run exit=" -> run(text, List.of(value.split(",")));
      case "sh ci" ->
          assertThat(commands(read(".ci/run").replace("mvn -B -ntp", "mvn")))
              .containsAll(commands(text));
      case "sh not-run=" -> {
        assertThat(value).as("the reason").isIn(REASONS);
        parse(text);
      }
      case "java compile" -> JavaBlock.compile(text, scratch);
      case "output" -> {
        assertThat(printed).as("a block that is run, just before").isNotNull();
        assertShows(text, printed, true);
      }
      case "from=" -> assertShows(text, read(value), false);
      case "by=" -> assertThat(read(value)).contains(page.file().getFileName().toString());
      default -> fail("`%s` is no mark; see docs/internals/development.md#the-manual", info);
    }
  }

  private void run(String text, List<String> exits) throws IOException, InterruptedException {
    List<ShellLine> lines = ShellLine.of(text);
    assertThat(exits.size()).as("one exit code for each line").isIn(0, lines.size());
    for (int i = 0; i < lines.size(); i++) {
      Sandbox.Ran ran = sandbox.run(lines.get(i));
      assertThat(ran.exit())
          .as("the exit code of %s%n%s", lines.get(i).text(), ran.output())
          .isEqualTo(exits.isEmpty() ? 0 : Integer.parseInt(exits.get(i)));
      output = ran.output();
    }
  }

  private static void parse(String text) throws IOException, InterruptedException {
    Process syntax = new ProcessBuilder("bash", "-n", "-c", text).redirectErrorStream(true).start();
    String complaint = new String(syntax.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(syntax.waitFor()).as(complaint).isZero();
    commands(text).forEach(Usage::check);
  }

  static List<List<String>> commands(String text) {
    return ShellLine.of(text).stream().flatMap(line -> line.commands().stream()).toList();
  }

  private static String read(String file) {
    return Checkout.read(Checkout.ROOT.resolve(file));
  }

  /** White space does not count, and {@code ...} stands for anything. */
  private static void assertShows(String shown, String actual, boolean whole) {
    assertThat(shown).as("something to compare").containsPattern("\\w");
    String pattern =
        Stream.of(shown.split(Pattern.quote("..."), -1))
            .map(Blocks::squeezed)
            .map(Pattern::quote)
            .collect(Collectors.joining(".*?"));
    var matcher = Pattern.compile(pattern).matcher(squeezed(actual));
    if (!(whole ? matcher.matches() : matcher.find())) {
      fail("the page shows%n%s%nwhich is not%s", shown, whole ? ":\n" + actual : " in the file");
    }
  }

  private static String squeezed(String text) {
    return text.replaceAll("\\s", "");
  }
}
