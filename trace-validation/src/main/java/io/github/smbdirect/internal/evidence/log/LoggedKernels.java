package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.RunningKernel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the versions that a log names, and the ends of which each tells. */
final class LoggedKernels {
  private static final int MOST_KERNELS = 8;

  /** The boot banner; a name before its build number, as in a splat or uname -a; and DebugData. */
  private static final Pattern VERSION =
      Pattern.compile(
          "Linux\\sversion\\s(?<booted>\\S{3,100}+)"
              + "|(?<!\\S)(?<built>\\d\\.\\d++\\.\\d\\S{0,90}+)\\s#\\d"
              + "|(?:Not\\stainted|Tainted:[\\sA-Z]{1,40}?)\\s(?<tainted>\\d\\.\\d++\\.\\d\\S{0,90}+)"
              + "|CIFS\\sVersion\\s2\\.(?<cifs>\\d\\d)\\b");

  /** A module that was built apart from the kernel has a history of its own. */
  private static final Pattern OUT_OF_TREE =
      Pattern.compile("\\b(ksmbd|cifs)(?:\\([A-Z]{0,3}O|:\\sloading\\sout-of-tree)");

  /** The functions of the shared module, as a line of either end names them. */
  private static final Pattern SHARED_MODULE =
      Pattern.compile("\\bsmbdirect_(?:connect|accept_|listen_|socket_(?:schedule_cl|destroy))");

  /** No known bug is offered for these. */
  private static final Set<Meaning> CALM =
      EnumSet.of(
          Meaning.CONNECTED,
          Meaning.MOUNT,
          Meaning.ATTEMPT,
          Meaning.LISTENER,
          Meaning.CLIENT,
          Meaning.QUIET);

  private final String file;
  private final Map<String, Named> kernels = new LinkedHashMap<>();
  private final Set<Side> printers = EnumSet.noneOf(Side.class);
  private final Set<Side> outOfTree = EnumSet.noneOf(Side.class);
  private final Map<Side, Place> sharedModule = new EnumMap<>(Side.class);

  /** The kernels that the log itself, and not a mail around it, shows to have started. */
  private final Set<Place> booted = new HashSet<>();

  /** Those under which more than calm lines were printed. */
  private final Set<Place> troubled = new HashSet<>();

  private @Nullable Named latest;
  private long latestExcerpt;
  private @Nullable Named dumped;
  private boolean tooMany;

  /** {@code ends} are those whose lines follow it with no break in the log. */
  private record Named(RunningKernel kernel, Place place, Set<Side> ends) {}

  LoggedKernels(String file) {
    this.file = file;
  }

  void read(LogEntry entry, long excerpt) {
    String text = entry.text();
    if (text.contains("(O") || text.contains("(PO") || text.contains("out-of-tree")) {
      OUT_OF_TREE
          .matcher(text)
          .results()
          .forEach(m -> outOfTree.add(m.group(1).equals("cifs") ? Side.INITIATOR : Side.LISTENER));
    }
    if (!text.contains("ersion") && !text.contains("ainted") && text.indexOf('#') < 0) {
      return;
    }
    for (Matcher found = VERSION.matcher(text); found.find(); ) {
      Place place = Place.line(file, entry.lineAt(found.start()).number());
      if (found.group("cifs") != null) {
        RunningKernel kernel = RunningKernel.ofCifsVersion(Integer.parseInt(found.group("cifs")));
        dumped = new Named(kernel, place, Set.of(Side.INITIATOR));
      } else {
        String name = Objects.toString(found.group("booted"), found.group("built"));
        RunningKernel.named(Objects.toString(name, found.group("tainted")))
            .ifPresent(kernel -> take(kernel, place, excerpt));
        if (latest != null && entry.stamped && found.start("booted") > 0 && found.start() == 0) {
          booted.add(latest.place());
        }
      }
    }
  }

  private void take(RunningKernel kernel, Place place, long excerpt) {
    if (kernels.size() < MOST_KERNELS) {
      kernels.putIfAbsent(kernel.toString(), new Named(kernel, place, EnumSet.noneOf(Side.class)));
    }
    latest = kernels.get(kernel.toString());
    tooMany |= latest == null;
    latestExcerpt = excerpt;
  }

  /** Notes a line of a known form, which is in that entry. */
  void take(Meaning meaning, @Nullable Side end, String entry, long line) {
    if (!CALM.contains(meaning)) {
      troubled();
    }
    if (end != null
        && !sharedModule.containsKey(end)
        && entry.contains("smbdirect_")
        && SHARED_MODULE.matcher(entry.lines().findFirst().orElse("")).find()) {
      sharedModule.put(end, Place.line(file, line));
    }
  }

  void troubled() {
    if (latest != null) {
      troubled.add(latest.place());
    }
  }

  /** Tells whether the same machine had all its trouble after another boot. */
  private boolean isOfACalmBoot(Named named) {
    return printers.size() < 2
        && booted.contains(named.place())
        && !troubled.contains(named.place())
        && !Collections.disjoint(booted, troubled);
  }

  /** Notes that an end has printed a line or a splat. */
  void printed(@Nullable Side end, long excerpt) {
    if (end != null) {
      printers.add(end);
      if (latest != null && excerpt == latestExcerpt) {
        latest.ends().add(end);
      }
    }
  }

  List<Observation> observations() {
    List<Observation> found = new ArrayList<>();
    boolean clientKnown = false;
    for (Named named : tooMany ? List.<Named>of() : kernels.values()) {
      // A mail may hold the logs of two machines.
      Set<Side> ends = new HashSet<>(printers.size() < 2 ? printers : named.ends());
      if (!isOfACalmBoot(named) && (!ends.removeAll(outOfTree) || !ends.isEmpty())) {
        found.add(told(named, ends));
        clientKnown |= ends.contains(Side.INITIATOR);
      }
    }
    if (dumped != null && !clientKnown) {
      found.add(told(dumped, dumped.ends()));
    }
    // A version that is named outweighs this, since the module was developed on older kernels.
    if (kernels.isEmpty() && dumped == null && outOfTree.isEmpty() && !sharedModule.isEmpty()) {
      Place first = sharedModule.values().iterator().next();
      Set<Side> ends = sharedModule.keySet();
      found.add(told(new Named(RunningKernel.ofSharedModule(), first, ends), ends));
    }
    return found;
  }

  private static Observation told(Named named, Set<Side> ends) {
    return ObservationKind.KERNEL.observed(
        "%s, by %s of %s.", named.kernel().at(ends), named.place(), named.place().file());
  }
}
