package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.internal.text.Text;

/** The values of {@code --fabric}. */
public enum FabricName {
  SIM,
  IWARP,
  VERBS;

  @Override
  public String toString() {
    return Text.id(this);
  }
}
