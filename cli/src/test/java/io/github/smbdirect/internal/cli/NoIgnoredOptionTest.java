package io.github.smbdirect.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.cli.shared.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Model.OptionSpec;

/** In each way to use a command, an option either has an effect or is refused. */
class NoIgnoredOptionTest {
  private static final String SETTINGS = " credits timeout overlook-empty-in-train";
  private static final String PIPE = "fabric capture trace raw" + SETTINGS;
  private static final String GATEWAY =
      "listen to fabric capture trace max-clients max-per-host trust-encrypted" + SETTINGS;
  private static final String PROBE =
      "list case skip json junit fabric capture user share password-file negotiation-timer"
          + " idle-timer reply-timer timeout pause";
  private static final String EXPLORE = "seed moves allow out json spec fabric listen";
  private static final String REMOTE =
      "seed runs minutes moves allow out json spec fabric upper timeout idle capture no-crc";
  private static final String RUN = "fabric seed messages capture trace" + SETTINGS;
  private static final String VALIDATE = "json allow bisect kernel annotate spec html engine tla";

  @TempDir Path out;

  /** Any option that is not {@code effective} is tried, so a new one must be listed or refused. */
  record Use(String command, String effective) {}

  static Stream<Use> uses() {
    return Stream.of(
        new Use("demo", ""),
        new Use("check", "json deep catalogue list spec html policy limits"),
        new Use("check --catalogue", "json catalogue list spec html policy"),
        new Use("check --list", "json catalogue list spec policy"),
        new Use("check write-first", "json list spec html policy limits"),
        new Use("prove", "json smt spec policy"),
        new Use("run --trace OUT", RUN.replace("capture ", "")),
        new Use("run --fabric iwarp --trace OUT", RUN + " address"),
        new Use("listen 0", PIPE + " no-crc"),
        new Use("listen 0 --fabric verbs", PIPE.replace("capture ", "")),
        new Use("connect 127.0.0.1:0", PIPE + " no-crc mpa-revision"),
        new Use("connect 127.0.0.1:0 --fabric verbs", PIPE.replace("capture ", "")),
        new Use("gateway --listen 0 --to 1", GATEWAY + " no-crc"),
        new Use("gateway --listen 0 --to 1 --fabric verbs", GATEWAY.replace("capture ", "")),
        new Use("probe 127.0.0.1:0", PROBE + " no-crc mpa-revision"),
        new Use("probe 127.0.0.1:0 --fabric verbs", PROBE.replace("capture ", "")),
        new Use(
            "probe --listen 0",
            "listen list case skip json junit fabric capture no-crc negotiation-timer idle-timer reply-timer timeout"),
        new Use("probe --list", "list case skip json listen"),
        new Use("explore", EXPLORE + " runs minutes"),
        new Use("explore --moves none", EXPLORE),
        new Use("explore 127.0.0.1:0", REMOTE + " mpa-revision"),
        new Use("explore --listen 0", REMOTE + " listen relay"),
        new Use("validate OUT", VALIDATE + " verbose"),
        new Use("validate OUT --json", VALIDATE + " verbose"),
        new Use("compare OUT OUT", "json replay spec html engine"),
        new Use("learn", "html starter"),
        new Use("learn 1", "answer"),
        new Use("doctor", "json verbs"));
  }

  @ParameterizedTest
  @MethodSource("uses")
  @Timeout(120)
  void whatWouldHaveNoEffectIsRefused(Use use) {
    List<String> words = List.of(use.command().split(" "));
    List<String> effective = List.of((use.effective() + " help version").split(" "));
    for (OptionSpec option :
        Main.commands().getSubcommands().get(words.getFirst()).getCommandSpec().options()) {
      String name = option.longestName();
      if (!effective.contains(name.substring(2))) {
        List<String> arguments = new ArrayList<>(words);
        arguments.replaceAll(word -> word.replace("OUT", out.toString()));
        arguments.add(name + value(option));
        Result result = Result.of(arguments.toArray());
        assertThat(result.err()).as("%s", arguments).contains(name);
        assertThat(result.exit()).as("%s", arguments).isEqualTo(Exit.BAD_INPUT);
      }
    }
  }

  /** The flags of {@code limits} are made from its table of inputs. */
  @Test
  void everyCommandHasAUse() {
    assertThat(uses().map(use -> use.command().split(" ", -1)[0]))
        .containsAll(
            Main.commands().getSubcommands().keySet().stream()
                .filter(name -> !name.equals("limits"))
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"--credits=7", "--timeout=77", "--no-overlook-empty-in-train"})
  void theSettingsReachASimulatedRun(String option) throws IOException {
    assertThat(header(option)).isNotEqualTo(header("--seed=1"));
  }

  private String header(String option) throws IOException {
    assertThat(Result.of("run", "--messages=1", "--trace", out, option).exit()).isZero();
    return Files.readAllLines(out.resolve("listener.jsonl")).getFirst();
  }

  private String value(OptionSpec option) {
    if (option.typeInfo().isBoolean()) {
      return "";
    }
    if (option.type().isEnum()) {
      return "=" + option.type().getEnumConstants()[0];
    }
    return option.type() == Path.class ? "=" + out.resolve("file") : "=1";
  }
}
