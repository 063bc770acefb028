package io.github.smbdirect.iwarp;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.Region;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/** One registration. Its token and address are random, and mean something on its own link only. */
final class IwarpRegion implements Region {
  final MemorySegment bytes;

  private final RegionTable registry;
  private final Set<Access> access;
  private final int token;
  private final long address;

  /** False once it is closed or invalidated. */
  boolean valid = true;

  IwarpRegion(
      RegionTable registry, MemorySegment bytes, Set<Access> access, int token, long address) {
    this.registry = registry;
    this.bytes = bytes;
    this.access = access;
    this.token = token;
    this.address = address;
  }

  boolean allows(Access right) {
    return access.contains(right);
  }

  boolean belongsTo(RegionTable owner) {
    return registry.equals(owner);
  }

  /** A program that frees memory too early breaks its connection, and nothing else. */
  boolean usable() {
    return valid && bytes.scope().isAlive();
  }

  boolean covers(long offset, long length) {
    return offset >= 0 && length >= 0 && offset <= bytes.byteSize() - length;
  }

  @Override
  public long address() {
    return address;
  }

  @Override
  public int token() {
    return token;
  }

  @Override
  public void close() {
    registry.remove(this);
  }
}
