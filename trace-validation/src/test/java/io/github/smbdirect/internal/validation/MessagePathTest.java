package io.github.smbdirect.internal.validation;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.tla.data.Fields;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The drawing in docs/internals/architecture.md is true. */
class MessagePathTest {
  private static String drawing() throws IOException {
    return Files.readString(Path.of("../docs/internals/architecture.md"))
        .split("MessagePathTest.java\n", 2)[1]
        .split("```", 2)[0];
  }

  @Test
  void eachStationIsAClassOfTheValidator() throws IOException {
    List<String> stations =
        Pattern.compile("(?m)^  \\|  (\\w+(?:, \\w+)*)")
            .matcher(drawing())
            .results()
            .flatMap(row -> Stream.of(row.group(1).split(", ")))
            .map(name -> name + ".java")
            .toList();
    try (Stream<Path> sources = Files.walk(Path.of("src/main/java"))) {
      assertThat(stations)
          .hasSizeGreaterThan(10)
          .isSubsetOf(sources.map(file -> file.getFileName().toString()).toList());
    }
  }

  @Test
  void theMessageEndsInThatFinding() throws IOException {
    Finding finding =
        Validator.bundled()
            .validate(Path.of("src/test/resources/captures/6.12-siw-lowcredit10.pcap.gz"))
            .findings()
            .stream()
            .filter(found -> found.side() == Side.LISTENER)
            .findFirst()
            .orElseThrow();
    Fields step = finding.arguments().getLast();
    assertThat(drawing())
        .contains(finding.rule().name() + ", listener, " + finding.first())
        .contains(finding.rule().definition() + " in spec/" + finding.rule().file())
        .contains(
            "creditsGranted |-> %d, dataLength |-> %d"
                .formatted(step.number("creditsGranted", -1), step.number("dataLength", -1)));
  }
}
