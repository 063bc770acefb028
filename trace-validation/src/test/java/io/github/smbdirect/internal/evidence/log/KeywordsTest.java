package io.github.smbdirect.internal.evidence.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeywordsTest {
  private final Random random = new Random(1);

  /** Few letters make words overlap, and these share their low bits. */
  private String text(int longest) {
    return Stream.generate(() -> List.of("a", "A", "b", "\u0161").get(random.nextInt(4)))
        .limit(random.nextInt(longest + 1))
        .collect(Collectors.joining());
  }

  @Test
  void itFindsWhatASearchForEachWordFinds() {
    List<String> words = Stream.generate(() -> text(5)).limit(100).toList();
    var keywords = new Keywords<>(words, word -> word);
    for (int i = 0; i < 1000; i++) {
      String text = text(20);
      assertThat(keywords.in(text)).isEqualTo(words.stream().filter(text::contains).toList());
    }
  }
}
