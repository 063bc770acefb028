/**
 * Proves a policy safe and live with Z3. Not part of the public API.
 *
 * <p>{@code Prover} is the way in. {@code Transitions} turns spec/Proof.tla and the policy into
 * terms. {@code Invariant} and {@code Rank} choose among the guesses of {@code Templates}. {@code
 * Questions} lists what must then be shown, and Z3's answer to each is an {@code Obligation}. If
 * one fails, {@code Refuter} looks for a real run that goes wrong.
 *
 * <p>Inferred invariants, the lemmas of spec/ProofHints.tla and the rank are guesses until the
 * obligations prove them, and Z3's "unknown" is a failure. A failed obligation gives a state that
 * may never occur, so only a run from the start refutes a policy.
 */
@NullMarked
package io.github.smbdirect.internal.prove;

import org.jspecify.annotations.NullMarked;
