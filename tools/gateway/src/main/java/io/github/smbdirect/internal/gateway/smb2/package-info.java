/**
 * What the gateway does to SMB2 messages, as functions of their bytes. Nothing here does I/O.
 * Section numbers are those of MS-SMB2.
 *
 * <p>A request with an unknown channel, unusable descriptors or more than 8 MiB gets
 * STATUS_INVALID_PARAMETER. A response above the client's MaxFragmentedSize becomes
 * STATUS_INVALID_BUFFER_SIZE. A signed offloaded request gets STATUS_NOT_SUPPORTED. Where a
 * signature is lost that way, a disconnect follows. An offloaded request that is compressed, or an
 * encrypted READ with several descriptors, cannot be recognised; Linux sends neither.
 */
@NullMarked
package io.github.smbdirect.internal.gateway.smb2;

import org.jspecify.annotations.NullMarked;
