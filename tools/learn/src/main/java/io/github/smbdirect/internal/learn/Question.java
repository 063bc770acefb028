package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.text.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What ends a lesson. Its answer is found by running the product, and is written down nowhere. The
 * site's script gets this record, and marks a reply as {@link #judge} does.
 *
 * @param choices empty if it asks for a number
 * @param form what an answer must look like
 * @param units the words that may follow a number, each with what it multiplies by
 * @param answer the number, or the letter of the right choice
 * @param mistakes why each wrong choice is wrong, or each number that a student is likely to give
 * @param method how to work the number out, for any other wrong one
 */
public record Question(
    String text,
    List<String> choices,
    String form,
    Map<String, Integer> units,
    String answer,
    String explanation,
    Map<String, String> mistakes,
    String method) {
  /** A whole part, perhaps in groups of three; a fraction; and a unit. */
  static final Pattern NUMBER =
      Pattern.compile("(\\d+|\\d{1,3}(?:[,_ ]\\d{3})+)(\\.\\d+)? *([a-z]*)\\.?");

  private static final Pattern LETTER = Pattern.compile("\\(?([a-z])[).]?");

  /** What a number counts. */
  enum Unit {
    BYTES("b", "byte"),
    SECONDS("s", "sec", "second"),
    CREDITS("credit"),
    RECEIVES("receive", "buffer"),
    SENDS("send", "message", "response");

    @SuppressWarnings("ImmutableEnumChecker") // The list cannot be changed.
    private final List<String> names;

    Unit(String... names) {
      this.names = List.of(names);
    }

    private Map<String, Integer> factors() {
      Map<String, Integer> factors = new TreeMap<>(Map.of("", 1));
      for (String name : names) {
        factors.put(name, 1);
        factors.put(name.length() > 1 ? name + "s" : name, 1);
      }
      if (this == BYTES) {
        factors.putAll(Map.of("k", 1 << 10, "kb", 1 << 10, "kib", 1 << 10, "mib", 1 << 20));
      }
      return factors;
    }
  }

  /** An answer on offer, whether the product bears it out, and why or why not. */
  record Choice(String text, boolean right, String reason) {}

  /** Whether a reply is right, and why. */
  public record Mark(boolean right, String reason) {}

  static Question ofNumber(String text, Unit unit, long answer, String explanation, String method) {
    return new Question(
        text,
        List.of(),
        "a whole number of " + (unit == Unit.SENDS ? "Sends" : Text.id(unit)),
        unit.factors(),
        Long.toString(answer),
        explanation,
        Map.of(),
        method);
  }

  static Question ofChoices(String text, Choice... choices) {
    Map<String, String> right = new TreeMap<>();
    Map<String, String> wrong = new TreeMap<>();
    for (int i = 0; i < choices.length; i++) {
      (choices[i].right() ? right : wrong).put(letter(i), choices[i].reason());
    }
    if (right.size() != 1) {
      throw new IllegalStateException(right.size() + " choices are right for: " + text);
    }
    Map.Entry<String, String> answer = right.entrySet().iterator().next();
    return new Question(
        text,
        Stream.of(choices).map(Choice::text).toList(),
        "a letter from a to " + letter(choices.length - 1),
        Map.of(),
        answer.getKey(),
        answer.getValue(),
        wrong,
        "");
  }

  /** Adds a wrong number, with the reason why it is wrong. */
  Question mistake(long number, String reason) {
    Map<String, String> more = new TreeMap<>(mistakes);
    String wrong = Long.toString(number);
    if (wrong.equals(answer) || more.put(wrong, reason) != null) {
      throw new IllegalStateException(wrong + " has two meanings for: " + text);
    }
    return new Question(text, choices, form, units, answer, explanation, more, method);
  }

  static String letter(int choice) {
    return Character.toString('a' + choice);
  }

  /** Marks a reply, unless it lacks the {@link #form} of an answer. */
  public Optional<Mark> judge(String reply) {
    String typed = reply.strip().toLowerCase(Locale.ROOT);
    return (choices.isEmpty() ? numberIn(typed) : letterIn(typed)).map(this::mark);
  }

  private Optional<String> letterIn(String typed) {
    Matcher read = LETTER.matcher(typed);
    return read.matches() && read.group(1).charAt(0) - 'a' < choices.size()
        ? Optional.of(read.group(1))
        : Optional.empty();
  }

  /** Only KiB and the like may have a fraction, since "2.320" may be meant as 2,320. */
  private Optional<String> numberIn(String typed) {
    Matcher read = NUMBER.matcher(typed);
    int factor = read.matches() ? units.getOrDefault(read.group(3), 0) : 0;
    if (factor == 0 || (factor == 1 && read.group(2) != null)) {
      return Optional.empty();
    }
    String digits = read.group(1).replaceAll("\\D", "") + Objects.toString(read.group(2), "");
    return Optional.of(new BigDecimal(digits).multiply(BigDecimal.valueOf(factor)))
        .map(BigDecimal::stripTrailingZeros)
        .filter(number -> number.scale() <= 0)
        .map(BigDecimal::toPlainString);
  }

  private Mark mark(String given) {
    if (given.equals(answer)) {
      return new Mark(true, explanation);
    }
    if (mistakes.containsKey(given)) {
      return new Mark(false, mistakes.get(given));
    }
    boolean low = new BigDecimal(given).compareTo(new BigDecimal(answer)) < 0;
    return new Mark(false, "That is too " + (low ? "few" : "many") + ". " + method);
  }
}
