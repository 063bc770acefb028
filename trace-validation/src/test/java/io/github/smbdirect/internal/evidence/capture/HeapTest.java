package io.github.smbdirect.internal.evidence.capture;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Inputs larger than the heap are judged, and endless ones refused, in a JVM of 256 MB. */
class HeapTest {
  @Test
  @Timeout(800)
  @Tag("slow")
  void hugeInputsAreJudgedOrRefusedWithinTheHeap(@TempDir Path directory) throws Exception {
    Path output = directory.resolve("output");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                HugeInputs.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      process.waitFor();
    } finally {
      process.destroyForcibly();
    }
    assertThat(Files.readString(output))
        .containsPattern("many-iwarp: .* \\(conforms; 10,000 connections, 80,000 messages")
        .containsPattern("many-roce: .* \\(conforms; 10,000 connections, 80,000 messages")
        .containsPattern(
            "hole-iwarp: .* \\(inconclusive; 1 connection, 79,999 messages.*unrecorded")
        .containsPattern("hole-roce: .* \\(inconclusive; 1 connection, 79,999 messages")
        .containsPattern("unfinished: .*inconclusive;.*carried no message")
        .containsPattern("string: line 1: .*length.*65536")
        .containsPattern("depth: line 1: .*depth.*8")
        .containsPattern("number: line 1: .*length.*")
        .containsPattern("frame: .*inconclusive;.*the limit is 1048576")
        .containsPattern("line: .*1 line");
    assertThat(process.exitValue()).isZero();
  }
}
