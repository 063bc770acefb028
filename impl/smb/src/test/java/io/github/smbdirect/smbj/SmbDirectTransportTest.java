package io.github.smbdirect.smbj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hierynomus.mssmb2.SMB2Dialect;
import com.hierynomus.smbj.common.SMBRuntimeException;
import com.hierynomus.smbj.share.File;
import io.github.smbdirect.Settings;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SmbDirectTransportTest extends WithServer {
  @ParameterizedTest
  @ValueSource(ints = {1, 65_535, 65_536, 65_537, 1_000_003})
  void theDefaultsCarryFilesToTheSmallestLegalPeer(int size) throws Exception {
    serve(5445, Settings.builder().maxFragmentedSize(SMALLEST_LEGAL).maxReadWriteSize(1));
    roundTrip(open(), size);
    client.close();
    assertThat(server.awaitEnd()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"0x0210, true, false", "0x0302, false, true"})
  void withoutRdmaTheMessagesAreAsLargeAsFit(int dialect, boolean guest, boolean signed)
      throws Exception {
    config
        .withNegotiatedBufferSize()
        .withDialects(SMB2Dialect.lookup(dialect))
        .withSigningEnabled(signed);
    serve();
    server.dialect = dialect;
    server.guest = guest;
    File file = open();
    roundTrip(file, 2 * MIB);
    assertThat(server.requests).allMatch(io -> io.channel() == 0 && io.isSigned() == signed);
    assertThat(largest(false)).isEqualTo(131_072);
    assertThat(largest(true)).isEqualTo(983_040);
    var connection = file.getDiskShare().getTreeConnect().getSession().getConnection();
    assertThat(connection.getNegotiatedProtocol().getMaxTransactSize()).isEqualTo(131_072);
  }

  @ParameterizedTest
  @CsvSource({"200000, 8388608, 196608", "1048576, 100000, 65536"})
  void anOddWriteSizeLeavesNoHole(int ours, int servers, int used) throws Exception {
    config.withBufferSize(ours);
    serve();
    server.maxWriteSize = servers;
    roundTrip(open(), 500_000);
    assertThat(largest(false)).isEqualTo(used);
  }

  @Test
  void aWriteBufferBelowSmbjsStepIsRefused() {
    config.withWriteBufferSize(4096);
    assertThatThrownBy(this::logOn).hasMessageFindingMatch("leaves holes .* it is 4096");
  }

  @ParameterizedTest
  @ValueSource(ints = {0x0210, 0x0302})
  void aServersWriteSizeBelowThatStepIsAnErrorAndNotAHole(int dialect) throws Exception {
    serve();
    server.dialect = dialect;
    server.maxWriteSize = 10_000;
    File file = open();
    assertThatThrownBy(() -> file.write(new byte[300_000], 0))
        .hasMessageContaining("took 65536 bytes for a WRITE of 10000");
    assertThat(server.awaitEnd()).isTrue();
    assertThat(server.requests).isEmpty();
  }

  @Test
  void theDefaultPortFallsBackTo445() throws Exception {
    serve(445, Settings.builder());
    roundTrip(open(), 10);
  }

  @Test
  void anotherPortIsTakenAsGiven() throws Exception {
    serve();
    assertThatThrownBy(() -> client().connect("127.0.0.1", 4000))
        .isInstanceOf(ConnectException.class)
        .hasMessageContaining(":4000");
  }

  @Test
  void anAbsentServerNamesBothPorts() {
    assertThatThrownBy(this::logOn)
        .isInstanceOf(ConnectException.class)
        .hasMessageContainingAll(":5445", ":445");
  }

  @ParameterizedTest
  @CsvSource({"true, the peer closed", "false, Unknown packet format"})
  void aBrokenServerFailsTheWaitingRequestWithTheCause(boolean hangsUp, String why)
      throws Exception {
    serve();
    server.conduct =
        (connection, _) -> {
          if (hangsUp) {
            connection.close();
          } else {
            connection.send(ByteBuffer.allocate(80));
          }
        };
    File file = open();
    assertThatThrownBy(() -> file.read(new byte[MIB], 0)).hasStackTraceContaining(why);
    assertThatThrownBy(() -> file.write(new byte[10], 0)).isInstanceOf(SMBRuntimeException.class);
    assertThat(server.awaitEnd()).isTrue();
  }
}
