package io.github.smbdirect.iwarp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.ConnectionFixture;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.fabric.Handshake;
import io.github.smbdirect.fabric.LinkFailure;
import java.io.EOFException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A program frees memory that a transfer still needs. To free it between the fabric's check and its
 * use, the tests drive a connection by hand, with no other thread.
 */
class FreedMemoryTest extends ConnectionFixture {
  private static final int SIZE = Fpdu.WORTH_NO_COPY;

  private final Arena arena = Arena.ofShared();
  private final MemorySegment memory = arena.allocate(SIZE);
  private final RegionTable registry = new RegionTable(new ReentrantLock());
  private final QueuePair queues = new QueuePair(1, 1);
  private final PendingEvents pending = new PendingEvents();
  private BufferedSocket wire;
  private LinkCapture tap;
  private MpaConnection connection;
  private TcpPeer peer;

  @Override
  protected Fabric fabric() {
    return IwarpFabric.create();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void beforeThePeerReachesItBothEndsEndWithTheCause(boolean read) throws Exception {
    connect(SmbDirect.on(fabric()), SmbDirect.on(fabric()));
    var there = listener.register(memory, Access.REMOTE_READ, Access.REMOTE_WRITE).descriptors();
    MemorySegment local = nativeNoise(1, SIZE);
    arena.close();

    closeLater(read ? initiator.startRead(local, there, 0) : initiator.startWrite(local, there, 0));

    assertThatThrownBy(() -> next(listener))
        .isInstanceOf(SocketException.class)
        .hasMessageContaining("invalid token");
    assertThatThrownBy(() -> next(initiator))
        .isInstanceOfAny(SocketException.class, EOFException.class)
        .hasMessageNotContaining("internal error");
  }

  @Test
  void beforeAWriteIsFramedThatWriteFails() throws Exception {
    dial();
    Work write = queues.sends.post(1, Fpdu.WRITE, registry.add(memory, Set.of()), 0, SIZE);
    arena.close();

    connection.transmit();

    assertThat(write.status).isEqualTo(CompletionStatus.LOCAL_PROTECTION_ERROR);
    assertThat(peer.readTerminate().getChar(0)).isEqualTo((char) 0x0000);
  }

  @Test
  void betweenFramingAndWritingTheConnectionEnds() throws Exception {
    dial();
    Work write = queues.sends.post(1, Fpdu.WRITE, registry.add(memory, Set.of()), 0, SIZE);
    new Framer(queues, wire.output, tap, true, Fpdu.LARGEST_SENT).fill();
    arena.close();

    connection.transmit();

    assertEndedOverTheMemory();
    assertThat(write.status).isEqualTo(CompletionStatus.FLUSHED);
  }

  @Test
  void betweenCheckingAndPlacingTheConnectionEnds() throws Exception {
    dial();
    // The rights are looked up after the check that the memory is alive.
    Set<Access> freeing =
        new HashSet<>() {
          @Override
          public boolean contains(Object right) {
            arena.close();
            return true;
          }
        };
    IwarpRegion sink = registry.add(memory, freeing);

    peer.write(TcpPeer.tagged(TcpPeer.WRITE, sink.token(), sink.address(), 10));
    eventually(
        "the end",
        () -> {
          connection.progress();
          return pending.disconnected;
        });

    assertEndedOverTheMemory();
  }

  private void assertEndedOverTheMemory() throws Exception {
    assertThat(pending.disconnected).isTrue();
    assertThat(pending.failure.kind()).isEqualTo(LinkFailure.Kind.DEVICE_ERROR);
    assertThat(pending.failure.detail()).startsWith("memory was freed while it was in use");
    assertThat(peer.ended()).as("no part of an FPDU is sent").isTrue();
  }

  private void dial() throws Exception {
    ServerSocket server = closeLater(new ServerSocket(0, 1, address()));
    var target = (InetSocketAddress) server.getLocalSocketAddress();
    wire = new BufferedSocket(Sockets.boundFor(target), target);
    closeLater(wire::close);
    tap = new LinkCapture(null, wire.local, wire.remote);
    connection =
        new MpaConnection(wire, new Options(1, true, null), registry, queues, pending, tap);
    connection.connect(
        new Handshake(1, 1, ByteBuffer.allocate(0)), System.nanoTime() + patience().toNanos());
    peer = closeLater(new TcpPeer(server.accept()));
    peer.write(TcpPeer.mpa("Rep", 0x40, 1, ""));
    eventually(
        "the connection",
        () -> {
          connection.progress();
          return pending.established != null;
        });
    peer.readMpa();
  }
}
