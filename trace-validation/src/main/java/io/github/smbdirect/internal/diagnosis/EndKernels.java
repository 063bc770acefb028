package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.bugs.KernelRange;
import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.RunningKernel;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is known of the kernels at the two ends. The user's word outweighs a log's. */
final class EndKernels {
  private final List<RunningKernel> given;
  private final Map<Optional<String>, Set<RunningKernel>> byFile = new HashMap<>();
  private final Set<RunningKernel> logged = new LinkedHashSet<>();

  EndKernels(List<RunningKernel> given, List<Observation> observations) {
    this.given = given;
    for (Observation one : observations) {
      for (RunningKernel kernel : one.statement().all(RunningKernel.class).toList()) {
        logged.add(kernel);
        byFile.computeIfAbsent(fileOf(one), _ -> new LinkedHashSet<>()).add(kernel);
      }
    }
  }

  /** Returns the text file that an observation points into. */
  static Optional<String> fileOf(Observation observation) {
    return observation.statement().all(Place.class).findFirst().map(Place::file);
  }

  private static boolean affects(KnownBug bug, Side end) {
    return end == Side.INITIATOR ? bug.range().includesClients() : bug.range().includesServers();
  }

  /** Says why the versions rule a bug out as the cause of what was observed, if they do. */
  Optional<String> objection(KnownBug bug, Observation observation) {
    KernelRange range = bug.range();

    // The cause of a splat or a refused request is in the kernel that printed it.
    boolean local =
        observation.function().isPresent() || observation.kind() == ObservationKind.POST_FAILED;
    List<Side> ends =
        Stream.of(Side.values())
            .filter(end -> affects(bug, end))
            .filter(end -> !local || observation.side() == null || observation.side() == end)
            .toList();
    if (ends.isEmpty()) {
      return Optional.of(
          "%s is in %s, but the other end logged this.".formatted(bug.named(), range));
    }
    List<RunningKernel> known = ends.stream().flatMap(end -> at(end).stream()).distinct().toList();
    Set<RunningKernel> own = byFile.getOrDefault(fileOf(observation), Set.of());
    List<Side> unnamed = ends.stream().filter(end -> at(end, given).isEmpty()).toList();
    if (local && !own.isEmpty() && unnamed.equals(ends)) {
      known = List.copyOf(own);
    }
    if (known.isEmpty() || known.stream().anyMatch(k -> range.includes(k.kernel()))) {
      return Optional.empty();
    }
    // If the peer's version is unknown, a bug that only the peer could have is mentioned, but not
    // listed as fitting.
    boolean peerUnknown = !local && ends.stream().anyMatch(end -> at(end).isEmpty());
    if (peerUnknown && unnamed.stream().allMatch(end -> at(end, own).isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        "%s is in %s, but %s%s."
            .formatted(
                bug.named(),
                range,
                known.stream().map(RunningKernel::toString).collect(Collectors.joining(" and ")),
                peerUnknown ? ", so only its peer could have it" : ""));
  }

  private List<RunningKernel> at(Side end) {
    List<RunningKernel> named = at(end, given);
    return named.isEmpty() ? at(end, logged) : named;
  }

  private static List<RunningKernel> at(Side end, Collection<RunningKernel> kernels) {
    return kernels.stream().filter(kernel -> kernel.ends().contains(end)).toList();
  }
}
