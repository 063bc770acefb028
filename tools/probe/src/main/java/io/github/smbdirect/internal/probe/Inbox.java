package io.github.smbdirect.internal.probe;

import io.github.smbdirect.internal.protocol.WireMessage;
import io.github.smbdirect.internal.wire.DataTransfer;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Consumer;

/** Checks the far end's Data Transfers, counts its credits and reassembles its messages. */
final class Inbox {
  private static final int MOST_UNREAD = 64;

  private final Offer offer;
  private final String sender;
  private final Consumer<String> notes;
  private final Deque<byte[]> messages = new ArrayDeque<>();
  private final ByteArrayOutputStream train = new ByteArrayOutputStream();
  private long owed;

  /** Counts a grant from when it is sent, so an end that exceeds this is surely at fault. */
  private int credits;

  Inbox(Offer offer, String sender, Consumer<String> notes) {
    this.notes = notes;
    this.sender = sender;
    this.offer = offer;
  }

  void granted(int count) {
    credits += count;
  }

  /** Returns the most credits that the far end can hold. */
  int credits() {
    return credits;
  }

  boolean inTrain() {
    return owed > 0;
  }

  boolean hasMessage() {
    return !messages.isEmpty();
  }

  byte[] takeMessage() {
    return messages.remove();
  }

  DataTransfer accept(byte[] bytes) throws Failure {
    var m = new DataTransfer();
    m.decode(MemorySegment.ofArray(bytes), bytes.length);
    var judged =
        new JudgedMessage(
            WireMessage.DATA,
            bytes,
            Map.of(
                "sendCredits",
                (long) credits,
                "sendRemaining",
                owed,
                "maxSendSize",
                offer.receiveSize(),
                "maxFragmentedSendSize",
                offer.fragmentedSize()));
    checkLayout(m, judged);
    checkSequence(m, judged);
    if (!judged.keeps("last-credit")) {
      notes.accept("the " + sender + " spent its last credit and granted none (MS-SMBD 3.1.5.1)");
    }
    credits--;
    train.write(bytes, (int) m.dataOffset, (int) m.dataLength);
    owed = m.remainingDataLength;
    if (owed == 0 && train.size() > 0) {
      messages.add(train.toByteArray());
      train.reset();
    }
    Failure.unless(messages.size() <= MOST_UNREAD, "the %s sends messages unasked", sender);
    return m;
  }

  private void checkLayout(DataTransfer m, JudgedMessage judged) throws Failure {
    sent(judged.keeps("short-message"), "a Data Transfer of %d bytes", m.length);
    sent(
        judged.keeps("oversize-send"),
        "%d bytes, above our MaxReceiveSize of %d",
        m.length,
        offer.receiveSize());
    sent(judged.keeps("credits-requested-zero"), "CreditsRequested 0");
    sent(
        judged.keeps("data-offset"),
        "DataOffset %d with DataLength %d: it must be a multiple of 8 beyond the header, or 0 with no payload",
        m.dataOffset,
        m.dataLength);
    sent(
        judged.keeps("data-bounds"),
        "DataOffset %d and DataLength %d in a message of %d bytes",
        m.dataOffset,
        m.dataLength,
        m.length);
    sent(
        judged.keeps("oversize-message"),
        "a train of %d bytes, above our MaxFragmentedSize of %d",
        m.dataLength + m.remainingDataLength,
        offer.fragmentedSize());
  }

  private void checkSequence(DataTransfer m, JudgedMessage judged) throws Failure {
    sent(judged.keeps("send-without-credit"), "a message without a credit");
    sent(
        judged.keeps("empty-in-train"),
        "an empty message inside a train that still owed %d bytes",
        owed);
    sent(
        judged.keeps("fragment-length"),
        "DataLength %d and RemainingDataLength %d in a train that owed %d bytes",
        m.dataLength,
        m.remainingDataLength,
        owed);
  }

  private void sent(boolean sound, String what, Object... values) throws Failure {
    Failure.unless(sound, "the " + sender + " sent " + what, values);
  }
}
