package io.github.smbdirect.internal.gateway;

/**
 * The gateway's threads. They are platform threads because a device's calls can block in native
 * code.
 */
final class Threads {
  private Threads() {}

  static Thread.Builder named(String name) {
    return Thread.ofPlatform().daemon().name("smbdirect gateway " + name);
  }
}
