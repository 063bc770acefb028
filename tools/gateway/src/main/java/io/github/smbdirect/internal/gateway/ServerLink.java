package io.github.smbdirect.internal.gateway;

import io.github.smbdirect.internal.gateway.smb2.Frame;
import io.github.smbdirect.internal.support.Endpoints;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CountDownLatch;

/** Direct TCP (MS-SMB2 2.1) to the server. One thread may send while another receives. */
final class ServerLink implements AutoCloseable {
  private static final int CONNECT_TIMEOUT_MILLIS = 30_000;

  /** NetBIOS's, which some servers send on port 445 too. */
  private static final int KEEPALIVE = 0x85000000;

  private final InetSocketAddress server;
  private final SocketChannel channel;
  private final CountDownLatch dialled = new CountDownLatch(1);

  ServerLink(InetSocketAddress server) throws IOException {
    this.server = server;
    channel = SocketChannel.open();
  }

  void connect() throws IOException {
    try {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
      channel.socket().connect(server, CONNECT_TIMEOUT_MILLIS);
      dialled.countDown();
    } catch (IOException e) {
      throw new IOException(
          "cannot reach the server at " + Endpoints.show(server) + ": " + e.getMessage(), e);
    }
  }

  void send(ByteBuffer message) throws IOException {
    ByteBuffer[] frame = {
      ByteBuffer.allocate(Integer.BYTES).putInt(0, message.remaining()), message
    };
    try {
      while (message.hasRemaining()) {
        channel.write(frame);
      }
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** Waits for the next message, and for the connection if need be. {@link #fill} reads it. */
  int nextLength() throws IOException, InterruptedException {
    dialled.await();
    ByteBuffer prefix = ByteBuffer.allocate(Integer.BYTES);
    int length;
    do {
      if (read(prefix.clear()) < 0) {
        throw new EOFException("the server closed the connection");
      }
      length = fill(prefix).getInt();
    } while (length == KEEPALIVE);
    if (length <= 0 || length > Frame.LARGEST) {
      throw new IOException(
          "the server sent 0x%08x, which begins no SMB message".formatted(length));
    }
    return length;
  }

  ByteBuffer fill(ByteBuffer buffer) throws IOException {
    while (buffer.hasRemaining()) {
      if (read(buffer) < 0) {
        throw new EOFException("the server closed the connection in mid-message");
      }
    }
    return buffer.flip();
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      dialled.countDown();
    }
  }

  private int read(ByteBuffer buffer) throws IOException {
    try {
      return channel.read(buffer);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private static IOException failed(IOException cause) {
    return new IOException("the connection to the server failed: " + cause.getMessage(), cause);
  }
}
