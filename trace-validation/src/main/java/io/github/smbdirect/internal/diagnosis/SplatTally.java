package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.diagnosis.Splat.Frame;
import io.github.smbdirect.internal.diagnosis.Splat.Kind;
import io.github.smbdirect.internal.results.Candidates;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.KernelFunction;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.SplatKind;
import io.github.smbdirect.internal.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Folds a log's splats into counts, and tells those that bear on SMB Direct first. */
public final class SplatTally {
  private static final int MOST_TOLD = 8;

  private final Map<List<Object>, Alike> ours = new LinkedHashMap<>();
  private final Map<List<Object>, Alike> others = new LinkedHashMap<>();
  private long untold;
  private @Nullable Splat mention;

  private record Alike(Splat first, Candidates causes, long count) {}

  public void add(Splat splat) {
    Candidates causes = SplatCauses.of(splat);
    boolean known = !causes.bugs().isEmpty();
    boolean bears =
        known
            || splat.end().isPresent()
            || splat.ours().isPresent()
            || splat.provider().isPresent();
    // With no frame, a known bug's warning says no more than its own line does.
    boolean toldByItsLine = known && named(splat).isEmpty() && splat.kind() == Kind.FRAGMENT;
    if (toldByItsLine || (splat.kind() == Kind.TASK_DUMP && !known && splat.ours().isEmpty())) {
      return;
    }
    if (splat.bare()) {
      mention = mention == null ? splat : mention;
      return;
    }
    Map<List<Object>, Alike> told = bears ? ours : others;
    List<Object> key = List.of(splat.kind(), known ? causes : named(splat).map(Frame::function));
    if (told.size() < MOST_TOLD || told.containsKey(key)) {
      told.merge(
          key, new Alike(splat, causes, 1), (a, _) -> new Alike(a.first, a.causes, a.count + 1));
    } else {
      untold++;
    }
  }

  public List<Observation> observations() {
    List<Observation> found = new ArrayList<>();
    ours.values().forEach(alike -> found.add(told(alike)));
    others.values().forEach(alike -> found.add(told(alike)));
    if (mention != null && found.isEmpty()) {
      found.add(
          ObservationKind.KERNEL_WARNING
              .observed(
                  "%s of %s has the words for %s, but no time stamp and no frames, so it may be prose. %s",
                  mention.place(),
                  mention.place().file(),
                  mention.kind().toString(),
                  SplatCauses.of(mention))
              .advising("If the kernel printed it, give its whole report.")
              .with(Certainty.SUSPECTED)
              .headed("the text speaks of " + mention.kind()));
    }
    if (untold > 0) {
      found.add(
          Observation.gap(
              "the log has %s, in other functions.", Figure.count("splats", untold, "more splat")));
    }
    return found;
  }

  private static Optional<Frame> named(Splat splat) {
    return splat.ours().or(splat::struck);
  }

  private static Observation told(Alike alike) {
    Splat splat = alike.first();
    Optional<Frame> named = named(splat);
    Phrase where =
        named
            .map(frame ->
                Phrase.of(
                    " %s %s",
                    splat.struck().map(Frame::function).orElse("").equals(frame.function())
                        ? "in"
                        : "under",
                    new KernelFunction(frame.function())))
            .orElse(Phrase.EMPTY);
    ObservationKind kind =
        switch (splat.kind()) {
          case USE_AFTER_FREE -> ObservationKind.USE_AFTER_DESTROY;
          case DRAIN_FAILED -> ObservationKind.DRAIN_FAILED;
          default -> ObservationKind.KERNEL_WARNING;
        };
    return kind.observed(
            "the kernel reports %s%s%s at %s of %s%s.%s%s %s",
            new SplatKind(Text.id(splat.kind()), splat.kind().toString()),
            where,
            Phrase.when(
                alike.count() > 1, ", %s, first", Figure.count("times", alike.count(), "time")),
            splat.place(),
            splat.place().file(),
            splat.panicked() && splat.kind() != Kind.PANIC ? ", and then panics" : "",
            site(splat),
            detail(splat),
            alike.causes())
        .with(splat.kind() == Kind.TASK_DUMP ? Certainty.SUSPECTED : Certainty.SHOWN)
        .headed("the kernel reports " + splat.kind() + where)
        .about(splat.end().orElse(null));
  }

  /** Says in whose code it struck. */
  private static String site(Splat splat) {
    String struck = splat.struck().map(Frame::function).orElse("");
    if (struck.isEmpty()) {
      return " The log has none of its frames.";
    }
    if (splat.stack().isEmpty() || splat.kind() == Kind.SLAB_LEAK) {
      return "";
    }
    String site = "";
    if (splat.provider().isPresent()) {
      site = " It struck in the RDMA provider, in " + splat.provider().get().function() + ".";
    } else if (splat.ours().filter(frame -> !frame.function().equals(struck)).isPresent()) {
      site = " It struck in " + struck + ", not in the RDMA provider.";
    }
    if (splat.ours().isPresent()) {
      return site;
    }
    return site
        + Splat.innermostOfOurs(splat.others())
            .map(frame -> " SMB Direct is only in its other traces, with " + frame.function() + ".")
            .orElse(" No frame that it shows is SMB Direct's.");
  }

  private static String detail(Splat splat) {
    return switch (splat.kind()) {
      case SLAB_LEAK -> splat.subject().isEmpty() ? "" : " The cache is " + splat.subject() + ".";
      case TASK_DUMP -> " A stack alone shows no fault, and an idle connection's tasks wait too.";
      default ->
          Splat.innermostOfOurs(splat.freers())
              .map(frame -> " The memory was freed under " + frame.function() + ".")
              .orElse("");
    };
  }
}
