package io.github.smbdirect.internal.probe;

import static io.github.smbdirect.internal.probe.Case.Group.NEGOTIATE;
import static io.github.smbdirect.internal.probe.Case.Trait.SLOW;
import static io.github.smbdirect.internal.probe.Case.oneStep;
import static io.github.smbdirect.internal.wire.NegotiateRequest.LEAST_FRAGMENTED_SIZE;
import static io.github.smbdirect.internal.wire.NegotiateRequest.LEAST_RECEIVE_SIZE;
import static io.github.smbdirect.internal.wire.NegotiateRequest.VERSION;

import io.github.smbdirect.internal.wire.NegotiateRequest;
import io.github.smbdirect.internal.wire.NegotiateResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/** The cases about what a listener makes of a request. */
final class NegotiateCases {
  static final List<Case> ALL =
      List.of(
          NEGOTIATE.of(
              "basic",
              "Basic",
              "3.1.5.3",
              "The request of MS-SMBD 4.1 gets a fitting response",
              oneStep("the usual request", NegotiateCases::basic)),
          NEGOTIATE.of(
              "send-size-zero",
              "PreferredSendSizeWithZero",
              "3.1.5.6",
              "PreferredSendSize 0 gives MaxReceiveSize 128",
              run -> smallSendSizes(run, 0)),
          NEGOTIATE.of(
              "send-size-small",
              "PreferredSendSizeLessThan128",
              "3.1.5.6",
              "PreferredSendSize 127 and 128 give MaxReceiveSize 128",
              run -> smallSendSizes(run, 127, 128)),
          NEGOTIATE.of(
              "send-size-huge",
              "PreferredSendSizeMaxValue",
              "3.1.5.6",
              "PreferredSendSize 0xFFFFFFFF is accepted",
              oneStep("PreferredSendSize 0xFFFFFFFF", NegotiateCases::hugeSendSize)),
          NEGOTIATE.of(
              "padded",
              "Redundancy",
              "3.1.5.6",
              "A request padded to 512 bytes is accepted",
              NegotiateCases::padded),
          NEGOTIATE.of(
              "reconnect",
              "DisconnectAfterNegotiate",
              "3.1.7.1",
              "A hang-up after negotiating does not harm the next connection",
              NegotiateCases::reconnect),
          NEGOTIATE.of(
              "short",
              "UncompletedMessage",
              "3.1.5.6",
              "A request of 19 bytes is dropped",
              NegotiateCases::tooShort),
          NEGOTIATE.of(
              "versions-above",
              "VersionRangeNotCover0x0100_LessThanMinVersion",
              "3.1.5.6",
              "Versions from 0x0101 get STATUS_NOT_SUPPORTED and no service",
              run -> otherVersions(run, 0x0101, 0xFFFF)),
          NEGOTIATE.of(
              "versions-below",
              "VersionRangeNotCover0x0100_LargerThanMaxVersion",
              "3.1.5.6",
              "Versions up to 0x00FF get STATUS_NOT_SUPPORTED and no service",
              run -> otherVersions(run, 0, 0x00FF)),
          versions("versions-from", "EqualMinVersion", VERSION, 0xFFFF),
          versions("versions-up-to", "EqualMaxVersion", 0, VERSION),
          versions("versions-around", "InMiddle", 0x00FF, 0x0101),
          versions("versions-exact", "EqualMinVersionAndMaxVersion", VERSION, VERSION),
          NEGOTIATE.of(
              "credits-zero",
              "NegativeParameter_CreditsRequested",
              "3.1.5.6",
              "CreditsRequested 0 is dropped, and 65535 accepted",
              limit("CreditsRequested", (offer, n) -> offer.credits(n.intValue()), 1, 0xFFFF)),
          NEGOTIATE.of(
              "receive-size",
              "NegativeParameter_MaxReceiveSize",
              "3.1.5.6",
              "MaxReceiveSize 127 is dropped, and 128 and 0xFFFFFFFF accepted",
              limit("MaxReceiveSize", Offer::receiveSize, LEAST_RECEIVE_SIZE, Offer.U32_MAX)),
          NEGOTIATE.of(
              "fragmented-size",
              "NegativeParameter_MaxFragmentedSize",
              "3.1.5.6",
              "MaxFragmentedSize 131071 is dropped, and 131072 accepted",
              limit("MaxFragmentedSize", Offer::fragmentedSize, LEAST_FRAGMENTED_SIZE)),
          NEGOTIATE.of(
              "late",
              "NegotiationTimer",
              "3.1.7.2",
              "A request just before the negotiation timer ends is accepted",
              NegotiateCases::late,
              SLOW),
          NEGOTIATE.of(
              "silence",
              "NegotiationTimer_Timeout",
              "3.1.6.1",
              "Silence is dropped when the negotiation timer ends",
              NegotiateCases::silence,
              SLOW));

