package io.github.smbdirect.smbj;

import static java.util.Objects.requireNonNull;

import com.hierynomus.smbj.SmbConfig;
import io.github.smbdirect.SmbDirect;

/**
 * Makes smbj reach its servers over SMB Direct.
 *
 * {@snippet :
 * SmbConfig config = SmbDirectTransport.configure(SmbConfig.builder(), SmbDirect.on(fabric)).build();
 * try (SMBClient client = new SMBClient(config)) {
 *   Session session = client.connect("server").authenticate(credentials);
 * }
 * }
 */
public final class SmbDirectTransport {
  private SmbDirectTransport() {}

  /**
   * Sets the transport of {@code config}.
   *
   * <p>On an SMB 3 session that is neither signed nor encrypted, large READs and WRITEs move their
   * data by RDMA. smbj's buffer sizes are upper bounds, which each connection lowers to what it can
   * carry. Connecting fails if the write buffer is below 64 KiB, since smbj would leave holes in
   * files.
   *
   * <p>smbj's default port, 445, stands for SMB Direct's two: 5445 is tried first, as Linux does.
   *
   * @return {@code config}
   */
  public static SmbConfig.Builder configure(SmbConfig.Builder config, SmbDirect direct) {
    requireNonNull(direct);
    return config.withTransportLayerFactory(
        (handlers, built) -> new Transport(direct, handlers, built));
  }
}
