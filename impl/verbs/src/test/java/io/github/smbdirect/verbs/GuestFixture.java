package io.github.smbdirect.verbs;

import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.fabric.LinkFixture;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;

/** Links on the guest's device. */
abstract class GuestFixture extends LinkFixture {
  @Override
  protected Fabric fabric() throws IOException {
    return VerbsFabric.open();
  }

  @Override
  protected InetAddress address() {
    return Lab.address();
  }

  @Override
  protected Duration patience() {
    return Lab.PATIENCE;
  }
}
