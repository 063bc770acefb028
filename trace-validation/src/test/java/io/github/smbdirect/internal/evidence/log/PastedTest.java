package io.github.smbdirect.internal.evidence.log;

import static io.github.smbdirect.internal.evidence.log.Samples.FAILURE;
import static io.github.smbdirect.internal.evidence.log.Samples.SERVER;
import static io.github.smbdirect.internal.evidence.log.Samples.SOCKET;
import static io.github.smbdirect.internal.evidence.log.Samples.judge;
import static io.github.smbdirect.internal.evidence.log.Samples.judgeLines;
import static io.github.smbdirect.internal.validation.Reports.findings;
import static io.github.smbdirect.internal.validation.Reports.kinds;
import static io.github.smbdirect.internal.validation.Reports.told;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import io.github.smbdirect.internal.input.Packing;
import io.github.smbdirect.internal.input.PastedText;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** However a log is pasted, it says the same. */
class PastedTest {
  private static final String STAMP = "(?m)^\\[ +[\\d.]+] ";

  private static String eachLine(String log, UnaryOperator<String> change) {
    return log.lines().map(change).collect(Collectors.joining("\n", "", "\n"));
  }

  private static String wrapped(String log, int width) {
    return eachLine(log, line -> line.replaceAll("(.{1," + width + "})(?: |$)", "$1\n").strip());
  }

  private static String folded(String log, int width, String mark) {
    return eachLine(log, line -> line.replaceAll("(.{" + width + "})(?=.)", "$1" + mark + "\n"));
  }

  private static String quoted(String log) {
    return eachLine(log, line -> "> " + line);
  }

  private static Named<UnaryOperator<String>> way(String name, UnaryOperator<String> change) {
    return named(name, change);
  }

  static Stream<Named<UnaryOperator<String>>> ways() {
    return Stream.of(
        way("no stamps", log -> log.replaceAll(STAMP, "")),
        way("dmesg -T", log -> log.replaceAll(STAMP, "[Tue Mar  3 09:10:11 2026] ")),
        way("dmesg -e", log -> log.replaceAll(STAMP, "[  +0.000021] ")),
        way("dmesg -x", log -> eachLine(log, line -> "kern  :err   : " + line)),
        way("dmesg -r", log -> eachLine(log, line -> "<3>" + line)),
        way("kmsg", log -> log.replaceAll(STAMP, "3,812,40000100,-;")),
        way("syslog", log -> eachLine(log, line -> "Mar  3 09:10:11 box kernel: " + line)),
        way(
            "syslog of a host like a subject",
            log -> eachLine(log, line -> "Mar  3 09:10:11 DISPATCH kernel: " + line)),
        way("journalctl", log -> log.replaceAll(STAMP, "2026-03-03T09:10:11+0100 box kernel: ")),
        way("journalctl -o short-monotonic", log -> log.replaceAll(STAMP, "$0box kernel: ")),
        way(
            "journalctl -o json",
            log ->
                eachLine(
                    log.replaceAll("\\[ [^]]*] ", ""),
                    line -> "{\"MESSAGE\":\"" + line + "\",\"PRIORITY\":\"3\"}")),
        way("grep -n", log -> eachLine(log, line -> "kern.log:12:" + line)),
        way("quoted", log -> quoted(quoted(log))),
        way("wrapped", log -> wrapped(log, 72)),
        way("wrapped narrowly", log -> wrapped(log, 30)),
        way("wrapped, then quoted", log -> quoted(wrapped(log, 60))),
        way("quoted, then wrapped", log -> wrapped(quoted(log), 60)),
        way("folded by a terminal", log -> folded(log, 80, "")),
        way("joined", log -> log.replace('\n', ' ') + "\n"),
        way(
            "wrapped, quoted and joined",
            log -> quoted(wrapped(log, 50)).replace('\n', ' ') + "\n"),
        way(
            "quoted-printable",
            log ->
                "Content-Transfer-Encoding: quoted-printable\n\n"
                    + folded(log.replace("=", "=3D"), 75, "=")),
        way(
            "in a mail",
            log ->
                "Subject: it hangs\n\nI see this:\n" + log + "2 things puzzle me.\n-- \nA. User\n"),
        way(
            "with its reply",
            log -> "Someone wrote:\n" + quoted(wrapped(log, 70)) + "\nOnce more:\n" + log),
        way("CRLF", log -> log.replace("\n", "\r\n")),
        way("CR", log -> log.replace('\n', '\r')),
        way("double-spaced", log -> log.replace("\n", "\n\n")),
        way("byte-order mark", log -> "\uFEFF" + log),
        way("no-break spaces", log -> log.replace(' ', '\u00A0')),
        way(
            "colours",
            log ->
                log.replaceAll(STAMP, "\033[32m$0\033[0m")
                    .replace("ksmbd:", "\033[33mksmbd\033[0m:")));
  }

