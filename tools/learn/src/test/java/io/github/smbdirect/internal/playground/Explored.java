package io.github.smbdirect.internal.playground;

import io.github.smbdirect.internal.pages.Page;
import io.github.smbdirect.internal.playground.PageData.Attempt;
import io.github.smbdirect.internal.playground.PageData.Button;
import io.github.smbdirect.internal.playground.PageData.Node;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** The page's data, from one run of TLC for all tests. */
public final class Explored {
  static final SpecFiles SPEC = SpecFiles.bundled();
  static final PageData DATA = explore();

  private Explored() {}

  private static PageData explore() {
    try {
      return PageDataBuilder.build();
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  public static Page page() {
    return Playground.page(DATA);
  }

  static List<Attempt> rounds() {
    return DATA.challenges().stream().flatMap(quest -> quest.rounds().stream()).toList();
  }

  static Attempt round(String id) {
    return rounds().stream().filter(it -> it.about().id().equals(id)).findFirst().orElseThrow();
  }

  static List<Node> positions(String id) {
    return DATA.games().get(round(id).game()).positions();
  }

  static List<Node> wins(String id) {
    List<Integer> distances = round(id).distances();
    return IntStream.range(0, distances.size())
        .filter(at -> distances.get(at) == 0)
        .mapToObj(positions(id)::get)
        .toList();
  }

  static EndView scene(Node position, Side side) {
    return DATA.scenes().get(position.scenes().get(side.index()));
  }

  static List<Button> buttons(List<Integer> numbers) {
    return numbers.stream().map(DATA.moves()::get).toList();
  }

  static List<String> rulesBrokenBy(Button move) {
    return move.breaks().stream().map(broken -> DATA.rules().get(broken.rule()).name()).toList();
  }
}
