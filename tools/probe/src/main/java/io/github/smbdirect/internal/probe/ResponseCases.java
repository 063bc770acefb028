package io.github.smbdirect.internal.probe;

import static io.github.smbdirect.internal.probe.Case.Group.NEGOTIATE;
import static io.github.smbdirect.internal.probe.Case.Trait.SLOW;
import static io.github.smbdirect.internal.probe.Case.oneStep;
import static io.github.smbdirect.internal.wire.NegotiateRequest.LEAST_FRAGMENTED_SIZE;
import static io.github.smbdirect.internal.wire.NegotiateRequest.LEAST_RECEIVE_SIZE;
import static io.github.smbdirect.internal.wire.NegotiateRequest.VERSION;

import io.github.smbdirect.internal.protocol.WireMessage;
import io.github.smbdirect.internal.wire.NegotiateRequest;
import io.github.smbdirect.internal.wire.NegotiateResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The cases about an initiator's request, and about what it makes of a response. */
final class ResponseCases {
  /** A field of the response, by its place in MS-SMBD 2.2.2. */
  private record Field(String name, int offset, int bytes) {
    Change set(ToLongFunction<NegotiateRequest> value) {
      return (response, request) -> {
        for (int i = 0; i < bytes; i++) {
          response[offset + i] = (byte) (value.applyAsLong(request) >> (8 * i));
        }
        return response;
      };
    }
  }

  /** Turns a sound response into the one to send. */
  private interface Change {
    byte[] apply(byte[] response, NegotiateRequest request);
  }

  private static final Change NONE = (response, _) -> response;

  static final List<Case> ALL =
      List.of(
          NEGOTIATE.of(
              "basic",
              "",
              "3.1.5.2",
              "The request is sound, and a fitting response is accepted",
              oneStep("the usual response", ResponseCases::basic)),
          NEGOTIATE.of(
              "padded",
              "",
              "3.1.5.7",
              "A response padded to 512 bytes is accepted",
              oneStep("512 bytes", run -> accepted(run, (m, _) -> Arrays.copyOf(m, 512)))),
          NEGOTIATE.of(
              "short", "", "3.1.5.7", "A response of 31 bytes is dropped", ResponseCases::tooShort),
          bound("version", new Field("NegotiatedVersion", 4, 2), VERSION + 1, VERSION),
          bound("status", new Field("Status", 12, 4), NegotiateResponse.STATUS_NOT_SUPPORTED, 0),
          bound("credits-zero", new Field("CreditsRequested", 8, 2), 0, 1),
          bound("granted-zero", new Field("CreditsGranted", 10, 2), 0, 1),
          bound(
              "receive-size",
              new Field("MaxReceiveSize", 24, 4),
              LEAST_RECEIVE_SIZE - 1,
              LEAST_RECEIVE_SIZE),
          bound(
              "fragmented-size",
              new Field("MaxFragmentedSize", 28, 4),
              LEAST_FRAGMENTED_SIZE - 1,
              LEAST_FRAGMENTED_SIZE),
          NEGOTIATE.of(
              "send-size",
              "",
              "3.1.5.7",
              "A PreferredSendSize above the request's MaxReceiveSize is dropped",
              ResponseCases::sendSize),
          NEGOTIATE.of(
              "silence",
              "",
              "3.1.6.1",
              "Without a response the initiator gives up when the negotiation timer ends",
              oneStep("no response", ResponseCases::silence),
              SLOW));

  private ResponseCases() {}

  private static Case bound(String name, Field field, long bad, long good) {
    return NEGOTIATE.of(
        name,
        "",
        "3.1.5.7",
        "%s %s is dropped, and %s accepted".formatted(field.name, bad, good),
        run -> {
          run.step(field.name + " " + bad, _ -> dropped(run, field.set(_ -> bad)));
          run.control(field.name + " " + good, _ -> accepted(run, field.set(_ -> good)));
        });
  }

  private static String basic(CaseRun run) throws IOException {
    return Call.persistently(
        run,
        call -> {
          NegotiateRequest m = call.request();
          var judged = new JudgedMessage(WireMessage.REQUEST, Call.encode(m), Map.of());
          Failure.unless(
              judged.satisfies("CoversVersion") && judged.keeps("reserved-not-zero"),
              "the request has the versions 0x%04X to 0x%04X, and Reserved 0x%04X",
              m.minVersion(),
              m.maxVersion(),
              m.reserved());
          judged.require("request-limits", "request");
          call.answer(run, run.offer, changed(run, call, NONE));
          return "accepted; the request has " + Offer.of(m).describe();
        });
  }

  private static void tooShort(CaseRun run) throws IOException {
    run.step("31 bytes", _ -> dropped(run, (m, _) -> Arrays.copyOf(m, m.length - 1)));
    run.control("32 bytes", _ -> accepted(run, NONE));
  }

  private static void sendSize(CaseRun run) throws IOException {
    var field = new Field("PreferredSendSize", 20, 4);
    run.step("one above", _ -> dropped(run, field.set(request -> request.maxReceiveSize() + 1)));
    run.control("equal", _ -> accepted(run, field.set(NegotiateRequest::maxReceiveSize)));
  }

  private static byte[] changed(CaseRun run, Call call, Change change) {
    return change.apply(Call.encode(call.response(run.offer)), call.request());
  }

  private static String accepted(CaseRun run, Change change) throws IOException {
    Call.persistently(run, call -> call.answer(run, run.offer, changed(run, call, change)));
    return "accepted";
  }

  /** Any later, and the drop might be the negotiation timer's. */
  private static String dropped(CaseRun run, Change change) throws IOException {
    long allowed =
        Math.min(run.timing.patience().toNanos(), run.timing.negotiation().toNanos() / 2);
    for (int times = 0; times < Call.TIMES_IN_A_ROW; times++) {
      Call call = Call.persistently(run, fresh -> fresh);
      try {
        call.wire().send(changed(run, call, change));
        Failure.unless(
            call.wire().receive(call.wire().sentAt() + allowed) == null,
            "the initiator went on instead of dropping it");
        throw new Failure("not dropped within " + Timing.show(allowed));
      } catch (Failure.Dropped _) {
        run.close();
      }
    }
    return "dropped %s times in a row".formatted(Call.TIMES_IN_A_ROW);
  }

  private static String silence(CaseRun run) throws IOException {
    Duration timer = run.timing.negotiation();
    long after = 0;
    for (int times = 0; times < Call.TIMES_IN_A_ROW && after < Timing.inTime(timer); times++) {
      after = run.lifetimeInSilence(Call.persistently(run, Call::wire));
    }
    return run.droppedByTimer(after, Timing.inTime(timer));
  }
}
