package io.github.smbdirect.smbj;

import static org.assertj.core.api.Assertions.assertThat;

import com.hierynomus.msdtyp.AccessMask;
import com.hierynomus.mssmb2.SMB2CreateDisposition;
import com.hierynomus.mssmb2.SMB2Dialect;
import com.hierynomus.mssmb2.SMB2ShareAccess;
import com.hierynomus.protocol.commons.Factory;
import com.hierynomus.smbj.SMBClient;
import com.hierynomus.smbj.SmbConfig;
import com.hierynomus.smbj.auth.AuthenticateResponse;
import com.hierynomus.smbj.auth.AuthenticationContext;
import com.hierynomus.smbj.auth.Authenticator;
import com.hierynomus.smbj.connection.ConnectionContext;
import com.hierynomus.smbj.session.Session;
import com.hierynomus.smbj.share.DiskShare;
import com.hierynomus.smbj.share.File;
import com.hierynomus.spnego.RawToken;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.sim.SimFabric;
import io.github.smbdirect.smbj.OneFileServer.Io;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;

/** smbj and a {@link OneFileServer} on the simulated fabric. */
abstract class WithServer {
  static final int SMALLEST_LEGAL = 131_072;
  static final int KSMBD = 173_910;
  static final int MIB = 1 << 20;

  final SmbConfig.Builder config =
      SmbConfig.builder()
          .withDialects(SMB2Dialect.SMB_2_1, SMB2Dialect.SMB_3_0, SMB2Dialect.SMB_3_0_2)
          .withAuthenticators(List.of(new NoQuestions()));
  SmbDirect direct = SmbDirect.on(new SimFabric());
  OneFileServer server;
  SMBClient client;

  @AfterEach
  void stop() {
    if (client != null) {
      client.close();
    }
    if (server != null) {
      server.close();
    }
  }

  void serve() throws IOException {
    serve(5445, Settings.builder().maxFragmentedSize(KSMBD));
  }

  void serve(int port, Settings.Builder settings) throws IOException {
    server =
        new OneFileServer(
            direct.with(settings.build()).listen(new InetSocketAddress("127.0.0.1", port)));
  }

  SMBClient client() {
    client = new SMBClient(SmbDirectTransport.configure(config, direct).build());
    return client;
  }

  Session logOn() throws IOException {
    return client().connect("127.0.0.1").authenticate(AuthenticationContext.guest());
  }

  File open() throws IOException {
    return ((DiskShare) logOn().connectShare("s"))
        .openFile(
            "file",
            EnumSet.of(AccessMask.GENERIC_ALL),
            null,
            SMB2ShareAccess.ALL,
            SMB2CreateDisposition.FILE_OPEN_IF,
            null);
  }

  void roundTrip(File file, int size) throws IOException {
    byte[] data = random(size);
    assertThat(file.write(data, 0)).isEqualTo(size);
    assertThat(Arrays.mismatch(server.file, data)).isEqualTo(-1);
    assertThat(Arrays.mismatch(file.getInputStream().readAllBytes(), data)).isEqualTo(-1);
  }

  int largest(boolean read) {
    return server.requests.stream()
        .filter(io -> io.isRead() == read)
        .mapToInt(Io::length)
        .max()
        .orElseThrow();
  }

  static byte[] random(int size) {
    byte[] data = new byte[size];
    new Random(size).nextBytes(data);
    return data;
  }

  private static final class NoQuestions implements Factory.Named<Authenticator>, Authenticator {
    @Override
    public String getName() {
      return "1.2.3";
    }

    @Override
    public Authenticator create() {
      return this;
    }

    @Override
    public void init(SmbConfig config) {}

    @Override
    public boolean supports(AuthenticationContext context) {
      return true;
    }

    @Override
    public AuthenticateResponse authenticate(
        AuthenticationContext context, byte[] token, ConnectionContext connection) {
      var response = new AuthenticateResponse(new RawToken(new byte[] {1}));
      response.setSessionKey(new byte[16]);
      return response;
    }
  }
}
