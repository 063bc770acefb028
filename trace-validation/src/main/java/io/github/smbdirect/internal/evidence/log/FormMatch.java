package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.evidence.log.LineForm.Where;
import io.github.smbdirect.internal.protocol.Side;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line form that was found in an entry.
 *
 * @param side the end whose prefix it follows
 * @param peer the server that the client's prefix names
 */
record FormMatch(
    LogEntry entry, LineForm form, MatchResult result, @Nullable Side side, @Nullable String peer) {
  private static final Pattern PREFIX =
      Pattern.compile(
          ("(?:(?<server>ksmbd:|smb_direct:)|smbdirect:|(?<client>CIFS:? VFS:)"
                  + " (?:\\\\\\\\(?<peer>\\S{1,255}+) )?(?:\\w{1,80}+:\\d{1,6}+(?=\\s))?) ")
              .replace(" ", LineForm.BLANK));
  private static final Pattern DIGIT = Pattern.compile("\\d");
  private static final Set<String> NUMERIC_TYPES = Set.of("n", "x", "c", "v");

  /** What a sentence may quote from a log. None of these can convict. */
  private static final Set<Meaning> QUOTABLE =
      EnumSet.of(
          Meaning.ATTEMPT,
          Meaning.BACKLOG,
          Meaning.COMPLETION,
          Meaning.DISCONNECT,
          Meaning.FAILURE,
          Meaning.MOUNT,
          Meaning.SGES);

  /** Returns the forms that an entry has, in the order of its text. */
  static List<FormMatch> in(LogEntry entry) {
    String text = entry.text();
    List<LineForm> likely = LineForm.KEYWORDS.in(text);
    if (likely.isEmpty()) {
      return List.of();
    }
    List<FormMatch> matches = new ArrayList<>();
    Matcher prefix = PREFIX.matcher(text);
    int rest = 0;
    if (prefix.lookingAt()) {
      Side side = prefix.group("server") != null ? Side.LISTENER : null;
      side = prefix.group("client") != null ? Side.INITIATOR : side;
      for (LineForm form : likely) {
        if (follows(form.where, side)) {
          Matcher matcher = form.pattern().matcher(text).region(prefix.end(), text.length());
          if (matcher.lookingAt()) {
            if (!entry.mentioned || isCopied(form, text.substring(0, matcher.end()))) {
              matches.add(
                  new FormMatch(entry, form, matcher.toMatchResult(), side, prefix.group("peer")));
            }
            rest = matcher.end();
            break;
          }
        }
      }
    }
    for (LineForm form : likely) {
      if (form.where == Where.BARE && text.indexOf(form.keyword, rest) >= 0) {
        form.pattern()
            .matcher(text)
            .region(rest, text.length())
            .results()
            .forEach(result -> matches.add(new FormMatch(entry, form, result, null, null)));
      }
    }
    matches.sort(Comparator.comparingInt(match -> match.result().start()));
    return matches;
  }

  /** A line in quotation marks is an event if it has a number, which a mere mention lacks. */
  private static boolean isCopied(LineForm form, String line) {
    return form.meaning == Meaning.UNUSED
        || (QUOTABLE.contains(form.meaning) && DIGIT.matcher(line).find());
  }

  private static boolean follows(Where where, @Nullable Side side) {
    return switch (where) {
      case SERVER -> side == Side.LISTENER;
      case CLIENT -> side == Side.INITIATOR;
      case EITHER, BARE -> true;
    };
  }

  /** Returns where it starts in its entry, with its prefix. */
  int start() {
    return form.where == Where.BARE ? result.start() : 0;
  }

  /** Tells whether a machine that uses no RDMA could have printed it. */
  boolean shared() {
    return form.shared && (side == null || !entry.text().startsWith("smb_direct:"));
  }

  /** Returns the field of a number after which the line has nothing, or else the empty string. */
  String lastNumber() {
    List<LineForm.Slot> slots = form.slots();
    return !slots.isEmpty()
            && slots.getLast().type().equals("n")
            && result.end(slots.size()) == result.end()
            && (result.end() == entry.length() || entry.text().charAt(result.end()) == '\n')
        ? slots.getLast().field()
        : "";
  }

  /** Returns the values by their fields, but for a number that may have lost digits to a cut. */
  Map<String, String> values() {
    boolean cut = entry.mayBeCutAt(result.end());
    Map<String, String> values = new HashMap<>();
    if (peer != null) {
      values.put("peer", peer);
    }
    for (int group = 1; group <= form.slots().size(); group++) {
      LineForm.Slot slot = form.slots().get(group - 1);
      if (!(cut && result.end(group) == result.end() && NUMERIC_TYPES.contains(slot.type()))) {
        values.put(slot.field(), slot.read(result.group(group)));
      }
    }
    return values;
  }
}
