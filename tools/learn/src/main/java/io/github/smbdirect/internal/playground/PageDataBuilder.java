package io.github.smbdirect.internal.playground;

import static java.util.stream.Collectors.joining;

import io.github.smbdirect.internal.check.TlcValue;
import io.github.smbdirect.internal.playground.Game.Position;
import io.github.smbdirect.internal.playground.Game.Turn;
import io.github.smbdirect.internal.playground.PageData.Attempt;
import io.github.smbdirect.internal.playground.PageData.Broken;
import io.github.smbdirect.internal.playground.PageData.Button;
import io.github.smbdirect.internal.playground.PageData.ChallengeData;
import io.github.smbdirect.internal.playground.PageData.Graph;
import io.github.smbdirect.internal.playground.PageData.Node;
import io.github.smbdirect.internal.playground.PageData.RowTitle;
import io.github.smbdirect.internal.playground.PageData.RuleText;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.tla.Judgement.Breach;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.source.Excerpt;
import io.github.smbdirect.internal.tla.source.Rule;
import io.github.smbdirect.internal.tla.source.SpecException;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the games into what the page shows. */
final class PageDataBuilder {
  private static final String MODULE = "Playground.tla";
  private static final List<Side> SIDES = List.of(Side.values());

  private final SpecFiles spec;
  private final Map<String, Game> games;
  // Not the shared one, since the lessons run on another thread meanwhile.
  private final Specification referee = Specification.unshared();
  private final Numbering<String> gameNames = new Numbering<>();
  private final Numbering<EndView> scenes = new Numbering<>();
  private final Numbering<Button> moves = new Numbering<>();
  private final Numbering<Rule> rules = new Numbering<>();

  private PageDataBuilder(SpecFiles spec, Map<String, Game> games) {
    this.spec = spec;
    this.games = games;
  }

  static PageData build() throws IOException, InterruptedException {
    SpecFiles spec = SpecFiles.bundled();
    List<String> names =
        Challenge.ALL.stream()
            .flatMap(challenge -> challenge.rounds().stream())
            .map(Challenge.Round::game)
            .distinct()
            .toList();
    return new PageDataBuilder(spec, Game.explore(spec, names)).data();
  }

  private PageData data() {
    List<ChallengeData> challenges = Challenge.ALL.stream().map(this::challenge).toList();
    List<Graph> graphs = gameNames.values().stream().map(name -> graph(game(name))).toList();
    return new PageData(
        challenges,
        graphs,
        scenes.values(),
        moves.values(),
        rules.values().stream().map(this::ruleText).toList(),
        Stream.of(ControlRow.values()).map(row -> new RowTitle(row, row.title)).toList());
  }

  private Game game(String name) {
    Game game = games.get(name);
    if (game == null) {
      throw new SpecException(MODULE + " has no game " + name);
    }
    return game;
  }

  private ChallengeData challenge(Challenge challenge) {
    List<Attempt> rounds =
        challenge.rounds().stream()
            .map(round ->
                new Attempt(
                    round,
                    gameNames.of(round.game()),
                    IntStream.of(game(round.game()).distancesTo(challenge.goal()))
                        .boxed()
                        .toList()))
            .toList();
    return new ChallengeData(
        challenge.title(), challenge.task(), goalText(challenge.goal()), rounds);
  }

  /** A goal is one line that ends in the name of a property, so both are shown. */
  private String goalText(String goal) {
    String text =
        Excerpt.find(spec, MODULE, goal)
            .orElseThrow(() -> new SpecException(MODULE + " has no goal " + goal))
            .text()
            .replaceAll(" +==", " ==");
    return text
        + Excerpt.find(spec, MODULE, text.replaceFirst("(?s).*\\W", ""))
            .map(property -> "\n\n" + property.text())
            .orElse("");
  }

  private Graph graph(Game game) {
    List<List<String>> counters = SIDES.stream().map(side -> counters(game, side)).toList();
    return new Graph(
        SIDES.stream().map(side -> game.start().end(side).code()).toList(),
        bounds(game.start()),
        game.positions().stream().map(position -> node(position, counters)).toList());
  }

  /** Not every kernel has every counter. */
  private static List<String> counters(Game game, Side side) {
    return Stream.of("posted", "granted", "available")
        .filter(name ->
            game.positions().stream()
                .anyMatch(at -> !at.end(side).policy().text(name).matches("0?")))
        .toList();
  }

  private static String bounds(Position start) {
    return SIDES.stream().map(side -> bounds(start.end(side))).collect(joining(" "));
  }

  private static String bounds(End end) {
    TlcValue settings = end.policy().at("settings");
    int sends = end.program().at("messages").members().size();
    return "The %s has %s to send, %s, and room for %d Sends under way."
        .formatted(
            MoveText.noun(end.side()),
            MoveText.count(sends, "message"),
            MoveText.count(EndView.of(end, List.of()).buffers().size(), "receive buffer"),
            settings.number("sendBudget"));
  }

  private Node node(Position position, List<List<String>> counters) {
    List<Turn> turns = position.turns();
    return new Node(
        SIDES.stream()
            .map(side -> scenes.of(EndView.of(position.end(side), counters.get(side.index()))))
            .toList(),
        turns.stream().map(turn -> button(turn.chosen(), turn.routine())).toList(),
        turns.stream().map(Turn::to).toList(),
        position.refused().stream().map(move -> button(move, List.of())).toList(),
        position.tried().stream().map(this::trial).toList());
  }

  private int trial(Move move) {
    String told = "The %s sends a message.".formatted(MoveText.noun(move.side()));
    return moves.of(
        new Button(move.side().index(), ControlRow.TRIAL, "Try a Send", told, breaks(move)));
  }

  private int button(Move move, List<Move> routine) {
    MoveText wording = MoveText.of(move);
    String told =
        Stream.concat(
                Stream.of(wording.told()),
                routine.stream().flatMap(step -> MoveText.ofRoutine(step).stream()))
            .collect(joining(" "));
    return moves.of(
        new Button(move.side().index(), ControlRow.of(move), wording.label(), told, breaks(move)));
  }

  /**
   * TLC's graph tells only whether a move can be made. A step of the fabric or of a policy has no
   * rules.
   */
  private List<Broken> breaks(Move move) {
    if (!referee.steps().containsKey(move.name())) {
      return List.of();
    }
    Fields state = move.before().endpoint().as(referee.shape("EndpointState"));
    return referee
        .judge("Allowed", state, move.step().as(referee.stepShape(move.name())))
        .broken()
        .stream()
        .map(this::broken)
        .toList();
  }

  private Broken broken(Breach breach) {
    return new Broken(
        rules.of(breach.rule()),
        breach.values().get().entrySet().stream()
            .map(value -> value.getKey() + " = " + value.getValue())
            .collect(joining(", ")));
  }

  private RuleText ruleText(Rule rule) {
    return new RuleText(
        rule.name(),
        rule.section(),
        rule.text(),
        "spec/" + rule.file(),
        Excerpt.of(spec, rule).map(Excerpt::text).orElse(rule.definition()));
  }
}
