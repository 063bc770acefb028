package io.github.smbdirect.internal.evidence.capture;

import io.github.smbdirect.internal.evidence.capture.file.CaptureFile;
import io.github.smbdirect.internal.evidence.capture.file.DamagedCapture;
import io.github.smbdirect.internal.evidence.capture.iwarp.TcpHeader;
import io.github.smbdirect.internal.evidence.capture.net.Address;
import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import io.github.smbdirect.internal.evidence.capture.net.Datagram;
import io.github.smbdirect.internal.evidence.capture.net.Dissector;
import io.github.smbdirect.internal.evidence.capture.net.Unread;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.protocol.Ports;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;

/** When a capture file starts and ends, and where each flow then stands. It judges nothing. */
final class Outline {
  private static final int MOST_FLOWS = 8192;
  private static final int MOST_FLOWS_OF_OTHERS = 256;

  /** A packet sequence number is shifted to wrap as TCP's do. */
  private static final int PSN_SHIFT = 8;

  private static final int FURTHEST_RESEND = 1 << 22;
  private static final int FURTHEST_PSN_JUMP = 262_144 << PSN_SHIFT;

  /** "MPA ID R", with which both of iWARP's first frames begin. */
  private static final long MPA = 0x4d50412049442052L;

  private enum Kind {
    TCP,
    REQUESTS,
    RESPONSES,
    MANAGEMENT
  }

  private record Key(Kind kind, Address from, Address to, int id) {}

  private static final class Flow {
    boolean opensHere;
    boolean smb;
    boolean numbered;
    int first;
    int last;

    void reached(int sequence) {
      first = numbered ? first : sequence;
      last = sequence;
      numbered = true;
    }
  }

  final Source source;
  long frames;
  long firstNanos;
  long lastNanos;
  int linkType;
  boolean usable;

  private final CRC32 firstFrame = new CRC32();
  private final Map<Key, Flow> flows = new HashMap<>();

  Outline(Source source) {
    this.source = source;
    var dissector = new Dissector(this::tcp, (packet, _) -> roce(packet), new Unread());
    try (var in = source.bytes()) {
      CaptureFile file = CaptureFile.open(in, 0);
      usable = true;
      try {
        file.read((frame, link, captured, length) -> {
          if (firstNanos == 0 && lastNanos == 0) {
            firstNanos = frame.nanos();
            linkType = link;
            captured.addTo(firstFrame);
          }
          lastNanos = frame.nanos();
          dissector.dissect(frame, link, captured, length);
        });
      } finally {
        frames = file.frames();
      }
    } catch (DamagedCapture | IOException _) {
      // The reading that judges meets it again, and reports it.
    }
  }

  private void tcp(Datagram segment) {
    TcpHeader header = TcpHeader.parse(segment);
    // The reset that refuses a connection has the sequence number 0 in every run.
    if (header == null || (header.reset() && header.sequence() == 0)) {
      return;
    }
    Bytes bytes = segment.captured();
    boolean smb =
        Ports.isSmb(header.sourcePort())
            || Ports.isSmb(header.destinationPort())
            || (bytes.limit() >= header.size() + Long.BYTES && bytes.getLong(header.size()) == MPA);
    int ports = header.sourcePort() << 16 | header.destinationPort();
    flow(new Key(Kind.TCP, segment.source(), segment.destination(), ports), header.syn(), smb)
        .reached(header.sequence());
  }

  /** The offsets are those of InfiniBand volume 1, chapters 9 and 12. */
  private void roce(Datagram packet) {
    Bytes bytes = packet.captured();
    Address from = packet.source();
    Address to = packet.destination();
    int opcode = bytes.limit() < 12 ? -1 : bytes.get(0) & 255;
    if (opcode >= 0 && opcode < 0x20) {
      Kind kind = opcode >= 0x0d && opcode <= 0x12 ? Kind.RESPONSES : Kind.REQUESTS;
      flow(new Key(kind, from, to, bytes.getInt(4) & 0xffffff), false, true)
          .reached(bytes.getInt(8) << PSN_SHIFT);
    } else if (opcode == 0x64 && bytes.limit() >= 80 && bytes.get(21) == 7) {
      int type = bytes.getChar(36);
      boolean offer = type == 0x10 || type == 0x13;
      if (offer) {
        int queuePair = bytes.getInt(type == 0x10 ? 76 : 56) >>> 8;
        flow(new Key(Kind.REQUESTS, to, from, queuePair), true, true);
        flow(new Key(Kind.RESPONSES, to, from, queuePair), true, true);
        flow(new Key(Kind.MANAGEMENT, from, to, bytes.getInt(44)), true, true);
      }
      if (type != 0x10) {
        flow(new Key(Kind.MANAGEMENT, to, from, bytes.getInt(48)), false, true);
      }
    }
  }

  private Flow flow(Key key, boolean opens, boolean smb) {
    Flow flow = flows.get(key);
    if (flow == null) {
      flow = new Flow();
      flow.opensHere = opens;
      if (flows.size() < (smb ? MOST_FLOWS : MOST_FLOWS_OF_OTHERS)) {
        flows.put(key, flow);
      }
    }
    flow.smb |= smb;
    return flow;
  }

  boolean lacksSmb() {
    return flows.values().stream().noneMatch(flow -> flow.smb);
  }

  /** Tells whether a connection that may carry SMB goes on in a later file. */
  boolean goesOnIn(Outline later) {
    return later.flows.entrySet().stream()
        .anyMatch(entry -> {
          Flow before = flows.get(entry.getKey());
          Flow after = entry.getValue();
          if (before == null || after.opensHere || !(before.smb || after.smb)) {
            return false;
          }
          int step = after.first - before.last;
          return !before.numbered
              || (step > -FURTHEST_RESEND
                  && (entry.getKey().kind == Kind.TCP || step < FURTHEST_PSN_JUMP));
        });
  }

  /** Tells whether another file shows the same traffic from its start once more. */
  boolean isRepeatedBy(Outline other) {
    return (firstNanos == other.firstNanos && firstFrame.getValue() == other.firstFrame.getValue())
        || other.flows.entrySet().stream()
            .anyMatch(entry -> {
              Flow before = flows.get(entry.getKey());
              Flow after = entry.getValue();
              return before != null
                  && before.opensHere
                  && after.opensHere
                  && before.numbered
                  && before.first == after.first
                  && before.last != before.first;
            });
  }

  /** Makes this the outline of itself and the next piece together, but for its frames. */
  void extend(Outline next) {
    lastNanos = next.lastNanos;
    next.flows.forEach((key, flow) -> {
      Flow known = flows.putIfAbsent(key, flow);
      if (known != null && flow.numbered) {
        known.reached(flow.first);
        known.reached(flow.last);
        known.smb |= flow.smb;
      }
    });
  }
}
