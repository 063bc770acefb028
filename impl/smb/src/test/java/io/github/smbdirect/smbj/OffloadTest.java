package io.github.smbdirect.smbj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.hierynomus.msdtyp.AccessMask;
import com.hierynomus.mssmb2.SMB2CreateDisposition;
import com.hierynomus.mssmb2.SMB2ImpersonationLevel;
import com.hierynomus.mssmb2.SMB2ShareAccess;
import com.hierynomus.smbj.common.SMBRuntimeException;
import com.hierynomus.smbj.share.File;
import com.hierynomus.smbj.share.PipeShare;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.fabric.Device;
import io.github.smbdirect.sim.Fault;
import io.github.smbdirect.sim.SimFabric;
import io.github.smbdirect.smbj.OneFileServer.Io;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OffloadTest extends WithServer {
  private static final int PENDING = 0x103;
  private static final int CANCELLED = 0xC0000120;

  /** Requests of 1 MiB whose memory is lent at once. */
  private static final int BLOCKS = 32;

  @ParameterizedTest
  @CsvSource({
    "0x0302, true, 1048576, 2",
    "0x0300, true, 1048576, 1",
    "0x0302, false, 1048576, 1",
    "0x0302, true, 300000, 2"
  })
  void largeRequestsTakeTheBestChannel(int dialect, boolean invalidation, int region, int channel)
      throws Exception {
    var device = new Device("sim0", false, 16_384, 6, 16, 16, region, 1 << 30, invalidation);
    direct = SmbDirect.on(new SimFabric(1, device));
    config.withBufferSize(MIB);
    serve(5445, Settings.builder().credits(16).maxFragmentedSize(KSMBD));
    server.dialect = dialect;
    roundTrip(open(), 2 * MIB + 4095);
    assertThat(server.requests).allMatch(io -> io.channel() == (io.length() < 4096 ? 0 : channel));
    assertThat(List.of(largest(true), largest(false))).containsOnly(MIB);
  }

  @Test
  void noRequestIsAboveMaxReadWriteSize() throws Exception {
    serve(5445, Settings.builder().maxReadWriteSize(200_000));
    roundTrip(open(), MIB);
    assertThat(server.requests).allMatch(io -> io.channel() == 2 && io.length() <= 196_608);
  }

  @Test
  void aSessionThatDropsItsKeyOffloadsFromThenOn() throws Exception {
    serve();
    server.guest = false;
    File file = open();
    file.getDiskShare().getTreeConnect().getSession().getSessionContext().setSigningKey(null);
    roundTrip(file, MIB);
    assertThat(server.requests).allMatch(io -> io.channel() == 2 && io.length() == MIB);
  }

  @Test
  void whenTheDeviceRefusesMemoryTheDataGoesInline() throws Exception {
    var fabric = new SimFabric();
    direct = SmbDirect.on(fabric);
    serve();
    File file = open();
    fabric.inject(Fault.FAILING_REGISTRATION, 0);
    roundTrip(file, MIB);
    assertThat(server.requests).extracting(Io::channel).startsWith(0, 2);
  }

  @Test
  void aPipeGetsItsDataInline() throws Exception {
    serve();
    server.shareType = 2;
    var pipes = (PipeShare) logOn().connectShare("IPC$");
    pipes
        .open(
            "p",
            SMB2ImpersonationLevel.Impersonation,
            EnumSet.of(AccessMask.GENERIC_ALL),
            null,
            SMB2ShareAccess.ALL,
            SMB2CreateDisposition.FILE_OPEN,
            null)
        .write(random(5000));
    assertThat(server.requests).singleElement().matches(io -> io.channel() == 0);
  }

  @Test
  void aServerMayAnswerInline() throws Exception {
    serve();
    server.file = random(9000);
    server.conduct = (connection, io) -> connection.send(server.inline(io, 9000));
    byte[] data = new byte[9000];
    assertThat(open().read(data, 0)).isEqualTo(9000);
    assertThat(data).isEqualTo(server.file);
  }

  @Test
  void aWriteThatTheServerDidNotFetchFails() throws Exception {
    serve();
    server.conduct = (connection, io) -> connection.send(OneFileServer.written(io, 0));
    assertThatThrownBy(() -> open().write(random(9000), 0)).hasMessageContaining("wrote none");
  }

  @Test
  void aCountBeyondTheBufferFails() throws Exception {
    serve();
    server.conduct = (connection, io) -> connection.send(OneFileServer.placed(io, 9001));
    assertThatThrownBy(() -> open().read(new byte[9000], 0))
        .hasMessageContaining("for 9000 bytes with 9001");
  }

  @Test
  void dataThatWasNeverPlacedIsNotAnEarlierRequests() throws Exception {
    serve();
    File file = open();
    file.write(random(9000), 0);
    server.conduct = (connection, io) -> connection.send(OneFileServer.placed(io, 9000));
    byte[] data = random(9000);
    assertThat(file.read(data, 0)).isEqualTo(9000);
    assertThat(data).containsOnly(0);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, CANCELLED})
  void theFinalResponseEndsAccessEvenWithoutInvalidating(int status) throws Exception {
    serve();
    MemorySegment fetched = Arena.ofAuto().allocate(9000);
    server.conduct =
        (connection, io) -> {
          if (server.requests.size() == 1) {
            connection.send(OneFileServer.written(io, 9000).putInt(8, status));
          } else {
            connection.read(fetched, server.requests.getFirst().descriptors(), 0);
            server.answerRightly(connection, io);
          }
        };
    File file = open();
    assertThat(catchThrowable(() -> file.write(random(9000), 0)) == null).isEqualTo(status == 0);
    assertThatThrownBy(() -> file.write(new byte[1], 0)).isInstanceOf(SMBRuntimeException.class);
    assertThat(server.requests).hasSize(2);
    assertThat(fetched.toArray(ValueLayout.JAVA_BYTE)).containsOnly(0);
  }

  @Test
  void anInterimResponseLeavesAccess() throws Exception {
    serve();
    server.conduct =
        (connection, io) -> {
          connection.send(OneFileServer.error(io, PENDING).putInt(16, 3));
          connection.flush();
          Thread.sleep(20);
          server.answerRightly(connection, io);
        };
    roundTrip(open(), 9000);
  }

  @Test
  void eachPartOfACompoundResponseEndsItsOwnRequest() throws Exception {
    serve();
    server.file = random(9000);
    List<ByteBuffer> held = new ArrayList<>();
    server.conduct =
        (connection, io) -> {
          held.add(server.carryOut(connection, io));
          if (held.size() == 2) {
            ByteBuffer first = held.getFirst().putInt(20, 80);
            connection.send(ByteBuffer.allocate(160).put(first).put(held.getLast()).flip());
          }
        };
    File file = open();
    Future<Long> write = file.writeAsync(new byte[5000], 9000, 0, 5000);
    byte[] data = new byte[9000];
    assertThat(file.read(data, 0)).isEqualTo(9000);
    assertThat(data).isEqualTo(random(9000));
    assertThat(write.get(10, TimeUnit.SECONDS)).isEqualTo(5000);
  }

  @Test
  void failedRequestsGiveTheirMemoryBack() throws Exception {
    serve();
    File file = open();
    for (int i = 0; i < 2 * BLOCKS; i++) {
      assertThat(file.read(new byte[9000], 0)).isEqualTo(-1);
    }
    assertThat(server.requests).allMatch(io -> io.channel() == 2);
  }

  @Test
  void whenAllMemoryStaysLentTheDataGoesInline() throws Exception {
    serve();
    List<Io> held = new ArrayList<>();
    server.conduct =
        (connection, io) -> {
          held.add(io);
          for (Io each : io.channel() == 0 ? held : List.<Io>of()) {
            server.answerRightly(connection, each);
          }
        };
    File file = open();
    byte[] data = random(5000 * (BLOCKS + 1));
    List<Future<Long>> writes = new ArrayList<>();
    for (int at = 0; at < data.length; at += 5000) {
      writes.add(file.writeAsync(data, at, at, 5000));
    }
    for (Future<Long> write : writes) {
      assertThat(write.get(10, TimeUnit.SECONDS)).isEqualTo(5000);
    }
    assertThat(server.file).isEqualTo(data);
    assertThat(server.requests).filteredOn(io -> io.channel() == 2).hasSize(BLOCKS);
  }
}
