package io.github.smbdirect.internal.evidence.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.validation.Reports;

/** Logs made up for the tests, and those that were recorded in the lab. */
final class Samples {
  static final String SERVER = "ksmbd: smb_direct: ";
  static final String CLIENT = "CIFS: VFS: smbd_somewhere:77 ";

  /** One socket from its first status to CONNECTED, by two threads. */
  static final String SOCKET =
      """
      [   40.000100] [  T11] ksmbd: smb_direct: accept_peer:10: 00000000cafe0001 0 0 7 RDMA_CONNECT_NEEDED
      [   40.000200] [  T11] ksmbd: smb_direct: accept_peer:20: 00000000cafe0001 0 0 8 RDMA_CONNECT_RUNNING
      [   40.000300] [  T11] ksmbd: smb_direct: on_event: 00000000cafe0001 NEGOTIATE_NEEDED queue_work(job)
      [   40.000400] [  T22] ksmbd: smb_direct: negotiate:30: 00000000cafe0001 0 0 11 NEGOTIATE_RUNNING
      [   40.000500] [  T22] ksmbd: smb_direct: negotiate:40: 00000000cafe0001 0 0 11 NEGOTIATE_RUNNING
      [   40.000600] [  T22] ksmbd: smb_direct: negotiate:50: 00000000cafe0001 0 0 13 CONNECTED
      """;

  /** Limits, a negotiation, a message, and an error with its aftermath. */
  static final String FAILURE =
      """
      [   50.000001] ksmbd: smb_direct: dev[sample0]: max_qp_rd_atom=128 max_fast_reg_page_list_len=512 max_sgl_rd=0 max_sge_rd=32 max_cqe=32767 max_send_sge=32
      [   50.000002] ksmbd: smb_direct: ReqIn: MinVersion=0x100, MaxVersion=0x100, CreditsRequested=200, PreferredSendSize=1364, MaxRecvSize=1364, MaxFragmentedSize=1048576
      [   50.000003] ksmbd: smb_direct: RepOut: MinVersion=0x100, MaxVersion=0x100, NegotiatedVersion=0x100, CreditsRequested=255, CreditsGranted=200, Status=0x0, MaxReadWriteSize=8388608, PreferredSendSize=1364, MaxRecvSize=1364, MaxFragmentedSize=173910
      [   50.000004] ksmbd: smb_direct: DataOut: CreditsRequested=255, CreditsGranted=1, Flags=0x0, RemainingDataLength=0, DataOffset=24, DataLength=120
      [   51.000001] rxe3: qp#40 do_complete: non-flush error status = 4
      [   51.000002] ksmbd: smb_direct: Recv error. status='local protection error (4)' opcode=0
      [   51.000003] ksmbd: smb_direct: disconnected
      [   51.000004] ksmbd: Failed to send message: -107
      [   51.000005] needed:12 > max:9
      """;

  private Samples() {}

  static Report judge(byte[] content) {
    return Reports.judge(Reports.byBothEngines(), "log", content);
  }

  static Report judge(String text) {
    return judge(text.getBytes(UTF_8));
  }

  static Report judgeLines(String... lines) {
    return judge(String.join("\n", lines) + "\n");
  }

  static String recorded(String name) {
    return Reports.storedText("logs/" + name);
  }
}
