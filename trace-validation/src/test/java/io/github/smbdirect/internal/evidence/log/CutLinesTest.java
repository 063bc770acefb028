package io.github.smbdirect.internal.evidence.log;

import static io.github.smbdirect.internal.evidence.log.Samples.SERVER;
import static io.github.smbdirect.internal.evidence.log.Samples.judge;
import static io.github.smbdirect.internal.validation.Reports.findings;
import static io.github.smbdirect.internal.validation.Reports.told;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A line that somebody has cut by hand convicts nobody. */
class CutLinesTest {
  private static final String MESSAGES = "7.3-rxe-guest-small.dmesg.txt.gz";

  private static List<String> lines(String sample) {
    return switch (sample) {
      case "socket" -> Samples.SOCKET.lines().toList();
      case "failure" -> Samples.FAILURE.lines().toList();
      default -> Samples.recorded(sample).lines().toList();
    };
  }

  /** Each copy of a line stands alone, so that one run judges every cut of it. */
  @ParameterizedTest
  @ValueSource(strings = {"socket", "failure", "6.12-siw-guest-small.dmesg.txt.gz", MESSAGES})
  void noLineConvictsWhereverItEnds(String sample) {
    StringBuilder log = new StringBuilder();
    Map<String, String> oneOfEach = new TreeMap<>();
    lines(sample).forEach(line -> oneOfEach.put(line.replaceAll("\\p{XDigit}+", ""), line));
    for (String stamped : oneOfEach.values()) {
      String line = stamped.substring(stamped.indexOf("] ") + 2);
      for (int end = 1; end <= line.length(); end++) {
        log.append(line, 0, end).append("\n\n");
      }
    }
    assertThat(judge(log.toString()).findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "socket",
        "failure",
        "6.12-siw-guest-small.dmesg.txt.gz",
        MESSAGES,
        "6.12-siw-lowcredit10.DebugData.txt",
        "7.3-rxe-guest-small.DebugData.txt",
        "7.3-rxe-guest-small.trace.txt.gz"
      })
  void norInItsLogWhicheverEndItLoses(String sample) {
    Random random = new Random(5);
    List<String> whole = lines(sample);
    for (int round = 0; round < 20; round++) {
      List<String> cut = new ArrayList<>();
      for (String line : whole) {
        int at = random.nextInt(line.length() + 1);
        cut.add(
            switch (random.nextInt(8)) {
              case 0 -> line.substring(0, at);
              case 1 -> line.substring(at);
              case 2 -> line.substring(0, Math.max(line.length() - 1 - at % 6, 0));
              default -> line;
            });
      }
      // One whole line keeps it a log.
      String log = String.join("\n", cut) + "\nksmbd: running\n";
      assertThat(judge(log).findings()).as("round %d", round).isEmpty();
    }
  }

  @Test
  void aLastNumberIsSuspectUntilTheKernelConfirmsIt() {
    String request =
        SERVER
            + "ReqIn: MinVersion=0x100, MaxVersion=0x100, CreditsRequested=9, PreferredSendSize=1364, MaxRecvSize=1364, MaxFragmentedSize=4096\n";
    assertThat(judge(request).findings()).isEmpty();
    assertThat(told(judge(request), "suspect")).contains("request-limits");
    assertThat(findings(judge(request + SERVER + "invalid: max_fragmented_size=4096 < 131072\n")))
        .containsExactly("request-limits initiator");
  }
}
