package io.github.smbdirect.internal.playground;

import static io.github.smbdirect.internal.playground.Explored.positions;
import static io.github.smbdirect.internal.playground.Explored.round;
import static io.github.smbdirect.internal.playground.Explored.scene;
import static io.github.smbdirect.internal.playground.Explored.wins;
import static io.github.smbdirect.internal.protocol.Side.INITIATOR;
import static io.github.smbdirect.internal.protocol.Side.LISTENER;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.bugs.BugFiles;
import io.github.smbdirect.internal.check.Model;
import io.github.smbdirect.internal.playground.EndView.Buffer;
import io.github.smbdirect.internal.playground.PageData.Attempt;
import io.github.smbdirect.internal.playground.PageData.Node;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rounds can be won, and that a win shows what its moral says. */
class ChallengeTest {
  static final List<String> WINNABLE =
      List.of(
          "free-play",
          "no-receive",
          "both-mute",
          "linux-mute",
          "linux-mute-kernel-fix",
          "over-grant",
          "broken-train",
          "stall");
  static final List<String> FIXED =
      List.of(
          "no-receive-fixed",
          "both-mute-fixed",
          "linux-mute-fixed",
          "over-grant-fixed",
          "broken-train-fixed",
          "stall-fixed");

  @Test
  void theIdsThatLinksUseStayTheSame() {
    assertThat(Explored.rounds().stream().map(round -> round.about().id()))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(WINNABLE.stream(), FIXED.stream()).toList());
  }

  @ParameterizedTest
  @FieldSource("WINNABLE")
  void hintsLeadFromTheStartToTheGoal(String id) {
    List<Integer> distances = round(id).distances();
    assertThat(distances.getFirst()).isPositive();
    int at = 0;
    for (int left = distances.getFirst(); left > 0; left--) {
      int nearer = left - 1;
      at =
          positions(id).get(at).next().stream()
              .filter(next -> distances.get(next) == nearer)
              .findFirst()
              .orElseThrow();
    }
    assertThat(wins(id)).contains(positions(id).get(at));
  }

  @ParameterizedTest
  @FieldSource("FIXED")
  void aFixCannotBeBeatenThoughAllItsTrafficFlows(String id) {
    assertThat(round(id).distances()).containsOnly(Game.NO_WAY);
    assertThat(positions(id)).anyMatch(ChallengeTest::allHasArrived);
    assertThat(positions(id))
        .filteredOn(position -> position.moves().isEmpty())
        .allMatch(ChallengeTest::allHasArrived);
  }

  @Test
  void aFixFacesTheSameTrafficAsItsFault() {
    for (var challenge : Explored.DATA.challenges()) {
      assertThat(challenge.rounds().stream().map(ChallengeTest::traffic).distinct()).hasSize(1);
    }
  }

  @Test
  void eachHarmCanBeDoneJustWhereItsWiderModelFails() {
    List<Model> models = Model.all(Explored.SPEC);
    for (Attempt round : Explored.rounds()) {
      boolean harmed = !round.about().id().equals("free-play") && round.distances().contains(0);
      assertThat(models)
          .filteredOn(model -> model.name().equals(round.about().model()))
          .singleElement()
          .extracting(Model::mustFail)
          .as(round.about().id())
          .isEqualTo(harmed);
    }
  }

  @Test
  void freePlayIsWonJustWhenAllHasArrivedAndTheWireIsEmpty() {
    assertThat(positions("free-play"))
        .filteredOn(position ->
            allHasArrived(position) && ends(position).allMatch(end -> end.wire().isEmpty()))
        .containsExactlyElementsOf(wins("free-play"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"both-mute", "linux-mute", "linux-mute-kernel-fix"})
  void muteEndsHaveNoCreditAndNoneOnItsWay(String id) {
    assertThat(wins(id).stream().flatMap(ChallengeTest::ends))
        .isNotEmpty()
        .allMatch(end -> end.open() && end.credits() == 0 && end.wire().isEmpty());
  }

  @ParameterizedTest
  @CsvSource({
    "both-mute, send-without-credit, send-without-credit",
    "linux-mute, send-without-credit, send-without-credit",
    "linux-mute-kernel-fix, send-without-credit, send-without-credit",
    "stall, send-without-credit, ''"
  })
  void aSendThatIsTriedAfterAWinFailsOnlyForWantOfACredit(String id, String client, String server) {
    assertThat(wins(id))
        .isNotEmpty()
        .allSatisfy(win ->
            assertThat(
                    Explored.buttons(win.tried()).stream()
                        .map(trial ->
                            trial.side() + String.join(" ", Explored.rulesBrokenBy(trial))))
                .containsExactlyInAnyOrder(0 + client, 1 + server));
  }

  @Test
  void theCodeOfABugComesWithItsName() {
    String words = Challenge.ALL + " " + Explored.DATA.rules();
    // The names of games and models are not shown as prose.
    assertThat(Pattern.compile("(?<!game=|model=)\\b[ABH]\\d+\\b").matcher(words).results())
        .isNotEmpty()
        .allSatisfy(code ->
            assertThat(words.substring(code.start()))
                .startsWith(BugFiles.BUNDLED.named(code.group())));
  }

  @Test
  void anOverGrantShowsOneMissingBufferAtTheServer() {
    assertThat(wins("over-grant"))
        .isNotEmpty()
        .allSatisfy(
            win -> assertThat(scene(win, LISTENER).buffers()).containsOnlyOnce(Buffer.MISSING));
  }

  @ParameterizedTest
  @ValueSource(strings = {"no-receive", "broken-train"})
  void theClientsConnectionIsShownAsBroken(String id) {
    assertThat(wins(id)).isNotEmpty().noneMatch(win -> scene(win, INITIATOR).open());
  }

  @Test
  void aStalledServerCouldGrantButDoesNot() {
    assertThat(wins("stall"))
        .isNotEmpty()
        .allSatisfy(win -> {
          assertThat(scene(win, INITIATOR).messages()).contains("waiting");
          assertThat(scene(win, LISTENER).credits()).isPositive();
          assertThat(scene(win, LISTENER).buffers()).containsOnly(Buffer.POSTED);
        });
  }

  @Test
  void aRuleWeakenedInTheSpecificationLetsTheFixBeBeaten() throws Exception {
    SpecFiles weakened =
        Explored.SPEC.edited("Credits.tla", "s.sendCredits = 1 => m.creditsGranted > 0", "TRUE");
    assertThat(Game.explore(weakened, List.of("with-all-rules")).values())
        .singleElement()
        .satisfies(game ->
            assertThat(game.distancesTo("BothMute")[0])
                .isEqualTo(round("both-mute").distances().getFirst()));
  }

  private static Stream<EndView> ends(Node position) {
    return Stream.of(Side.values()).map(side -> scene(position, side));
  }

  private static boolean allHasArrived(Node position) {
    return Stream.of(Side.values())
        .allMatch(side ->
            scene(position, side).received() == scene(position, side.peer()).messages().size());
  }

  private static List<List<String>> traffic(Attempt round) {
    return ends(positions(round.about().id()).getFirst()).map(EndView::messages).toList();
  }
}
