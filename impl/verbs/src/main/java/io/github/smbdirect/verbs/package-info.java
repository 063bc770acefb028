/**
 * SMB Direct on real RDMA devices: see {@link io.github.smbdirect.verbs.VerbsFabric}.
 *
 * <p>Each connection has its own protection domain, so a token works on no other, and takes two
 * descriptors. A lost packet is retried 6 times, and a Send that finds no receive is not retried.
 * So that a removed device's objects can be freed, the fabric sets RDMAV_ALLOW_DISASSOC_DESTROY in
 * its process.
 */
@NullMarked
package io.github.smbdirect.verbs;

import org.jspecify.annotations.NullMarked;
