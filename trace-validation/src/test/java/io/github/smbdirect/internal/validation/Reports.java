package io.github.smbdirect.internal.validation;

import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.tla.RuleEngine;
import io.github.smbdirect.internal.tla.Specification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Judges evidence for the tests, and reads the reports. */
public final class Reports {
  private Reports() {}

  /** Judges one file by the compiled rules. */
  public static Report judge(String name, byte[] content) {
    return judge(Validator.bundled(), name, content);
  }

  public static Report judge(Validator validator, String name, byte[] content) {
    try {
      return validator.validate(List.of(Source.of(name, content)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a validator that has TLC's evaluator check each answer of the compiled rules. */
  public static Validator byBothEngines() {
    return new Validator(Specification.bundled(RuleEngine.BOTH), Set.of());
  }

  /** Returns a file of the tests' resources, decompressed. */
  public static String storedText(String path) {
    try (Source source =
        Source.of(
            path, Objects.requireNonNull(Reports.class.getResourceAsStream("/" + path), path))) {
      return source.text().readAllAsString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the name of each broken rule. */
  public static List<String> rules(Report report) {
    return report.findings().stream().map(finding -> finding.rule().name()).toList();
  }

  /** Returns each broken rule with its side, such as "last-credit listener". */
  public static List<String> findings(Report report) {
    return report.findings().stream().map(f -> f.rule().name() + " " + f.side()).toList();
  }

  /** Returns the name of each observation. */
  public static List<String> kinds(Report report) {
    return report.allObservations().stream().map(Observation::name).toList();
  }

  /** Returns the texts of the observations of one name. */
  public static String told(Report report, String kind) {
    return report.allObservations().stream()
        .filter(observation -> observation.name().equals(kind))
        .map(Observation::text)
        .collect(Collectors.joining(" "));
  }

  public static Observation cause(Report report) {
    return report.cause().orElseThrow();
  }

  /** Returns the text report as one line, so that its wrapping does not matter. */
  public static String words(Report report) {
    return String.join(" ", TextReport.lines(report)).replaceAll(" +", " ");
  }
}
