package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.evidence.capture.Capture;
import io.github.smbdirect.internal.evidence.capture.CaptureBuilder;
import io.github.smbdirect.internal.evidence.capture.CaptureReader;
import io.github.smbdirect.internal.evidence.capture.CollectedEvents;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.validation.Reports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A stored capture with its events, so that a test can find a field and change it. */
record Specimen(CaptureBuilder capture, List<RdmaEvent> events) {
  private static final Map<String, Specimen> LOADED = new HashMap<>();

  static Specimen load(String name) {
    return LOADED.computeIfAbsent(name, _ -> of(CaptureBuilder.load(name)));
  }

  static Specimen of(CaptureBuilder capture) {
    List<RdmaEvent> events = new ArrayList<>();
    try {
      CaptureReader.read(Capture.of(capture.source()), new CollectedEvents(events::add));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Specimen(capture, events);
  }

  static Report validate(CaptureBuilder capture) throws IOException {
    return Reports.byBothEngines().validate(List.of(capture.source()));
  }

  static ByteBuffer bytes(RdmaEvent.Send send) {
    return send.captured().slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  <T extends RdmaEvent> List<T> all(Class<T> type, Side side) {
    return events.stream()
        .filter(event -> event.side() == side)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  List<RdmaEvent.Send> sends(Side side) {
    return all(RdmaEvent.Send.class, side);
  }

  /** Returns a side's first Data Transfer whose bytes pass the test. */
  RdmaEvent.Send data(Side side, Predicate<ByteBuffer> test) {
    return sends(side).stream()
        .skip(1)
        .filter(send -> test.test(bytes(send)))
        .findFirst()
        .orElseThrow();
  }

  /** Changes a Send, which the edit sees from its first byte, in little-endian order. */
  CaptureBuilder edit(RdmaEvent.Send send, Consumer<ByteBuffer> edit) {
    ByteBuffer start = bytes(send);
    return editAt(
        send.frame(),
        start.limit(Math.min(start.limit(), 64)),
        bytes -> edit.accept(bytes.order(ByteOrder.LITTLE_ENDIAN)));
  }

  /** Changes the bytes from where {@code pattern} last stands in or before a frame. */
  CaptureBuilder editAt(Frame frame, ByteBuffer pattern, Consumer<ByteBuffer> edit) {
    for (long number = frame.number(); ; number--) {
      byte[] bytes = capture.frame(number).bytes();
      for (int at = bytes.length - pattern.remaining(); at >= 0; at--) {
        int from = at;
        if (ByteBuffer.wrap(bytes, at, pattern.remaining()).equals(pattern)) {
          return capture.edit(
              number, whole -> edit.accept(whole.slice(from, whole.limit() - from)));
        }
      }
    }
  }
}
