/**
 * SMB Direct (MS-SMBD): whole messages and RDMA Read and Write between two hosts. Start at {@link
 * io.github.smbdirect.SmbDirect}.
 *
 * <p>A connection has no thread of its own. It is served by a thread that is in one of its calls,
 * or else by one of the fabric's event loops, of which there are up to eight. While answers come
 * within 0.1 ms, a waiting call polls for that long before it sleeps, and an arrival that no call
 * awaits may then wait 2 ms.
 *
 * <p>Whatever the peer does, a connection holds at most R = (receiveCreditMax + 1) * maxReceiveSize
 * bytes of receives and 255 * maxSendSize of Sends, both native. On the heap it holds unreadCap +
 * maxFragmentedSize + 12 + R of unread messages, each of which counts 12 bytes extra, and
 * sendBufferSize of queued ones. All receives together may have 512 MiB. Native buffers are wiped
 * before another connection gets them.
 *
 * <p>Above half of unreadCap, this end's own sending is paced. A paused reader keeps its connection
 * by sending keepalives. A writer of another implementation must wait a minute for those, or half
 * this end's keepalive interval; Linux and Windows wait two minutes.
 *
 * <p>Each connection's start and end are logged at level DEBUG. Failures that no call can throw are
 * logged at WARN.
 */
@NullMarked
package io.github.smbdirect;

import org.jspecify.annotations.NullMarked;
