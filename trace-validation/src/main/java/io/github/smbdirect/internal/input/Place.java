package io.github.smbdirect.internal.input;

/**
 * A position in a named file.
 *
 * @param quote what a log has there, for a report to cite; or empty
 */
public record Place(String file, Unit unit, long number, String quote) implements Position {
  private static final int LONGEST_QUOTE = 300;

  public static Place line(String file, long number) {
    return line(file, number, "");
  }

  public static Place line(String file, long number, String quote) {
    return new Place(
        file,
        Unit.LINE,
        number,
        quote.length() > LONGEST_QUOTE ? quote.substring(0, LONGEST_QUOTE) + "..." : quote);
  }

  public static Place frame(String file, long number) {
    return new Place(file, Unit.FRAME, number, "");
  }

  @Override
  public String toString() {
    return unit + " " + number;
  }
}
