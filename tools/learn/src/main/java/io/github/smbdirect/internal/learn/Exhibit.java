package io.github.smbdirect.internal.learn;

import io.github.smbdirect.internal.pages.HeaderField;
import io.github.smbdirect.internal.pages.Page;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.Specification;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;

/** Something that a lesson shows. Each is made afresh from the product or from the spec's text. */
sealed interface Exhibit {
  static Exhibit grid(List<String> heading, List<List<String>> rows) {
    return new Grid(Table.of(heading, rows));
  }

  record Grid(Table table) implements Exhibit {}

  /** Lines whose spacing matters. */
  record Listing(List<String> lines) implements Exhibit {}

  /** Some statements, each of a sentence or two. */
  record Words(List<String> statements) implements Exhibit {}

  /** An exhibit, and a remark below it. */
  record Remarked(Exhibit shown, String remark) implements Exhibit {}

  /**
   * The steps of two ends, each end with its counters beside it.
   *
   * @param gauges the names of those counters
   */
  record Sequence(List<String> gauges, List<Row> rows) implements Exhibit {
    boolean timed() {
      return rows.stream().anyMatch(row -> !row.time().isEmpty());
    }
  }

  /**
   * One step, with the two ends' counters after it.
   *
   * @param travels whether it goes to the peer
   * @param time empty if the lesson is not about time
   */
  record Row(
      String time,
      Side side,
      boolean travels,
      String words,
      List<Integer> initiator,
      List<Integer> listener) {}

  /** A message's header, byte by byte. */
  record Header(List<Filled> fields) implements Exhibit {
    static Header of(Specification spec, Run.Step message) {
      return new Header(
          HeaderField.of(spec, message.name()).stream()
              .map(field -> new Filled(field, message.number(field.name())))
              .toList());
    }
  }

  /** A field and its value. */
  record Filled(HeaderField field, int value) {
    /** Returns its bytes as they travel, the least significant first. */
    String bytes() {
      byte[] all = ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(value).array();
      return HexFormat.ofDelimiter(" ").formatHex(all, 0, field.size());
    }

    String shown() {
      return field.name().endsWith("Version") ? "0x%04x".formatted(value) : Text.number(value);
    }
  }

  /** An exhibit of which the site also has an interactive report. */
  record Explorable(Exhibit shown, Supplier<Page> report) implements Exhibit {}
}
