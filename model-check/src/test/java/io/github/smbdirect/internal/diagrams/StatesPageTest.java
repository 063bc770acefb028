package io.github.smbdirect.internal.diagrams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.check.StateGraph;
import io.github.smbdirect.internal.manual.GeneratedPage;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Draws the diagrams of docs/internals/spec.md from the specification. The text around them is
 * kept.
 */
class StatesPageTest {
  private static final Path PAGE = Path.of("../docs/internals/spec.md");
  private static final String MARK =
      "by=model-check/src/test/java/io/github/smbdirect/internal/diagrams/StatesPageTest.java";

  private static Map<String, String> diagrams(SpecFiles spec)
      throws IOException, InterruptedException {
    try (InputStream module = requireNonNull(Machine.class.getResourceAsStream("Diagrams.tla"))) {
      SpecFiles all = spec.with("Diagrams.tla", new String(module.readAllBytes(), UTF_8));
      StateGraph graph = StateGraph.explore(all, "Diagrams", "INIT Init NEXT Next");
      return Stream.of("status", "phase", "keepalive", "linux")
          .collect(toMap(name -> name, name -> Machine.of(graph, name).markdown(MARK)));
    }
  }

  @Test
  void thePageShowsTheSpecificationAsItIs() throws Exception {
    GeneratedPage.assertHas(PAGE, diagrams(SpecFiles.bundled()));
  }

  @Test
  void aChangedEffectMovesItsArrow() throws Exception {
    SpecFiles changed =
        SpecFiles.bundled()
            .edited(
                "Connection.tla",
                "THEN \"DISCONNECTED\" ELSE \"DISCONNECTING\"",
                "THEN \"ERROR\" ELSE \"DISCONNECTING\"");
    assertThat(Files.readString(PAGE)).contains("CREATED --> DISCONNECTED: Disconnect<br>Reject\n");
    assertThat(diagrams(changed).get("status"))
        .contains("CREATED --> DISCONNECTED: Reject\n", "CREATED --> ERROR: Disconnect<br>Fail\n");
  }
}
