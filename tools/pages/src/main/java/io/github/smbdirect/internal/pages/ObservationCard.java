package io.github.smbdirect.internal.pages;

import static io.github.smbdirect.internal.pages.Html.plain;
import static j2html.TagCreator.code;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.text;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.input.Position;
import io.github.smbdirect.internal.results.Candidates;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.Section;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An observation on a page: its headline, and then its cause, next step and aftermath apart. */
record ObservationCard(Observation observation, Links links) {
  private static final int LONGEST_PLACE = ", as line 1000000 shows.".length();

  /** {@code nearby} is where to look, if it names no frame or line of its own. */
  DomContent card(Optional<Position> nearby) {
    Map<Section, Phrase> sections = observation.statement().sections();
    DomContent cause =
        each(
            words(sections.getOrDefault(Section.CAUSE, Phrase.EMPTY)),
            each(
                nearby.filter(_ -> links.drawn() && observation.place().isEmpty()).stream()
                    .map(place -> each(text(" See "), link(place), text(".")))));
    List<DomContent> rows = new ArrayList<>();
    row(rows, "Next step", sections.get(Section.NEXT_STEP));
    row(rows, "Aftermath", sections.get(Section.AFTERMATH));
    List<KnownBug> bugs = observation.bugs();
    if (!bugs.isEmpty()) {
      rows.add(
          row(bugs.size() == 1 ? "Known bug" : "Known bugs", each(bugs, ObservationCard::bug)));
    }
    List<Place> cited = cited();
    if (!cited.isEmpty()) {
      rows.add(row("In the log", div(each(cited, ObservationCard::quote)).withClass("cited")));
    }
    boolean brief = saysNoMoreThanItsHeadline();
    boolean labelled = observation.isTrouble() && !rows.isEmpty() && !brief;
    return div(
            p(brief ? strong(cause) : headline(), text(" "), kind()),
            labelled || brief ? text("") : p(cause),
            rows.isEmpty()
                ? text("")
                : dl(labelled ? row("Cause", cause) : text(""), each(rows.stream())),
            context())
        .withClasses("card", observation.isTrouble() ? "bad" : "doubt");
  }

  /** Returns the short form, for what bears on neither verdict nor outcome. */
  DomContent note() {
    DomContent all =
        each(
            observation.statement().sections().values().stream()
                .map(section -> each(words(section), text(" "))));
    return div(
            p(saysNoMoreThanItsHeadline() ? strong(all) : each(headline(), text(" "), all), kind()),
            context())
        .withClass("note");
  }

  /** Then its cause heads it, since that adds only a place. */
  private boolean saysNoMoreThanItsHeadline() {
    String cause =
        observation.statement().sections().getOrDefault(Section.CAUSE, Phrase.EMPTY).toString();
    return cause.startsWith(observation.headline())
        && cause.length() <= observation.headline().length() + LONGEST_PLACE;
  }

  private DomContent headline() {
    return strong(plain(Html.asSentence(observation.headline())));
  }

  private DomContent kind() {
    return code(plain(observation.name())).withClass("kind");
  }

  /** A timeline shows the steps better. */
  private DomContent context() {
    return links.drawn() ? text("") : Html.grid(observation.context());
  }

  private void row(List<DomContent> rows, String label, @Nullable Phrase section) {
    if (section != null) {
      rows.add(row(label, words(section)));
    }
  }

  private static DomContent row(String label, DomContent content) {
    return each(dt(label), dd(content));
  }

  private static DomContent bug(KnownBug bug) {
    return p(plain(bug.named() + " is " + bug.whereabouts() + "."));
  }

  private List<Place> cited() {
    return observation
        .statement()
        .all(Place.class)
        .filter(place -> !place.quote().isEmpty())
        .distinct()
        .sorted(Comparator.comparingLong(Place::number))
        .toList();
  }

  private static DomContent quote(Place place) {
    return each(span(place.toString()).withClass("muted"), code(plain(place.quote())));
  }

  private DomContent words(Phrase section) {
    List<DomContent> parts = new ArrayList<>();
    // A file's name and a command keep their case.
    boolean capital = section.toString().matches("(?s)[a-z']+ .*");
    for (Object part : section.parts()) {
      String words =
          switch (part) {
            case KnownBug bug -> bug.named();
            case Candidates offered -> offered.words(KnownBug::named);
            default -> part.toString();
          };
      parts.add(
          part instanceof Position place
              ? link(place)
              : plain(capital && parts.isEmpty() ? Html.capital(words) : words));
    }
    return each(parts.stream());
  }

  private DomContent link(Position place) {
    return links.to(place, observation.side(), "");
  }
}
