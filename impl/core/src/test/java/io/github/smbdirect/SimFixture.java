package io.github.smbdirect;

import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.sim.SimFabric;

/** Connections on a simulated fabric that the test can reach into. */
abstract class SimFixture extends ConnectionFixture {
  protected SimFabric sim = new SimFabric(5);

  @Override
  protected Fabric fabric() {
    return sim;
  }

  protected SmbDirect smb(Settings.Builder settings) {
    return SmbDirect.on(sim).with(settings.build());
  }

  protected void connect(Settings.Builder settings) throws Exception {
    connect(smb(settings), smb(settings));
  }

  protected RawPeer rawInitiator(Listener door) throws Exception {
    return closeLater(RawPeer.initiator(sim.open(door.localAddress(), patience())));
  }

  /** Waits until {@code thread} is parked inside a call. */
  protected void awaitBlocked(Thread thread) throws Exception {
    eventually(thread + " block", () -> thread.getState() == Thread.State.TIMED_WAITING);
  }

  /** Runs {@code call} on this thread, and interrupts it once it blocks. */
  protected void interruptedIn(Task call) throws Exception {
    Thread caller = Thread.currentThread();
    var _ =
        inThread(() -> {
          awaitBlocked(caller);
          caller.interrupt();
        });
    call.run();
  }
}
