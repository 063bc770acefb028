package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lessons, in their order. */
public enum Lesson {
  RECEIVES(ReceivesLesson::new),
  NEGOTIATION(NegotiationLesson::new),
  CREDITS(CreditsLesson::new),
  LAST_CREDIT(LastCreditLesson::new),
  FRAGMENTS(FragmentsLesson::new),
  KEEPALIVE(KeepaliveLesson::new),
  RDMA(RdmaLesson::new),
  LIFETIME(LifetimeLesson::new),
  SPEC(SpecLesson::new),
  PROOF(ProofLesson::new),
  HANG(HangLesson::new),
  STALL(StallLesson::new),
  POLICY(PolicyLesson::new);

  @SuppressWarnings("ImmutableEnumChecker") // A constructor reference has no state.
  private final Supplier<Experiments> experiments;

  Lesson(Supplier<Experiments> experiments) {
    this.experiments = experiments;
  }

  /** Finds a lesson by its number or its name. */
  public static Lesson named(String name) {
    return Stream.of(values())
        .filter(
            lesson -> name.equalsIgnoreCase(lesson.id()) || name.matches("0*" + lesson.number()))
        .findFirst()
        .orElseThrow(() ->
            new IllegalArgumentException(
                "there is no lesson %s. Give a number from 1 to %d, or one of: %s"
                    .formatted(
                        Text.quote(name),
                        values().length,
                        Stream.of(values()).map(Lesson::id).collect(Collectors.joining(", ")))));
  }

  public String id() {
    return Text.id(this);
  }

  public int number() {
    return List.of(values()).indexOf(this) + 1;
  }

  public Optional<Lesson> next() {
    return Stream.of(values()).skip(number()).findFirst();
  }

  Optional<Lesson> previous() {
    return Stream.of(values()).filter(other -> other.number() == number() - 1).findFirst();
  }

  /** Runs what it takes to know the answer. */
  public Question question(LessonTools tools) throws IOException, InterruptedException {
    return experiments.get().question(tools);
  }

  /** Runs the lesson's own experiments. */
  Results run(LessonTools tools) throws IOException, InterruptedException {
    return experiments.get().run(tools);
  }

  /** Returns the prose with its figures still to be filled in. The title and lead have none. */
  Prose outline() {
    return Prose.read(id() + ".md", name -> name);
  }

  Prose prose(Results results) {
    return Prose.read(id() + ".md", results::value);
  }
}
