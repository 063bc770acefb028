package io.github.smbdirect.internal.text;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Rows of short cells, printed in aligned columns. The first row is the heading. */
public record Table(List<List<String>> rows) {
  /** A table that prints nothing. */
  public static final Table EMPTY = new Table(List.of());

  private static final Pattern NUMBER = Pattern.compile("[-?\\d,.]*");

  public Table {
    rows = List.copyOf(rows);
  }

  public static Table of(List<String> heading, Collection<List<String>> body) {
    return body.isEmpty()
        ? EMPTY
        : new Table(Stream.concat(Stream.of(heading), body.stream()).toList());
  }

  /** Tells whether a column holds only numbers, below its heading. */
  public boolean isNumeric(int column) {
    return rows.stream()
        .skip(1)
        .allMatch(row -> column >= row.size() || NUMBER.matcher(row.get(column)).matches());
  }

  /** Returns the lines, with columns of numbers aligned to the right. */
  public List<String> lines() {
    int columns = rows.stream().mapToInt(List::size).max().orElse(0);
    List<StringBuilder> lines = rows.stream().map(_ -> new StringBuilder()).toList();
    for (int column = 0; column < columns; column++) {
      int at = column;
      List<String> cells =
          rows.stream().map(row -> at < row.size() ? Text.printable(row.get(at)) : "").toList();
      int width = cells.stream().mapToInt(String::length).max().orElse(0);
      boolean numbers = isNumeric(column);
      for (int row = 0; row < cells.size(); row++) {
        String padding = " ".repeat(width - cells.get(row).length());
        lines
            .get(row)
            .append(numbers ? padding + cells.get(row) : cells.get(row) + padding)
            .append("  ");
      }
    }
    return lines.stream().map(line -> line.toString().stripTrailing()).toList();
  }
}
