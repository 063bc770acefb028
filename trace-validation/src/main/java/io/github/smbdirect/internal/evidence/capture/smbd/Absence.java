package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.evidence.capture.rdma.Survey;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Outcome;
import io.github.smbdirect.internal.results.Phrase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Says why a capture has no SMB Direct message, with advice that fits what it does have.
 *
 * @param otherRdma whether it has RDMA connections of another protocol
 */
record Absence(String file, Survey survey, boolean otherRdma, Attempts attempts) {
  private static final int MAX_OF_A_SORT = 4;
  private static final String BLIND_TAP =
      "Plain tcpdump on a network interface does not see what an RDMA adapter offloads: record on"
          + " the RDMA device (tcpdump -i mlx5_0) or at a mirror port, from before the mount.";

  List<Observation> observations() {
    List<Observation> reasons = new ArrayList<>(survey.failedConnects());
    attempts.refusal().ifPresent(reasons::add);
    boolean refused = reasons.stream().anyMatch(reason -> reason.outcome() == Outcome.FAILED);
    // While RDMA may be in use with one server, another that lacks it is no failure.
    boolean possible =
        attempts.anyUnrefused()
            || !survey.smbOverTcp().stream().allMatch(Survey.Hindered.class::isInstance);
    List<Observation> hindrances = new ArrayList<>();
    List<Observation> doubts = new ArrayList<>();
    for (Survey.Pair pair : survey.smbOverTcp()) {
      switch (pair) {
        case Survey.Offered(Phrase offer) when !refused -> reasons.add(offered(offer));
        case Survey.Undecided(Observation reason) when !refused -> doubts.add(reason);
        case Survey.Hindered(List<Observation> found) ->
            found.forEach(one -> hindrances.add(possible ? one.leaving(Outcome.UNKNOWN) : one));
        default -> {}
      }
    }
    List<Observation> all = new ArrayList<>();
    Stream.of(reasons, hindrances, doubts)
        .forEach(some -> some.stream().limit(MAX_OF_A_SORT).forEach(all::add));
    if (!survey.tunnels().isEmpty()) {
      all.add(
          Observation.gap("%s", survey.tunnels())
              .advising("Record where the traffic is outside the tunnel.")
              .headed("the frames are in a tunnel that is not read"));
    }
    if (all.isEmpty() && !attempts.any() && !survey.unreadLinks()) {
      all.add(nothing());
    }
    return all;
  }

  private Observation offered(Phrase offer) {
    String next =
        attempts.any()
            ? "An RDMA connection was tried, and carried no message."
            : seesRdma()
                ? "This tap sees RDMA, so the client has not tried it here."
                : "Either the client does not use RDMA, or this tap does not see it. " + BLIND_TAP;
    return ObservationKind.RDMA_NOT_USED
        .observed("%s, but the capture has no SMB Direct message. %s", offer, next)
        .advising(
            "On a Windows client, see Get-SmbMultichannelConnection during a large copy. A Linux client must mount with -o rdma. See docs/guides/rdma-not-used.md.")
        .with(Certainty.UNKNOWN)
        .headed("the server offers RDMA, and the capture shows none in use");
  }

  private Observation nothing() {
    return seesRdma()
        ? Observation.gap("%s shows RDMA traffic, but none of it is SMB Direct.", file)
            .advising("Record while the share is mounted and used.")
            .headed("RDMA is visible, and is not SMB Direct")
        : Observation.gap("%s shows no SMB Direct message. %s", file, BLIND_TAP)
            .headed("the capture shows neither RDMA nor SMB");
  }

  private boolean seesRdma() {
    return otherRdma || survey.rdmaPackets();
  }
}
