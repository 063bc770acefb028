/**
 * iWARP (RFC 5040, 5041, 5044 and 6581) over an ordinary TCP socket.
 *
 * <p>Each segment's header is checked before its payload is placed, and a fault ends the connection
 * with a Terminate. As on an adapter, the segments of a Write that precede a faulty one have
 * landed. A Send or Write is complete once TCP has taken it, so closing waits for the peer's
 * disconnect. A connection takes one descriptor, and 256 KiB for each direction while that holds
 * bytes.
 */
@NullMarked
package io.github.smbdirect.iwarp;

import org.jspecify.annotations.NullMarked;
