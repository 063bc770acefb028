package io.github.smbdirect.internal.cli.doctor;

import io.github.smbdirect.internal.cli.doctor.Check.Need;
import io.github.smbdirect.internal.cli.doctor.Check.Status;
import io.github.smbdirect.internal.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All checks, as text and as JSON. */
public record DoctorReport(List<Check> checks) {
  private static final int ADVICE_INDENT = 22;

  public DoctorReport {
    checks = List.copyOf(checks);
  }

  public boolean meets(Need need) {
    return checks.stream()
        .noneMatch(check -> check.need() == need && check.status() == Status.MISSING);
  }

  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    section(lines, "The tools", "ready", Need.TOOLS);
    section(lines, "The verbs fabric", "ready", Need.VERBS);
    section(
        lines, "SMB Direct in cifs.ko and ksmbd", "nothing is known to be missing", Need.KERNEL);
    lines.add("The iwarp and sim fabrics need only Java: no library, device or locked memory.");
    return lines.stream().map(Text::printable).toList();
  }

  /** Scripts rely on these keys: add to them, never change them. */
  public Record json() {
    record Json(boolean tools, boolean verbs, List<Map<String, String>> checks) {}
    return new Json(
        meets(Need.TOOLS), meets(Need.VERBS), checks.stream().map(DoctorReport::json).toList());
  }

  /** No record can have the key "for". */
  private static Map<String, String> json(Check check) {
    Map<String, String> keys = new LinkedHashMap<>();
    keys.put("name", check.name());
    keys.put("for", Text.id(check.need()));
    keys.put("status", Text.id(check.status()));
    keys.put("found", check.found());
    if (check.status() != Status.OK) {
      keys.put("advice", check.advice());
    }
    return keys;
  }

  private void section(List<String> lines, String title, String met, Need need) {
    lines.add(title + (meets(need) ? ": " + met : ": not ready"));
    for (Check check : checks) {
      if (check.need() == need) {
        lines.add(
            "  %-8s %-10s %s".formatted(Text.id(check.status()), check.name(), check.found()));
        check.advice().lines().forEach(line -> lines.addAll(Text.wrap(ADVICE_INDENT, line)));
      }
    }
    lines.add("");
  }
}
