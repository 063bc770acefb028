package io.github.smbdirect;

import java.time.Duration;

/**
 * What a connection negotiated (MS-SMBD 3.1.4.7).
 *
 * @param maxSendSize the largest Send that this end emits, header included
 * @param maxReceiveSize the largest Send that it takes, header included
 * @param maxFragmentedSendSize the largest message that {@link Connection#send} takes
 * @param maxFragmentedReceiveSize the largest message that the peer may send
 * @param maxReadWriteSize the most bytes in one step of an RDMA Read or Write
 * @param readDepth the RDMA Reads that this end may have under way; at 0 it cannot read
 * @param keepaliveInterval the silence after which a keepalive is sent
 */
public record Parameters(
    int maxSendSize,
    int maxReceiveSize,
    int maxFragmentedSendSize,
    int maxFragmentedReceiveSize,
    int maxReadWriteSize,
    int readDepth,
    Duration keepaliveInterval) {}
