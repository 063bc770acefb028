/**
 * A lawful but awkward peer. It proposes steps, and takes those that the specification admits.
 *
 * <p>A seed gives a script of moves. The peer finds how large a field may be by asking the
 * specification again, so it has no copy of any rule. It may depart from a SHOULD. While it waits,
 * it answers keepalives and gives a credit to a far end that has none, so it never causes a stall
 * itself.
 *
 * <p>For a new upper layer, implement {@code UpperLayer} and name it in {@code UpperLayers}.
 */
@NullMarked
package io.github.smbdirect.internal.explore;

import org.jspecify.annotations.NullMarked;
