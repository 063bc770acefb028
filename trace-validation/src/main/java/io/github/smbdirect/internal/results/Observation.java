package io.github.smbdirect.internal.results;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.input.Position;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.tla.source.Rule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that explains without convicting. Its place, figures and known bugs are the values in
 * its statement, so they cannot differ from what a reader is told.
 *
 * @param outcome the best that its connection's can be
 * @param headline a few words for a report's first line
 * @param side the one that it is about, unless that is both or not known
 * @param rule the SHOULD of an {@link ObservationKind#ADVICE}
 * @param context the steps that show it, if any
 */
public record Observation(
    ObservationKind kind,
    Certainty certainty,
    Outcome outcome,
    String headline,
    @Nullable Side side,
    @Nullable Rule rule,
    Phrase statement,
    Table context) {

  /** Returns one that says what the evidence lacks. */
  public static Observation gap(String template, Object... values) {
    return ObservationKind.GAP.observed(template, values);
  }

  /** Returns what there is to say of a broken SHOULD. */
  public static Observation advice(Finding finding) {
    Rule rule = finding.rule();
    Phrase statement =
        Phrase.of(
            "the %s departs from a SHOULD of MS-SMBD %s, %s, first at %s. %s",
            finding.side(),
            rule.section(),
            Figure.count("times", finding.count(), "time"),
            finding.first(),
            rule.text());
    return new Observation(
        ObservationKind.ADVICE,
        Certainty.NOTE,
        Outcome.WORKED,
        ObservationKind.ADVICE.headline,
        finding.side(),
        rule,
        statement,
        Table.EMPTY);
  }

  /** Returns it with another certainty, and the outcome that usually goes with that. */
  public Observation with(Certainty other) {
    return new Observation(
        kind, other, other.usualOutcome, headline, side, rule, statement, context);
  }

  /** For a gap that can hide no failure, or a failure that was lawfully handled. */
  public Observation leaving(Outcome other) {
    return new Observation(kind, certainty, other, headline, side, rule, statement, context);
  }

  public Observation headed(String other) {
    return new Observation(kind, certainty, outcome, other, side, rule, statement, context);
  }

  public Observation about(@Nullable Side one) {
    return new Observation(kind, certainty, outcome, headline, one, rule, statement, context);
  }

  public Observation saying(Phrase other) {
    return new Observation(kind, certainty, outcome, headline, side, rule, other, context);
  }

  /** Returns it with something for the reader to do. See {@link Phrase#of}. */
  public Observation advising(String template, Object... values) {
    return saying(Phrase.of("%s%s", statement, Section.NEXT_STEP.of(template, values)));
  }

  /** Returns it without its next step. */
  public Observation unadvised() {
    return saying(
        statement.sections().entrySet().stream()
            .filter(section -> section.getKey() != Section.NEXT_STEP)
            .map(section -> section.getKey().of("%s", section.getValue()))
            .collect(Phrase.joining("")));
  }

  public Observation showing(Table steps) {
    return new Observation(kind, certainty, outcome, headline, side, rule, statement, steps);
  }

  /** Tells whether it keeps the verdict from being {@code conforms}. */
  public boolean inconclusive() {
    return certainty != Certainty.NOTE;
  }

  /** Tells whether it bears on the verdict or the outcome. */
  public boolean matters() {
    return inconclusive() || outcome != Outcome.WORKED;
  }

  /** Tells whether it is about the connection's fate, and not about the evidence. */
  public boolean isTrouble() {
    return certainty == Certainty.SUSPECTED || outcome == Outcome.FAILED;
  }

  /** Returns the first frame or line that it points to. */
  public Optional<Position> place() {
    return statement.all(Position.class).findFirst();
  }

  /** Returns what the kernel found, if it is a kernel splat. */
  public Optional<SplatKind> splat() {
    return statement.all(SplatKind.class).findFirst();
  }

  /** Returns the function that it is about, if it is a kernel splat. */
  public Optional<KernelFunction> function() {
    return statement.all(KernelFunction.class).findFirst();
  }

  /** Returns the known bugs that fit, the likeliest first. */
  public List<KnownBug> bugs() {
    return statement.parts().stream()
        .flatMap(
            part -> part instanceof Candidates offered ? offered.bugs().stream() : Stream.of(part))
        .filter(KnownBug.class::isInstance)
        .map(KnownBug.class::cast)
        .distinct()
        .toList();
  }

  /** Returns its figures by name. Of two with one name, the first counts. */
  public Map<String, Long> figures() {
    Map<String, Long> figures = new LinkedHashMap<>();
    statement
        .all(Figure.class)
        .forEach(figure -> figures.putIfAbsent(figure.name(), figure.value()));
    return figures;
  }

  /** Returns what reports call it. */
  public String name() {
    return rule == null ? kind.toString() : rule.name();
  }

  /** Returns its sections in words: the cause, and then any next step and aftermath. */
  public List<String> paragraphs() {
    return statement.sections().entrySet().stream()
        .map(section -> section.getKey().lead + section.getValue().toString().strip())
        .toList();
  }

  public String text() {
    return String.join(" ", paragraphs());
  }
}
