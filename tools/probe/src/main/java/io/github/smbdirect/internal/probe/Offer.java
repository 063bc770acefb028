package io.github.smbdirect.internal.probe;

import static io.github.smbdirect.internal.wire.NegotiateRequest.LEAST_FRAGMENTED_SIZE;
import static io.github.smbdirect.internal.wire.NegotiateRequest.VERSION;

import io.github.smbdirect.internal.protocol.WireMessage;
import io.github.smbdirect.internal.wire.NegotiateRequest;
import io.github.smbdirect.internal.wire.NegotiateResponse;
import java.util.Map;

/** The probe's own values for a negotiation, and what they allow in a listener's response. */
record Offer(
    int minVersion,
    int maxVersion,
    int credits,
    long sendSize,
    long receiveSize,
    long fragmentedSize) {
  static final long U32_MAX = 0xFFFF_FFFFL;

  /** The example in MS-SMBD 4.1, from which Microsoft's cases start. */
  static final Offer USUAL = new Offer(VERSION, VERSION, 10, 1024, 1024, LEAST_FRAGMENTED_SIZE);

  /** The usual request with the sizes that Linux's client asks for. */
  static final Offer LINUX_SIZES = new Offer(VERSION, VERSION, 10, 1364, 1364, 1 << 20);

  /** A listener's, which sends as much as the initiator can receive. */
  static final Offer TO_INITIATOR = LINUX_SIZES.sendSize(RawConnection.LARGEST_SEND - 1);

  static Offer of(NegotiateRequest m) {
    return new Offer(
        m.minVersion(),
        m.maxVersion(),
        m.creditsRequested(),
        m.preferredSendSize(),
        m.maxReceiveSize(),
        m.maxFragmentedSize());
  }

  Offer versions(int min, int max) {
    return new Offer(min, max, credits, sendSize, receiveSize, fragmentedSize);
  }

  Offer credits(int value) {
    return new Offer(minVersion, maxVersion, value, sendSize, receiveSize, fragmentedSize);
  }

  Offer sendSize(long value) {
    return new Offer(minVersion, maxVersion, credits, value, receiveSize, fragmentedSize);
  }

  Offer receiveSize(long value) {
    return new Offer(minVersion, maxVersion, credits, sendSize, value, fragmentedSize);
  }

  Offer fragmentedSize(long value) {
    return new Offer(minVersion, maxVersion, credits, sendSize, receiveSize, value);
  }

  byte[] encode() {
    return Call.encode(
        new NegotiateRequest(
            NegotiateRequest.LENGTH,
            minVersion,
            maxVersion,
            0,
            credits,
            sendSize,
            receiveSize,
            fragmentedSize));
  }

  /** Fails on a response that MS-SMBD 3.1.5.7 has an initiator refuse. */
  void checkUsable(NegotiateResponse m) throws Failure {
    Failure.unless(m.status() == 0, "the listener answered %s", m.statusName());
    var judged =
        new JudgedMessage(WireMessage.RESPONSE, Call.encode(m), Map.of("maxSendSize", receiveSize));
    judged.require("response-limits", "response");
    Failure.unless(
        judged.keeps("response-send-size"),
        "the response's PreferredSendSize is %d, above the request's MaxReceiveSize of %d",
        m.preferredSendSize(),
        receiveSize);
  }

  String describe() {
    return "CreditsRequested %s, PreferredSendSize %s, MaxReceiveSize %s, MaxFragmentedSize %s"
        .formatted(credits, sendSize, receiveSize, fragmentedSize);
  }
}