  /** What a report says, less the places. */
  private static List<Object> gist(Report report) {
    return List.of(
        report.verdict(),
        findings(report),
        report.connections().stream()
            .map(c ->
                List.of(
                    c.messages(),
                    c.shownFacts(),
                    c.observations().stream()
                        .map(o -> o.text().replaceAll("line \\d+", ""))
                        .toList()))
            .toList());
  }

  @ParameterizedTest
  @MethodSource("ways")
  void theReportIsTheSame(UnaryOperator<String> way) {
    for (String log : List.of(SOCKET, FAILURE, FAILURE.replace("DataOffset=24", "DataOffset=23"))) {
      assertThat(gist(judge(way.apply(log)))).as(way.apply(log)).isEqualTo(gist(judge(log)));
    }
  }

  @Test
  void noWidthOfWrappingLosesALimit() {
    Map<String, String> limits =
        judge(FAILURE.substring(0, FAILURE.indexOf('\n') + 1))
            .connections()
            .getFirst()
            .shownFacts();
    for (int width = 40; width < 120; width++) {
      for (String log : List.of(wrapped(FAILURE, width), folded(FAILURE, width, ""))) {
        assertThat(judge(log).connections().getFirst().shownFacts())
            .as(log)
            .containsAllEntriesOf(limits);
      }
    }
  }

  @Test
  void utf16IsRead() {
    assertThat(gist(judge(FAILURE.getBytes(UTF_16)))).isEqualTo(gist(judge(FAILURE)));
    assertThat(gist(judge(FAILURE.getBytes(UTF_16LE)))).isEqualTo(gist(judge(FAILURE)));
  }

  @Test
  void aNumberThatIsCutShortNeverConvicts() {
    int first = FAILURE.indexOf('\n') + 1;
    for (int end = first; end < FAILURE.length(); end++) {
      assertThat(judge(FAILURE.substring(0, end)).findings()).as("cut at %d", end).isEmpty();
    }
    // A width shows only where it has cut two unlike lines.
    String log = FAILURE + "Modules linked in:" + " some_module".repeat(30) + "\n";
    for (int width = 60; width < 260; width++) {
      int kept = width;
      for (String mark : List.of("", ">", "...")) {
        String cut =
            eachLine(log, line -> line.length() > kept ? line.substring(0, kept) + mark : line);
        assertThat(judge(cut).findings()).as(cut).isEmpty();
      }
      assertThat(judge(folded(FAILURE, width, "")).findings()).as("folded at %d", width).isEmpty();
    }
  }

