package io.github.smbdirect.internal.input;

import static io.github.smbdirect.internal.input.ArchivesTest.goodLog;
import static io.github.smbdirect.internal.input.ArchivesTest.isOverLimit;
import static io.github.smbdirect.internal.validation.Reports.kinds;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.evidence.capture.CaptureBuilder;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MailsTest {
  private static final String LINE = "[ 77.000001] CIFS: VFS: smbd_recv_buf:1900 disconnected\n";
  private static final String QUOTE = "CIFS: VFS: smbd_recv_buf:1900 disconnected";
  private static final String WORDS = "Content-Type: text/plain\n\nSee what I have attached.\n";
  private static final String SEPARATOR = "From user@example.org Thu Jan  1 00:00:00 1970\n";

  private static String mail(String... parts) {
    return "From: user@example.org\nSubject: it\n hangs\nContent-Type: multipart/mixed; boundary=x\n\nIn MIME.\n"
        + Stream.of(parts).map(part -> "--x\n" + part + "\n").collect(Collectors.joining())
        + "--x--\n\n";
  }

  private static String attached(String type, byte[] content) {
    return "Content-Type: %s\nContent-Transfer-Encoding: base64\n\n%s"
        .formatted(type, Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(content));
  }

  private static Report judge(String mail) throws IOException {
    return Packing.judge(mail.getBytes(ISO_8859_1));
  }

  private static Position disconnect(Report report) {
    return report.allObservations().stream()
        .filter(one -> one.kind() == ObservationKind.DISCONNECT)
        .findFirst()
        .flatMap(Observation::place)
        .orElseThrow();
  }

  @Test
  void theAttachmentIsTheEvidenceHoweverTheMailWasSaved() throws IOException {
    String mail = mail(WORDS, attached("text/plain; name=kern.log", LINE.getBytes(UTF_8)));
    for (byte[] saved :
        List.of(
            mail.getBytes(UTF_8),
            mail.replace("\n", "\r\n").getBytes(UTF_8),
            mail.strip().getBytes(UTF_8),
            ("\uFEFF\n" + mail).getBytes(UTF_8),
            mail.getBytes(UTF_16),
            Packing.compressed("gz", (SEPARATOR + mail).getBytes(UTF_8)))) {
      Report report = Packing.judge(saved);
      assertThat(disconnect(report)).isEqualTo(Place.line("all/kern.log", 1, QUOTE));
      assertThat(kinds(report)).doesNotContain("unreadable");
      assertThat(report.files()).containsExactly("all/kern.log");
    }
  }

  @Test
  void aLogInTheBodyKeepsItsLineNumbers() throws IOException {
    String picture = attached("image/png; name=screen.png", new byte[500]);
    for (String mail :
        List.of(
            mail(WORDS + LINE),
            SEPARATOR + mail(picture) + SEPARATOR + mail(picture, WORDS + LINE),
            "From: a@example.org\nContent-Transfer-Encoding: base64\n\n" + LINE)) {
      long line = mail.substring(0, mail.indexOf(LINE)).lines().count() + 1;
      assertThat(disconnect(judge(mail))).isEqualTo(Place.line("all", line, QUOTE));
    }
  }

  @Test
  void encodingsAndCharacterSetsAreUndone() throws IOException {
    String quoted =
        """
        Content-Type: text/plain; charset=iso-8859-1
        Content-Disposition: attachment; filename="=?utf-8?Q?f=C3=BCr_dich?="
        Content-Transfer-Encoding: quoted-printable

        """
            + LINE.replace(" ", "=A0").replace("discon", "dis=\ncon");
    assertThat(disconnect(judge(mail(quoted)))).isEqualTo(Place.line("all/für dich", 1, QUOTE));
    String body =
        "From: a@example.org\n" + attached("text/plain; charset=utf-16", LINE.getBytes(UTF_16));
    assertThat(disconnect(judge(body))).isEqualTo(Place.line("all/part 1", 1, QUOTE));
  }

  @Test
  void everyMailOfAnMboxIsReadAndSoIsAForwardedOne() throws IOException {
    byte[] hang = Packing.compressed("gz", CaptureBuilder.load("6.12-siw-lowcredit10").pcap());
    String first = mail(WORDS, attached("text/plain; name=dmesg", goodLog().bytes()));
    String inner =
        mail(attached("application/gzip; name=hang.gz", hang)).replaceAll("(--|boundary=)x", "$1y");
    assertThat(judge(first).verdict()).isEqualTo(Verdict.CONFORMS);
    Report report =
        judge(SEPARATOR + first + SEPARATOR + mail("Content-Type: message/rfc822\n\n" + inner));
    assertThat(report.files()).containsExactly("all/dmesg", "all/part 2/hang.gz");
    assertThat(kinds(report)).contains("stall");
  }

  @Test
  void aMailThatEndsInAnAttachmentDoesNotConform() throws IOException {
    String mail = mail(WORDS, attached("text/plain; name=dmesg", goodLog().bytes()));
    String cut = mail.substring(0, mail.lastIndexOf('\n', mail.length() - 200) + 1);
    assertThat(judge(cut).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void partsAreLimited() {
    String deep =
        IntStream.rangeClosed(0, Mails.MOST_LEVELS)
            .mapToObj(i -> "Content-Type: multipart/mixed; boundary=%d.\n\n--%d.\n".formatted(i, i))
            .collect(Collectors.joining());
    isOverLimit(deep.getBytes(UTF_8), "nested more than 16 deep");
    String many = (SEPARATOR + mail(attached("a/b", new byte[0]))).repeat(2001);
    isOverLimit(many.getBytes(UTF_8), "more than 2,000 entries");
  }
}
