package io.github.smbdirect.internal.learn;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.bugs.BugFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.junit.jupiter.api.Test;

/**
 * A reader who knows only TCP meets no word of ours before its explanation, which is in emphasis.
 */
class TermsTest {
  /** Each matches a term in all its forms. */
  private static final List<Pattern> TERMS =
      Stream.of(
              """
              SMB,SMB Direct,RDMA,InfiniBand,RoCE,iWARP,adapters?,peers?,receives?,post(s|ed)?,\
              Sends?,flushed|FLUSHED,negotiation,grant(s|ed)?,credits?,initiator,listener,engines?,\
              Negotiate Request,Negotiate Response,messages?,reassembles?,limits?,NTSTATUS,\
              RDMA Reads?,RDMA Writes?,Data Transfers?,payload,MS-SMBD,specification,TLC,\
              models?,counterexample,states?,mute,spare,fragments?,trains?,hands up,keepalives?,\
              idle timer,reply timer,register(s|ed)?,descriptor,token,invalidate,MiB,queues?,\
              completions?,teardown,drain,TLA,validator,traces?,policy,invariant,Z3,prover,\
              obligations?,rank,comes? to rest,refuted?,SendData,frames?,stall,refill job,progress\
              """
                  .split(","))
          .map(term -> Pattern.compile("\\b(" + term + ")\\b"))
          .toList();

  /** The other abbreviations that prose may use. */
  private static final Set<String> COMMON = Set.of("TCP", "IF", "THEN", "ELSE", "EXCEPT");

  private static final Pattern EMPHASIS = Pattern.compile("\\*([^*]+)\\*");

  /** The paragraphs and exhibits of the lessons. Titles are left out, as they name what is new. */
  private static List<String> lessons() throws Exception {
    List<String> blocks = new ArrayList<>();
    for (Lesson lesson : Lesson.values()) {
      Results results = lesson.run(SharedTools.SHARED);
      Prose prose = lesson.prose(results);
      blocks.add(prose.lead());
      for (Prose.Part part : prose.parts()) {
        switch (part) {
          case Prose.Passage(Heading _) -> {}
          case Prose.Passage(Node block) -> blocks.add(Prose.text(block));
          case Prose.Figure place ->
              blocks.add(
                  place.caption()
                      + " "
                      + String.join(
                              " ", LessonText.lines(SharedTools.SHARED.exhibit(place, results)))
                          .replaceAll(" +", " "));
        }
      }
      Question question = lesson.question(SharedTools.SHARED);
      blocks.addAll(List.of(question.text(), question.explanation(), question.method()));
      blocks.addAll(question.choices());
      blocks.addAll(question.mistakes().values());
    }
    return blocks;
  }

  /** Returns each use of a term in a block before the one that explains it. */
  private static List<String> tooEarly(List<String> blocks) {
    List<String> uses = new ArrayList<>();
    List<Pattern> open = new ArrayList<>(TERMS);
    for (String block : blocks) {
      EMPHASIS
          .matcher(block)
          .results()
          .forEach(marked -> open.removeIf(term -> term.matcher(marked.group(1)).find()));
      open.stream()
          .filter(term -> term.matcher(block).find())
          .forEach(term -> uses.add(term + " in: " + block));
    }
    return uses;
  }

  @Test
  void aTermIsCaughtIfItsExplanationComesLater() {
    assertThat(tooEarly(List.of("It has a token.", "A *token* is a key."))).hasSize(1);
    assertThat(tooEarly(List.of("A *token* is a key.", "It has a token."))).isEmpty();
  }

  @Test
  void theLessonsExplainEachTermBeforeTheyRelyOnIt() throws Exception {
    List<String> blocks = lessons();
    assertThat(tooEarly(blocks)).isEmpty();
    assertThat(TERMS).allMatch(term -> term.matcher(String.join(" ", blocks)).find());
  }

  @Test
  void theIndexNeedsNoLesson() {
    Prose index = Prose.index();
    assertThat(index.lead()).contains("RDMA, remote direct memory access");
    assertThat(
            tooEarly(
                Stream.concat(
                        passages(index),
                        Stream.of(Lesson.values()).map(one -> one.outline().lead()))
                    .toList()))
        .isEmpty();
  }

  private static Stream<String> passages(Prose prose) {
    return prose.parts().stream()
        .flatMap(part ->
            part instanceof Prose.Passage(Node block)
                ? Stream.of(Prose.text(block))
                : Stream.empty());
  }

  @Test
  void eachAbbreviationIsAmongTheTerms() {
    assertThat(
            Stream.of(Lesson.values())
                .flatMap(lesson -> passages(lesson.outline()))
                .flatMap(text -> Pattern.compile("\\b[A-Z][A-Z-]*[A-Z]\\b").matcher(text).results())
                .map(found -> found.group()))
        .isNotEmpty()
        .allMatch(word ->
            COMMON.contains(word) || TERMS.stream().anyMatch(term -> term.matcher(word).matches()));
  }

  @Test
  void theCodeOfABugComesWithItsName() throws Exception {
    String text = String.join("\n", lessons());
    assertThat(Pattern.compile("(?<!smbdirect check )\\b[ABH]\\d+\\b").matcher(text).results())
        .isNotEmpty()
        .allSatisfy(code ->
            assertThat(text.substring(code.start()))
                .startsWith(BugFiles.BUNDLED.named(code.group())));
  }
}
