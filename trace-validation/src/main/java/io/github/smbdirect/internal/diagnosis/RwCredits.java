package io.github.smbdirect.internal.diagnosis;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.tla.Specification;
import java.util.Optional;

/** The signs that a transfer needs more of ksmbd's RDMA read/write credits than exist (B7). */
public record RwCredits(Specification spec) {
  public boolean areExceeded(long needed, long pool) {
    return spec.holdsOf("ExceedsRwCredits", needed, pool);
  }

  /** The wire shows no pool, so the usual one stands for it. */
  Optional<Observation> exceededOnTheWire(int descriptors) {
    long pool = spec.number("UsualRwCredits");
    return areExceeded(descriptors, pool)
        ? Optional.of(
            ObservationKind.RW_CREDITS_EXCEEDED
                .observed(
                    "this fits %s. ksmbd takes at least one RDMA credit for each descriptor, all at once, from a pool of %s on iWARP and mlx5, so a request with %s descriptors waits for ever.",
                    KnownBug.B7, Figure.of("pool", pool), Figure.of("needed", descriptors))
                .advising("A client avoids it by using fewer descriptors.")
                .with(Certainty.SUSPECTED)
                .about(Side.LISTENER))
        : Optional.empty();
  }

  public Optional<Symptom> exceededInALog(long needed, long pool) {
    return areExceeded(needed, pool)
        ? Optional.of(
            Symptom.of(
                    Symptom.Rank.FAULT,
                    ObservationKind.RW_CREDITS_EXCEEDED,
                    "a transfer wants %s RDMA read/write credits at once from a pool of %s",
                    Figure.of("needed", needed),
                    Figure.of("pool", pool))
                .because(
                    "The wait never ends: each buffer descriptor costs a credit, and all are taken together. This is %s.",
                    KnownBug.B7))
        : Optional.empty();
  }
}
