package io.github.smbdirect.internal.playground;

import static j2html.TagCreator.rawHtml;

import io.github.smbdirect.internal.pages.Page;
import io.github.smbdirect.internal.pages.Resources;
import java.io.IOException;

/** Makes the playground's page. A link to it may end in "#" and the id of a round. */
public final class Playground {
  private Playground() {}

  /** Runs TLC, which takes some seconds. */
  public static Page page() throws IOException, InterruptedException {
    return page(PageDataBuilder.build());
  }

  static Page page(PageData data) {
    return new Page("SMB Direct playground")
        .with(rawHtml(Resources.read(Playground.class, "playground.html")))
        .withData("page-data", data)
        .withStyle(Playground.class, "playground.css")
        .withScript(Page.class, "elements.js")
        .withScript(Playground.class, "round.js")
        .withScript(Playground.class, "board.js")
        .withScript(Playground.class, "playground.js");
  }
}
