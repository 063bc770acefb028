/**
 * SMB Direct as a transport for smbj.
 *
 * <p>The final response to an offloaded request invalidates its buffer (Channel 2), unless the
 * dialect is 3.0 or the device cannot (Channel 1). A request travels in Sends if no buffer comes
 * free in half a second, or if the device refuses one. A server that ignores Channel may answer a
 * READ in Sends, but if it writes nothing of an offloaded WRITE, the connection ends.
 */
@NullMarked
package io.github.smbdirect.smbj;

import org.jspecify.annotations.NullMarked;
