package io.github.smbdirect.internal.tla.typed;

import io.github.smbdirect.internal.tla.source.PolicyFile;
import io.github.smbdirect.internal.tla.source.SpecException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What the chosen policy defines: a user's module, or Reference. */
public final class PolicyDefinitions {
  private static final String PREFIX = PolicyFile.INSTANCE + "!";

  private final ParsedDefinitions parsed;

  public PolicyDefinitions(ParsedDefinitions parsed) {
    this.parsed = parsed;
  }

  /**
   * Returns the steps that it may propose, over the parameters s, p and a number.
   *
   * @throws SpecException if that takes more of TLA+ than can be translated
   */
  public List<Members.Member> proposals() {
    return Members.of(parsed.tlc.definition("ChosenProposals"));
  }

  /** Returns a definition that a user's module may have or not. */
  public Optional<Definitions.Definition> find(String name) {
    return has(PREFIX + name) ? Optional.of(parsed.definition(PREFIX + name)) : Optional.empty();
  }

  /** Returns the user's own definitions, as far as they are in the typed form. */
  public Map<String, Definitions.Definition> own() {
    Map<String, Definitions.Definition> own = new TreeMap<>();
    for (String name : parsed.tlc.names()) {
      String plain = name.replace(PREFIX, "");
      if (name.startsWith(PREFIX) && !(has(plain) && place(plain).equals(place(name)))) {
        try {
          own.put(plain, parsed.definition(name));
        } catch (SpecException _) {
          // A set, say. Where the proof needs it, it is refused there.
        }
      }
    }
    return own;
  }

  /** Says where a definition stands, for messages. */
  public String placeOf(String name) {
    String plain = name.replace(PREFIX, "");
    String known = has(PREFIX + plain) ? PREFIX + plain : plain;
    return (has(known) ? place(known) + ", in " : "in ") + plain;
  }

  private boolean has(String name) {
    return parsed.tlc.names().contains(name);
  }

  private String place(String name) {
    var location = parsed.tlc.definition(name).getSource().getLocation();
    return location.source() + ".tla line " + location.beginLine();
  }
}
