package io.github.smbdirect.internal.evidence.recording;

import io.github.smbdirect.Connection;
import io.github.smbdirect.internal.evidence.capture.Capture;
import io.github.smbdirect.internal.evidence.capture.CaptureReader;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaSink;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.input.PastedText;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.protocol.WireMessage;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Sets the ledgers of a recording of both ends against a capture of the same connections, which
 * follow one another. The lab runs this file as a program, so it uses only what is public.
 */
public final class Agreement {
  private static final Specification SPEC = Specification.bundled();

  private Agreement() {}

  /** Takes a recording and a capture, prints how they differ, and exits with 1 if they do. */
  public static void main(String[] arguments) throws IOException {
    List<String> differences =
        differences(Source.open(Path.of(arguments[0])), Path.of(arguments[1]));
    differences.forEach(System.out::println);
    System.exit(differences.isEmpty() ? 0 : 1);
  }

  static List<String> differences(Source recording, Path capture) throws IOException {
    List<RecordedMessage> entered = new ArrayList<>();
    List<ConnectionReport> recorded = judge(recording, entered::add);
    Map<Side, List<Fields>> wire = wire(capture);
    List<String> differences = new ArrayList<>();
    for (Side from : Side.values()) {
      for (Side at : Side.values()) {
        List<Fields> ledger =
            entered.stream()
                .filter(message -> message.from() == from && message.recordedAt() == at)
                .map(RecordedMessage::sent)
                .toList();
        String what = "the %s's messages at the %s".formatted(from, at);
        List<List<Fields>> entries = byConnection(ledger);
        List<List<Fields>> frames = byConnection(wire.get(from));
        if (entries.size() != frames.size() || frames.isEmpty()) {
          differences.add(
              "%s: %d connections recorded, %d captured"
                  .formatted(what, entries.size(), frames.size()));
        }
        for (int i = 0; i < Math.min(entries.size(), frames.size()); i++) {
          differences.addAll(
              compare(what + " of connection " + (i + 1), entries.get(i), frames.get(i)));
        }
      }
    }
    Map<String, Long> counts = counts(recorded);
    counts(Validator.bundled().validate(capture).connections())
        .forEach((breach, captured) -> {
          long count = counts.getOrDefault(breach, 0L);
          // A capture credits a sender with grants that it has not yet seen.
          if (breach.startsWith("last-credit") ? count < captured : count != captured) {
            differences.add("%s: %d recorded, %d captured".formatted(breach, count, captured));
          }
        });
    return differences;
  }

  /** Judges a recording, and shows each of its messages to a witness. */
  static List<ConnectionReport> judge(Source recording, Consumer<RecordedMessage> witness)
      throws IOException {
    var recordings = new Recordings(SPEC, Timelines.NONE, recording.name(), witness);
    try (recording) {
      var text = new PastedText(recording);
      for (PastedText.Line line = text.next(); line != null; line = text.next()) {
        recordings.take(line);
      }
    }
    List<ConnectionReport> connections = new ArrayList<>();
    recordings.judge(connections, new ArrayList<>());
    return connections;
  }

  private static Map<String, Long> counts(List<ConnectionReport> connections) {
    return connections.stream()
        .flatMap(connection -> connection.findings().stream())
        .collect(
            Collectors.toMap(
                f -> f.rule().name() + " by the " + f.side(), Finding::count, Long::sum));
  }

  private static List<List<Fields>> byConnection(List<Fields> messages) {
    List<List<Fields>> connections = new ArrayList<>();
    for (Fields message : messages) {
      if (connections.isEmpty() || !message.text(Fields.STEP).equals("SendData")) {
        connections.add(new ArrayList<>());
      }
      connections.getLast().add(message);
    }
    return connections;
  }

  private static List<String> compare(String what, List<Fields> ledger, List<Fields> wire) {
    for (int i = 0; i < Math.min(ledger.size(), wire.size()); i++) {
      if (!ledger.get(i).toString().equals(wire.get(i).toString())) {
        return List.of(
            "%s: number %d is %s, but was captured as %s"
                .formatted(what, i + 1, ledger.get(i), wire.get(i)));
      }
    }
    // A last grant may cross the disconnect.
    List<Fields> longer = ledger.size() > wire.size() ? ledger : wire;
    List<Fields> rest = longer.subList(Math.min(ledger.size(), wire.size()), longer.size());
    return rest.stream().anyMatch(m -> m.number("dataLength").orElse(1) != 0)
        ? List.of("%s: %d recorded, %d captured".formatted(what, ledger.size(), wire.size()))
        : List.of();
  }

  private static Map<Side, List<Fields>> wire(Path capture) throws IOException {
    Map<Side, List<Fields>> sent =
        Map.of(Side.INITIATOR, new ArrayList<>(), Side.LISTENER, new ArrayList<>());
    class Sink implements RdmaSink, RdmaSink.Connection {
      private final Set<Side> negotiating = EnumSet.allOf(Side.class);

      @Override
      public Connection open(Route route) {
        return new Sink();
      }

      @Override
      public void accept(RdmaEvent event) {
        if (event instanceof RdmaEvent.Send send) {

          WireMessage kind =
              negotiating.remove(send.side()) ? WireMessage.firstOf(send.side()) : WireMessage.DATA;
          sent.get(send.side()).add(kind.decode(SPEC, kind.sendStep(), send));
        }
      }

      @Override
      public void end(Frame last) {}

      @Override
      public void observe(Observation observation) {}
    }
    try (Source source = Source.open(capture)) {
      CaptureReader.read(Capture.of(source), new Sink());
    }
    return sent;
  }
}
