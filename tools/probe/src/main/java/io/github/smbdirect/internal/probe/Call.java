package io.github.smbdirect.internal.probe;

import static io.github.smbdirect.internal.wire.NegotiateRequest.LEAST_RECEIVE_SIZE;
import static io.github.smbdirect.internal.wire.NegotiateRequest.VERSION;

import io.github.smbdirect.internal.wire.NegotiateRequest;
import io.github.smbdirect.internal.wire.NegotiateResponse;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** A connection from an initiator whose Negotiate Request has come, and is not answered yet. */
record Call(RawConnection wire, NegotiateRequest request) {
  /**
   * A client may leave for reasons of its own, as when it has reconnected for a mount that then
   * gives up. So a drop before its first SMB2 request counts only so many times in a row.
   */
  static final int TIMES_IN_A_ROW = 3;

  private static final int READ_WRITE_SIZE = 1 << 20;

  /** Something to do with a call. */
  interface Use<T> {
    T on(Call call) throws IOException;
  }

  /** Tries further calls while the initiator drops them. */
  static <T> T persistently(CaseRun run, Use<T> use) throws IOException {
    for (int times = 1; ; times++) {
      try {
        return use.on(next(run));
      } catch (Failure.Dropped e) {
        if (times == TIMES_IN_A_ROW) {
          throw e;
        }
      }
    }
  }

  private static Call next(CaseRun run) throws IOException {
    RawConnection wire = run.connect();
    byte[] bytes = wire.receive(run.timing.deadline());
    if (bytes == null) {
      throw new Failure("no Negotiate Request came within " + Timing.show(run.timing.patience()));
    }
    Failure.unless(
        bytes.length >= NegotiateRequest.LENGTH, "the request has %d bytes", bytes.length);
    return new Call(wire, NegotiateRequest.decode(MemorySegment.ofArray(bytes), bytes.length));
  }

  /** Returns the sound response of a listener with these values. */
  NegotiateResponse response(Offer ours) {
    return new NegotiateResponse(
        NegotiateResponse.LENGTH,
        VERSION,
        VERSION,
        VERSION,
        0,
        ours.credits(),
        Math.clamp(request.creditsRequested(), 1, Math.min(Peer.WINDOW, ours.credits())),
        NegotiateResponse.STATUS_SUCCESS,
        READ_WRITE_SIZE,
        Math.min(ours.sendSize(), request.maxReceiveSize()),
        Math.min(ours.receiveSize(), Math.max(request.preferredSendSize(), LEAST_RECEIVE_SIZE)),
        ours.fragmentedSize());
  }

  static byte[] encode(NegotiateRequest request) {
    byte[] bytes = new byte[NegotiateRequest.LENGTH];
    request.encode(MemorySegment.ofArray(bytes));
    return bytes;
  }

  static byte[] encode(NegotiateResponse response) {
    byte[] bytes = new byte[NegotiateResponse.LENGTH];
    response.encode(MemorySegment.ofArray(bytes));
    return bytes;
  }

  /**
   * Sends a response that is to be accepted, and takes the SMB2 NEGOTIATE which shows that it was.
   */
  Peer answer(CaseRun run, Offer ours, byte[] bytes) throws IOException {
    var sent = NegotiateResponse.decode(MemorySegment.ofArray(bytes), bytes.length);
    Offer told = ours.receiveSize(sent.maxReceiveSize()).fragmentedSize(sent.maxFragmentedSize());
    Peer peer = run.peer(wire, told, Limits.ofInitiator(request, sent));
    peer.inbox.granted(sent.creditsGranted());
    wire.send(bytes);
    if (!Smb2.offersDialect311(peer.receive())) {
      throw new NotRun(
          "the initiator's first message is no SMB2 NEGOTIATE that offers dialect 3.1.1");
    }
    return peer;
  }
}
