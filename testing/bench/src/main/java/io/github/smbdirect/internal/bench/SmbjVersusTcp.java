package io.github.smbdirect.internal.bench;

import static io.github.smbdirect.internal.bench.ConnectedEnds.MIB;

import com.hierynomus.msdtyp.AccessMask;
import com.hierynomus.mssmb2.SMB2CreateDisposition;
import com.hierynomus.mssmb2.SMB2ShareAccess;
import com.hierynomus.protocol.commons.socket.ProxySocketFactory;
import com.hierynomus.smbj.SMBClient;
import com.hierynomus.smbj.SmbConfig;
import com.hierynomus.smbj.auth.AuthenticationContext;
import com.hierynomus.smbj.session.Session;
import com.hierynomus.smbj.share.DiskShare;
import com.hierynomus.smbj.share.File;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.iwarp.IwarpFabric;
import io.github.smbdirect.smbj.SmbDirectTransport;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** smbj through the gateway to Samba, beside smbj over TCP to that Samba. */
final class SmbjVersusTcp {
  private static final double TARGET = 1.25;
  private static final int ROUNDS = 7;
  private static final int WARM_UPS = 5;

  /** The log-on that the lab gives its Samba. */
  private static final AuthenticationContext USER =
      new AuthenticationContext("lab", "lab-password".toCharArray(), null);

  /** Moves the files one way, compares them, and returns the milliseconds that moving took. */
  private interface Work {
    double time(DiskShare share, List<byte[]> files) throws IOException;
  }

  private final BenchOptions options;
  private final Path directory;
  private final SplittableRandom random = new SplittableRandom(1);

  SmbjVersusTcp(BenchOptions options) {
    this.options = options;
    directory = options.scratch().resolve("share");
  }

  void run() throws Exception {
    String script = options.checkout().resolve("testing/bench/samba").toString();
    SmbDirect direct = SmbDirect.on(IwarpFabric.create());
    try (var samba =
            Server.start(
                options, port -> List.of(script, options.scratch().toString(), "" + port));
        var gateway =
            Server.start(
                options,
                port ->
                    options.smbdirect(
                        "gateway",
                        "--listen",
                        "127.0.0.1:" + port,
                        "--to",
                        "127.0.0.1:" + samba.port()));
        var ours =
            new SMBClient(SmbDirectTransport.configure(SmbConfig.builder(), direct).build());
        var theirs = new SMBClient(SmbConfig.builder().withSocketFactory(new NoDelay()).build())) {
      var guest = new Shares(share(ours, gateway, false), share(theirs, samba, false));
      List<byte[]> large = List.of(bytes(256 * MIB / options.shrink()));
      race(TARGET, "writing 256 MiB, unsigned", guest, large, this::write);
      race(TARGET, "reading 256 MiB, unsigned", guest, large, this::read);
      // From 64 bytes to 64 KiB, with as many files for each doubling.
      List<byte[]> small =
          IntStream.range(0, 1000 / options.shrink())
              .mapToObj(_ -> bytes((int) Math.pow(2, random.nextDouble(6, 16))))
              .toList();
      race(Double.NaN, "writing 1,000 small files, unsigned", guest, small, this::write);
      race(Double.NaN, "reading 1,000 small files, unsigned", guest, small, this::read);
      var user = new Shares(share(ours, gateway, true), share(theirs, samba, true));
      List<byte[]> signed = List.of(bytes(32 * MIB / options.shrink()));
      race(Double.NaN, "writing 32 MiB, signed", user, signed, this::write);
      race(Double.NaN, "reading 32 MiB, signed", user, signed, this::read);
    }
  }

  /** smbj leaves Nagle's algorithm on, and many WRITEs would wait 40 ms for an acknowledgement. */
  private static final class NoDelay extends ProxySocketFactory {
    @Override
    public Socket createSocket(String host, int port) throws IOException {
      Socket socket = super.createSocket(host, port);
      socket.setTcpNoDelay(true);
      return socket;
    }
  }

  private record Shares(DiskShare ours, DiskShare theirs) {}

  private void race(double target, String what, Shares shares, List<byte[]> files, Work work)
      throws Exception {
    for (int i = 0; i < WARM_UPS; i++) {
      work.time(shares.ours(), files);
      work.time(shares.theirs(), files);
    }
    Race race =
        options.race(
            ROUNDS, () -> work.time(shares.ours(), files), () -> work.time(shares.theirs(), files));
    options.report(
        Row.atMost(target, "smbj through the gateway, " + what, "smbj over TCP", race, "ms"));
  }

  private double write(DiskShare share, List<byte[]> files) throws IOException {
    for (int i = 0; i < files.size(); i++) {
      Files.deleteIfExists(directory.resolve("file" + i));
    }
    long start = System.nanoTime();
    for (int i = 0; i < files.size(); i++) {
      try (File file = open(share, i, AccessMask.GENERIC_WRITE, SMB2CreateDisposition.FILE_CREATE);
          OutputStream out = file.getOutputStream()) {
        out.write(files.get(i));
      }
    }
    double millis = (System.nanoTime() - start) / 1e6;
    for (int i = 0; i < files.size(); i++) {
      try (InputStream in = Files.newInputStream(directory.resolve("file" + i))) {
        compare(in, files.get(i));
      }
    }
    return millis;
  }

  /** Reads what {@link #write} has left. Comparing is part of the time, on both sides. */
  private double read(DiskShare share, List<byte[]> files) throws IOException {
    long start = System.nanoTime();
    for (int i = 0; i < files.size(); i++) {
      try (File file = open(share, i, AccessMask.GENERIC_READ, SMB2CreateDisposition.FILE_OPEN);
          InputStream in = file.getInputStream()) {
        compare(in, files.get(i));
      }
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private static void compare(InputStream in, byte[] expected) throws IOException {
    byte[] chunk = new byte[Math.min(64 * 1024, expected.length)];
    int at = 0;
    for (int count; (count = in.read(chunk)) >= 0; at += count) {
      int end = Math.min(expected.length, at + count);
      TimedRun.require(Arrays.equals(chunk, 0, count, expected, at, end), "a file has changed");
    }
    TimedRun.require(at == expected.length, "a file is cut short");
  }

  private static DiskShare share(SMBClient client, Server server, boolean signed)
      throws IOException {
    Session session =
        client
            .connect("127.0.0.1", server.port())
            .authenticate(signed ? USER : AuthenticationContext.guest());
    TimedRun.require(
        signed == (session.getSessionContext().getSigningKey() != null),
        "the session is not as signed as its row says");
    return (DiskShare) session.connectShare("share");
  }

  private static File open(
      DiskShare share, int number, AccessMask access, SMB2CreateDisposition disposition) {
    return share.openFile(
        "file" + number, EnumSet.of(access), null, SMB2ShareAccess.ALL, disposition, null);
  }

  private byte[] bytes(int size) {
    byte[] bytes = new byte[size];
    random.nextBytes(bytes);
    return bytes;
  }
}
