package io.github.smbdirect.internal.replay;

import static io.github.smbdirect.internal.replay.Observer.integer;

import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.check.TlcValue;
import io.github.smbdirect.internal.engine.EndReason;
import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.Policy;
import io.github.smbdirect.internal.engine.Role;
import io.github.smbdirect.internal.engine.Transfer;
import io.github.smbdirect.internal.wire.DescriptorCursor;
import io.github.smbdirect.internal.wire.RemoteBuffer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.List;

/** One engine, which is given the call that each of the model's moves begins. */
final class ReplayedEnd {
  private static final int DESCRIPTOR_LENGTH = 4096;
  private static final long TIMEOUT = 1_000_000;

  private record NoMemory(long address, int token) implements Region {
    @Override
    public void close() {}
  }

  private final String side;
  private final Adapter adapter = new Adapter();
  private final Observer observer;
  private final Engine engine;
  private int arrivals;
  private long now;

  ReplayedEnd(Role role, TlcValue initial) {
    side = role.label();
    observer = new Observer(side, adapter);
    engine = new Engine(role, policy(initial.at("policy", side, "settings")), adapter, observer);
    TlcValue program = initial.at("program", side);
    int number = 0;
    for (TlcValue length : program.at("messages").members()) {
      number++;
      ByteBuffer message = ByteBuffer.allocate(Integer.parseInt(length.show()));
      engine.sender().queue(message, number % 2 == 0 ? number : Link.NO_TOKEN);
    }
    for (TlcValue transfer : program.at("transfers").members()) {
      int pieces = integer(transfer, "descriptors");
      long length = (long) pieces * DESCRIPTOR_LENGTH;
      var remote = Collections.nCopies(pieces, new RemoteBuffer(0, 1, DESCRIPTOR_LENGTH));
      boolean read = transfer.at("read").show().equals("TRUE");
      var cursor = new DescriptorCursor(remote, 0, length);
      engine
          .transfers()
          .queue(
              new Transfer(
                  read, new Transfer.Local(List.of(new NoMemory(0, 1)), length, 0), cursor));
    }
  }

  void expectStep(TlcValue state) {
    observer.expectStep(state);
  }

  void expectReturn(TlcValue state) {
    observer.expectReturn(state, engine);
  }

  /** Makes the call that the move from {@code before} to {@code after} begins. */
  void call(TlcValue before, TlcValue after, ReplayedEnd peer, TlcValue readDepths) {
    // Every wait is over by the next call. Only a drain is given all the time that it needs.
    if (before.at("end", side, "drain").show().equals("NONE")) {
      now += 2 * TIMEOUT;
    }
    TlcValue step = after.at("last", "e");
    switch (after.at("call").show()) {
      case "start" ->
          engine.start(integer(readDepths, "inboundReads"), integer(readDepths, "outboundReads"));
      case "advance" -> engine.advance(now);
      case "settle" -> settle(step.at("step").show());
      case "receive" ->
          receive(result(before.at("nic", side, "arrived").members().getFirst()), peer);
      case "complete" -> complete(step);
      default -> event(step);
    }
  }

  /** Changes the bytes of the oldest Send that is under way, as the model's fabric did. */
  void garble(TlcValue state) {
    TlcValue into = state.at("last", "e", "into");
    long underWay =
        state.at("nic", side, "work").members().stream()
            .filter(work -> work.at("e", "step").show().startsWith("Send"))
            .count();
    byte[] bytes = adapter.sent.get(adapter.sent.size() - (int) underWay).bytes();
    ByteBuffer message = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    List<String> fields =
        switch (into.at("step").show()) {
          case "SendRequest" -> List.of("minVersion", "maxVersion", "reserved", "creditsRequested");
          case "SendResponse" ->
              List.of(
                  "minVersion", "maxVersion", "negotiatedVersion", "reserved", "creditsRequested");
          default -> List.of("creditsRequested");
        };
    fields.forEach(field -> message.putShort((short) integer(into, field)));
  }

  private void settle(String step) {
    if (step.equals("Disconnected")) {
      engine.disconnected();
    } else if (step.equals("DrainFailed")) {
      engine.fabricBroke("wedged");
    }
    engine.settle(now);
  }

  /** What arrives are the bytes that the other engine posted. */
  private void receive(CompletionStatus result, ReplayedEnd peer) {
    int slot = adapter.receives.remove();
    var send = new Adapter.Send(new byte[0], Link.NO_TOKEN);
    if (result == CompletionStatus.SUCCESS) {
      send = peer.adapter.sent.get(arrivals++);
      adapter.receiveBuffer(slot).copyFrom(MemorySegment.ofArray(send.bytes()));
    }
    engine.completions().receive(slot, result, send.bytes().length, send.token(), now);
  }

  private void complete(TlcValue step) {
    int slot = adapter.work.remove();
    String name = step.at("step").show();
    if (name.equals("SendCompleted")) {
      engine.completions().send(slot, result(step), now);
    } else {
      engine.completions().rdma(name.equals("ReadCompleted"), result(step), now);
    }
  }

  private void event(TlcValue step) {
    switch (step.at("step").show()) {
      case "Established" -> engine.established(integer(step, "peerInboundReads"));
      case "Disconnected" -> engine.disconnected();
      case "Reject" -> engine.reject("the model says so");
      case "Register" -> engine.registered(integer(step, "length"));
      case "Deregister" -> engine.deregistered();
      case "Consume" ->
          engine.receiver().consume(ByteBuffer.allocate(engine.receiver().nextLength()));
      case "Fail" -> {
        boolean rejected = step.at("cause").show().equals("rejected");
        engine.fail(
            (rejected ? EndReason.Kind.REJECTED : EndReason.Kind.LOCAL_ERROR).because("a fault"));
      }
      case "Disconnect" -> {
        engine.close(now);
        engine.advance(now);
      }
      default -> throw new IllegalArgumentException("no call begins with " + step.show());
    }
  }

  private static CompletionStatus result(TlcValue completion) {
    String result = completion.at("result").show();
    return CompletionStatus.valueOf(result.equals("FAILED") ? "RETRY_EXCEEDED" : result);
  }

  private static Policy policy(TlcValue settings) {
    int sendBufferSize = 1 << 16;
    return new Policy(
        integer(settings, "sendCreditTarget"),
        integer(settings, "receiveCreditMax"),
        integer(settings, "maxSendSize"),
        integer(settings, "maxReceiveSize"),
        integer(settings, "maxFragmentedSize"),
        integer(settings, "maxReadWriteSize"),
        integer(settings, "sendBudget"),
        integer(settings, "rdmaBudget"),
        integer(settings, "unreadLimit"),
        integer(settings, "unreadCap"),
        sendBufferSize,
        DESCRIPTOR_LENGTH,
        TIMEOUT,
        TIMEOUT,
        TIMEOUT,
        TIMEOUT,
        settings.at("overlooks").show().equals("TRUE"));
  }
}
