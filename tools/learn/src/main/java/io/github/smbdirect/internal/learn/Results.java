package io.github.smbdirect.internal.learn;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.internal.bugs.BugFiles;
import io.github.smbdirect.internal.text.Text;
import java.util.HashMap;
import java.util.Map;

/** What a lesson's runs gave, under the names by which its prose asks for it. */
final class Results {
  private final Map<String, Exhibit> exhibits = new HashMap<>();
  private final Map<String, String> values = new HashMap<>();

  /** Adds what the prose shows as {@code run:NAME}. */
  Results show(String name, Exhibit exhibit) {
    exhibits.put(name, exhibit);
    return this;
  }

  /** Adds what stands in the prose in the place of <code>{NAME}</code>. */
  Results quote(String name, long number) {
    values.put(name, Text.number(number));
    return this;
  }

  Exhibit exhibit(String name) {
    return requireNonNull(exhibits.get(name), name);
  }

  String value(String name) {
    return name.matches("[A-Z]\\d+")
        ? BugFiles.BUNDLED.named(name)
        : requireNonNull(values.get(name), name);
  }
}
