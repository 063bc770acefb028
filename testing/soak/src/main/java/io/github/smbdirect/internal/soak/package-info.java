/**
 * Long runs with faults, which look for what only numbers or time bring out.
 *
 * <p>On sim, a seed chooses the settings, the schedule and the faults. On iwarp, a relay strikes at
 * a random byte: it pauses, stalls for good, injects bytes, or closes as a killed process would.
 * Both ends are in one process, so that both traces are whole.
 */
@NullMarked
package io.github.smbdirect.internal.soak;

import org.jspecify.annotations.NullMarked;
