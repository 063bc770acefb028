package io.github.smbdirect.internal.playground;

import io.github.smbdirect.internal.bugs.BugFiles;
import io.github.smbdirect.internal.tla.source.Rule;

/** How the playground and the lessons put the specification's own texts to a student. */
public final class Wording {
  private Wording() {}

  /** Returns a rule's sentence, without its pointers to the list of MS-SMBD's unclear places. */
  public static String of(Rule rule) {
    return rule.text().replaceAll(" \\(A\\d+\\)", "");
  }

  /** Returns the code of a known bug with its name. */
  public static String ofBug(String code) {
    return code + " (" + BugFiles.BUNDLED.summary(code) + ")";
  }
}
