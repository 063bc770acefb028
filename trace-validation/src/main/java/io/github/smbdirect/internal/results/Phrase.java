package io.github.smbdirect.internal.results;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A clause or some sentences, in which each place, figure and known bug is still a value. Programs
 * ask for those, and only a rendering reads the words between them.
 */
public record Phrase(List<Object> parts) {
  public static final Phrase EMPTY = new Phrase(List.of());

  /** Puts a value, which may be a phrase, at each {@code %s}. Input must never be the template. */
  public static Phrase of(String template, Object... values) {
    String[] words = template.split("%s", -1);
    if (words.length != values.length + 1) {
      throw new IllegalArgumentException(values.length + " values for: " + template);
    }
    List<Object> parts = new ArrayList<>(List.of(words[0]));
    for (int i = 0; i < values.length; i++) {
      parts.addAll(values[i] instanceof Phrase inner ? inner.parts : List.of(values[i]));
      parts.add(words[i + 1]);
    }
    parts.removeIf(""::equals);
    return new Phrase(List.copyOf(parts));
  }

  /** Like {@link #of}, or else empty. */
  public static Phrase when(boolean wanted, String template, Object... values) {
    return wanted ? of(template, values) : EMPTY;
  }

  public static Collector<Phrase, ?, Phrase> joining(String separator) {
    return Collectors.reducing(EMPTY, (a, b) -> a.isEmpty() ? b : of("%s%s%s", a, separator, b));
  }

  public boolean isEmpty() {
    return parts.isEmpty();
  }

  /** Returns the values of one type, in their order. */
  public <T> Stream<T> all(Class<T> type) {
    return parts.stream().filter(type::isInstance).map(type::cast);
  }

  /** Returns the sections that have any words. */
  public Map<Section, Phrase> sections() {
    Map<Section, List<Object>> found = new EnumMap<>(Section.class);
    Section current = Section.CAUSE;
    for (Object part : parts) {
      if (part instanceof Section next) {
        current = next;
        part = " ";
      }
      List<Object> earlier = found.computeIfAbsent(current, _ -> new ArrayList<>());
      // Where another section was taken out, the blanks on both sides of it meet.
      if (part instanceof String words && (earlier.isEmpty() || isOpen(earlier.getLast()))) {
        part = words.stripLeading();
      }
      if (!part.equals("")) {
        earlier.add(part);
      }
    }
    Map<Section, Phrase> sections = new EnumMap<>(Section.class);
    found.forEach((section, own) -> sections.put(section, new Phrase(own)));
    sections.values().removeIf(Phrase::isEmpty);
    return sections;
  }

  private static boolean isOpen(Object part) {
    return part instanceof String words && words.endsWith(" ");
  }

  @Override
  public String toString() {
    return parts.stream().map(Object::toString).collect(Collectors.joining());
  }
}
