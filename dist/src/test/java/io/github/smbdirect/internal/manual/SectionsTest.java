package io.github.smbdirect.internal.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.probe.Case;
import io.github.smbdirect.internal.probe.Cases;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.Rule;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableBody;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.ext.gfm.tables.TableRow;
import org.junit.jupiter.api.Test;

/** The last table of docs/internals/spec.md. */
class SectionsTest {
  private static final String JAVA = "/java/io/github/smbdirect/";

  /** From the contents of MS-SMBD revision 16.0, without the headings that only group others. */
  private static final String SECTIONS =
      """
      2.1 2.2 2.2.1 2.2.2 2.2.3 2.2.3.1 3.1.1.1 3.1.2.1 3.1.2.2 3.1.3
      3.1.4.1 3.1.4.2 3.1.4.3 3.1.4.4 3.1.4.5 3.1.4.6 3.1.4.7
      3.1.5.1 3.1.5.2 3.1.5.3 3.1.5.4 3.1.5.5 3.1.5.6 3.1.5.7 3.1.5.8 3.1.5.9
      3.1.6.1 3.1.6.2 3.1.7.1 3.1.7.2 6\
      """;

  private static final List<Rule> RULES = Specification.bundled().rules();
  private static final List<Row> ROWS =
      Page.read(Checkout.ROOT.resolve("docs/internals/spec.md"))
          .find(TableBody.class)
          .reversed()
          .stream()
          .limit(1)
          .flatMap(table -> Page.find(table, TableRow.class).stream())
          .map(row -> Page.find(row, TableCell.class))
          .map(cells -> new Row(Page.text(cells.get(0)), cells.get(2), cells.get(3), cells.get(4)))
          .toList();

  private record Row(String section, TableCell tla, TableCell java, TableCell test) {}

  @Test
  void eachSectionHasOneRowInOrder() {
    assertThat(ROWS).extracting(Row::section).containsExactly(SECTIONS.split("\\s"));
  }

  @Test
  void eachSectionThatIsCitedHasARow() {
    assertThat(ROWS)
        .extracting(Row::section)
        .containsAll(RULES.stream().map(Rule::section).toList())
        .containsAll(Cases.forListener().stream().map(Case::section).toList());
  }

  @Test
  void aRowNamesOneOfTheRulesThatCiteItsSection() {
    for (Row row : ROWS) {
      List<String> citing =
          RULES.stream()
              .filter(rule -> rule.section().equals(row.section()))
              .map(rule -> rule.file().replace(".tla", "!") + rule.definition())
              .toList();
      if (!citing.isEmpty()) {
        assertThat(Page.spans(row.tla())).as(row.section()).containsAnyElementsOf(citing);
      }
    }
  }

  @Test
  void aCellWithoutANameSaysSo() {
    for (Row row : ROWS) {
      Stream.of(row.tla(), row.java(), row.test())
          .filter(cell -> Page.spans(cell).isEmpty())
          .forEach(cell -> assertThat(Page.text(cell)).matches("not modelled|nothing to .*"));
    }
  }

  @Test
  void eachDefinitionIsInItsModule() {
    for (String name : ROWS.stream().flatMap(row -> Page.spans(row.tla()).stream()).toList()) {
      String[] parts = name.split("!");
      String module = Checkout.read(Checkout.ROOT.resolve("spec/" + parts[0] + ".tla"));
      assertFinds(name, "(?m)^" + parts[1] + "(\\(.*\\))? *==", module);
    }
  }

  @Test
  void eachClassAndMethodIsInTheLibrary() {
    for (String name : ROWS.stream().flatMap(row -> Page.spans(row.java()).stream()).toList()) {
      assertDeclared(name, "impl/core/src/main", "(?m)^  [@\\w][^=;\n]* ");
    }
  }

  @Test
  void eachTestExists() {
    for (String name : ROWS.stream().flatMap(row -> Page.spans(row.test()).stream()).toList()) {
      assertThat(name).matches("\\w+(Test|Contract)(\\.\\w+)?");
      assertDeclared(name, "src/test", "void ");
    }
  }

  private static void assertFinds(String name, String pattern, String source) {
    assertThat(Pattern.compile(pattern).matcher(source).find()).as(name + " exists").isTrue();
  }

  /** {@code name} is a class, perhaps with a method after it and its package's name before it. */
  private static void assertDeclared(String name, String tree, String beforeMethod) {
    String type = name.replaceFirst("\\.[a-z]\\w*$", "");
    String file = "/" + type.replace('.', '/') + ".java";
    List<String> sources =
        Checkout.files(".java")
            .filter(path -> path.toString().contains(tree + JAVA) && path.toString().endsWith(file))
            .map(Checkout::read)
            .toList();
    assertThat(sources.size()).as("classes named " + type).isOne();
    if (!type.equals(name)) {
      assertFinds(
          name, beforeMethod + name.substring(type.length() + 1) + "\\(", sources.getFirst());
    }
  }
}
