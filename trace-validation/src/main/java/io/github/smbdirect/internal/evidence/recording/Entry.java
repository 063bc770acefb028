package io.github.smbdirect.internal.evidence.recording;

import io.github.smbdirect.internal.input.Place;
import java.util.Map;
import java.util.Objects;

/**
 * One entry of a recording.
 *
 * @param place where it begins
 * @param serial its own number, counted from 0
 * @param unsure whether events may be missing on either side of it
 * @param connection 0 if it concerns the whole recording
 */
record Entry(
    Place place,
    long serial,
    boolean unsure,
    int connection,
    EntryKind kind,
    Map<String, String> values) {

  boolean has(String name) {
    return values.containsKey(name);
  }

  /** Returns a value, or the empty string if it was left out. */
  String text(String name) {
    return values.getOrDefault(name, "");
  }

  /** Returns a number, or 0 if it was left out. */
  long number(String name) {
    String digits = values.get(name);
    return digits == null ? 0 : Long.parseLong(digits);
  }

  /** Is the same for the same entry wherever it stands in a file. */
  int fingerprint() {
    return Objects.hash(serial, connection, kind.name(), values);
  }
}
