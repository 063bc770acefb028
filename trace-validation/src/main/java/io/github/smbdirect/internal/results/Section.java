package io.github.smbdirect.internal.results;

/** The parts of a statement that a report keeps apart, in the order in which it gives them. */
public enum Section {
  /** What was seen, and why it happened. */
  CAUSE(""),
  /** What the reader can do or record. */
  NEXT_STEP("Next step: "),
  /** What only follows from the cause. */
  AFTERMATH("Aftermath, not the cause: ");

  /** The words that open it in plain text. */
  final String lead;

  Section(String lead) {
    this.lead = lead;
  }

  /** Returns a phrase that belongs to this section, wherever in a statement it is put. */
  public Phrase of(String template, Object... values) {
    return Phrase.of("%s%s%s", this, Phrase.of(template, values), CAUSE);
  }

  /** In a phrase it marks where its section begins, and has no words. */
  @Override
  public String toString() {
    return "";
  }
}
