package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.diagnosis.Symptom.Rank;
import io.github.smbdirect.internal.input.Place;
import io.github.smbdirect.internal.protocol.KernelCodes;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import io.github.smbdirect.internal.results.Section;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** What a log's lines say of the network, the device and the set-up, and what to do about it. */
public final class LoggedCauses {
  /** What to check when packets may have been lost. */
  public static final String LOSS =
      "On RoCE check for packet loss first: it needs flow control (PFC or global pause) on both adapters and every switch between them. See the discards in ethtool -S, and out_of_sequence and packet_seq_err in rdma statistic.";

  private static final Phrase SGES =
      Phrase.of(
          "more scatter/gather entries (SGEs) than the device takes, which is 3 on Intel's X722.%s",
          Section.NEXT_STEP.of("See max_sge in ibv_devinfo -v."));
  private static final Phrase CHECKLIST =
      Section.NEXT_STEP.of("docs/guides/rdma-not-used.md has the checklist.");

  private LoggedCauses() {}

  /** Explains a call that failed, by the topic of its line form and the name of its errno. */
  public static Phrase of(String topic, String errno) {
    return switch (topic + " " + errno) {
      case "sges " -> Phrase.of("The request has %s", SGES);
      case "send EINVAL" -> Phrase.of("Probably the Send has %s", SGES);
      case "server-send EINVAL" ->
          Phrase.of("Probably the Send has %s That fits %s.", SGES, KnownBug.B17);
      case "send ENOMEM", "server-send ENOMEM" ->
          Phrase.of("The send queue is full. That fits %s.", KnownBug.B27);
      case "transfer EAGAIN" ->
          Phrase.of("No memory registration was free. That is probably %s.", KnownBug.B15);
      case "connect EHOSTUNREACH", "connect ENETUNREACH", "connect ENODEV", "connect ETIMEDOUT" ->
          Phrase.of(
              "The server's address does not resolve on an RDMA device.%s",
              Section.NEXT_STEP.of(
                  "See that ip route get names an interface that rdma link lists, and that the server answers there."));
      case "connect ECONNREFUSED" -> Phrase.of("Nothing listens for RDMA there. %s", CHECKLIST);
      default -> Phrase.EMPTY;
    };
  }

  /** An RDMA Read or Write was flushed, and no error came before. */
  public static Symptom transferCutOff() {
    return Symptom.of(
            Rank.FATAL,
            ObservationKind.TRANSFER_FAILED,
            "an RDMA Read or Write was cut off (flushed, status 5)")
        .advising(LOSS + " Otherwise the peer's log has the reason.");
  }

  /** The server has failed a request whose data goes by RDMA. */
  public static Symptom failedTransfer(boolean read, String errno) {
    Symptom symptom =
        Symptom.of(
            Rank.FAULT,
            ObservationKind.TRANSFER_FAILED,
            "a %s failed (%s) over its RDMA %s",
            read ? "READ (command 8)" : "WRITE (command 9)",
            KernelCodes.errno(errno).orElse(errno),
            read ? "Write" : "Read");
    return read && KernelCodes.errnoName(errno).equals("EINVAL")
        ? symptom.because("That fits %s.", KnownBug.B14)
        : symptom;
  }

  /** {@code noneReady} tells that no connection waits only for the server to accept it. */
  public static Symptom backlogFull(boolean noneReady) {
    return Symptom.of(
            Rank.SETUP,
            ObservationKind.SETUP_FAILED,
            "the listener refuses connections for a full backlog")
        .because(
            "%s",
            noneReady
                ? Phrase.of(
                    "If it stays at ready[0], suspect a leak of its slots: %s.", KnownBug.B16)
                : Phrase.of("Connections come faster than the server accepts them."));
  }

  /** The server logged that it had something to send, and only this much later that it sent it. */
  public static Symptom heldBack(long seconds) {
    return Symptom.of(
            Rank.FAULT,
            ObservationKind.STALL,
            "the server sent a message only after %s",
            Figure.count("seconds", seconds, "second"))
        .because(
            "It had no credit, or no room in its send queue. Linux clients grant late in %s.",
            KnownBug.H2)
        .advising("A capture tells more.");
  }

