package io.github.smbdirect.internal.results;

import io.github.smbdirect.internal.bugs.KnownBug;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A sentence that offers known bugs. It stays a sentence when other evidence strikes some out.
 *
 * @param lead the words before them, or the whole sentence if there are none
 * @param bugs the likeliest first
 */
public record Candidates(String lead, List<KnownBug> bugs) {
  public static final Candidates NONE = of("No known bug fits.");

  public static Candidates of(String lead, KnownBug... bugs) {
    return new Candidates(lead, List.of(bugs));
  }

  public Candidates keeping(Predicate<KnownBug> fits) {
    List<KnownBug> kept = bugs.stream().filter(fits).toList();
    return kept.isEmpty() && !bugs.isEmpty() ? NONE : new Candidates(lead, kept);
  }

  /** Returns the sentence, with each bug as {@code citation} gives it. */
  public String words(Function<KnownBug, String> citation) {
    return bugs.isEmpty()
        ? lead
        : bugs.stream().map(citation).collect(Collectors.joining(" or ", lead + " ", "."));
  }

  @Override
  public String toString() {
    return words(KnownBug::toString);
  }
}
