package io.github.smbdirect.internal.explore;

import static io.github.smbdirect.fabric.Link.NO_TOKEN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.github.smbdirect.internal.monitor.Findings;
import io.github.smbdirect.internal.monitor.Monitor;
import io.github.smbdirect.internal.probe.RawConnection;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.protocol.StepDecoder;
import io.github.smbdirect.internal.protocol.WireMessage;
import io.github.smbdirect.internal.tla.Judgement;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Datum;
import io.github.smbdirect.internal.tla.data.FieldType;
import io.github.smbdirect.internal.tla.data.Fields;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns steps into Sends and arrivals into steps. It keeps both ends' states, and has the monitor
 * judge each message of the far end's.
 *
 * <p>The far end is taken to know of a message from when it is sent. It cannot know more, so a
 * broken rule is certain.
 */
final class Exchange {
  /** The steps of the far end's that no message shows. */
  private static final List<String> UNSEEN = List.of("CreateQueues", "PostReceive", "IdleTimeout");

  private static final byte PADDING = (byte) 0xA5;

  final OwnEnd own;
  final Coverage coverage = new Coverage();
  private final Specification spec;
  private final Rules rules;
  private final Side role;
  private final RawConnection wire;
  private final RawConnection.Room room;
  private final UpperLayer upper;
  private final Transcript transcript;
  private final Monitor far;
  private final StepDecoder data;
  private final ByteArrayOutputStream train = new ByteArrayOutputStream();
  private boolean heardFrom;
  private int grantsTaken;

  Exchange(
      Rules rules,
      Side role,
      RawConnection wire,
      RawConnection.Room room,
      UpperLayer upper,
      Transcript transcript) {
    this.rules = rules;
    this.role = role;
    this.wire = wire;
    this.room = room;
    this.upper = upper;
    this.transcript = transcript;
    spec = rules.spec();
    own = new OwnEnd(spec, role);
    far = new Monitor(spec, role.peer(), spec.changedBy(UNSEEN), new Findings());
    data = new StepDecoder(spec, WireMessage.DATA, "SendData");
  }

  Fields farState() {
    return far.state();
  }

  /** Returns how many of the far end's messages have granted credits. */
  int grantsTaken() {
    return grantsTaken;
  }

  void start() throws IOException {
    own.take(spec.step("CreateQueues").set("sendDepth", 1).set("receiveDepth", room.receives()));
    own.take(posting(room.receives()));
    own.take(handshake(role));
    far.apply(handshake(role.peer()));
    wire.start();
  }

  void awaitEstablished() throws IOException {
    wire.awaitEstablished();
    Fields established = spec.step("Established").build();
    own.take(established);
    far.apply(established);
  }

  /** Sends a step whose payload, if it has any, is the part of {@code message} that it names. */
  void send(WireMessage kind, Fields step, byte[] message) throws IOException {
    coverage.add(own, step);
    own.take(step);
    far.apply(spec.stepShape(kind.receiveStep()).withValuesOf(step));
    Fields delivery = OwnEnd.delivery(spec, far.state());
    if (delivery != null) {
      far.apply(delivery);
      upper.sent(new RawConnection.Message(message, tokenOf(delivery)));
    }
    var send = new RawConnection.Message(encode(kind, step, message), tokenOf(step));
    wire.send(send);
    transcript.add(role, step, send);
    own.take(completion());
  }

  /** Takes and judges one arrival, and returns it as its sender's step, or null at the deadline. */
  @Nullable Fields take(long deadline) throws IOException {
    RawConnection.Message message = wire.take(deadline);
    if (message == null) {
      return null;
    }

    WireMessage kind =
        heardFrom
            ? WireMessage.DATA
            : role == Side.LISTENER ? WireMessage.REQUEST : WireMessage.RESPONSE;
    Fields step = heardFrom ? data.decode(message) : kind.decode(spec, kind.sendStep(), message);
    heardFrom = true;
    grantsTaken += step.number("creditsGranted", 0) > 0 ? 1 : 0;
    transcript.add(role.peer(), step, message);
    judge(far.judge(step));
    far.apply(step);
    far.apply(completion());
    own.undergo(spec.stepShape(kind.receiveStep()).withValuesOf(step));
    if (kind == WireMessage.DATA) {
      reassemble(message);
    }
    own.undergo(posting(1));
    return step;
  }

  void judge(Judgement judgement) throws Symptom.Seen {
    for (Judgement.Breach breach : judgement.broken()) {
      if (rules.binds(breach.rule())) {
        throw new Symptom.Seen(Symptom.of(breach.rule(), breach.values().get()));
      }
    }
  }

  /** Asks the rules whether the far end may have sat idle, as it is seen to have. */
  void judgeIdleness() throws Symptom.Seen {
    judge(far.judge(spec.step("IdleTimeout").build()));
  }

  private void reassemble(RawConnection.Message arrived) throws IOException {
    ByteBuffer payload = WireMessage.payload(arrived);
    train.write(payload.array(), payload.arrayOffset(), payload.remaining());
    Fields delivery = OwnEnd.delivery(spec, own.state());
    if (delivery != null) {
      own.take(delivery);
      upper.received(new RawConnection.Message(train.toByteArray(), tokenOf(delivery)));
      train.reset();
    }
  }

  private byte[] encode(WireMessage kind, Fields step, byte[] message) {
    byte[] bytes = new byte[step.number("length", 0)];
    Arrays.fill(bytes, PADDING);
    ByteBuffer out = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    Map<String, FieldType> types = spec.stepShape(kind.sendStep()).types();
    for (String field : kind.fields()) {
      if (types.get(field) == FieldType.U16) {
        out.putShort((short) step.number(field, 0));
      } else {
        out.putInt(step.number(field, 0));
      }
    }
    int length = step.number("dataLength", 0);
    if (length > 0) {
      int from = message.length - step.number("remainingDataLength", 0) - length;
      out.put(step.number("dataOffset", 0), message, from, length);
    }
    return bytes;
  }

  private static long tokenOf(Fields step) {
    return step.get("invalidate").equals(Datum.TRUE)
        ? Integer.toUnsignedLong(step.number("token", 0))
        : NO_TOKEN;
  }

  private Fields handshake(Side side) {
    return spec.step(side == Side.INITIATOR ? "Connect" : "Accept").build();
  }

  private Fields posting(int count) {
    return spec.step("PostReceive").set("count", count).set("size", room.receiveSize()).build();
  }

  private Fields completion() {
    return spec.step("SendCompleted").set("result", "SUCCESS").build();
  }
}
