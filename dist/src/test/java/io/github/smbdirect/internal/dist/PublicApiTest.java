package io.github.smbdirect.internal.dist;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A program written for the last release must still compile and link. See
 * docs/internals/development.md.
 */
class PublicApiTest {
  @Test
  void nothingThatWasReleasedIsBroken() throws Exception {
    List<String> released = Files.readAllLines(Path.of("../impl/released-api.txt"));
    assertThat(released).anyMatch(line -> line.startsWith("SmbDirect: "));
    assertThat(breaks(released, ApiListing.read())).isEmpty();
  }

  @Test
  void aLossOrANewDutyIsABreakAndOtherGrowthIsNot() {
    String kept = "Old: public abstract void kept()";
    assertThat(
            breaks(
                List.of(kept, "Old: public abstract void lost()"),
                List.of(
                    kept,
                    "Old: public abstract void duty()",
                    "Old: is a Wider",
                    "Old: public default void extra()",
                    "New: public abstract void duty()")))
        .containsExactly(
            "gone: Old: public abstract void lost()",
            "new for implementers: Old: public abstract void duty()",
            "new for implementers: Old: is a Wider");
  }

  private static List<String> breaks(List<String> released, List<String> now) {
    Set<String> implemented =
        released.stream()
            .filter(line -> line.contains(" abstract "))
            .map(PublicApiTest::owner)
            .collect(toSet());
    return Stream.concat(
            released.stream().filter(line -> !now.contains(line)).map(line -> "gone: " + line),
            now.stream()
                .filter(line ->
                    line.matches(".* (abstract|is a) .*")
                        && implemented.contains(owner(line))
                        && !released.contains(line))
                .map(line -> "new for implementers: " + line))
        .toList();
  }

  private static String owner(String line) {
    return line.substring(0, line.indexOf(':'));
  }
}
