package io.github.smbdirect.internal.gateway.smb2;

import io.github.smbdirect.internal.gateway.smb2.ClientState.Offload;
import io.github.smbdirect.internal.gateway.smb2.Delivery.Push;
import io.github.smbdirect.internal.gateway.smb2.Delivery.Send;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Takes the data out of the responses to offloaded READs, and fits messages to the client. */
record Responses(
    ClientState state, EncryptedReads encrypted, int largest, Consumer<String> refusals) {
  private static final int DIALECT_REVISION = Pdu.HEADER + 4;

  /** How SMB1's successful answer to SESSION_SETUP_ANDX begins. */
  private static final ByteBuffer SMB1_LOGGED_ON =
      ByteBuffer.wrap(new byte[] {-1, 'S', 'M', 'B', 0x73, 0, 0, 0, 0});

  // The READ response (2.2.20).
  private static final int READ_STRUCTURE_SIZE = 17;
  private static final int DATA_OFFSET = Pdu.HEADER + 2;
  private static final int DATA_LENGTH = Pdu.HEADER + 4;
  private static final int DATA_REMAINING = Pdu.HEADER + 8;
  private static final int READ_FIXED = Pdu.HEADER + 16;

  private record Answer(Pdu pdu, OptionalInt token) {}

  Delivery translate(ByteBuffer message) throws CannotCarryException {
    MessageKind kind = MessageKind.of(message, "server");
    if (kind != MessageKind.SMB2) {
      return opaque(kind, message);
    }
    List<Push> pushes = new ArrayList<>();
    List<Answer> answers = new ArrayList<>();
    for (Pdu pdu : Pdu.split(message, "server")) {
      if (pdu.command() == Pdu.NEGOTIATE
          && pdu.status() == Status.SUCCESS
          && pdu.size() >= DIALECT_REVISION + Short.BYTES) {
        state.negotiated(pdu.u16(DIALECT_REVISION));
      }
      if (pdu.command() == Pdu.SESSION_SETUP && pdu.status() == Status.SUCCESS) {
        state.sawLogOn();
      }
      Offload offload = state.finish(pdu);
      answers.add(
          offload == null
              ? new Answer(pdu, OptionalInt.empty())
              : new Answer(answer(offload, pdu, pushes), offload.token()));
    }
    return new Delivery(pushes, pack(answers));
  }

  private Delivery opaque(MessageKind kind, ByteBuffer message) throws CannotCarryException {
    if (kind == MessageKind.ENCRYPTED && !state.expectsEncryption()) {
      throw new CannotCarryException(
          "the server encrypts its responses to offloaded requests, and the gateway has no key");
    }
    if (kind == MessageKind.ENCRYPTED) {
      encrypted.checkResponse(message.remaining());
    }
    if (kind == MessageKind.ENCRYPTED
        || SMB1_LOGGED_ON.mismatch(message) == SMB1_LOGGED_ON.limit()) {
      state.sawLogOn();
    }
    if (kind == MessageKind.COMPRESSED && state.awaitsReadData()) {
      throw new CannotCarryException(
          "the server compressed a response, which may hold the data of an offloaded READ");
    }
    if (message.remaining() > largest) {
      throw new CannotCarryException(
          tooLarge(
                  kind == MessageKind.ENCRYPTED ? "an encrypted response" : "a response",
                  message.remaining())
              + "; on Linux, mount with rsize=131072,wsize=131072");
    }
    return new Delivery(List.of(), List.of(new Send(message.slice(), OptionalInt.empty())));
  }

  private static Pdu answer(Offload offload, Pdu pdu, List<Push> pushes)
      throws CannotCarryException {
    boolean hasReadBody = pdu.size() >= READ_FIXED && pdu.u16(Pdu.HEADER) == READ_STRUCTURE_SIZE;
    // A message from a pipe that is longer than the READ comes in part, with a warning.
    if (pdu.status() != Status.SUCCESS
        && !(pdu.status() == Status.BUFFER_OVERFLOW && hasReadBody)) {
      return pdu;
    }
    if (offload.refused()) {
      throw new CannotCarryException("the server let " + pdu + " succeed, which it had to fail");
    }
    if (offload.command() == Pdu.WRITE) {
      return pdu;
    }
    if (pdu.isSigned()) {
      throw new CannotCarryException(
          "the server signed its response to the offloaded " + pdu + ", and the gateway has no key",
          pdu,
          Status.NOT_SUPPORTED);
    }
    if (!hasReadBody) {
      throw new CannotCarryException("the server's response to " + pdu + " is malformed");
    }
    int offset = pdu.u8(DATA_OFFSET);
    long length = pdu.u32(DATA_LENGTH);
    if (length > 0) {
      if (length > offload.count() || offset < READ_FIXED || offset + length > pdu.size()) {
        throw new CannotCarryException(
            "the server answered %s for %d bytes with %d at offset %d of %d"
                .formatted(pdu, offload.count(), length, offset, pdu.size()));
      }
      pushes.add(new Push(pdu.slice(offset, (int) length), offload.target()));
    }
    return pdu.resized(DATA_OFFSET, READ_FIXED)
        .put8(DATA_OFFSET, READ_FIXED)
        .put32(DATA_REMAINING, (int) length);
  }

  /**
   * Takes a compound apart if it is too large or has several tokens, as a message invalidates only
   * one. It cannot be cut after a signed response, whose NextCommand is under the signature.
   */
  private List<Send> pack(List<Answer> answers) throws CannotCarryException {
    if (size(answers) <= largest
        && answers.stream().filter(answer -> answer.token().isPresent()).count() <= 1) {
      return List.of(send(answers));
    }
    List<Send> sends = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= answers.size(); end++) {
      if (end == answers.size() || !answers.get(end - 1).pdu().isSigned()) {
        List<Answer> run = answers.subList(start, end);
        sends.add(size(run) <= largest ? send(run) : refuse(run));
        start = end;
      }
    }
    return sends;
  }

  private Send refuse(List<Answer> run) throws CannotCarryException {
    Answer answer = run.stream().max(Comparator.comparingInt(a -> a.pdu().size())).orElseThrow();
    Pdu pdu = answer.pdu();
    if (run.getFirst().pdu().isSigned()) {
      throw new CannotCarryException(
          tooLarge("the signed response to " + pdu, size(run)), pdu, Status.INVALID_BUFFER_SIZE);
    }
    refusals.accept(tooLarge("the response to " + pdu, pdu.size()));
    return new Send(pdu.asError(Status.INVALID_BUFFER_SIZE).bytes(), answer.token());
  }

  private String tooLarge(String what, int size) {
    return "%s has %d bytes, above the client's MaxFragmentedSize of %d"
        .formatted(what, size, largest);
  }

  private static Send send(List<Answer> answers) {
    return new Send(
        Pdu.join(answers.stream().map(Answer::pdu).toList()),
        answers.stream().flatMapToInt(answer -> answer.token().stream()).findFirst());
  }

  private static int size(List<Answer> answers) {
    return answers.stream().mapToInt(answer -> answer.pdu().size()).sum();
  }
}
