package io.github.smbdirect;

import io.github.smbdirect.fabric.FabricFixture;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.SplittableRandom;

/** Sets up pairs of connections through the public API, and closes them afterwards. */
public abstract class ConnectionFixture extends FabricFixture {
  protected static final int MIB = 1 << 20;

  protected Connection initiator;
  protected Connection listener;

  @Override
  protected Duration patience() {
    return Duration.ofSeconds(20);
  }

  /** Returns settings whose timers do not fire within {@link #patience}. */
  protected Settings.Builder settings() {
    return Settings.builder()
        .negotiationTimeout(patience())
        .replyTimeout(patience())
        .lingerTimeout(patience());
  }

  protected void connect(SmbDirect initiating, SmbDirect listening) throws Exception {
    try (Listener door = listening.listen(anyPort())) {
      initiator = closeLater(initiating.connect(door.localAddress()));
      listener = closeLater(door.accept(patience()));
    }
  }

  protected static ByteBuffer noise(long seed, int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return ByteBuffer.wrap(bytes);
  }

  protected static MemorySegment nativeNoise(long seed, int length) {
    return Arena.ofAuto().allocate(length).copyFrom(MemorySegment.ofBuffer(noise(seed, length)));
  }

  protected ByteBuffer next(Connection from) throws IOException, InterruptedException {
    return from.receive(patience()).payload();
  }
}
