package io.github.smbdirect.internal.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual with parts that come from spec/. The text around those parts is kept. */
public final class GeneratedPage {
  private static final Pattern PART =
      Pattern.compile("(?s)<!-- generated (\\w+) -->\n.*?<!-- end -->");

  private GeneratedPage() {}

  /** Fails unless the page has just these parts, by name. {@code -Dredraw} first writes them. */
  public static void assertHas(Path page, Map<String, String> parts) throws IOException {
    String old = Files.readString(page);
    assertThat(PART.matcher(old).results().map(part -> part.group(1)))
        .as("the parts of %s", page)
        .containsExactlyInAnyOrderElementsOf(parts.keySet());
    String current =
        PART.matcher(old)
            .replaceAll(part ->
                Matcher.quoteReplacement(
                    "<!-- generated %s -->\n\n%s\n\n<!-- end -->"
                        .formatted(part.group(1), parts.get(part.group(1)))));
    if (Boolean.getBoolean("redraw")) {
      Files.writeString(page, current);
    }
    assertThat(Files.readString(page))
        .as("%s is stale. Run: mvn -pl model-check test -Dtest='*Page*Test' -Dredraw", page)
        .isEqualTo(current);
  }

  /** Joins the texts that are not empty. */
  static String joined(String separator, String... texts) {
    return String.join(separator, Stream.of(texts).filter(text -> !text.isEmpty()).toList());
  }
}
