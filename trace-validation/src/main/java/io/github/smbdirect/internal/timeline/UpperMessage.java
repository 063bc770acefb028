package io.github.smbdirect.internal.timeline;

/**
 * The upper-layer message that a fragment is part of. Two runs are aligned on these.
 *
 * @param number its place among its sender's messages, from 1
 * @param name such as "SMB2 READ request", or empty if the evidence does not show it
 * @param numberOfName its place among its sender's messages of that name, from 1
 */
public record UpperMessage(long number, String name, long numberOfName) {}
