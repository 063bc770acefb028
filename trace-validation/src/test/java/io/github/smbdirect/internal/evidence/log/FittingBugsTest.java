package io.github.smbdirect.internal.evidence.log;

import static io.github.smbdirect.internal.validation.Reports.told;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.RunningKernel;
import io.github.smbdirect.internal.validation.Validator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FittingBugsTest {
  private static final String CLIENT_CUT =
      """
      [ 20.000001] CIFS: VFS: smbd_recv:5 disconnected
      [ 20.000002] CIFS: VFS: RDMA transport re-established
      """;
  private static final String SERVER_CUT =
      """
      [ 30.000001] ksmbd: smb_direct: disconnected
      [ 30.000002] ksmbd: Failed to send message: -107
      """;
  private static final String TERMINATE =
      "[ 19.000001] siw: got TERMINATE. layer 1, type 2, code 2\n" + CLIENT_CUT;

  private static String booted(String version) {
    return "[  0.000000] Linux version " + version + " (a@b) (gcc) #1 SMP\n";
  }

  private static String failedReceive(int status) {
    return "[ 29.000001] ksmbd: smb_direct: Recv error. status='local length error (%d)' opcode=0\n"
        .formatted(status);
  }

  private static Report judge(String kernels, String... files) throws IOException {
    List<Source> sources = new ArrayList<>();
    for (String file : files) {
      sources.add(Source.of("log" + sources.size(), file.getBytes(UTF_8)));
    }
    return Validator.bundled()
        .running(
            Stream.of(kernels.split(" "))
                .filter(k -> !k.isEmpty())
                .map(RunningKernel::given)
                .toList())
        .validate(sources);
  }

  private static Report withLog(Path capture, String log) throws IOException {
    return Validator.bundled()
        .validate(List.of(Source.of("log", log.getBytes(UTF_8)), Source.open(capture)));
  }

  /** Returns those of the first observation of that kind. */
  private static String bugs(Report report, String kind) {
    return report.allObservations().stream()
        .filter(o -> o.name().equals(kind))
        .findFirst()
        .orElseThrow()
        .bugs()
        .stream()
        .map(KnownBug::name)
        .collect(Collectors.joining(" "));
  }

  @Test
  void withoutAVersionEachBugComesWithItsRange() throws IOException {
    Report report = judge("", CLIENT_CUT);
    assertThat(bugs(report, "disconnect")).isEqualTo("B13 B1 B5");
    assertThat(told(report, "disconnect")).contains("clients from 6.3, before 6.16");
    assertThat(bugs(judge("", SERVER_CUT), "disconnect")).isEqualTo("B1 B5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Linux version 6.9.3 (a@b) (gcc) #1 SMP                        | B13 B5
          Linux version 6.12.41 (a@b) (gcc) #1 SMP                      | B5
          Linux host 6.18.2 #1 SMP x86_64 GNU/Linux                     | B1 B5
          CPU: 0 PID: 1 Comm: a Tainted: G W 7.1.2                      | ''
          CPU: 0 PID: 1 Comm: a Tainted: G W ---- --- 5.14.0-9.el9 #1   | B13 B1 B5
          CIFS Version 2.50                                             | B13 B5
          CIFS Version 2.61                                             | ''
          Linux version 7.1.2 (a@b) Modules linked in: cifs(OE)         | B13 B1 B5
          """)
  void aLoggedVersionStrikesBugsOut(String line, String left) throws IOException {
    assertThat(bugs(judge("", line + "\n" + CLIENT_CUT), "disconnect")).isEqualTo(left);
  }

  @Test
  void aVersionTellsOnlyOfTheEndThatLoggedIt() throws IOException {
    String server = booted("7.3.1") + failedReceive(1);
    assertThat(bugs(judge("", server), "completion-error")).isEqualTo("B13");
    Report both = judge("", server, booted("6.17.1") + CLIENT_CUT);
    assertThat(bugs(both, "completion-error")).isEmpty();
    assertThat(told(both, "completion-error"))
        .contains("a bug like B13", "the client runs Linux 6.17.1");
    assertThat(told(judge("", booted("6.9.3") + CLIENT_CUT), "disconnect"))
        .contains("only its peer could have it");
  }

  @Test
  void inOneMailEachVersionGoesWithTheLinesThatFollowIt() throws IOException {
    String mail = booted("7.3.1") + failedReceive(1) + "\nAnd on the client:\n\n" + CLIENT_CUT;
    assertThat(bugs(judge("", mail), "completion-error")).isEqualTo("B13");
  }

  @ParameterizedTest
  @CsvSource({
    "6.9, B13",
    "7.3, ''",
    "server=7.3, B13",
    "client=6.12.40, ''",
    "client=6.9 server=7.3, B13"
  })
  void theUserMayNameTheKernels(String kernels, String left) throws IOException {
    assertThat(bugs(judge(kernels, failedReceive(1)), "completion-error")).isEqualTo(left);
  }

  @Test
  void theUsersWordOutweighsTheLog() throws IOException {
    assertThat(bugs(judge("6.18.2", booted("6.9.3") + CLIENT_CUT), "disconnect"))
        .isEqualTo("B1 B5");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RunningKernel.given("peer=6.1"))
        .withMessageContainingAll("--kernel", "peer=6.1");
  }

  @Test
  void aSplatIsHeldToItsOwnVersion() throws IOException {
    String splat =
        """
        BUG: KASAN: use-after-free in smbd_reconnect+0x1/0x2
        CPU: 0 PID: 5 Comm: cifsd Not tainted %s #1
        """;
    assertThat(bugs(judge("", splat.formatted("6.1.8")), "use-after-destroy")).isEqualTo("B12");
    assertThat(bugs(judge("", splat.formatted("6.1.9")), "use-after-destroy")).isEmpty();
  }

  @Test
  void theOtherEndsLogSettlesADisconnect() throws IOException {
    Report explained = judge("", CLIENT_CUT, failedReceive(4) + SERVER_CUT);
    assertThat(bugs(explained, "disconnect")).isEmpty();
    assertThat(told(explained, "disconnect")).contains("completion-error in log1");
    assertThat(bugs(judge("", CLIENT_CUT, failedReceive(1)), "disconnect")).isEqualTo("B13");
    assertThat(bugs(judge("", CLIENT_CUT, SERVER_CUT), "disconnect")).isEqualTo("B1");
  }

  @Test
  void aSplatExplainsADisconnectThatItDoesNotFollow() throws IOException {
    String splat = "[ 9.000001] RIP: 0010:smb_direct_sample+0x1/0x2 [ksmbd]\n";
    assertThat(bugs(judge("", CLIENT_CUT, splat), "disconnect")).isEmpty();
    assertThat(bugs(judge("", splat + SERVER_CUT), "disconnect")).isEmpty();
    assertThat(bugs(judge("", SERVER_CUT + splat), "disconnect")).isEqualTo("B1 B5");
  }

  @Test
  void aRefusedSendIsTheFaultOfTheEndThatPostedIt() throws IOException {
    String server = "ksmbd: smb_direct: failed to post send: -12\n";
    assertThat(bugs(judge("", server), "post-failed")).isEqualTo("B27");
    String client = "CIFS: VFS: smbd_post_send:5 ib_post_send failed rc=-12\n";
    assertThat(bugs(judge("", client), "post-failed")).isEmpty();
  }

  @Test
  void siwsCodeForNoBufferAlsoMeansAnOversizeSend() throws IOException {
    Report alone = judge("", TERMINATE);
    assertThat(bugs(alone, "terminate")).isEqualTo("B13 B1");
    assertThat(told(alone, "terminate")).contains("Ask for the log of the peer");
    assertThat(bugs(judge("", TERMINATE, failedReceive(1)), "terminate")).isEqualTo("B13");
  }

  @Test
  void aCaptureTiesSiwsTerminateToTheOversizeSend() throws IOException {
    Path capture = Path.of("src/test/resources/captures/siw-terminate-swapped.pcap");
    Report report = Validator.bundled().validate(capture);
    assertThat(bugs(report, "terminate")).isEqualTo("B13");
    assertThat(told(report, "terminate")).contains("layer 1, type 2", "as frame 8 shows");
    assertThat(TextReport.lines(report)).filteredOn(line -> line.contains("granted")).hasSize(1);
    assertThat(bugs(withLog(capture, CLIENT_CUT), "disconnect")).isEqualTo("B13");
  }

  @Test
  void aWholeCaptureOfTheFailureRulesOutTheBugsWhoseRulesAreKept() throws IOException {
    String timeout = "ksmbd: smb_direct: CONNECTED => timeout sc->idle.keepalive=SENT\n";
    assertThat(bugs(judge("", timeout), "timeout")).isEqualTo("B3 B4 B6");
    Path capture = Path.of("src/test/resources/captures/siw-terminate-swapped.pcap");
    assertThat(bugs(withLog(capture, timeout), "timeout")).isEqualTo("B4 B6");
  }

  @ParameterizedTest
  @CsvSource({"2, B1", "5, B13"})
  void siwLogsTheTerminateOfAnotherAdapterSwapped(int code, String bug) throws IOException {
    Report report = judge("", "siw: got TERMINATE. layer 2, type 1, code " + code + "\n");
    assertThat(bugs(report, "terminate")).isEqualTo(bug);
    assertThat(told(report, "terminate")).contains("DDP untagged buffer error");
  }
}
