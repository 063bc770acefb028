package io.github.smbdirect.internal.cli.model;

import io.github.smbdirect.internal.prove.Obligation;
import io.github.smbdirect.internal.prove.Proof;
import io.github.smbdirect.internal.prove.ProofReport;
import io.github.smbdirect.internal.prove.Refutation;
import io.github.smbdirect.internal.text.Text;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of a proof. Scripts rely on its keys: add to them, never change them. */
public record ProveJson(
    boolean proved,
    String verdict,
    double seconds,
    List<Entry> obligations,
    List<String> inferred,
    List<String> rank,
    List<Refutation> runs,
    @Nullable String unreadable,
    CheckJson.Entry link) {
  /** An obligation. */
  public record Entry(
      Obligation.Kind kind,
      String name,
      String result,
      List<String> broken,
      Map<String, String> counterexample) {}

  static ProveJson of(ProofReport report) {
    Proof proof = report.proof();
    return new ProveJson(
        report.proved(),
        Text.id(report.verdict()),
        CheckJson.inSeconds(report.time()),
        proof.obligations().stream().map(ProveJson::entry).toList(),
        proof.inferred(),
        proof.rank(),
        proof.refutations(),
        proof.unreadable().orElse(null),
        CheckJson.entry(report.link()));
  }

  private static Entry entry(Obligation obligation) {
    return new Entry(
        obligation.kind(),
        obligation.name(),
        Text.id(obligation.result()),
        obligation.broken(),
        obligation.counterexample());
  }
}
