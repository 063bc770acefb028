package io.github.smbdirect;

import static io.github.smbdirect.fabric.Access.LOCAL_WRITE;
import static io.github.smbdirect.fabric.Access.REMOTE_READ;
import static io.github.smbdirect.fabric.Access.REMOTE_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.sim.Fault;
import io.github.smbdirect.sim.SimFabric;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Registration, RDMA Read and RDMA Write. */
class ReadWriteTest extends SimFixture {
  private final MemorySegment exposed = nativeNoise(1, 40_950);
  private final MemorySegment local = nativeNoise(2, 40_950);

  @Test
  void manyThreadsTransferPartsOf4095Descriptors() throws Exception {
    connect(settings());
    List<BufferDescriptor> remote = new ArrayList<>();
    for (long at = 0; at < exposed.byteSize(); at += 10) {
      remote.addAll(
          initiator.register(exposed.asSlice(at, 10), REMOTE_READ, REMOTE_WRITE).descriptors());
    }
    List<Future<?>> tasks = new ArrayList<>();
    for (int part = 0; part < 26; part++) {
      long offset = part * 1575L;
      MemorySegment slice = local.asSlice(offset, 1575);
      Task read = () -> listener.read(slice, remote, offset);
      Task write = () -> listener.write(slice, remote, offset);
      tasks.add(inThread(Thread.ofVirtual(), part % 2 == 0 ? read : write));
    }
    for (Future<?> task : tasks) {
      join(task);
    }

    assertThat(local.mismatch(exposed)).isEqualTo(-1);
    assertThat(local.mismatch(nativeNoise(1, 40_950))).as("read part").isEqualTo(1575);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void givingUpReturnsOnlyOnceTheLinkIsGone(boolean interrupt) throws Exception {
    var trace = new ByteArrayOutputStream();
    connect(
        smb(settings().replyTimeout(Duration.ofMillis(50))), smb(settings()).tracing(_ -> trace));
    List<BufferDescriptor> remote = initiator.register(exposed, REMOTE_READ).descriptors();
    initiator.send(noise(1, 1));
    next(listener);
    sim.inject(Fault.SILENT_CUT, 0);

    Task interrupted = () -> interruptedIn(() -> listener.read(local, remote, 0));
    Task timed = () -> listener.read(local, remote, 0, Duration.ofMillis(50));
    assertThatThrownBy((interrupt ? interrupted : timed)::run)
        .isInstanceOf(interrupt ? InterruptedException.class : SocketTimeoutException.class);
    assertThat(trace.toString(StandardCharsets.UTF_8))
        .containsSubsequence("PostRead", "abandoned", "ReadCompleted", "Destroy");
    assertThatIOException().isThrownBy(listener::receive).withMessageContaining("gave up");
  }

  @Test
  void aStartedTransferOutlivesATimeOutAndOneThatHasNotBegunIsDropped() throws Exception {
    sim = new SimFabric(1, new Device("shallow", false, 64, 1, 1, 1, MIB, MIB, false));
    connect(settings().replyTimeout(Duration.ofMillis(50)));
    List<BufferDescriptor> remote = initiator.register(exposed, REMOTE_READ).descriptors();
    initiator.send(noise(1, 1));
    next(listener);
    sim.inject(Fault.SILENT_CUT, 0);
    Transfer begun = listener.startRead(local, remote, 0);
    Transfer waiting = listener.startRead(local, remote, 0);

    assertThatThrownBy(() -> begun.await(Duration.ofMillis(20)))
        .isInstanceOf(SocketTimeoutException.class);
    waiting.close();
    assertThatIOException().isThrownBy(waiting::await).withMessageContaining("before it began");
    assertThat(listener.isOpen()).isTrue();
    assertThat(begun.isDone()).isFalse();
    begun.close();
    assertThat(begun.isDone()).isTrue();
    assertThatIOException().isThrownBy(begun::await).withMessageContaining("gave up");
  }

  @Test
  void pinnedMemoryNeedsNoRegistrationAcrossRegionsUntilItIsClosed() throws Exception {
    sim = new SimFabric(1, new Device("small", false, 64, 1, 1, 1, 10_000, MIB, false));
    connect(settings());
    List<BufferDescriptor> remote = initiator.register(exposed, REMOTE_READ).descriptors();
    PinnedMemory pinned = listener.pin(local.asSlice(100));
    sim.inject(Fault.FAILING_REGISTRATION, 0);

    Transfer read = listener.startRead(local.asSlice(9_000, 25_000), remote, 9_000);
    pinned.close();
    pinned.close();
    read.await(patience());

    assertThat(local.asSlice(9_000).mismatch(exposed.asSlice(9_000))).isEqualTo(25_000);
    assertThat(local.mismatch(nativeNoise(2, 40_950))).isEqualTo(9_000);
    assertThatIOException().isThrownBy(() -> listener.read(local.asSlice(100, 1), remote, 0));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onAnIwarpDeviceOnlyATrustedPeerLetsReadsUsePinnedMemory(boolean trusted) throws Exception {
    sim = new SimFabric(1, new Device("adapter", true, 64, 1, 1, 1, MIB, MIB, false));
    connect(settings());
    List<BufferDescriptor> remote = initiator.register(exposed, REMOTE_READ).descriptors();
    closeLater(trusted ? listener.pinTrustingPeer(local) : listener.pin(local));
    sim.inject(Fault.FAILING_REGISTRATION, 0);

    if (!trusted) {
      assertThatIOException().isThrownBy(() -> listener.read(local, remote, 0));
    }
    listener.read(local, remote, 0);
    assertThat(local.mismatch(exposed)).isEqualTo(-1);
  }

  @Test
  void aClosedRegistrationIsOutOfReach() throws Exception {
    connect(settings());
    Registration registration = initiator.register(exposed, REMOTE_WRITE);
    registration.close();
    registration.close();

    assertThatIOException()
        .isThrownBy(() -> listener.write(local, registration.descriptors(), 0))
        .withMessage("an RDMA Write failed with REMOTE_ACCESS_ERROR");
    assertThat(exposed.mismatch(nativeNoise(1, 40_950))).isEqualTo(-1);
  }

  @Test
  void aFailedRegistrationCostsOnlyThatCall() throws Exception {
    sim = new SimFabric(1, new Device("small", false, 64, 1, 1, 1, 10_000, MIB, false));
    connect(settings());
    sim.inject(Fault.FAILING_REGISTRATION, 2);
    assertThatIOException().isThrownBy(() -> initiator.register(exposed, REMOTE_READ));

    List<BufferDescriptor> remote = initiator.register(exposed, REMOTE_READ).descriptors();
    sim.inject(Fault.FAILING_REGISTRATION, 2);
    assertThatIOException().isThrownBy(() -> listener.read(local, remote, 0));
    listener.read(local, remote, 0);
    assertThat(remote).hasSize(5);
    assertThat(local.mismatch(exposed)).isEqualTo(-1);
  }

  @Test
  void withoutReadDepthOnlyWritesWork() throws Exception {
    sim = new SimFabric(1, new Device("writer", false, 64, 1, 0, 0, MIB, MIB, false));
    connect(settings());
    var remote = initiator.register(exposed, REMOTE_READ, REMOTE_WRITE).descriptors();

    assertThatIOException()
        .isThrownBy(() -> listener.read(local, remote, 0))
        .withMessageContaining("Read depth of 0");
    listener.write(local, remote, 0);
    assertThat(local.mismatch(exposed)).isEqualTo(-1);
  }

  @Test
  void refusesUnusableMemoryAndRanges() throws Exception {
    connect(settings().maxReadWriteSize(1000));
    List<BufferDescriptor> remote = initiator.register(exposed, REMOTE_READ).descriptors();
    Arena confined = closeLater(Arena.ofConfined());

    assertRefused(() -> listener.read(local.asSlice(0, 10), remote, 40_941), "not within");
    assertRefused(() -> listener.read(local.asReadOnly(), remote, 0), "read-only");
    assertRefused(() -> listener.write(MemorySegment.ofArray(new byte[1]), remote, 0), "heap");
    assertRefused(() -> listener.register(confined.allocate(1), REMOTE_READ), "confined");
    assertRefused(() -> listener.register(local.asReadOnly(), REMOTE_WRITE), "read-only");
    assertRefused(() -> listener.register(local.asSlice(0, 0), REMOTE_READ), "empty");
    assertRefused(() -> listener.register(local, LOCAL_WRITE), "neither");
    listener.read(local.asSlice(0, 0), remote, 0);
    listener.read(local.asSlice(0, 1000), remote, 0);
    assertThat(local.mismatch(exposed)).isEqualTo(1000);
  }

  private static void assertRefused(Task call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
  }
}
