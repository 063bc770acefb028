package io.github.smbdirect.internal.bench;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.internal.engine.JoinedEngines;
import io.github.smbdirect.internal.tla.RuleEngine;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.data.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The protocol engine and the rules, each alone, under JMH. */
public class InnerLoops {
  /** Two protocol engines with nothing between them. */
  @State(Scope.Thread)
  public static class Engines {
    final JoinedEngines joined = new JoinedEngines();
  }

  /** An end that has just negotiated, and a fragment that it may send. */
  @State(Scope.Thread)
  @SuppressWarnings("NullAway.Init") // JMH sets the fields.
  public static class Rules {
    @Param({"COMPILED", "TLC"})
    public RuleEngine engine;

    Specification spec;
    Fields state;
    Fields step;

    @Setup
    public void prepare() {
      spec = Specification.bundled(engine);
      state =
          zeros(spec.shape("EndpointState"))
              .set("role", "initiator")
              .set("status", "CONNECTED")
              .set("phase", "NEGOTIATED")
              .set("drain", "NONE")
              .set("keepalive", "NONE")
              .set("sendDepth", 10)
              .set("posted", 10)
              .set("sendCredits", 10)
              .set("maxSendSize", 1364)
              .set("maxFragmentedSendSize", 131072)
              .build();
      step =
          zeros(spec.stepShape("SendData"))
              .set("length", 124)
              .set("creditsRequested", 10)
              .set("dataOffset", 24)
              .set("dataLength", 100)
              .build();
      TimedRun.require(
          spec.judge("Allowed", state, step).broken().isEmpty(), "the step breaks a rule");
    }

    private static Shape.Builder zeros(Shape shape) {
      Shape.Builder builder = shape.builder();
      shape
          .types()
          .forEach((name, type) -> {
            switch (type) {
              case BOOLEAN -> builder.set(name, false);
              case STRING -> builder.set(name, "");
              default -> builder.set(name, 0);
            }
          });
      return builder;
    }
  }

  @Benchmark
  public long carry(Engines engines) {
    return engines.joined.carry();
  }

  @Benchmark
  public Fields judge(Rules rules) {
    return rules.spec.judge("Allowed", rules.state, rules.step).broken().isEmpty()
        ? rules.spec.apply("Effect", rules.state, rules.step)
        : rules.state;
  }

  static void run(BenchOptions options) throws RunnerException {
    TimeValue time = TimeValue.milliseconds(1000 / options.shrink());
    Map<String, RunResult> results = new HashMap<>();
    var jmh =
        new OptionsBuilder()
            .include(InnerLoops.class.getName())
            .forks(1)
            .warmupIterations(3)
            .warmupTime(time)
            .measurementIterations(3)
            .measurementTime(time)
            .addProfiler(GCProfiler.class)
            .verbosity(VerboseMode.SILENT)
            .shouldFailOnError(true)
            .build();
    for (RunResult result : new Runner(jmh).run()) {
      results.put(
          Objects.requireNonNullElse(result.getParams().getParam("engine"), "carry"), result);
    }
    RunResult carry = requireNonNull(results.get("carry"));
    double bytes = requireNonNull(carry.getSecondaryResults().get("gc.alloc.rate.norm")).getScore();
    options.report(
        new Row(
            "the engine, steady state, at "
                + Row.figure(carry.getPrimaryResult().getScore(), "messages/s"),
            Row.figure(bytes, "bytes a message"),
            "",
            "",
            Math.floor(bytes),
            "",
            false,
            0));
    options.report(
        Row.atLeast(
            Double.NaN,
            "the compiled rules, one Data Transfer",
            "TLC's evaluator",
            new Race(
                List.of(new Race.Round(score(results.get("COMPILED")), score(results.get("TLC"))))),
            "steps/s"));
  }

  private static double score(@Nullable RunResult result) {
    return requireNonNull(result).getPrimaryResult().getScore();
  }
}
