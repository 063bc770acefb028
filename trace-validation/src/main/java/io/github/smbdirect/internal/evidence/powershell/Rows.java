package io.github.smbdirect.internal.evidence.powershell;

import io.github.smbdirect.internal.input.PastedText.Line;
import io.github.smbdirect.internal.input.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the objects in PowerShell's output. Mail and forums lose the alignment, so a table is read
 * word by word. Where a header is wrapped or cut, the rows are known by their shape.
 */
final class Rows {
  /** A line may break inside the word, and a narrow column cuts it. */
  private static final String FLAG =
      "(?:T ?r ?u ?e|F ?a ?l ?s ?e|(?:Tr?u?|Fa?l?s?)(?:\\.\\.\\.|\u2026)?)(?!\\S)";

  private static final List<Pattern> SHAPES =
      Stream.of(
              "(?<servername>\\S+) (?<selected>FLAG) ADDRESS (?<serveripaddress>ADDRESS)"
                  + "(?: (?<clientinterfaceindex>\\d+) \\d+ FLAG (?<clientrdmacapable>FLAG))?",
              "(?<interfaceindex>\\d+) FLAG (?<rdmacapable>FLAG) SPEED(?<ipaddresses> \\{)?",
              "(?<scopename>\\S+) (?<interfaceindex>\\d+) FLAG (?<rdmacapable>FLAG) SPEED")
          .map(shape -> shape.replace("FLAG", FLAG))
          .map(shape -> shape.replace("ADDRESS", "\\p{XDigit}*+[.:][\\p{XDigit}.:%\u2026]++"))
          .map(shape -> shape.replace("SPEED", "\\d[\\d.,]*+ ?[KMGT]?(?:bps|b?p?[.\u2026]++)"))
          .map(Pattern::compile)
          .toList();

  private static final Pattern COMMAND = Pattern.compile("(?i)\\bGet-Smb(\\w+)");
  private static final Pattern PROMPT = Pattern.compile("PS [^>]{1,260}>.*");
  private static final Pattern ITEM = Pattern.compile("([A-Z][A-Za-z ]{1,60}?) :(?: (.*))?");
  private static final Pattern PROPERTY_NAME =
      Pattern.compile("(?i)(?:rdma|rss)capab|EnableMultiChannel");
  private static final Pattern LABEL =
      Pattern.compile(
          "(?:Client |Server )?(?:(?:RSS|RDMA) Capable|Interface Index)|(?:Server|Scope|Friendly) Name|(?:Client|Server) IP|\\bRSS\\b");
  private static final Pattern PHRASE_NAME = Pattern.compile("speed|ipaddresses|.*friendlyname");
  private static final Pattern FLAG_NAME = Pattern.compile(".*capable|selected|failed|enable.*");
  private static final Pattern RULE = Pattern.compile("-[- ]++");

  private final String file;
  private final List<Line> lines;
  private final List<Row> rows = new ArrayList<>();
  private String command = "";
  private Map<String, String> list = new HashMap<>();

  /** Whether rows are read by a header: it is whole, or has columns that the user chose. */
  private boolean byHeader;

  private List<String> columns = List.of();
  private boolean ruled;

  private Rows(String file, List<Line> lines) {
    this.file = file;
    this.lines = lines;
  }

  /** A command that printed nothing gives a row without properties. */
  static List<Row> of(String file, List<Line> lines) {
    var reader = new Rows(file, lines);
    for (int at = 0; at < lines.size(); at++) {
      reader.read(at);
    }
    return reader.rows;
  }

  private void read(int at) {
    String text = lines.get(at).text();
    Matcher named = COMMAND.matcher(text);
    Matcher item = ITEM.matcher(text);
    if (text.isEmpty()) {
      // Some pastes have an empty line after each.
      if (at >= 2 && !lines.get(at - 2).text().isEmpty()) {
        list = new HashMap<>();
      }
    } else if (named.find()) {
      command = lower(named.group(1));
      list = new HashMap<>();
      byHeader = false;
      if (PROMPT.matcher(text).matches()
          && named.end() == text.length()
          && following(at + 1).limit(1).anyMatch(PROMPT.asMatchPredicate())) {
        add(at, Map.of());
      }
    } else if (item.matches()) {
      item(at, lower(item.group(1)).replace(" ", ""), item.group(2) == null ? "" : item.group(2));
    } else if (PROPERTY_NAME.matcher(text).find()) {
      header(at, text);
      byHeader = true;
    } else if (LABEL.matcher(text).find() && !text.contains("True") && !text.contains("False")) {
      header(at, LABEL.matcher(text).replaceAll(Rows::property));
      byHeader = columns.stream().anyMatch(name -> name.endsWith("rdmacapable"));
    } else if (byHeader) {
      headedRow(at, List.of(text.split(" ", -1)));
    } else {
      shapedRow(at);
    }
  }

  private void item(int at, String name, String value) {
    if (list.containsKey(name)) {
      list = new HashMap<>();
    }
    if (list.isEmpty()) {
      add(at, list);
    }
    list.put(name, value);
  }

  private void header(int at, String header) {
    List<String> names = List.of(lower(header).split(" ", -1));
    ruled = false;
    String rule = following(at + 1).findFirst().orElse("");
    boolean whole = RULE.matcher(rule).matches() && rule.split(" ", -1).length == names.size();
    columns = whole ? names : List.of();
  }

  /** A value may be empty or have blanks, but the flags keep their order. */
  private void headedRow(int at, List<String> words) {
    if (RULE.matcher(lines.get(at).text()).matches()) {
      // A second rule belongs to another command's table.
      columns = ruled ? List.of() : columns;
      ruled = true;
      return;
    }
    List<String> names = columns.stream().filter(FLAG_NAME.asMatchPredicate()).toList();
    List<String> flags = words.stream().filter(List.of("True", "False")::contains).toList();
    if (flags.isEmpty() || flags.size() != names.size()) {
      return;
    }
    Map<String, String> properties = new HashMap<>();
    boolean aligned = true;
    for (int i = 0; i < columns.size(); i++) {
      aligned &= i < words.size() && !PHRASE_NAME.matcher(columns.get(i)).matches();
      properties.put(columns.get(i), aligned ? words.get(i) : "");
    }
    for (int i = 0; i < names.size(); i++) {
      properties.put(names.get(i), flags.get(i));
    }
    add(at, properties);
  }

  private void shapedRow(int at) {
    String joined = following(at).limit(3).collect(Collectors.joining(" "));
    for (Pattern shape : SHAPES) {
      Matcher row = shape.matcher(joined);
      // The end of one line and the row in the next may look like a row of the server's table.
      if (row.lookingAt() && lines.get(at).text().contains(" ")) {
        Map<String, String> properties = new HashMap<>();
        for (String name : shape.namedGroups().keySet()) {
          properties.put(name, row.group(name) == null ? "" : row.group(name));
        }
        add(at, properties);
        return;
      }
    }
  }

  private void add(int at, Map<String, String> properties) {
    rows.add(
        new Row(
            Place.line(file, lines.get(at).number(), lines.get(at).text()), command, properties));
  }

  private Stream<String> following(int from) {
    return lines.subList(from, lines.size()).stream()
        .map(Line::text)
        .filter(text -> !text.isEmpty());
  }

  private static String property(MatchResult label) {
    return label.group().replace(" IP", "IpAddress").replace(" ", "");
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
