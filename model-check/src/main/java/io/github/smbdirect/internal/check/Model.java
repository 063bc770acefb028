package io.github.smbdirect.internal.check;

import io.github.smbdirect.internal.bugs.BugFiles;
import io.github.smbdirect.internal.tla.source.FileHeader;
import io.github.smbdirect.internal.tla.source.SpecException;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import io.github.smbdirect.internal.tla.source.TlcConfiguration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file under {@code spec/models/}, described by its opening comment. Its folder decides nothing.
 *
 * @param file its path within {@code spec/}
 * @param module the TLA+ module that TLC starts from
 * @param deep whether only {@code check --deep} runs it
 * @param inCatalogue whether it belongs to the catalogue of bugs, which plain {@code check} leaves
 *     out
 * @param forLimits whether it streams at real credit limits, which plain {@code check} leaves out
 * @param policy what both ends follow, or empty in a model without ends
 * @param properties what it checks. A model that must fail has just the one that it must fail.
 */
public record Model(
    String name,
    String file,
    String summary,
    String module,
    boolean mustFail,
    boolean deep,
    boolean inCatalogue,
    boolean forLimits,
    String policy,
    List<String> properties,
    Optional<Bug> bug) {
  private static final Pattern FILE = Pattern.compile("models/(?:.*/)?(.+)\\.cfg");
  private static final Set<String> KEYS =
      Set.of("expect", "policy", "set", "module", "bug", "shows", "story", "affects", "fix");

  /** Returns all models: those that hold, those that must fail, and then the catalogue of bugs. */
  public static List<Model> all(SpecFiles spec) {
    Map<String, Model> models = new HashMap<>();
    for (String file : spec.files().keySet()) {
      Matcher name = FILE.matcher(file);
      if (name.matches()) {
        Model other = models.put(name.group(1), read(spec, name.group(1), file));
        if (other != null) {
          throw new SpecException(other.file + " and " + file + " are two models of one name");
        }
      }
    }
    return models.values().stream()
        .sorted(
            Comparator.comparing(Model::inCatalogue)
                .thenComparing(model -> model.mustFail() && !model.inCatalogue())
                .thenComparing(Model::deep)
                .thenComparing(Model::forLimits)
                .thenComparing(model -> withPaddedNumbers(model.name())))
        .toList();
  }

  /** Returns a model that must be there. */
  public static Model named(SpecFiles spec, String name) {
    return all(spec).stream()
        .filter(model -> model.name.equals(name))
        .findFirst()
        .orElseThrow(() -> new SpecException("the specification has no model " + name));
  }

  /** Returns a model that is explored only for its states and transitions. */
  static Model ofGraph(String module) {
    String name = "graph-of-" + module;
    return new Model(
        name,
        name + ".cfg",
        "",
        module,
        false,
        false,
        false,
        false,
        "",
        List.of(),
        Optional.empty());
  }

  /** Returns this model, started from a module that extends its own. */
  Model from(String root) {
    return new Model(
        name, file, summary, root, mustFail, deep, inCatalogue, forLimits, policy, properties, bug);
  }

  /** Puts B2 before B11. */
  private static String withPaddedNumbers(String name) {
    return name.replaceAll("(?<!\\d)(\\d)(?!\\d)", "0$1");
  }

  private static Model read(SpecFiles spec, String name, String file) {
    String text = spec.text(file);
    FileHeader header =
        FileHeader.parse(
            text.lines().takeWhile(l -> l.startsWith("\\*")).map(l -> l.substring(2)).toList(),
            KEYS);
    TlcConfiguration configuration = TlcConfiguration.of(text);
    String expect = header.get("expect");
    List<String> properties = configuration.properties();
    if (!(expect.equals("holds") && !properties.isEmpty())
        && !(expect.equals("fails") && properties.size() == 1)) {
      throw new SpecException(
          file
              + " needs \"\\* expect: holds\" and some properties, or \"\\* expect: fails\" and exactly one");
    }
    // Neither a missing field nor a wrong one may keep a model from judging a user's policy.
    String policy = header.fields().getOrDefault("policy", configuration.policy());
    if (!policy.equals(configuration.policy())) {
      throw new SpecException(
          "%s says \"policy: %s\", but does not set PolicyAllowed <- %sAllowed"
              .formatted(file, policy, policy));
    }
    return new Model(
        name,
        file,
        BugFiles.withNames(spec, header.summary()),
        header.fields().getOrDefault("module", "Models"),
        expect.equals("fails"),
        header.get("set").equals("deep"),
        header.get("set").equals("catalogue"),
        header.get("set").equals("limits"),
        policy,
        properties,
        Optional.ofNullable(header.fields().get("bug")).map(id -> bug(spec, file, id, header)));
  }

  private static Bug bug(SpecFiles spec, String file, String id, FileHeader header) {
    var bugs = new BugFiles(spec::text);
    List<String> texts =
        switch (header.get("shows")) {
          case "bug" -> List.of(bugs.field(id, "story"), bugs.affects(id), bugs.field(id, "fix"));
          case "fix" -> List.of("", "", bugs.field(id, "fix"));
          case "" -> List.of(header.get("story"), header.get("affects"), header.get("fix"));
          default -> throw new SpecException(file + ": \"shows:\" takes bug or fix");
        };
    List<String> named = texts.stream().map(text -> BugFiles.withNames(spec, text)).toList();
    String name = BugFiles.has(spec, id) ? bugs.summary(id) : "";
    return new Bug(id, name, named.get(0), named.get(1), named.get(2));
  }

  public Outcome.Result expect() {
    return mustFail ? Outcome.Result.FAILS : Outcome.Result.HOLDS;
  }

  /** Tells whether Reference must pass it, and so must a policy in the place of Reference. */
  public boolean judgesPolicy() {
    return policy.equals(TlcConfiguration.REFERENCE) && !mustFail;
  }
}