  /** The largest PreferredSendSize that Windows takes (MS-SMBD appendix B). */
  private static final int WINDOWS_SEND_SIZE = 8136;

  private NegotiateCases() {}

  private static Case versions(String name, String suiteName, int min, int max) {
    return NEGOTIATE.of(
        name,
        "VersionRangeCover0x0100_" + suiteName,
        "3.1.5.6",
        "Versions " + range(min, max) + " are accepted",
        oneStep("versions " + range(min, max), run -> accepted(run, run.offer.versions(min, max))));
  }

  private static String basic(CaseRun run) throws IOException {
    Offer usual = Offer.USUAL;
    NegotiateResponse m = success(run, usual, run.open(usual.encode()));
    within("CreditsGranted", m.creditsGranted(), 1, usual.credits());
    within("PreferredSendSize", m.preferredSendSize(), LEAST_RECEIVE_SIZE, usual.receiveSize());
    within("MaxReceiveSize", m.maxReceiveSize(), LEAST_RECEIVE_SIZE, usual.sendSize());
    within("MaxReadWriteSize", m.maxReadWriteSize(), 1 << 20, Offer.U32_MAX);
    return describe(m);
  }

  private static void smallSendSizes(CaseRun run, int... sizes) throws IOException {
    for (int size : sizes) {
      Offer offer = run.offer.sendSize(size);
      run.step(
          "PreferredSendSize " + size,
          _ -> {
            NegotiateResponse m = success(run, offer, run.open(offer.encode()));
            Failure.unless(
                m.maxReceiveSize() == LEAST_RECEIVE_SIZE,
                "the response's MaxReceiveSize is %d, not 128",
                m.maxReceiveSize());
            return describe(m);
          });
    }
  }

  private static String hugeSendSize(CaseRun run) throws IOException {
    Offer offer = run.offer.sendSize(Offer.U32_MAX);
    NegotiateResponse m = run.response(run.open(offer.encode()));
    if (m.status() != NegotiateResponse.STATUS_INSUFFICIENT_RESOURCES) {
      return describe(checkSuccess(offer, m));
    }
    return "STATUS_INSUFFICIENT_RESOURCES, as from Windows; then %s: %s"
        .formatted(WINDOWS_SEND_SIZE, accepted(run, run.offer.sendSize(WINDOWS_SEND_SIZE)));
  }

  private static void padded(CaseRun run) throws IOException {
    byte[] request = Arrays.copyOf(run.offer.encode(), 512);
    Arrays.fill(request, NegotiateRequest.LENGTH, request.length, (byte) 0xA5);
    run.step("a request of 512 bytes", _ -> describe(success(run, run.offer, run.open(request))));
  }

  private static void reconnect(CaseRun run) throws IOException {
    run.step("the first connection", _ -> accepted(run, run.offer));
    run.step("the next connection", _ -> accepted(run, run.offer));
  }

  private static void tooShort(CaseRun run) throws IOException {
    run.step("a request of 19 bytes", _ -> dropped(run, Arrays.copyOf(run.offer.encode(), 19)));
    run.control("20 bytes", _ -> accepted(run, run.offer));
  }

  private static void otherVersions(CaseRun run, int min, int max) throws IOException {
    Offer offer = run.offer.versions(min, max);
    run.step(
        "versions " + range(min, max),
        _ -> {
          RawConnection wire = run.open(offer.encode());
          NegotiateResponse m = run.response(wire);
          Failure.unless(
              m.status() == NegotiateResponse.STATUS_NOT_SUPPORTED,
              "the response has %s, not STATUS_NOT_SUPPORTED",
              m.statusName());
          checkFixedFields(m);
          long rest =
              m.negotiatedVersion()
                  | m.creditsRequested()
                  | m.creditsGranted()
                  | m.maxReadWriteSize()
                  | m.preferredSendSize()
                  | m.maxReceiveSize()
                  | m.maxFragmentedSize();
          Failure.unless(rest == 0, "the failure response has fields that are not zero");
          return "STATUS_NOT_SUPPORTED, then " + unserved(run, wire);
        });
    run.control("version 0x0100", _ -> accepted(run, run.offer));
  }

  /** Goes on as if negotiation had succeeded. */
  private static String unserved(CaseRun run, RawConnection wire) throws IOException {
    var assumed =
        new Limits(1, run.offer.receiveSize(), run.offer.sendSize(), LEAST_FRAGMENTED_SIZE, 0);
    var peer = new Peer(wire, run.offer, assumed, run.timing, _ -> {});
    try {
      peer.send(Smb2.negotiate(Smb2.SHORTEST_NEGOTIATE));
    } catch (Failure.Dropped _) {
      return "dropped";
    }
    boolean dropped = peer.awaitDrop(run.timing.deadline());
    Failure.unless(
        !peer.inbox.hasMessage(),
        "after STATUS_NOT_SUPPORTED the listener answered an SMB2 request");
    return dropped ? "dropped" : "no answer to an SMB2 request";
  }

