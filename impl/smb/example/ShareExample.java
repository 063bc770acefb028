import com.hierynomus.msdtyp.AccessMask;
import com.hierynomus.mssmb2.SMB2CreateDisposition;
import com.hierynomus.mssmb2.SMB2PacketHeader;
import com.hierynomus.mssmb2.SMB2ShareAccess;
import com.hierynomus.smbj.SMBClient;
import com.hierynomus.smbj.SmbConfig;
import com.hierynomus.smbj.auth.AuthenticationContext;
import com.hierynomus.smbj.common.SMBRuntimeException;
import com.hierynomus.smbj.connection.Connection;
import com.hierynomus.smbj.session.Session;
import com.hierynomus.smbj.share.DiskShare;
import com.hierynomus.smbj.share.File;
import io.github.smbdirect.Settings;
import io.github.smbdirect.SmbDirect;
import io.github.smbdirect.TraceSink;
import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.iwarp.Capture;
import io.github.smbdirect.iwarp.IwarpFabric;
import io.github.smbdirect.smbj.SmbDirectTransport;
import io.github.smbdirect.verbs.VerbsFabric;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** smbj over SMB Direct. Only {@link #config} knows that the transport is not TCP. */
@Command(
    name = "ShareExample",
    description = "Write files to a share, read them back and compare, and list the share.")
public final class ShareExample implements Callable<Integer> {
  enum FabricName {
    iwarp,
    verbs
  }

  @Parameters(index = "0", paramLabel = "HOST")
  String host;

  @Parameters(index = "1", paramLabel = "SHARE")
  String shareName;

  @Parameters(
      index = "2..*",
      paramLabel = "FILE",
      description = "Local files. Each replaces the file of its name on the share.")
  List<Path> files = List.of();

  @Option(names = "--port", description = "Default: 5445, then 445.")
  int port = SMBClient.DEFAULT_PORT;

  @Option(names = "--user", description = "With the password in SMB_PASSWORD. Default: a guest.")
  String user;

  @Option(names = "--unsigned", description = "Do not sign, so that data moves by RDMA.")
  boolean unsigned;

  @Option(names = "--encrypt", description = "Encrypt.")
  boolean encrypt;

  @Option(names = "--fabric", description = "iwarp (the default) or verbs.")
  FabricName fabricName = FabricName.iwarp;

  @Option(names = "--mpa-revision", paramLabel = "N", description = "For iwarp: 1 or 2.")
  Integer mpaRevision;

  @Option(names = "--no-crc", description = "For iwarp: do not ask for CRC32C.")
  boolean noCrc;

  @Option(names = "--credits", description = "SMB Direct credits. Default: 255.")
  int credits = 255;

  @Option(names = "--overlook-empty-in-train", negatable = true, defaultValue = "true", fallbackValue = "true", description = "Bear with ksmbd before Linux 7.0, as by default.")
boolean overlookEmptyInTrain;

  @Option(names = "--buffer", paramLabel = "BYTES", description = "smbj's buffer sizes.")
  Integer buffer;

  @Option(names = "--timeout", paramLabel = "SECONDS", description = "Default: 60.")
  int timeout = 60;

  @Option(names = "--trace", paramLabel = "DIR", description = "Write a trace into DIR.")
  Path trace;

  @Option(names = "--capture", paramLabel = "FILE", description = "Write a pcapng (iwarp only).")
  Path capture;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new ShareExample()).setExpandAtFiles(false).execute(arguments));
  }

  @Override
  public Integer call() {
    try (Capture pcap = capture == null ? null : Capture.toFile(capture);
        SMBClient client = new SMBClient(config(fabric(pcap)));
        Connection connection = client.connect(host, port)) {
      Session session = connection.authenticate(credentials());
      DiskShare share = (DiskShare) session.connectShare(shareName);
      if (unsigned) {
        // Only now, since SMB 3.1.1 wants TREE_CONNECT signed.
        session.getSessionContext().setSigningKey(null);
      }
      IO.println(connection.getNegotiatedProtocol().getDialect() + ", " + protection(session));
      for (Path file : files) {
        write(share, file);
        readAndCompare(share, file);
      }
      for (var entry : share.list("")) {
        IO.println("%12d %s".formatted(entry.getEndOfFile(), printable(entry.getFileName())));
      }
      return 0;
    } catch (IOException
        | SMBRuntimeException
        | IllegalArgumentException
        | IllegalStateException e) {
      System.err.println(printable(e.toString()));
      return 1;
    }
  }

  private SmbConfig config(Fabric fabric) {
    Duration patience = Duration.ofSeconds(timeout);
    Settings settings =
        Settings.builder()
            .credits(credits)
            .overlookEmptyInTrain(overlookEmptyInTrain)
            .negotiationTimeout(patience)
            .replyTimeout(patience)
            .build();
    SmbDirect direct = SmbDirect.on(fabric).with(settings);
    if (trace != null) {
      direct = direct.tracing(TraceSink.directory(trace));
    }
    SmbConfig.Builder config = SmbDirectTransport.configure(SmbConfig.builder(), direct);
    if (buffer != null) {
      config.withBufferSize(buffer);
    }
    return config
        .withSigningRequired(user != null && !unsigned)
        .withEncryptData(encrypt)
        .withTimeout(timeout, TimeUnit.SECONDS)
        .build();
  }

  private Fabric fabric(Capture pcap) throws IOException {
    if (fabricName == FabricName.iwarp) {
      IwarpFabric iwarp = IwarpFabric.create().withCrc(!noCrc);
      iwarp = mpaRevision == null ? iwarp : iwarp.withMpaRevision(mpaRevision);
      return pcap == null ? iwarp : iwarp.capturing(pcap);
    }
    if (pcap != null || noCrc || mpaRevision != null) {
      throw new IllegalArgumentException("--capture, --no-crc and --mpa-revision are for iwarp");
    }
    return VerbsFabric.open();
  }

  private AuthenticationContext credentials() {
    if (user == null) {
      return AuthenticationContext.guest();
    }
    String password = System.getenv("SMB_PASSWORD");
    if (password == null) {
      throw new IllegalArgumentException("--user needs the password in SMB_PASSWORD");
    }
    return new AuthenticationContext(user, password.toCharArray(), null);
  }

  private static String protection(Session session) throws IOException {
    if (session.shouldEncryptData()) {
      return "encrypted";
    }
    // smbj signs whenever it has a key, and before SMB 3 a guest has one too.
    return session.getSigningKey(new SMB2PacketHeader(), true) == null ? "unsigned" : "signed";
  }

  private static void write(DiskShare share, Path local) throws IOException {
    try (InputStream in = Files.newInputStream(local);
        File remote =
            open(share, local, AccessMask.GENERIC_WRITE, SMB2CreateDisposition.FILE_OVERWRITE_IF);
        OutputStream out = remote.getOutputStream()) {
      IO.println("wrote " + local.getFileName() + ", " + in.transferTo(out) + " bytes");
    }
  }

  private static void readAndCompare(DiskShare share, Path local) throws IOException {
    try (InputStream expected = Files.newInputStream(local);
        File remote =
            open(share, local, AccessMask.GENERIC_READ, SMB2CreateDisposition.FILE_OPEN)) {
      // By its size, not to the end: on Linux 6.12 a signed read past the end fails.
      long size = remote.getFileInformation().getStandardInformation().getEndOfFile();
      boolean equal = size == Files.size(local);
      byte[] chunk = new byte[1 << 20];
      for (long offset = 0; equal && offset < size; ) {
        int count = remote.read(chunk, offset, 0, (int) Math.min(chunk.length, size - offset));
        equal = count > 0 && Arrays.equals(chunk, 0, count, expected.readNBytes(count), 0, count);
        offset += count;
      }
      if (!equal) {
        throw new IOException(local.getFileName() + " came back different");
      }
      IO.println("read " + local.getFileName() + ", " + size + " bytes, equal");
    }
  }

  private static File open(
      DiskShare share, Path local, AccessMask access, SMB2CreateDisposition disposition) {
    String name = local.getFileName().toString();
    return share.openFile(name, EnumSet.of(access), null, SMB2ShareAccess.ALL, disposition, null);
  }

  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
  }
}
