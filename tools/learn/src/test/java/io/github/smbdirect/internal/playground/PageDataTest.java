package io.github.smbdirect.internal.playground;

import static io.github.smbdirect.internal.playground.Explored.DATA;
import static io.github.smbdirect.internal.playground.Explored.buttons;
import static io.github.smbdirect.internal.playground.Explored.positions;
import static io.github.smbdirect.internal.playground.Explored.rulesBrokenBy;
import static io.github.smbdirect.internal.playground.Explored.scene;
import static java.util.Collections.frequency;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.playground.EndView.Buffer;
import io.github.smbdirect.internal.playground.EndView.Packet;
import io.github.smbdirect.internal.playground.PageData.Button;
import io.github.smbdirect.internal.playground.PageData.Node;
import io.github.smbdirect.internal.protocol.Side;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the page shows, over every position of the games. */
class PageDataTest {
  private static Stream<Node> allPositions() {
    return DATA.games().stream().flatMap(game -> game.positions().stream());
  }

  private static Stream<String> rulesBroken(String id, Function<Node, List<Integer>> moves) {
    return positions(id).stream()
        .flatMap(position -> buttons(moves.apply(position)).stream())
        .flatMap(move -> rulesBrokenBy(move).stream())
        .distinct();
  }

  @Test
  void eachMoveThatTlcRefusesNamesARule() {
    assertThat(allPositions().flatMap(position -> buttons(position.refused()).stream()).distinct())
        .isNotEmpty()
        .noneMatch(move -> move.breaks().isEmpty());
  }

  @Test
  void freePlayShowsTheRulesOfCreditsQueuesAndFragments() {
    assertThat(rulesBroken("free-play", Node::refused))
        .contains(
            "send-without-credit",
            "last-credit",
            "grant-without-receive",
            "receive-queue-overflow",
            "send-queue-overflow",
            "oversize-send",
            "empty-in-train");
  }

  @ParameterizedTest
  @CsvSource({
    "free-play,",
    "both-mute-fixed,",
    "linux-mute-fixed,",
    "no-receive, send-without-credit",
    "both-mute, last-credit",
    "linux-mute, last-credit"
  })
  void aMoveThatCanBeMadeBreaksOnlyTheRuleOfItsRound(String id, @Nullable String rule) {
    assertThat(rulesBroken(id, Node::moves))
        .containsExactlyElementsOf(Stream.ofNullable(rule).toList());
  }

  @Test
  void eachRuleIsShownWithItsSentenceAndItsDefinition() {
    assertThat(DATA.rules())
        .isNotEmpty()
        .allSatisfy(rule -> {
          assertThat(rule.sentence()).endsWith(".");
          assertThat(rule.tla()).contains("==");
          assertThat(Explored.SPEC.files().get(rule.place().replace("spec/", "")))
              .contains(rule.tla());
        });
  }

  @Test
  void noTwoButtonsOfAPositionLookAlike() {
    allPositions()
        .forEach(position ->
            assertThat(
                    Stream.of(position.moves(), position.refused(), position.tried())
                        .flatMap(moves -> buttons(moves).stream())
                        .map(move -> List.of(move.side(), move.row(), move.label())))
                .doesNotHaveDuplicates());
  }

  @Test
  void eachMoveIsToldInPlainWords() {
    assertThat(DATA.moves())
        .extracting(Button::told)
        .allMatch(told -> told.matches("The (client|server).*\\."))
        .noneMatch(told -> told.contains("takes the step") || told.matches(".* [ .,].*"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "free-play",
        "both-mute",
        "linux-mute",
        "linux-mute-fixed",
        "broken-train-fixed",
        "stall"
      })
  void eachGrantedBufferIsDrawnAsACoinOrAsASendOnTheWire(String id) {
    for (Node position : positions(id)) {
      for (Side side : Side.values()) {
        EndView end = scene(position, side);
        EndView peer = scene(position, side.peer());
        int granted = end.wire().stream().mapToInt(Packet::grants).sum();
        assertThat(frequency(end.buffers(), Buffer.GRANTED))
            .isEqualTo(granted + peer.credits() + peer.wire().size());
      }
    }
  }

  @Test
  void noBufferIsDrawnTwiceOrLostWhileTheConnectionLives() {
    for (var game : DATA.games()) {
      for (Side side : Side.values()) {
        assertThat(
                game.positions().stream()
                    .map(position -> scene(position, side))
                    .filter(EndView::open)
                    .map(end -> end.buffers().size() - frequency(end.buffers(), Buffer.MISSING))
                    .distinct())
            .as(game.codes() + " " + side)
            .hasSize(1);
      }
    }
  }

  @Test
  void thePageIsSmallEnoughToMail() {
    assertThat(Explored.page().render().length()).isLessThan(3_000_000);
  }
}
