package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.diagnosis.RdmaDrivers;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.text.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines of cifs, ksmbd, smbdirect and the RDMA drivers that no form reads. */
final class UnreadLines {
  private static final int MOST_SHOWN = 5;
  private static final int LONGEST_SHOWN = 120;
  private static final int LONGEST_SEARCHED = 400;

  private static final Pattern TRANSPORT =
      Pattern.compile("(?:smb_direct|smbdirect): |CIFS:? VFS: _?smb(?:d|direct)_\\w++:\\d");
  private static final Pattern SMB = Pattern.compile("(?:ksmbd|CIFS(?: VFS)?): ");

  /** An RDMA driver or device, the core, or an Ethernet driver that does part of their work. */
  private static final String NAME =
      "(?:"
          + RdmaDrivers.NAMES
          + "(?:[_\\d]\\w*+)?|infiniband|cxgb4|mlx[45]_\\w++|(?:rdma|iw|ib)_cm|ib_core"
          + "|(?:hns|mana|ionic)_\\d++|(?:roce|iw)[posx]\\w++)";

  /** Perhaps after a level, a date or a file's name: such a name, or any device that has queues. */
  private static final Pattern DRIVER =
      Pattern.compile(
          "(?:<\\d>|[^ ]{1,40};|kern ?:\\w++ ?: )?(?:\\d[\\d:.,T+-]{7,40}+ )?(?:"
              + (NAME + ":?(?: \\S++){0,2}(?<=:) |\\S++ \\S++ " + NAME + ": |\\[" + NAME + "[:\\]]")
              + "|\\w++: (?:qp|cq|mr)#\\d"
              + "|\\w++ \\p{XDigit}{4}:[\\p{XDigit}:.]{7}.*\\b(?i:qpn?|cqe|wqe|wr_id|qplib|rdma|roce)\\b)");

  /** What a driver does not say when it merely starts. */
  private static final Pattern ALARMING =
      Pattern.compile(
          "(?i)err(?:or|\\b)|fail|time[d ]{0,2}out|invalid|fatal|abnormal|unexpected|overflow|overrun"
              + "|mismatch|exceed|unable|cannot|can't|couldn't|could not|\\b(?:bad|wr_id|qp|qpn|qpid|cq|cqe|wqe)\\b");

  /** Quoted source code reports nothing. */
  private static final Pattern FORMAT = Pattern.compile("%[\\d#]*+[lz]*+[dusxp]");

  private final String file;
  private final List<List<String>> shown = new ArrayList<>();
  private long first;
  private long count;
  private boolean ofTransport;

  /** Few logs need these. */
  private static final class Harmless {
    static final Pattern OPENING = pattern(false);
    static final Pattern DRIVERS = pattern(true);

    private static Pattern pattern(boolean drivers) {
      return Pattern.compile(
          LineForm.rows("harmless-lines.txt")
              .filter(row -> row.startsWith("driver ") == drivers)
              .flatMap(row -> {
                String[] cells = row.split(" \\| ", -1);
                return Stream.of(cells).skip(1).map(cell -> drivers ? cell : cells[0] + " " + cell);
              })
              .map(words -> Pattern.quote(words).replace("*", "\\E\\S++\\Q"))
              .collect(Collectors.joining("|")));
    }
  }

  UnreadLines(String file) {
    this.file = file;
  }

  /**
   * Looks at the lines that lie wholly within a range of an entry, which no form has read.
   *
   * @param started whether the log has come to a connection, and so is past the drivers' start
   */
  void take(LogEntry entry, int from, int to, boolean started) {
    if (entry.mentioned || from >= to) {
      return;
    }
    for (int start : entry.partsIn(from, to)) {
      if (entry.endOfPart(start) <= to) {
        takeLine(entry, start, started);
      }
    }
  }

  private void takeLine(LogEntry entry, int start, boolean started) {
    long line = entry.lineAt(start).number();
    String text = entry.text().substring(start, entry.endOfPart(start)).strip();
    // The lines that follow may be its rest.
    String whole =
        entry
            .text()
            .substring(start, Math.min(entry.length(), start + LONGEST_SEARCHED))
            .replace('\n', ' ');
    boolean transport = TRANSPORT.matcher(whole).lookingAt();
    boolean counts =
        transport
            || SMB.matcher(whole).lookingAt()
            || (DRIVER.matcher(whole).lookingAt()
                && (ALARMING.matcher(text).find()
                    || (started && !Harmless.DRIVERS.matcher(text).find())));
    if (!counts || Harmless.OPENING.matcher(whole).lookingAt() || FORMAT.matcher(text).find()) {
      return;
    }
    ofTransport |= transport;
    first = count++ == 0 ? line : first;
    if (shown.size() < MOST_SHOWN) {
      shown.add(
          List.of(Long.toString(line), text.substring(0, Math.min(text.length(), LONGEST_SHOWN))));
    }
  }

  /** Tells whether any is of SMB Direct itself. */
  boolean ofTransport() {
    return ofTransport;
  }

  List<Observation> observations() {
    return count == 0
        ? List.of()
        : List.of(
            Observation.gap(
                    "%s has %s of cifs, ksmbd or an RDMA driver in no known form, first at %s. Such a line may report a failure.",
                    file, Figure.count("unreadLines", count, "line"), Place.line(file, first))
                .headed("some lines were not understood")
                .showing(Table.of(List.of("line", "text"), shown)));
  }
}
