package io.github.smbdirect.internal.pages;

import static io.github.smbdirect.internal.pages.Html.plain;
import static j2html.TagCreator.a;

import io.github.smbdirect.internal.input.Position;
import io.github.smbdirect.internal.protocol.Side;
import j2html.tags.DomContent;
import org.jspecify.annotations.Nullable;

/**
 * Links to the steps of one connection or model, as addresses that {@code start.js} follows.
 *
 * @param drawn whether the page has those steps. If not, a link is only its words.
 */
record Links(int subject, boolean drawn) {
  static final Links NONE = new Links(-1, false);

  /** {@code side} tells two traces apart, and {@code rule} the messages of one frame. */
  DomContent to(Position place, @Nullable Side side, String rule) {
    return to(
        place.toString(),
        "%s=%d%s%s"
            .formatted(
                place.unit(),
                place.number(),
                side == null ? "" : "&side=" + side,
                rule.isEmpty() ? "" : "&rule=" + rule));
  }

  DomContent toStep(String words, int step) {
    return to(words, "step=" + step);
  }

  private DomContent to(String words, String address) {
    return drawn
        ? a(plain(words)).withClass("step").withHref("#of=" + subject + "&" + address)
        : plain(words);
  }
}
