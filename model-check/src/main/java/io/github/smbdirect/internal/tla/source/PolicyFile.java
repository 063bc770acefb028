package io.github.smbdirect.internal.tla.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts a user's policy in the place of Reference. */
public final class PolicyFile {
  /** The user's module is an instance of this name, so that its names cannot collide with ours. */
  public static final String INSTANCE = "Users";

  private static final Pattern MODULE = Pattern.compile("-{4,}\\s*MODULE\\s+(\\w+)\\s*-{4,}");
  private static final List<String> NAMES =
      List.of(
          "ChosenInit(settings)",
          "ChosenAllowed(s, p, e)",
          "ChosenEffect(s, p, e)",
          "ChosenProposals(s, p)",
          "ChosenPool(p)",
          "ChosenInvariant(s, p)");

  private PolicyFile() {}

  /** Returns the specification with the policy in {@code file} as the one to check and prove. */
  public static SpecFiles install(SpecFiles spec, Path file) throws IOException {
    return install(spec, file.toString(), SpecFiles.readText(file));
  }

  /** Does the same with a policy's text. Errors call it {@code file}. */
  public static SpecFiles install(SpecFiles spec, String file, String text) {
    Matcher module = MODULE.matcher(text);
    if (!module.find()) {
      throw new SpecException(
          file + " is not a TLA+ module: it has no line like \"---- MODULE MyPolicy ----\"");
    }
    String name = module.group(1);
    if (spec.files().containsKey(name + ".tla")) {
      throw new SpecException(
          file + ": the specification has a module " + name + " already; give yours another name");
    }
    List<String> missing =
        NAMES.stream()
            .map(call -> call.substring(0, call.indexOf('(')))
            .filter(
                needed -> !Pattern.compile("(?m)^\\s*" + needed + "\\s*\\(").matcher(text).find())
            .toList();
    if (!missing.isEmpty()) {
      throw new SpecException(
          file
              + " does not define "
              + String.join(", ", missing)
              + "; start from spec/examples/MyPolicy.tla");
    }
    Map<String, String> files = new TreeMap<>(spec.files());
    files.replaceAll((path, content) ->
        path.endsWith(".cfg")
            ? TlcConfiguration.of(content).replacingReference("Chosen")
            : content);
    files.put(name + ".tla", text);
    files.put(
        "Policy.tla",
        """
        ---- MODULE Policy ----
        EXTENDS ReferenceInvariant
        %s == INSTANCE %s
        %s
        OfReference(witnesses) == {}
        ====
        """
            .formatted(
                INSTANCE,
                name,
                String.join(
                    "\n",
                    NAMES.stream().map(call -> call + " == " + INSTANCE + "!" + call).toList())));
    return new SpecFiles(files);
  }
}
