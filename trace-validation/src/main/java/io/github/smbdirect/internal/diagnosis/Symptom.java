package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.Section;

/**
 * Something wrong that the kernel reports. Equal symptoms are counted together.
 *
 * @param what a clause that tells it
 * @param why the sentences that explain it, if any
 */
public record Symptom(Rank rank, ObservationKind kind, Phrase what, Phrase why) {
  /** The part that a symptom plays in the end of a connection. */
  public enum Rank {
    /** It ends a connection. */
    FATAL,
    /** It is a fault, but does not explain a disconnect. */
    FAULT,
    /** It keeps a connection from being set up. */
    SETUP,
    /** It is harmless if the next attempt succeeds. */
    ATTEMPT,
    DISCONNECT,
    /** It follows from a disconnect. */
    AFTERMATH,
    /** It follows from a disconnect, and shows that the connection was still wanted. */
    INTERRUPTION,
    /** It is lawful. */
    NOTE
  }

  public static final Symptom ENDED =
      of(Rank.DISCONNECT, ObservationKind.DISCONNECT, "a connection ended");

  public static Symptom of(Rank rank, ObservationKind kind, String template, Object... values) {
    return new Symptom(rank, kind, Phrase.of(template, values), Phrase.EMPTY);
  }

  /** Returns what follows from a disconnect. {@code inUse} tells that it cut something off. */
  public static Symptom aftermath(boolean inUse, String template, Object... values) {
    return of(
        inUse ? Rank.INTERRUPTION : Rank.AFTERMATH, ObservationKind.DISCONNECT, template, values);
  }

  public Symptom because(String template, Object... values) {
    return new Symptom(rank, kind, what, Phrase.of(template, values));
  }

  /** Returns it with something for the reader to do. */
  public Symptom advising(String advice) {
    return because("%s%s", why, Section.NEXT_STEP.of("%s", advice));
  }
}
