package io.github.smbdirect;

import java.nio.ByteBuffer;
import java.util.OptionalInt;

/**
 * One whole message from the peer.
 *
 * @param payload its bytes, which fill a heap buffer that belongs to the receiver alone
 * @param invalidatedToken the token of this end's registration that the message invalidated
 */
public record Message(ByteBuffer payload, OptionalInt invalidatedToken) {}
