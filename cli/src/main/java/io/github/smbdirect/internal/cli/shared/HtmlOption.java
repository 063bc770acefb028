package io.github.smbdirect.internal.cli.shared;

import io.github.smbdirect.internal.pages.Page;
import io.github.smbdirect.internal.timeline.Timelines;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice to write a report as a page too. */
public final class HtmlOption {
  private static final String START = "<!doctype html";

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write the report as one page that works offline.")
  private @Nullable Path file;

  /** Makes a page, which may take time. */
  public interface Maker {
    Page make() throws IOException;
  }

  /** Returns what keeps a connection's steps if they will be drawn. */
  public Timelines timelines() {
    return file == null ? Timelines.NONE : Timelines.kept();
  }

  public boolean given() {
    return file != null;
  }

  /** Refuses, before any long work, a file that cannot or should not be written. */
  public void check() throws IOException {
    if (file != null) {
      Options.checkOutput(
          "--html", file, text -> text.regionMatches(true, 0, START, 0, START.length()));
    }
  }

  public void write(Terminal terminal, Maker maker) throws IOException {
    if (file != null) {
      maker.make().write(file);
      terminal.tell("wrote " + file);
    }
  }
}
