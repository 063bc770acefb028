package io.github.smbdirect.internal.evidence.capture;

import io.github.smbdirect.internal.evidence.capture.file.CaptureFile;
import io.github.smbdirect.internal.evidence.capture.file.DamagedCapture;
import io.github.smbdirect.internal.evidence.capture.flow.Backlog;
import io.github.smbdirect.internal.evidence.capture.flow.CaptureContext;
import io.github.smbdirect.internal.evidence.capture.iwarp.TcpFlows;
import io.github.smbdirect.internal.evidence.capture.iwarp.TcpHeader;
import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import io.github.smbdirect.internal.evidence.capture.net.Datagram;
import io.github.smbdirect.internal.evidence.capture.net.Dissector;
import io.github.smbdirect.internal.evidence.capture.net.Unread;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaSink;
import io.github.smbdirect.internal.evidence.capture.rdma.Survey;
import io.github.smbdirect.internal.evidence.capture.rdma.Transport;
import io.github.smbdirect.internal.evidence.capture.roce.DamagedPackets;
import io.github.smbdirect.internal.evidence.capture.roce.RoceFlows;
import io.github.smbdirect.internal.evidence.capture.tcp.IwarpPort;
import io.github.smbdirect.internal.evidence.capture.tcp.SmbOverTcp;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Reads a pcap or pcapng file, and tells a sink what happened on its RDMA connections. */
public final class CaptureReader {
  /** How much of the capture is looked at before anything is decided: see {@link Backlog}. */
  private static final long WINDOW_BYTES = 48L << 20;

  private final RdmaSink sink;
  private final CaptureContext context;
  private final TcpFlows tcp;
  private final RoceFlows roce;
  private final DamagedPackets damaged;
  private final Dissector dissector;
  private final Unread unread = new Unread();
  private final SmbOverTcp smb = new SmbOverTcp();
  private final IwarpPort iwarpPort = new IwarpPort();
  private boolean rdmaPackets;
  private long cutFrames;

  private CaptureReader(RdmaSink sink, long windowBytes) {
    this.sink = sink;
    context = new CaptureContext(sink, new Backlog(windowBytes));
    tcp = new TcpFlows(context);
    roce = new RoceFlows(context);
    damaged = new DamagedPackets(roce::accept);
    dissector = new Dissector(this::segment, this::packet, unread);
  }

  public static boolean recognises(Source source) {
    return CaptureFile.recognises(source.preview());
  }

  /**
   * Reads the whole capture. Damage is reported to the sink, after everything that precedes it.
   *
   * @throws UnreadableException if not even the file's header is usable
   */
  public static void read(Capture capture, RdmaSink sink) throws IOException {
    read(capture, sink, WINDOW_BYTES);
  }

  static void read(Capture capture, RdmaSink sink, long windowBytes) throws IOException {
    CaptureReader reader = new CaptureReader(sink, windowBytes);
    List<Observation> damage = new ArrayList<>();
    for (Capture.Piece piece : capture.pieces()) {
      try (InputStream in = piece.source().bytes()) {
        open(piece, in).read(reader::accept);
      } catch (DamagedCapture e) {
        damage.add(
            Observation.gap(
                "%s is cut or damaged at offset %s, after %s: %s. Nothing from there on was read.",
                capture.pieces().size() == 1 ? "The file" : piece.source().name(),
                Figure.of("offset", e.offset()),
                reader.context.last(),
                String.valueOf(e.getMessage())));
      }
    }
    reader.finish();
    damage.forEach(sink::observe);
  }

  private static CaptureFile open(Capture.Piece piece, InputStream in) throws UnreadableException {
    try {
      return CaptureFile.open(in, piece.before());
    } catch (DamagedCapture e) {
      throw new UnreadableException(
          piece.source().name(), "the capture's header at offset 0 is unusable: " + e.getMessage());
    }
  }

  private void accept(Frame frame, int linkType, Bytes captured, int length) {
    context.reached(frame);
    if (captured.limit() < length) {
      cutFrames++;
    }
    dissector.dissect(frame, linkType, captured, length);
    context.backlog().trim();
  }

  private void segment(Datagram segment) {
    TcpHeader header = TcpHeader.parse(segment);
    if (header != null) {
      tcp.accept(header, segment);
      smb.accept(header, segment);
      iwarpPort.accept(header, segment);
    }
  }

  private void packet(Datagram packet, Transport transport) {
    rdmaPackets = true;
    damaged.accept(packet, transport);
  }

  private void finish() {
    damaged.finish().ifPresent(sink::observe);
    context.backlog().drain();
    tcp.finish();
    roce.finish();
    unread.links().forEach(sink::observe);
    sink.survey(
        new Survey(
            rdmaPackets,
            !unread.links().isEmpty(),
            unread.tunnels(),
            smb.finish(),
            iwarpPort.failures(context.last())));
    long cut = context.anyConnection() ? context.cutFrames() : cutFrames;
    if (cut > 0) {
      sink.observe(
          Observation.gap("The snap length cut %s short.", Figure.count("frames", cut, "frame"))
              .advising(
                  "Record whole frames (tcpdump -s 0): RoCE needs 128 bytes of each, and iWARP all of it.")
              // A connection has a gap of its own if that has cost it anything.
              .leaving(context.anyConnection() ? Outcome.WORKED : Outcome.UNKNOWN));
    }
  }
}
