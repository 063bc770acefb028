package io.github.smbdirect.internal.evidence.recording;

import io.github.smbdirect.internal.text.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The kinds of entry in a recording, each with the form of its values. See
 * docs/reference/recorder.md.
 */
enum EntryKind {
  SMBDIRECT_RECORDING("version=(?<version>\\d{1,9})(?<identity>,.*)?"),
  KERNEL("release=(?<release>[\\w.+~-]*),probes=[a-z]+"),
  TICK("uptime=(?<uptime>\\d{1,10})(?:\\.\\d{1,9})?"),
  LOST(""),
  END("lost=(?<lost>\\d{1,15})"),

  OPEN("module=(?<module>\\w{1,20})"),
  ADDRESSES("local=(?<local>[^,]{1,70}),remote=(?<remote>[^,]{1,70})"),
  CREATE("sends=(?<sends>\\d{1,9}),receives=(?<receives>\\d{1,9})"),
  CONNECT(""),
  ACCEPT(""),
  RECEIVE(Form.NUMBER + ",size=(?<size>\\d{1,9})"),
  RECEIVE_POSTED(Form.NUMBER + "," + Form.RESULT),
  RECEIVED(Form.NUMBER + Form.MESSAGE),
  RECEIVE_FAILED(Form.STATUS),
  SEND(Form.NUMBER + "(?:,more=(?<more>\\d{1,4}))?" + Form.MESSAGE),
  SEND_POSTED(Form.NUMBER + "," + Form.RESULT),
  SENT(Form.NUMBER + "," + Form.STATUS),
  OTHER_WORK(""),
  OTHER_REFUSED(Form.RESULT),
  OTHER_FAILED(Form.STATUS),
  MISSING("cause=(?<cause>chain|handler)"),
  DISCONNECT(""),
  DESTROY("");

  private static final Map<String, EntryKind> BY_NAME =
      Stream.of(values()).collect(Collectors.toMap(EntryKind::toString, kind -> kind));

  private final Pattern form;

  private static final class Form {
    static final String NUMBER = "n=(?<n>\\d{1,15})";
    static final String RESULT = "result=(?<result>-?\\d{1,10})";
    static final String STATUS = "status=(?<status>\\d{1,10})";
    static final String MESSAGE =
        ",length=(?<length>\\d{1,9}),header=(?:unread|(?<header>(?:[0-9a-f]{2}){0,32}))(?:,token=(?<token>\\d{1,10}))?";
  }

  EntryKind(String form) {
    this.form = Pattern.compile(form);
  }

  static Optional<EntryKind> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  /** The others concern the whole recording. */
  boolean belongsToConnection() {
    return compareTo(OPEN) >= 0;
  }

  /** Returns the values by their names, unless the text does not have this kind's form. */
  Optional<Map<String, String>> read(String text) {
    Matcher matcher = form.matcher(text);
    if (!matcher.matches()) {
      return Optional.empty();
    }
    Map<String, String> found = new HashMap<>();
    form.namedGroups()
        .forEach((name, group) -> {
          if (matcher.start(group) >= 0) {
            found.put(name, matcher.group(group));
          }
        });
    return Optional.of(found);
  }

  @Override
  public String toString() {
    return Text.id(this);
  }
}