  /**
   * Tells of connections that ended one after another.
   *
   * @param seconds from the first to the last, or NaN
   * @param inUse whether they were still in use, which rules out unmounts
   */
  public static Observation reconnectLoop(
      Place first, int ends, double seconds, boolean byPeer, boolean inUse) {
    boolean timed = !Double.isNaN(seconds);
    Figure connections = Figure.count("connections", ends, "connection");
    return ObservationKind.DISCONNECT
        .observed(
            "%s%s, from %s on. That is a reconnect loop, %s.",
            Phrase.of(byPeer ? "the peer ended %s" : "%s ended", connections),
            Phrase.when(timed, " in %s", Figure.count("seconds", Math.round(seconds), "second")),
            first,
            inUse ? "not an unmount" : "unless the share was unmounted each time")
        .advising("A capture shows who ends each connection, and when. %s", LOSS)
        .with(inUse && timed ? Certainty.SHOWN : Certainty.SUSPECTED)
        .headed("a reconnect loop");
  }

  /** An end cannot use RDMA at all, for a reason that its line form names. */
  public static Observation cannotUseRdma(String reason, @Nullable Side side, Place place) {
    return ObservationKind.RDMA_NOT_USED
        .observed(
            "%s (%s). %s",
            switch (reason) {
              case "unbuilt" ->
                  "the client's kernel was built without SMB Direct: it needs CONFIG_CIFS_SMB_DIRECT=y";
              case "unloaded" ->
                  "the SMB module does not load, since it was built against other modules than those installed. MLNX_OFED and its kin replace the RDMA modules: use the kernel's own, or build the module against theirs";
              case "dialect" -> "SMB Direct needs SMB 3: mount with vers=3.0 or later";
              default ->
                  "the client's kernel does not know the mount option rdma, which came in 4.16";
            },
            place,
            CHECKLIST)
        .about(side);
  }

  /**
   * The server logs its RDMA listener or its interfaces, and no RDMA connection.
   *
   * @param client where a client came over TCP
   * @param interfaces those that it takes for not RDMA capable
   */
  public static Observation nobodyCame(
      @Nullable Place listener,
      @Nullable Place client,
      Collection<String> devices,
      Collection<String> interfaces) {
    return ObservationKind.RDMA_NOT_USED
        .observed(
            "%s%s.%s",
            listener == null
                ? Phrase.EMPTY
                : Phrase.of(
                    "the RDMA listener is up (%s%s), and ",
                    listener,
                    Phrase.when(!devices.isEmpty(), ", on %s", String.join(", ", devices))),
            client == null
                ? Phrase.of("no client is seen to come over RDMA")
                : Phrase.of("a client came over TCP only (%s)", client),
            Phrase.when(
                !interfaces.isEmpty(),
                " The server does not offer %s as RDMA capable.",
                String.join(", ", interfaces)))
        .advising(
            "A Linux client must mount with -o rdma. Windows moves to RDMA only if ksmbd.conf has \"server multi channel support = yes\" and both ends take their interfaces for RDMA capable. %s",
            CHECKLIST)
        .with(client == null ? Certainty.SUSPECTED : Certainty.SHOWN)
        .headed(client == null ? "no client came over RDMA" : "RDMA is not used");
  }

  public static Observation sharedWithTcp(Place first) {
    return Observation.gap(
            "TCP has lines like %s of %s too, so they show no RDMA connection.",
            first, first.file())
        .advising(
            "Turn on the logging of RDMA (docs/guides/hangs.md), or see docs/guides/rdma-not-used.md.")
        .headed("no line shows an RDMA connection");
  }

  public static Observation threads(Place first) {
    return Observation.gap(
            "%s of %s names one of ksmbd's RDMA connection threads: each ksmbd:r and a port serves one SMB Direct connection. That cannot show why it spins or waits.",
            first, first.file())
        .advising(
            "Record /proc/PID/stack a few times, perf top, rdma resource show qp, and dmesg after ksmbd.control -d rdma (docs/guides/hangs.md).")
        .headed("these are ksmbd's RDMA connection threads");
  }

  /**
   * DebugData has a live mount and no SMB Direct. {@code offered} is of the server's interfaces.
   */
  public static Observation mountedOverTcp(Place mount, boolean offered) {
    return ObservationKind.RDMA_NOT_USED
        .observed(
            "DebugData shows a mount over TCP at %s, and none over RDMA. %s",
            mount,
            offered
                ? "The server lists an RDMA-capable interface."
                : "It lists no RDMA-capable interface of the server, so check that too.")
        .advising(
            "Linux never moves from TCP to RDMA: mount with -o rdma. See docs/guides/rdma-not-used.md.")
        .headed("RDMA is not used: the share is mounted over TCP");
  }
}
