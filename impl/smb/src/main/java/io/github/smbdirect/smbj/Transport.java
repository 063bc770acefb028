package io.github.smbdirect.smbj;

import com.hierynomus.mssmb2.SMB2PacketFactory;
import com.hierynomus.protocol.commons.buffer.Buffer;
import com.hierynomus.protocol.transport.PacketHandlers;
import com.hierynomus.protocol.transport.TransportException;
import com.hierynomus.protocol.transport.TransportLayer;
import com.hierynomus.smb.SMBPacket;
import com.hierynomus.smb.SMBPacketData;
import com.hierynomus.smbj.SMBClient;
import com.hierynomus.smbj.SmbConfig;
import io.github.smbdirect.Connection;
import io.github.smbdirect.SmbDirect;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One smbj connection's transport: each SMB2 message is one SMB Direct message. */
final class Transport implements TransportLayer<SMBPacket<?, ?>> {
  private static final int IWARP_PORT = 5445;

  private final SmbDirect direct;
  private final PacketHandlers<SMBPacketData<?>, SMBPacket<?, ?>> handlers;
  private final SmbConfig config;

  /** Whoever takes the connection out of here closes it, and so ends every registration. */
  private final AtomicReference<@Nullable Channel> open = new AtomicReference<>();

  private volatile @Nullable Exception failure;

  Transport(
      SmbDirect direct,
      PacketHandlers<SMBPacketData<?>, SMBPacket<?, ?>> handlers,
      SmbConfig config) {
    this.direct = direct;
    this.handlers = handlers;
    this.config = config;
  }

  @Override
  public void connect(InetSocketAddress remote) throws IOException {
    if (remote.isUnresolved()) {
      throw new UnknownHostException(remote.getHostString());
    }
    if (config.getWriteBufferSize() < Sizes.UNIT) {
      throw new TransportException(
          "smbj leaves holes in files if its write buffer size is below %d, and it is %d"
              .formatted(Sizes.UNIT, config.getWriteBufferSize()));
    }
    Channel channel;
    try {
      channel = new Channel(dial(remote), config);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("connecting was interrupted");
    }
    open.set(channel);
    Thread.ofPlatform()
        .daemon()
        .name("smbj reader " + remote.getHostString())
        .start(() -> read(channel));
  }

  @Override
  public void write(SMBPacket<?, ?> packet) throws TransportException {
    Channel channel = open.get();
    if (channel == null) {
      Exception cause = failure;
      throw cause == null
          ? new TransportException("the connection is closed")
          : new TransportException("the connection has ended: " + cause.getMessage(), cause);
    }
    try {
      Connection connection = channel.connection();
      ByteBuffer message = channel.encode(packet);
      int largest = connection.parameters().maxFragmentedSendSize();
      if (message.remaining() > largest) {
        throw new TransportException(
            "a request of %d bytes is above the server's MaxFragmentedSize of %d"
                .formatted(message.remaining(), largest));
      }
      if (config.getWriteTimeout() > 0) {
        connection.send(message, Duration.ofMillis(config.getWriteTimeout()));
      } else {
        connection.send(message);
      }
    } catch (IOException | InterruptedException e) {
      // The request's MessageId and data are spent, so the session cannot go on without it.
      fail(e);
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw wrap(e);
    }
  }

  @Override
  public void disconnect() throws IOException {
    Channel channel = open.getAndSet(null);
    if (channel != null) {
      channel.connection().close();
    }
  }

  @Override
  public boolean isConnected() {
    return open.get() != null;
  }

  private Connection dial(InetSocketAddress remote) throws IOException, InterruptedException {
    if (remote.getPort() != SMBClient.DEFAULT_PORT) {
      return direct.connect(remote);
    }
    try {
      return direct.connect(new InetSocketAddress(remote.getAddress(), IWARP_PORT));
    } catch (ConnectException first) {
      try {
        return direct.connect(remote);
      } catch (ConnectException second) {
        var both = new ConnectException(first.getMessage() + "; " + second.getMessage());
        both.initCause(second);
        throw both;
      }
    }
  }

  private void read(Channel channel) {
    var smb2 = new SMB2PacketFactory();
    try {
      while (true) {
        byte[] message = channel.connection().receive().payload().array();
        if (!smb2.canHandle(message)) {
          handlers.getReceiver().handle(handlers.getPacketFactory().read(message));
          continue;
        }
        for (Response response : Response.split(message)) {
          channel.decode(response);
          handlers.getReceiver().handle(response);
        }
      }
    } catch (IOException | Buffer.BufferException | InterruptedException | RuntimeException e) {
      fail(e);
    }
  }

  /** Ends the connection and fails the requests that wait, unless it was closed on purpose. */
  private void fail(Exception cause) {
    if (failure == null && isConnected()) {
      failure = cause;
    }
    Channel channel = open.getAndSet(null);
    if (channel != null) {
      try {
        channel.connection().close();
      } catch (IOException e) {
        cause.addSuppressed(e);
      }
      handlers.getReceiver().handleError(wrap(cause));
    }
  }

  private static TransportException wrap(Exception e) {
    return e instanceof TransportException known ? known : new TransportException(e);
  }
}
