package io.github.smbdirect.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonPageTest {
  @ParameterizedTest
  @CsvSource({
    "/home/a/good.pcap, /tmp/bad.pcap, good.pcap, bad.pcap",
    "before/run/wire.pcap, after/run/wire.pcap, before/\u2026/wire.pcap, after/\u2026/wire.pcap",
    "/x/6.12/wire.pcap, /x/7.3/wire.pcap, 6.12/wire.pcap, 7.3/wire.pcap",
    "wire.pcap, old/wire.pcap, wire.pcap, old/wire.pcap",
    "one/traces/, two/traces/, one/traces, two/traces",
    "a/same, a/same, same, same"
  })
  void headingsKeepOnlyWhatTellsTwoFilesApart(String a, String b, String shortA, String shortB) {
    assertThat(ComparisonPage.shortNames(a, b)).containsExactly(shortA, shortB);
  }
}
