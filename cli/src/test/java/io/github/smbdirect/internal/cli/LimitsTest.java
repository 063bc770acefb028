package io.github.smbdirect.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest {
  private static final String QUEUES = " --max-qp-wr 8192 --max-cqe 65536 --max-recv-sge 32";
  private static final String MLX5 =
      " --max-send-sge 30 --max-sge-rd 30 --max-sgl-rd 3 --max-fast-reg-page-list-len 65536"
          + QUEUES;
  private static final String IRDMA = " --iwarp 0 --max-sgl-rd 0 --max-send-sge 13 --max-sge-rd 13";
  private static final String RXE =
      " --iwarp 0 --max-sgl-rd 0 --max-send-sge 32 --max-sge-rd 32" + QUEUES;
  private static final String SIW = " --iwarp 1 --max-fast-reg-page-list-len 256";

  private static final String DEVINFO =
      """
      hca_id:\trxe0
      \ttransport:\t\t\tInfiniBand (0)
      \tmax_qp_wr:\t\t\t1048576
      \tmax_sge:\t\t\t32
      \tmax_sge_rd:\t\t\t32
      \tmax_cqe:\t\t\t32767
      \tmax_srq_sge:\t\t\t27
      \ttm_caps:
      \t\tmax_num_tags:\t\t\t127
      \t\tmax_sge:\t\t\t1
      hca_id:\tsiw0
      \ttransport:\t\t\tiWARP (1)
      \tmax_qp_wr:\t\t\t32768
      \tmax_sge:\t\t\t6
      \tmax_sge_rd:\t\t\t1
      \tmax_cqe:\t\t\t3276800
      """;

  private static final String LOG =
      """
      > [ 10.1] ksmbd: smb_direct: dev[a]: max_fast_reg_page_list_len=512 max_sgl_rd=2
      > max_sge_rd=30 max_cqe=9000 max_qp_wr=8000 max_send_sge=30 max_recv_sge=32
      > [ 10.2] ksmbd: smb_direct: max_rw_credits:9
      """;

  private static Result limits(String arguments) {
    return limits("", arguments);
  }

  private static Result limits(String input, String arguments) {
    Object[] words = ("limits --kernel " + arguments).split(" ");
    return Result.withInput(input.getBytes(StandardCharsets.UTF_8), words);
  }

  @ParameterizedTest
  @CsvSource({
    "6.12" + MLX5 + ", 9, 256, 10, 90, 345",
    "6.17.9-arch1" + MLX5 + ", 9, 256, 10, 90, 345",
    "6.18" + MLX5 + ", 9, 256, 3, 27, 283",
    "7.0.9" + SIW + ", 9, 256, 3, 27, 283",
    "shared" + SIW + ", 9, 256, 3, 27, 287",
    "7.3 --driver mlx5, 9, 256, 3, 27, 287",
    "7.3 --driver cxgb4 --iwarp 1, 17, 128, 3, 51, 311",
    "6.18-rc1" + IRDMA + ", 159, 13, 1, 159, 415",
    "7.3.4" + RXE + ", 65, 32, 1, 65, 325"
  })
  void computesWhatKernelsHavePrinted(
      String device, int credits, int pages, int each, int all, int queue) {
    assertThat(limits(device + " --json").out())
        .contains(
            "\"rwCredits\":%d,\"pagesPerRwCredit\":%d,\"workRequestsPerRwCredit\":%d,\"rwWorkRequests\":%d,\"sendQueue\":%d,"
                .formatted(credits, pages, each, all, queue));
  }

  @Test
  void aSoundSetUpHasNoWarning() {
    Result result = limits("7.0" + RXE + " --json");

    assertThat(result.exit()).isZero();
    assertThat(result.out())
        .contains("\"reassemblyCapacity\":341700,\"serverFragmentedSize\":173910,")
        .contains("\"clientFragmentedSize\":173910}", "\"warnings\":[],\"missing\":[]");
  }

  @ParameterizedTest
  @CsvSource({
    "7.0" + RXE + " --fragmented-size, 341700, 341701, bug B4 (",
    "7.0" + RXE + " --receive-credit-max, 130, 129, bug B4 (",
    "7.0" + MLX5 + " --descriptors, 9, 10, bug B7 (",
    "6.1 --max-send-sge, 6, 5, bug B10 (",
    "6.0 --max-send-sge, 16, 15, bug B10 (",
    "7.0 --max-recv-sge, 1, 0, bug B10 (",
    "7.0 --send-size, 12288, 12289, send-size:",
    "7.0 --receive-size, 1029, 1028, fragmented-size:",
    "7.0" + SIW + " --max-qp-wr, 284, 283, queue-limit:",
    "7.1" + SIW + " --max-qp-wr, 288, 287, queue-limit:",
    "7.3 --device-cap-flags, 2097152, 2097151, no-fast-registration:",
    "7.3 --iwarp 1 --max-fast-reg-page-list-len, 1, 0, no-fast-registration:",
    "old" + SIW + " --max-send-sge 30 --max-sge-rd 30 --max-cqe, 345, 344, queue-limit:"
  })
  void warnsExactlyBeyondEachLimit(String arguments, int safe, int unsafe, String warning) {
    Result beyond = limits(arguments + " " + unsafe);

    assertThat(limits(arguments + " " + safe).out().replaceAll("\\s+", " "))
        .startsWith("Linux")
        .doesNotContain(warning);
    assertThat(beyond.out().replaceAll("\\s+", " ")).contains(warning);
    assertThat(beyond.exit()).isEqualTo(1);
  }

  @Test
  void namesWhatIsMissingAndGuessesNothing() {
    Result result = limits(DEVINFO.replace("rxe0", "new0"), "7.0 --device new0 --json -");

    assertThat(result.exit()).isEqualTo(3);
    assertThat(result.out())
        .contains(
            "\"rwCredits\":null", "\"missing\":[\"max_sgl_rd\",\"max_fast_reg_page_list_len\"]");
  }

  @ParameterizedTest
  @CsvSource({
    "rocep1s0, 0x02c9, 4119, mlx5, 9",
    "ibp3s0, 0x02c9, 4099, mlx4, 65",
    "mlx5_1, '', '', mlx5, 9",
    "lab, 0xffffff, 0, rxe, 65"
  })
  void theDriverGivesWhatDevinfoLacks(
      String name, String vendor, String part, String driver, int credits) {
    String devinfo =
        DEVINFO.replace(
            "rxe0", "%s\n\tvendor_id:\t%s\n\tvendor_part_id:\t%s".formatted(name, vendor, part));

    assertThat(limits(devinfo, "7.3 --json --device " + name + " -").out())
        .contains("\"complete\":true", "\"rwCredits\":" + credits, "default of " + driver);
    assertThat(limits(devinfo, "7.3 --json --max-sgl-rd 0 --device " + name + " -").out())
        .contains("\"rwCredits\":65");
  }

  @Test
  void warnsOfADeviceWithoutFastRegistration() {
    String devinfo = DEVINFO + "\tdevice_cap_flags:\t\t0x00001c76\n";
    String log = "ksmbd: smb_direct: dev[a]: max_sge_rd=30 device_cap_flags=0x1400001c76\n";

    assertThat(limits(devinfo, "7.3 --device siw0 -").out()).contains("no-fast-registration");
    assertThat(limits(devinfo, "7.3 --device rxe0 -").exit()).isZero();
    assertThat(limits(log, "7.3 -").out()).contains("no-fast-registration");
    assertThat(limits("7.3 --driver efa").out()).contains("no-fast-registration");
  }

  @Test
  void readsWhatAMailHasAttached() {
    String mail =
        "From: a@example.org\nContent-Transfer-Encoding: base64\n\n"
            + Base64.getMimeEncoder().encodeToString(DEVINFO.getBytes(StandardCharsets.UTF_8));

    assertThat(limits(mail, "7.3 --device siw0 -"))
        .isEqualTo(limits(DEVINFO, "7.3 --device siw0 -"));
  }

  @Test
  void readsTheChosenDeviceOfDevinfoAndLetsFlagsFillIn() {
    String mailed = DEVINFO.replace("\t", "  ").replace("\n", "\r\n> ");

    assertThat(limits(mailed, "7.0 --device rxe0 --max-sgl-rd 0 --json -").out())
        .contains("\"rwCredits\":65", "\"complete\":true", "\"max_send_sge\":{\"value\":32");
    assertThat(limits(mailed, "7.0 --device siw0 --max-fast-reg-page-list-len 256 --json -").out())
        .contains("\"rwWorkRequests\":27", "\"complete\":true");
    assertThat(limits(DEVINFO, "7.0 -").err()).contains("--device: rxe0, siw0");
  }

  @Test
  void readsALogAndChecksThePoolThatItShows() {
    assertThat(limits(LOG, "6.17 --json -").out())
        .contains("\"rwWorkRequests\":90", "\"complete\":true", "\"notes\":[]");
    assertThat(limits(LOG, "6.18 --max-sgl-rd 0 --iwarp 0 -").out())
        .contains("The log shows 9 rw credits, not 70");
  }

  @Test
  void doesNotChooseBetweenTheDevicesOfALog() {
    String two = LOG + "[ 11.0] ksmbd: smb_direct: dev[b]: max_sge_rd=13\n";

    assertThat(limits(two, "6.17 -").err()).contains("13 and 30: choose one with --max-sge-rd");
    assertThat(limits(two, "6.17 --max-sge-rd 13 --json -").out())
        .contains("\"workRequestsPerRwCredit\":21");
  }

  @ParameterizedTest
  @CsvSource({
    "new, neither a version",
    "7.0 --max-cqe many, not a whole number",
    "7.0 --receive-credit-max 65536, from 1 to 65535",
    "old --max-fast-reg-page-list-len 1, divide by zero",
    "7.0 --iwarp 0 --max-sgl-rd 0 --max-sge-rd 0, divide by zero",
    "7.0 --driver e1000, only for mlx5",
    "7.0 --device rxe0, needs a FILE",
    "7.0 -, neither the output of ibv_devinfo"
  })
  void refusesBadInput(String arguments, String message) {
    Result result = limits("hello\n", arguments);

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains(message).doesNotContain("\tat ");
  }
}
