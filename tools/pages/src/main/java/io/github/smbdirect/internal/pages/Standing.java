package io.github.smbdirect.internal.pages;

import io.github.smbdirect.internal.diagnosis.LinuxDepartures;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Finding;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.timeline.Moment;

/** How a page takes a broken rule. */
enum Standing {
  FAULT,
  /** The user has kept it out of the verdict. */
  ALLOWED,
  /** Healthy Linux does it too. */
  USUAL,
  /** It belongs to no finding, as in a damaged recording. */
  WITHDRAWN;

  static Standing of(Finding finding, ConnectionReport connection, Report report) {
    if (LinuxDepartures.remark(connection, finding).isPresent()) {
      return USUAL;
    }
    return report.allowed().contains(finding.rule().name()) ? ALLOWED : FAULT;
  }

  static Standing of(Moment.Case broken, ConnectionReport connection, Report report) {
    return connection.findings().stream()
        .filter(finding -> isCase(broken, finding))
        .map(finding -> of(finding, connection, report))
        .findFirst()
        .orElse(WITHDRAWN);
  }

  static boolean isCase(Moment.Case broken, Finding finding) {
    return broken.side() == finding.side() && broken.breach().rule().equals(finding.rule());
  }

  /** Returns what follows "breaks the rule" in a step's detail. It is empty for a fault. */
  String excuse() {
    return switch (this) {
      case FAULT, WITHDRAWN -> "";
      case ALLOWED -> ", which you have allowed";
      case USUAL -> ", as healthy Linux does";
    };
  }
}