  private static Case.Script limit(
      String field, BiFunction<Offer, Long, Offer> with, long least, long... higher) {
    return run -> {
      byte[] tooLow = with.apply(run.offer, least - 1).encode();
      run.step(field + " " + (least - 1), _ -> dropped(run, tooLow));
      run.control(field + " " + least, _ -> accepted(run, with.apply(run.offer, least)));
      for (long value : higher) {
        run.control(field + " " + value, _ -> accepted(run, with.apply(run.offer, value)));
      }
    };
  }

  private static void late(CaseRun run) throws IOException {
    long delay = Timing.inTime(run.timing.negotiation());
    run.step(
        "a request after " + Timing.show(delay),
        _ -> {
          RawConnection wire = run.connect();
          try {
            CaseRun.keepSilent(wire, wire.openedAt + delay);
            wire.send(run.offer.encode());
            return describe(success(run, run.offer, wire));
          } catch (Failure.Dropped e) {
            if (wire.lifetime() >= run.timing.negotiation().toNanos()) {
              throw new NotRun("the request may have come too late, as on a busy machine");
            }
            throw e;
          }
        });
  }

  private static void silence(CaseRun run) throws IOException {
    Duration timer = run.timing.negotiation();
    run.step(
        "no request",
        _ -> run.droppedByTimer(run.lifetimeInSilence(run.connect()), Timing.justUnder(timer)));
    run.control("a request at once", _ -> accepted(run, run.offer));
  }

  /** A listener that merely ignores the request drops it too, but only when its timer ends. */
  private static String dropped(CaseRun run, byte[] request) throws IOException {
    RawConnection wire = run.open(request);
    try {
      Failure.unless(
          wire.receive(run.timing.deadline()) == null,
          "the listener answered instead of dropping it");
    } catch (Failure.Dropped _) {
      long timer = run.timing.negotiation().toNanos();
      String after = Timing.show(wire.silenceBeforeDrop());
      if (wire.lifetime() < timer * 9 / 10) {
        ruleOutTimer(run, wire.lifetime(), timer * 9 / 10);
        return "dropped after " + after;
      }
      if (wire.sentAt() - wire.openedAt > timer / 2) {
        throw new NotRun(
            "connecting took so long that the negotiation timer may have caused the drop");
      }
      throw new Failure("dropped only after " + after + ", when the negotiation timer ends");
    }
    throw new Failure("not dropped within " + Timing.show(run.timing.patience()));
  }

  /** The listener's timer may be shorter than the probe was told. */
  private static void ruleOutTimer(CaseRun run, long nanos, long safe) throws IOException {
    RawConnection twin = run.connect();
    try {
      CaseRun.keepSilent(twin, twin.openedAt + Math.min(Timing.outlasting(nanos), safe));
    } catch (Failure.Dropped _) {
      if (twin.lifetime() < safe) {
        throw new NotRun(
            "the drop shows nothing: a silent connection is dropped as soon; see --negotiation-timer");
      }
    }
  }

  private static String accepted(CaseRun run, Offer offer) throws IOException {
    return describe(success(run, offer, run.open(offer.encode())));
  }

  private static NegotiateResponse success(CaseRun run, Offer offer, RawConnection wire)
      throws IOException {
    return checkSuccess(offer, run.response(wire));
  }

  private static NegotiateResponse checkSuccess(Offer offer, NegotiateResponse m) throws Failure {
    offer.checkUsable(m);
    checkFixedFields(m);
    return m;
  }

  private static void checkFixedFields(NegotiateResponse m) throws Failure {
    Failure.unless(
        m.minVersion() == VERSION && m.maxVersion() == VERSION,
        "the response's versions are %s",
        range(m.minVersion(), m.maxVersion()));
    Failure.unless(m.reserved() == 0, "the response's Reserved is 0x%04X", m.reserved());
  }

  private static void within(String field, long value, long least, long most) throws Failure {
    Failure.unless(
        least <= value && value <= most,
        "the response's %s is %d, outside %d to %d",
        field,
        value,
        least,
        most);
  }

  private static String range(int min, int max) {
    return "0x%04X to 0x%04X".formatted(min, max);
  }

  private static String describe(NegotiateResponse m) {
    return "accepted (granted %s, send %s, receive %s, fragmented %s)"
        .formatted(
            m.creditsGranted(), m.preferredSendSize(), m.maxReceiveSize(), m.maxFragmentedSize());
  }
}