  @Test
  void patchesAndProseAreNoEvents() {
    String mail =
        """
        The server never says "ksmbd: smb_direct: disconnected" here, nor needed:%d > max:%d.
        @@ -10,2 +10,3 @@ static void f(void)
         \tif (x)
        -\t\tWARN_ONCE(ret, "failed to drain recv queue: %d\\n", ret);
        +\t\t/* ksmbd: smb_direct: disconnected */
        +\t\t/* failed to drain send queue: -22 */
        ksmbd: smb_direct: Recv error. status='%s (%d)' opcode=%d
        Subject: [PATCH] ksmbd: smb_direct: fix the disconnected state
        """;
    assertThatThrownBy(() -> judge(mail)).hasCauseInstanceOf(UnreadableException.class);
    assertThat(judge(mail + SOCKET).verdict()).isEqualTo(Verdict.CONFORMS);
  }

  @Test
  void aCutLogUnderALongerSentenceConvictsNobody() {
    String log = Samples.recorded("6.12-siw-guest-small.dmesg.txt.gz");
    String cut = eachLine(log, line -> line.substring(0, Math.min(line.length(), 149)));
    assertThat(judge("Here is the log. ".repeat(12) + "\n" + cut).findings()).isEmpty();
  }

  @Test
  void unknownLinesAreCounted() {
    Report report = judge(SOCKET + "usb 1-1: new device\n\n[   41.000000] eth0: link up\n");
    assertThat(report.verdict()).isEqualTo(Verdict.CONFORMS);
    assertThat(told(report, "skipped")).startsWith("2 lines of no known form");
  }

  @Test
  void whatIsNoLogIsRefused() {
    byte[] rubbish = new byte[1 << 16];
    assertThatThrownBy(() -> judge(rubbish)).hasMessageContaining("neither text, pcap nor pcapng");
    new Random(2).nextBytes(rubbish);
    assertThatThrownBy(() -> judge(rubbish)).hasMessageContaining("neither text, pcap nor pcapng");
    assertThatThrownBy(() -> judgeLines("** 9 printk messages dropped **"))
        .hasMessageContaining("no known form among its 1 line");
  }

  @Test
  void anOverlongLineIsAGap() {
    for (String filler : List.of("x", "[ ", "> ", "a=1 ", "smbd_", "=3D", "ksmbd: ", "ksmbd:r1 ")) {
      String line = SERVER + filler.repeat(PastedText.LONGEST_LINE / filler.length()) + "xx\n";
      assertThat(told(judge(line + SOCKET), "gap")).as(filler).contains("1,048,576 characters");
    }
  }

  @Test
  void aDamagedArchiveGivesWhatCameBefore() throws IOException {
    byte[] zipped =
        Packing.compressed(
            "gz", Samples.recorded("6.12-siw-guest-small.dmesg.txt.gz").getBytes(UTF_8));
    Report report = judge(Arrays.copyOf(zipped, zipped.length * 3 / 4));
    assertThat(told(report, "gap")).contains("is damaged at line");
    assertThat(report.connections().getFirst().shownFacts())
        .containsEntry("listener CreditsGranted", "254");
  }

  @Test
  void noDamageBreaksTheReader() {
    Random random = new Random(3);
    String all = SOCKET + FAILURE + LineFormsTest.examples();
    List<String> numbers =
        List.of("0", "-1", "65536", "4294967295", "9999999999", "ffffffffffffffff", "");
    for (int round = 0; round < 60; round++) {
      String damaged =
          Pattern.compile("\\d+")
              .matcher(all)
              .replaceAll(n ->
                  random.nextInt(4) == 0 ? numbers.get(random.nextInt(numbers.size())) : n.group());
      int width = 50 + random.nextInt(100);
      assertThat(
              kinds(
                  judge(
                      round % 2 == 0
                          ? damaged
                          : eachLine(damaged, l -> l.substring(0, Math.min(width, l.length()))))))
          .contains("gap");
    }
  }

  @Test
  void textFromTheLogCannotSteerATerminal() {
    Report report = judgeLines(SERVER + "invalid: \033]0;title\007 \u202Eevil");
    assertThat(String.join("", TextReport.lines(report))).contains("evil").matches("[ -~]*");
  }
}
