/**
 * Conformance cases that are run against a listener or an initiator.
 *
 * <p>Each step has a connection of its own, and a case stops at its first failed step. Cases start
 * from the request in MS-SMBD 4.1. If that gets no usable response, negotiate.basic fails and the
 * others start from Linux's sizes. What a lax listener could hand up is unfinished or sound SMB2,
 * so that an SMB2 server's drop is not taken for the transport's. A client can leave for reasons of
 * its own, so its drop counts only three times in a row.
 */
@NullMarked
package io.github.smbdirect.internal.probe;

import org.jspecify.annotations.NullMarked;
