/**
 * Turns a packet capture into the events of its RDMA connections. Not part of the public API.
 *
 * <p>A message takes its place at the frame that completes it, after whatever that frame
 * acknowledges. On iWARP every segment acknowledges all that its sender had received. On RoCE a
 * Send acknowledges nothing, so once two taps are evident, a Send is convicted only if it also
 * breaks the rule with every grant that the peer sent before acknowledging it.
 *
 * <p>A RoCE packet does not name its sender's queue pair. Without a handshake, two directions are
 * joined when one acknowledges the other's sequence numbers, and are judged apart if several would
 * fit. An iWARP stream with markers can be followed only from its handshake. Of IP fragments only
 * the first is read.
 */
@NullMarked
package io.github.smbdirect.internal.evidence.capture;

import org.jspecify.annotations.NullMarked;
