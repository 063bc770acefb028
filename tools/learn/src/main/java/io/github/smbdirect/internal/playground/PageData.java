package io.github.smbdirect.internal.playground;

import java.util.List;

/**
 * All that the page's script knows. It looks moves up here, and judges none. A number named after a
 * list is an index into that list.
 */
record PageData(
    List<ChallengeData> challenges,
    List<Graph> games,
    List<EndView> scenes,
    List<Button> moves,
    List<RuleText> rules,
    List<RowTitle> rows) {

  /** A challenge, with its goal as it is written in TLA+. */
  record ChallengeData(String title, String task, String goalText, List<Attempt> rounds) {}

  /**
   * A round.
   *
   * @param distances for each position, the fewest moves to the goal, or {@link Game#NO_WAY}
   */
  record Attempt(Challenge.Round about, int game, List<Integer> distances) {}

  /**
   * A game.
   *
   * @param codes what each side runs
   * @param bounds in words
   */
  record Graph(List<String> codes, String bounds, List<Node> positions) {}

  /**
   * A position.
   *
   * @param scenes one for each side
   * @param moves those that can be made
   * @param next the position that each of those leads to
   * @param refused the moves that the rules forbid
   * @param tried if the game is over, a Send of each end that is judged and not made
   */
  record Node(
      List<Integer> scenes,
      List<Integer> moves,
      List<Integer> next,
      List<Integer> refused,
      List<Integer> tried) {}

  /**
   * A move.
   *
   * @param side 0 for the initiator, and 1 for the listener
   * @param told what happens, with all that follows by itself
   */
  record Button(int side, ControlRow row, String label, String told, List<Broken> breaks) {}

  /** A rule that a move breaks, and the values that it read. */
  record Broken(int rule, String values) {}

  record RuleText(String name, String section, String sentence, String place, String tla) {}

  record RowTitle(ControlRow row, String title) {}
}
