package io.github.smbdirect.sim;

import static io.github.smbdirect.internal.support.Requirements.requireResolved;

import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.internal.support.Guard;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What the links of one fabric share. Its lock guards everything in this package. */
final class Network {
  private static final int FIRST_FREE_PORT = 49_152;
  private static final int FREE_PORTS = 16_384;

  final Device device;
  final SplittableRandom random;

  private final ReentrantLock lock = new ReentrantLock();
  private final Guard guard = lock::unlock;
  private final Map<Integer, SimAcceptor> acceptors = new HashMap<>();
  private final Map<Fault, Integer> occasionsToSkip = new EnumMap<>(Fault.class);
  private int nextPort;
  private int nextToken;

  Network(long seed, Device device) {
    this.device = device;
    random = new SplittableRandom(seed);
    nextToken = random.nextInt();
  }

  Guard enter() {
    lock.lock();
    return guard;
  }

  Condition newCondition() {
    return lock.newCondition();
  }

  void arm(Fault fault, int skip) {
    occasionsToSkip.put(fault, skip);
  }

  /** Counts one occasion for {@code fault}, and tells whether it happens now. */
  boolean strikes(Fault fault) {
    Integer skip = occasionsToSkip.remove(fault);
    if (skip != null && skip > 0) {
      occasionsToSkip.put(fault, skip - 1);
    }
    return skip != null && skip == 0;
  }

  /** An odd stride visits every 32-bit value once, so tokens are unique and use the top bit. */
  int newToken() {
    nextToken += 0x9E3779B1;
    return nextToken;
  }

  SimAcceptor bind(InetSocketAddress local) throws IOException {
    requireResolved(local);
    int port = local.getPort() == 0 ? freePort() : local.getPort();
    if (acceptors.containsKey(port)) {
      throw new BindException("port " + port + " is in use");
    }
    var acceptor = new SimAcceptor(this, new InetSocketAddress(local.getAddress(), port));
    acceptors.put(port, acceptor);
    return acceptor;
  }

  void unbind(SimAcceptor acceptor) {
    acceptors.remove(acceptor.localAddress().getPort(), acceptor);
  }

  @Nullable SimAcceptor acceptorAt(InetSocketAddress address) {
    SimAcceptor acceptor = acceptors.get(address.getPort());
    if (acceptor == null) {
      return null;
    }
    InetSocketAddress bound = acceptor.localAddress();
    return bound.getAddress().isAnyLocalAddress() || bound.equals(address) ? acceptor : null;
  }

  InetSocketAddress sourceAddressFor(InetSocketAddress remote) throws IOException {
    requireResolved(remote);
    return new InetSocketAddress(remote.getAddress(), freePort());
  }

  private int freePort() throws BindException {
    for (int tried = 0; tried < FREE_PORTS; tried++) {
      int port = FIRST_FREE_PORT + nextPort;
      nextPort = (nextPort + 1) % FREE_PORTS;
      if (!acceptors.containsKey(port)) {
        return port;
      }
    }
    throw new BindException("all " + FREE_PORTS + " free ports are in use");
  }
}
