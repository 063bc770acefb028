package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import org.jspecify.annotations.Nullable;

/** What must hold before SMB uses RDMA, and what to do if not. See docs/guides/rdma-not-used.md. */
public enum RdmaCondition {
  DIALECT(
      null,
      "the dialect is older than SMB 3",
      "SMB Direct needs SMB 3.0 or later. See vers= of a Linux mount, and \"server max protocol\""
          + " in ksmbd.conf."),
  CLIENT_MULTICHANNEL(
      Side.INITIATOR,
      "the client does not ask for multichannel",
      "Windows moves to RDMA only through multichannel: Set-SmbClientConfiguration"
          + " -EnableMultiChannel $true. Linux never moves from TCP to RDMA: mount with -o rdma."),
  SERVER_MULTICHANNEL(
      Side.LISTENER,
      "the server has multichannel off",
      "Windows moves to RDMA only through multichannel. For ksmbd, put \"server multi channel"
          + " support = yes\" under [global] in ksmbd.conf and restart it. On a Windows server:"
          + " Set-SmbServerConfiguration -EnableMultiChannel $true. Samba has no SMB Direct. A Linux"
          + " client needs no multichannel, but must mount with -o rdma."),
  USER(
      Side.INITIATOR,
      "the session is a guest's",
      "A guest or anonymous session cannot get a second channel, so Windows stays on TCP. Log on"
          + " with a user's name and password. A Linux client must mount with -o rdma."),
  SERVER_INTERFACE(
      Side.LISTENER,
      "the server offers no RDMA interface",
      "On a ksmbd server run smbdirect doctor: the kernel needs CONFIG_SMB_SERVER_SMBDIRECT, and"
          + " the address must be on an interface with an RDMA device. Older kernels do not count"
          + " an IPoIB, bridge or VLAN interface. On a Windows server see Get-NetAdapterRdma. Samba"
          + " has no SMB Direct."),
  CLIENT_INTERFACE(
      Side.INITIATOR,
      "Windows does not take its own interface for RDMA capable",
      "See that Get-NetAdapterRdma shows the adapter as enabled, that it is in no team, and that"
          + " this edition has SMB Direct: Server, Enterprise and Pro for Workstations do, and Home"
          + " and Pro do not."),
  CONNECTION(
      null,
      "no RDMA connection could be made",
      "See that the server listens for RDMA (rdma resource show cm_id on Linux, netstat -xan on"
          + " Windows), that both ends use the same of iWARP, RoCE and InfiniBand, and that no"
          + " firewall blocks TCP port 5445 for iWARP or UDP port 4791 for RoCE.");

  private final @Nullable Side side;
  private final String headline;
  private final String advice;

  RdmaCondition(@Nullable Side side, String headline, String advice) {
    this.side = side;
    this.headline = headline;
    this.advice = advice;
  }

  /** Says that it fails, after the sentences that show so. See {@link Phrase#of}. */
  public Observation fails(String template, Object... values) {
    return ObservationKind.RDMA_NOT_USED
        .observed(template, values)
        .advising("%s See docs/guides/rdma-not-used.md.", advice)
        .headed("RDMA is not used: " + headline)
        .about(side);
  }
}
