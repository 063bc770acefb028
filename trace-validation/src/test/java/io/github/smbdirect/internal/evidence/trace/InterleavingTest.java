package io.github.smbdirect.internal.evidence.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.Settings;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import io.github.smbdirect.internal.simulation.Scenario;
import io.github.smbdirect.internal.timeline.Moment;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.validation.Validator;
import io.github.smbdirect.sim.Fault;
import io.github.smbdirect.sim.SimFabric;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class InterleavingTest {
  private static final Pattern MICROS = Pattern.compile("\"micros\":(\\d+)");

  private static Report judge(Scenario scenario, LongUnaryOperator listenersClock)
      throws IOException {
    Run run = Run.of(scenario);
    String retimed =
        MICROS
            .matcher(String.join("\n", run.listener()) + "\n")
            .replaceAll(
                time -> "\"micros\":" + listenersClock.applyAsLong(Long.parseLong(time.group(1))));
    return new Validator(Specification.bundled(), Set.of(), Timelines.kept())
        .validate(
            List.of(
                Source.of("initiator", Run.bytes(run.initiator())),
                Source.of("listener", retimed.getBytes(StandardCharsets.UTF_8))));
  }

  private static List<String> story(Report report, String steps) {
    return report.connections().getFirst().timelines().getFirst().spans().stream()
        .map(Moment.class::cast)
        .filter(moment -> moment.step() != null && moment.step().text("step").matches(steps))
        .map(moment ->
            "%d s %s %s"
                .formatted(
                    Math.round(moment.nanos() / 1e9), moment.side(), moment.step().text("step")))
        .toList();
  }

  private static Scenario.End idle(int keepaliveSeconds) {
    return new Scenario.End(
        Settings.builder().keepaliveInterval(Duration.ofSeconds(keepaliveSeconds)).build(),
        List.of(new Scenario.Idle(Duration.ofSeconds(400))),
        List.of());
  }

  @Test
  void stepsThatNoMessageOrdersAreShownByTheirTimes() throws IOException {
    var cut = List.of(new Scenario.Injection(Fault.SILENT_CUT, 3));
    Report report =
        judge(
            new Scenario(1, new SimFabric().device(), idle(120), idle(300), cut, false),
            micros -> micros);
    assertThat(story(report, "Connect|Accept|SendRequest|.*Timeout"))
        .containsExactly(
            "0 s initiator Connect",
            "0 s listener Accept",
            "0 s initiator SendRequest",
            "120 s initiator IdleTimeout",
            "125 s initiator KeepaliveTimeout",
            "300 s listener IdleTimeout",
            "305 s listener KeepaliveTimeout");
  }

  @Test
  void payloadThatNeverArrivedIsToldOf() throws IOException {
    var sender =
        new Scenario.End(Settings.defaults(), List.of(new Scenario.Send(100, false)), List.of());
    var cut = List.of(new Scenario.Injection(Fault.SILENT_CUT, 3));
    Report lost =
        judge(
            new Scenario(1, new SimFabric().device(), sender, idle(120), cut, false),
            micros -> micros);
    assertThat(lost.verdict()).isEqualTo(Verdict.CONFORMS);
    assertThat(lost.allObservations())
        .filteredOn(o -> o.name().equals("unhandled"))
        .singleElement()
        .asString()
        .contains("before the listener handled", "100 bytes");
    assertThat(judge(Scenario.plain(1, 4, 5), micros -> micros).allObservations()).isEmpty();
  }

  @Test
  void noClockChangesAVerdict() throws IOException {
    var random = new SplittableRandom(1);
    List<LongUnaryOperator> clocks =
        List.of(
            _ -> 0, micros -> micros * 1000, micros -> micros / 1000, _ -> random.nextInt(1 << 30));
    for (LongUnaryOperator clock : clocks) {
      for (int seed = 0; seed < 5; seed++) {
        assertThat(judge(Scenario.plain(seed, 1 + 20 * seed, 5), clock).verdict())
            .isEqualTo(Verdict.CONFORMS);
      }
    }
  }
}
