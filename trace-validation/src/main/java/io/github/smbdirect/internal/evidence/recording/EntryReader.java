package io.github.smbdirect.internal.evidence.recording;

import io.github.smbdirect.internal.input.PastedText;
import io.github.smbdirect.internal.input.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the entries in a text. Blanks mean nothing in an entry, so it may be wrapped anywhere, and
 * it ends with a bracket, so one that was cut is not taken for a whole one.
 */
final class EntryReader {
  private static final int LONGEST_ENTRY = 200;
  private static final Pattern ENTRY =
      Pattern.compile(
          "#(\\d{1,15})(\\??)(?:c([1-9]\\d{0,8}))?([a-z][a-z-]{1,30})\\(([^()#]{0,"
              + LONGEST_ENTRY
              + "}+)\\)");

  private final String file;
  private String unfinished = "";
  private long unfinishedLine;
  private long skipped;
  private boolean onlyEntries;

  EntryReader(String file) {
    this.file = file;
  }

  /** Returns how many lines held something other than entries. */
  long skipped() {
    return skipped;
  }

  /** Tells whether the latest line was whole entries and nothing else. */
  boolean onlyEntries() {
    return onlyEntries;
  }

  /** Returns the entries that end in this line. */
  List<Entry> scan(PastedText.Line line) {
    if (unfinished.isEmpty() && line.text().indexOf('#') < 0) {
      skipped += line.text().isEmpty() ? 0 : 1;
      onlyEntries = false;
      return List.of();
    }
    String joined = unfinished + line.text().replace(" ", "");
    List<Entry> found = new ArrayList<>(1);
    int end = 0;
    onlyEntries = unfinished.isEmpty();
    for (Matcher matcher = ENTRY.matcher(joined); matcher.find(); end = matcher.end()) {
      onlyEntries &= matcher.start() == end;
      entry(matcher, matcher.start() < unfinished.length() ? unfinishedLine : line.number())
          .ifPresent(found::add);
    }
    onlyEntries &= end == joined.length();
    int start = joined.lastIndexOf('#');
    unfinishedLine = start < unfinished.length() ? unfinishedLine : line.number();
    unfinished =
        start >= end && joined.length() - start < LONGEST_ENTRY ? joined.substring(start) : "";
    skipped += end == 0 && unfinished.isEmpty() && !line.text().isEmpty() ? 1 : 0;
    return found;
  }

  /** A damaged entry is left out, and its number is then missed. */
  private Optional<Entry> entry(Matcher matcher, long line) {
    long serial = Long.parseLong(matcher.group(1));
    boolean unsure = !matcher.group(2).isEmpty();
    int connection = Integer.parseInt(Objects.requireNonNullElse(matcher.group(3), "0"));
    return EntryKind.named(matcher.group(4))
        .filter(kind -> kind.belongsToConnection() == (connection != 0))
        .flatMap(kind ->
            kind.read(matcher.group(5))
                .map(values ->
                    new Entry(Place.line(file, line), serial, unsure, connection, kind, values)));
  }
}
