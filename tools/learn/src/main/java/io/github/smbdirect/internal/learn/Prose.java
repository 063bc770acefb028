package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.pages.Resources;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Emphasis;
import org.commonmark.node.Image;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;

/**
 * A lesson's Markdown. Its heading is the title, and the paragraph after that the lead. The
 * package's comment says what else it may hold.
 */
record Prose(String title, String lead, List<Part> parts) {
  private static final Pattern BLANK = Pattern.compile("\\{(\\w+)}");

  sealed interface Part {}

  /**
   * A paragraph, a heading, a list, a command, or a quotation, which points into the playground.
   */
  record Passage(Node block) implements Part {}

  /** The place of an exhibit. */
  record Figure(String kind, String name, String caption) implements Part {}

  static Prose index() {
    return read("index.md", name -> name);
  }

  static Prose read(String file, UnaryOperator<String> values) {
    String markdown =
        BLANK
            .matcher(Resources.read(Prose.class, file))
            .replaceAll(blank -> Matcher.quoteReplacement(values.apply(blank.group(1))));
    List<Node> blocks = children(Parser.builder().build().parse(markdown));
    return new Prose(
        text(blocks.get(0)),
        text(blocks.get(1)),
        blocks.stream().skip(2).map(Prose::part).toList());
  }

  /** Returns the names of the models that it shows. */
  List<String> models() {
    return parts.stream()
        .flatMap(part -> part instanceof Figure figure ? Stream.of(figure) : Stream.empty())
        .filter(figure -> figure.kind().equals("model"))
        .map(Figure::name)
        .toList();
  }

  private static Part part(Node block) {
    if (block.getFirstChild() instanceof Image picture) {
      String[] key = picture.getDestination().split(":", 2);
      return new Figure(key[0], key[1], text(picture));
    }
    return new Passage(block);
  }

  static List<Node> children(Node parent) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext).toList();
  }

  /** Returns the words of a node, on one line. Code and new terms keep their marks. */
  static String text(Node node) {
    return switch (node) {
      case org.commonmark.node.Text words -> words.getLiteral();
      case org.commonmark.node.Code code -> "`" + code.getLiteral() + "`";
      case org.commonmark.node.SoftLineBreak _ -> " ";
      case Emphasis _ -> "*" + textWithin(node) + "*";
      default -> textWithin(node);
    };
  }

  private static String textWithin(Node node) {
    return children(node).stream().map(Prose::text).collect(Collectors.joining());
  }
}
