package io.github.smbdirect.internal.explore;

import io.github.smbdirect.internal.text.Text;

/** Where the peer stood when a run failed. Failures that look alike have different causes here. */
public enum Situation {
  /** The failure is of a kind that says enough by itself. */
  ANY(""),
  /** The far end has granted only once. */
  ON_OPENING_CREDITS(" on the opening credits"),
  BETWEEN_MESSAGES(" between messages"),
  IN_TRAIN(" in a train");

  /** What follows a failure's name in a report. */
  public final String words;

  Situation(String words) {
    this.words = words;
  }

  @Override
  public String toString() {
    return Text.id(this);
  }
}
