/**
 * SMB Direct in front of an SMB server that has only TCP.
 *
 * <p>A client takes three threads. Each direction has up to 32 messages or 16 MiB under way. A
 * client's connection ends above 19 MiB of unread requests, or above 16,384 unanswered offloaded
 * requests or 65,536 of their descriptors.
 */
@NullMarked
package io.github.smbdirect.internal.gateway;

import org.jspecify.annotations.NullMarked;
