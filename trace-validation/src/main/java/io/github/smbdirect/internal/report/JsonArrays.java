package io.github.smbdirect.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Collection;

/** What the commands' JSON has in common. */
public final class JsonArrays {
  private JsonArrays() {}

  /** Writes a key whose value is an array of strings. */
  public static void strings(String key, Collection<String> values, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart(key);
    for (String value : values) {
      json.writeString(value);
    }
    json.writeEndArray();
  }
}
