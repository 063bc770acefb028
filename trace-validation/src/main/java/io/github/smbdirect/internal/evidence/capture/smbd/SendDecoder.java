package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.protocol.StepDecoder;
import io.github.smbdirect.internal.protocol.WireMessage;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.data.Shape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Decodes one side's Sends, and gathers the start of each upper-layer message. */
final class SendDecoder {
  /** Enough for a compound of requests that each have many descriptors. */
  private static final int MAX_GATHERED = 256 * 1024;

  private static final int MAX_PIECES = 64;
  private static final ByteBuffer NO_PAYLOAD = ByteBuffer.allocate(0);

  private final Specification spec;
  private final Side side;
  private final StepDecoder sentData;
  private final Shape receivedData;
  private final List<ByteBuffer> gathered = new ArrayList<>();
  private int gatheredBytes;
  private long heldBytes;
  private boolean first = true;
  private boolean afterGap;
  private boolean gathering = true;

  SendDecoder(Specification spec, Side side) {
    this.spec = spec;
    this.side = side;
    sentData = new StepDecoder(spec, WireMessage.DATA, WireMessage.DATA.sendStep());
    receivedData = spec.stepShape(WireMessage.DATA.receiveStep());
  }

  /** Messages are missing, so the next may be any fragment. */
  void gap() {
    afterGap = true;
    shed();
  }

  /** Gives up the message under way. */
  void shed() {
    gathering = false;
    forget();
  }

  long heldBytes() {
    return heldBytes;
  }

  DecodedEvent.Message decode(RdmaEvent.Send send) {
    WireMessage kind = first ? kindOfFirst(send) : WireMessage.DATA;
    first = false;
    boolean data = kind == WireMessage.DATA;
    Fields sent = data ? sentData.decode(send) : kind.decode(spec, kind.sendStep(), send);
    Fields received =
        data ? receivedData.withValuesOf(sent) : kind.decode(spec, kind.receiveStep(), send);
    if (!data) {
      return new DecodedEvent.Message(side, send.frame(), kind, sent, received, Smb2.NOTHING, "");
    }
    // Most fragments carry bulk data, which nothing reads.
    ByteBuffer payload = gathering ? WireMessage.payload(send) : NO_PAYLOAD;
    String begins = gathering && gathered.isEmpty() ? Smb2.name(payload) : "";
    return new DecodedEvent.Message(
        side,
        send.frame(),
        kind,
        sent,
        received,
        gather(sent, payload, send.captured().capacity()),
        begins);
  }

  /** A gap may have taken the negotiate message, or only what came before it. */
  private WireMessage kindOfFirst(RdmaEvent.Send send) {
    WireMessage negotiate = WireMessage.firstOf(side);
    return !afterGap || negotiate.resembles(send) ? negotiate : WireMessage.DATA;
  }

  private Smb2 gather(Fields step, ByteBuffer payload, int sendBytes) {
    OptionalInt length = step.number("dataLength");
    if (length.isEmpty()) {
      gap();
      return Smb2.UNREADABLE;
    }
    if (length.getAsInt() == 0) {
      return Smb2.NOTHING;
    }
    if (gathering) {
      // A piece holds on to its whole Send, so tiny ones are joined.
      if (gathered.size() == MAX_PIECES) {
        ByteBuffer all = joined();
        gathered.clear();
        gathered.add(all);
        heldBytes = gatheredBytes;
      }
      gathered.add(payload);
      heldBytes += sendBytes;
      gatheredBytes += payload.remaining();
      gathering =
          payload.remaining() == length.getAsInt()
              && gatheredBytes < MAX_GATHERED
              && Smb2.needsMore(gathered.getFirst());
    }
    if (step.number("remainingDataLength", 0) != 0) {
      return Smb2.NOTHING;
    }
    Smb2 message = Smb2.read(gathered.size() == 1 ? gathered.getFirst() : joined());
    forget();
    gathering = true;
    return message;
  }

  private ByteBuffer joined() {
    ByteBuffer all = ByteBuffer.allocate(gatheredBytes).order(ByteOrder.LITTLE_ENDIAN);
    gathered.forEach(all::put);
    return all.flip();
  }

  private void forget() {
    gathered.clear();
    gatheredBytes = 0;
    heldBytes = 0;
  }
}
