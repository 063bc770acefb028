package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.modeltext.ProofText;
import io.github.smbdirect.internal.prove.Obligation;
import io.github.smbdirect.internal.prove.Proof;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.source.Excerpt;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

final class ProofLesson implements Experiments {
  @Override
  public Results run(LessonTools tools) {
    Proof sound = proved(tools.prove(tools.files()));
    return new Results()
        .show("obligations", totals(sound))
        .show(
            "consequences",
            Exhibit.grid(
                List.of("what follows", "result"),
                Stream.of(
                        List.of("everySendFindsAReceive", "Every Send finds a receive."),
                        List.of("neverBothMute", "The two ends are never both mute."),
                        List.of("starvedPeerIsFed", "An end with no credit gets one."),
                        List.of("messagesAreDelivered", "Every message is handed up."),
                        List.of("probesAreAnswered", "Every keepalive is answered."))
                    .map(claim -> List.of(claim.getLast(), resultOf(sound, claim.getFirst())))
                    .toList()))
        .show("flawed", verdict(tools.prove(PolicyLesson.starter())));
  }

  /** Returns a proof that must have succeeded. */
  static Proof proved(Proof proof) {
    if (proof.verdict() != Proof.Verdict.PROVED) {
      throw new IllegalStateException("a lesson's proof failed: " + failures(proof));
    }
    return proof;
  }

  /** Sums up what the prover found. */
  static Exhibit verdict(Proof proof) {
    List<String> said = new ArrayList<>();
    int all = proof.obligations().size();
    said.add("Z3 proved %d of %d obligations.".formatted(all - proof.failures().size(), all));
    said.addAll(failures(proof));
    said.add("The policy is " + Text.id(proof.verdict()) + ".");
    return new Exhibit.Words(said);
  }

  private static List<String> failures(Proof proof) {
    return proof.failures().stream().map(ProofText::failure).toList();
  }

  private static Stream<Obligation> consequences(Proof proof) {
    return proof.obligations().stream()
        .filter(o -> o.kind() == Obligation.Kind.CONSEQUENCE || o.kind() == Obligation.Kind.REST);
  }

  private static String resultOf(Proof proof, String name) {
    return ProofText.describe(
        consequences(proof).filter(o -> o.name().equals(name)).findFirst().orElseThrow().result());
  }

  private static Exhibit totals(Proof proof) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    proof.obligations().forEach(o -> counts.merge(meaning(o.kind()), 1, Integer::sum));
    List<List<String>> rows = new ArrayList<>();
    counts.forEach((meaning, count) -> rows.add(List.of(meaning, "" + count)));
    return Exhibit.grid(List.of("what Z3 showed", "obligations"), rows);
  }

  private static String meaning(Obligation.Kind kind) {
    return switch (kind) {
      case INITIAL -> "The invariant is true at the start.";
      case ACTION -> "A step keeps it true, and breaks no rule.";
      case CONSEQUENCE -> "Something that we want follows from it.";
      case SITUATION -> "A state exists in which it is true.";
      case RANK -> "A step lowers the rank.";
      case REST -> "At rest, a duty has been done.";
    };
  }

  /** Tells whether a property that TLC checks is among the proof's consequences too. */
  private static boolean isProved(LessonTools tools, String property) {
    String name = Excerpt.find(tools.files(), "Properties.tla", property).orElseThrow().name();
    return consequences(proved(tools.prove(tools.files())))
        .anyMatch(o -> o.name().equalsIgnoreCase(name));
  }

  @Override
  public Question question(LessonTools tools) {
    return Question.ofChoices(
        "Two ends follow our engine's policy, with a limit of 60,000 credits. Which of these is proved?",
        new Question.Choice(
            "No end has more RDMA Reads under way than its peer allows.",
            isProved(tools, "ReadDepthIsKept"),
            "RDMA Reads use no credits, and this is not among the things that Z3 is asked. TLC checks it, but only in small models."),
        new Question.Choice(
            "Every Data Transfer finds a posted receive.",
            isProved(tools, "EverySendFindsAReceive"),
            "That follows from the invariant, which holds at every limit up to 65,535. The other three are checked by TLC, in small models only."),
        new Question.Choice(
            "Each buffer comes back at teardown.",
            isProved(tools, "BuffersAreAccountedFor"),
            "The proof is about a connection that is open. Teardown is checked by TLC, at limits far below 60,000."),
        new Question.Choice(
            "Messages arrive in the order in which they were sent.",
            isProved(tools, "DeliveredInOrder"),
            "The proof only counts the Sends that are on their way, so it cannot speak of their order. TLC checks that, for a few messages."));
  }
}
