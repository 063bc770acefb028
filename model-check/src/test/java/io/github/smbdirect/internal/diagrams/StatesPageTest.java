package io.github.smbdirect.internal.diagrams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.check.StateGraph;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Draws the diagrams of docs/internals/spec.md from the specification. The text around them is
 * kept.
 */
class StatesPageTest {
  private static final Path PAGE = Path.of("../docs/internals/spec.md");
  private static final String MARK =
      "by=model-check/src/test/java/io/github/smbdirect/internal/diagrams/StatesPageTest.java";
  private static final Pattern DRAWN =
      Pattern.compile("(?s)(<!-- machine (\\w+) -->\n).*?(<!-- end -->)");

  private static String redrawn(String page, SpecFiles spec)
      throws IOException, InterruptedException {
    StateGraph graph;
    try (InputStream module = requireNonNull(Machine.class.getResourceAsStream("Diagrams.tla"))) {
      SpecFiles all = spec.with("Diagrams.tla", new String(module.readAllBytes(), UTF_8));
      graph = StateGraph.explore(all, "Diagrams", "INIT Init NEXT Next");
    }
    return DRAWN
        .matcher(page)
        .replaceAll(part ->
            Matcher.quoteReplacement(
                part.group(1)
                    + "\n"
                    + Machine.of(graph, part.group(2)).markdown(MARK)
                    + "\n\n"
                    + part.group(3)));
  }

  @Test
  void thePageShowsTheSpecificationAsItIs() throws Exception {
    String page = redrawn(Files.readString(PAGE), SpecFiles.bundled());
    if (Boolean.getBoolean("redraw")) {
      Files.writeString(PAGE, page);
    }
    assertThat(DRAWN.matcher(page).results().map(part -> part.group(2)))
        .containsExactly("status", "phase", "keepalive", "linux");
    assertThat(Files.readString(PAGE))
        .as(
            "docs/internals/spec.md is stale. Run: mvn -pl model-check test -Dtest=StatesPageTest -Dredraw")
        .isEqualTo(page);
  }

  @Test
  void aChangedEffectMovesItsArrow() throws Exception {
    SpecFiles changed =
        SpecFiles.bundled()
            .edited(
                "Connection.tla",
                "THEN \"DISCONNECTED\" ELSE \"DISCONNECTING\"",
                "THEN \"ERROR\" ELSE \"DISCONNECTING\"");
    String page = Files.readString(PAGE);
    assertThat(page).contains("CREATED --> DISCONNECTED: Disconnect<br>Reject\n");
    assertThat(redrawn(page, changed))
        .contains("CREATED --> DISCONNECTED: Reject\n", "CREATED --> ERROR: Disconnect<br>Fail\n");
  }
}
