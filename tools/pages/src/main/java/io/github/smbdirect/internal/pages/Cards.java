package io.github.smbdirect.internal.pages;

import static io.github.smbdirect.internal.pages.Html.plain;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import io.github.smbdirect.internal.input.Position;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.internal.timeline.Moment;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Sorts what a report says of one connection: what went wrong, who broke what, and the rest. */
record Cards(Viewer viewer, Links links, ConnectionReport connection, Report report) {
  private static final List<List<String>> WORDS =
      List.of(
          List.of("initiator", "The side that connected: the SMB client."),
          List.of("listener", "The side that accepted: the SMB server."),
          List.of("receive", "A buffer that a side has posted for its peer's next message."),
          List.of(
              "credit",
              "Leave to send one message. Each stands for a receive that the peer has posted."),
          List.of("grant", "New credits for the peer. They travel only inside messages."),
          List.of("train", "The fragments in which a long message is sent."),
          List.of("outcome", "Whether the traffic got through: worked, failed or unknown."),
          List.of("verdict", "Whether the rules were kept: conforms, violates or inconclusive."),
          List.of("known bug", "An entry of docs/reference/bugs.md, which comes with smbdirect."));

  DomContent all() {
    return each(troubles("What went wrong"), faults(), rest());
  }

  /** A cause that names no place follows from the trouble before it, or else shows at the end. */
  DomContent troubles(String heading) {
    List<DomContent> cards = new ArrayList<>();
    Optional<Position> nearby = lastStep();
    for (Observation one : connection.observations()) {
      if (one.isTrouble()) {
        cards.add(new ObservationCard(one, links).card(nearby));
        nearby = one.place().isPresent() ? one.place() : nearby;
      }
    }
    return group(heading, cards.stream());
  }

  DomContent faults() {
    return findings("Rules broken", Standing.FAULT);
  }

  private DomContent findings(String heading, Standing standing) {
    return group(
        heading,
        connection.findings().stream()
            .filter(finding -> Standing.of(finding, connection, report) == standing)
            .map(finding -> new FindingCard(finding, connection, report, links).card(viewer)));
  }

  /** Returns what is neither trouble nor an unusual finding. */
  DomContent rest() {
    return each(
        group(
            "What the evidence cannot show",
            connection.observations().stream().filter(Cards::isDoubt).map(this::doubt)),
        findings("Rules that you have allowed", Standing.ALLOWED),
        findings("Rules that healthy Linux breaks too", Standing.USUAL),
        connection.verdict(Set.of()) == Verdict.CONFORMS ? p("No rule is broken.") : text(""),
        notes(connection.observations(), links),
        connection.notJudged().isEmpty()
            ? text("")
            : Html.folded(
                "Rules that this evidence cannot show",
                p(plain(String.join(", ", connection.notJudged())))));
  }

  /** What one side leaves open shows at the end. */
  private DomContent doubt(Observation one) {
    return new ObservationCard(one, links)
        .card(lastStep().filter(_ -> one.side() != null && one.outcome() == Outcome.UNKNOWN));
  }

  /** Returns what went wrong on no one connection, such as a crash of the kernel. */
  static DomContent generalTroubles(Report report) {
    return each(general(report, Observation::isTrouble));
  }

  static DomContent generalRest(Report report) {
    return each(each(general(report, Cards::isDoubt)), notes(report.observations(), Links.NONE));
  }

  /** Returns the words that the cards presume. */
  static DomContent glossary() {
    return Html.folded(
        "The words on this page", dl(each(WORDS, word -> each(dt(word.get(0)), dd(word.get(1))))));
  }

  private Optional<Position> lastStep() {
    return connection.timelines().stream()
        .findFirst()
        .flatMap(timeline -> timeline.lastPlace(EnumSet.allOf(Moment.Kind.class)));
  }

  private static boolean isDoubt(Observation one) {
    return one.matters() && !one.isTrouble();
  }

  private static Stream<DomContent> general(Report report, Predicate<Observation> wanted) {
    return report.observations().stream()
        .filter(wanted)
        .map(one -> new ObservationCard(one, Links.NONE).card(Optional.empty()));
  }

  private static DomContent notes(List<Observation> observations, Links links) {
    return each(
        observations.stream()
            .filter(one -> !one.matters())
            .map(one -> new ObservationCard(one, links).note()));
  }

  private static DomContent group(String heading, Stream<DomContent> cards) {
    List<DomContent> all = cards.toList();
    return all.isEmpty()
        ? text("")
        : each(h3(plain(heading)).withClass("group"), each(all.stream()));
  }
}
