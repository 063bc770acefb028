package io.github.smbdirect.internal.evidence.trace;

import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.data.Shape;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a trace into steps. It checks their form, and judges nothing. */
final class TraceReader {
  static final String FORMAT = "smbdirect-trace";

  private static final int VERSION = 1;

  /** Our policies, and whether each overlooks an empty message inside a train. */
  private static final Map<String, Boolean> REFERENCE =
      Map.of("Reference/1", false, "Reference/2", true);

  private final Specification spec;
  private final String file;
  private final boolean isFile;
  private final JsonObjects objects;
  private final Set<String> words = new HashSet<>();
  private final Map<String, RecordReader> stepReaders = new HashMap<>();
  private final RecordReader ledger;
  private final JsonObject.Member seq;
  private final JsonObject.Member step;
  private final JsonObject.Member detail;
  private final JsonObject.Member rule;
  private final JsonObject.Member micros;
  private final TraceHeader header;
  private long steps;
  private long line;

  TraceReader(Specification spec, Source source) throws IOException {
    this.spec = spec;
    this.file = source.name();
    this.isFile = source.rereadable();
    this.objects = new JsonObjects(source);
    JsonObject object = objects.object();
    ledger = new RecordReader(spec.shape("Ledger"), object, "", words);
    seq = object.get("seq");
    step = object.get("step");
    detail = object.get("detail");
    rule = object.get("rule");
    micros = object.get("micros");
    try {
      header = readHeader();
    } catch (DamagedTrace damage) {
      throw new UnreadableException(file, "line " + damage.line() + ": " + damage.getMessage());
    }
  }

  private TraceHeader readHeader() throws DamagedTrace {
    JsonObject first = objects.next();
    if (first == null || !first.get("format").label().equals(FORMAT)) {
      throw new DamagedTrace(
          first == null ? 1 : first.line(),
          "a trace starts with a line that has \"format\":\"" + FORMAT + "\"");
    }
    line = first.line();
    long version = first.get("version").number(0, Integer.MAX_VALUE);
    if (version != VERSION) {
      throw new DamagedTrace(
          line,
          "the trace has format version "
              + version
              + ", and this release reads version "
              + VERSION);
    }
    Side side =
        switch (first.get("role").text()) {
          case "initiator" -> Side.INITIATOR;
          case "listener" -> Side.LISTENER;
          default ->
              throw new DamagedTrace(
                  line,
                  "\"role\" must be \"initiator\" or \"listener\", not "
                      + Text.quote(first.get("role").text()));
        };
    String policy = first.get("policy").text();
    Optional<Fields> settings =
        REFERENCE.containsKey(policy)
            ? Optional.of(
                new RecordReader(spec.shape("Settings"), first, "parameters.", words)
                    .readGiven("overlooks", REFERENCE.get(policy)))
            : Optional.empty();
    String initiator = first.get(side == Side.INITIATOR ? "local" : "remote").label();
    String listener = first.get(side == Side.INITIATOR ? "remote" : "local").label();
    String title =
        (initiator.isEmpty() ? "initiator" : initiator)
            + " -> "
            + (listener.isEmpty() ? "listener" : listener)
            + (first.get("fabric").present() ? ", " + first.get("fabric").label() : "");
    return new TraceHeader(
        side, policy, settings, title, List.of(initiator, first.get("run").label()));
  }

  boolean isFile() {
    return isFile;
  }

  TraceHeader header() {
    return header;
  }

  /** Returns the place of the latest line that was read whole. */
  Place place() {
    return Place.line(file, line);
  }

  /** Returns the next step, or null after a proper last line. */
  @Nullable TraceStep next() throws DamagedTrace {
    JsonObject object = objects.next();
    if (object == null) {
      throw new DamagedTrace(line, "the last line is missing", true);
    }
    line = object.line();
    if (!step.present() && object.get("end").present()) {
      checkEnd(object);
      return null;
    }
    long sequence = seq.number(0, Long.MAX_VALUE);
    if (sequence != ++steps) {
      throw new DamagedTrace(
          line,
          "step "
              + sequence
              + " stands where step "
              + steps
              + " belongs: lines were lost, repeated or moved");
    }
    String name = step.text();
    return new TraceStep(
        place(),
        name,
        readerOf(name).read(),
        // An end that overspends may say so. That is for the rules to judge, and is not damage.
        ledger.read(header.settings().isPresent(), Integer.MIN_VALUE),
        detail.present() ? detail.label() : rule.label(),
        micros.numberOr(0) * 1000);
  }

  private void checkEnd(JsonObject last) throws DamagedTrace {
    long stated = last.get("steps").number(0, Long.MAX_VALUE);
    if (!last.get("end").flag() || stated != steps) {
      throw new DamagedTrace(line, "the last line must say \"end\":true and \"steps\":" + steps);
    }
    long after;
    try {
      JsonObject more = objects.next();
      if (more == null) {
        return;
      }
      after = more.line();
    } catch (DamagedTrace damage) {
      after = damage.line();
    }
    throw new DamagedTrace(
        after,
        "the file does not end with the trace's last line; give each trace as a file of its own");
  }

  private RecordReader readerOf(String step) throws DamagedTrace {
    RecordReader reader = stepReaders.get(step);
    if (reader == null) {
      Shape shape = spec.steps().get(step);
      if (shape == null) {
        throw new DamagedTrace(line, "the specification has no step " + Text.quote(step));
      }
      reader = new RecordReader(shape, objects.object(), "", words);
      stepReaders.put(step, reader);
    }
    return reader;
  }
}
