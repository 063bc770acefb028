package io.github.smbdirect.iwarp;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** A non-blocking TCP socket on an event loop. Its link's lock guards all but {@link #mute}. */
final class BufferedSocket {
  final InetSocketAddress local;
  final InetSocketAddress remote;
  final SocketLoop loop;
  final Output output;

  private final ByteBuffer[] scatter = new ByteBuffer[2];
  private @Nullable SocketBuffer input;
  private SocketChannel channel;
  private volatile SelectionKey key;
  private volatile boolean portIsFree;
  private Runnable handler = () -> {};
  private boolean inputEnded;
  private boolean outputEnded;

  /** Takes over {@code channel}, and closes it on failure. */
  BufferedSocket(SocketChannel channel, InetSocketAddress remote) throws IOException {
    this.channel = channel;
    this.remote = remote;
    try {
      local = (InetSocketAddress) channel.getLocalAddress();
      loop = SocketLoop.ALL.join();
    } catch (IOException e) {
      Sockets.close(channel);
      throw e;
    }
    try {
      key = register();
    } catch (IOException e) {
      loop.leave(channel);
      throw e;
    }
    output = new Output(loop);
  }

  /** Has the loop run {@code ready} for as long as what is {@link #watch watched} is so. */
  void whileReady(Runnable ready) {
    handler = ready;
    key.attach(ready);
  }

  /** Drops the connection. The next {@link #connect} starts afresh, from the same address. */
  void reset() throws IOException {
    // The port is free once the socket is reset and the selector has let go of it.
    channel.setOption(StandardSocketOptions.SO_LINGER, 0).close();
    loop.execute(() -> {
      portIsFree = true;
      handler.run();
    });
    input().bytes.limit(0);
    output.discard();
    inputEnded = false;
    outputEnded = false;
  }

  /** Starts or goes on connecting, and tells whether the connection stands. */
  boolean connect() throws IOException {
    if (portIsFree) {
      portIsFree = false;
      channel = SocketChannel.open();
      channel.bind(local);
      key = register();
    } else if (!channel.isOpen()) {
      return false;
    }
    return channel.isConnectionPending() ? channel.finishConnect() : channel.connect(remote);
  }

  /** What has arrived lies between the buffer's position and its limit. */
  SocketBuffer input() {
    if (input == null) {
      input = loop.borrow();
      input.bytes.limit(0);
    }
    return input;
  }

  /** Like {@link #read(ByteBuffer, int)}, for as much as the input takes. */
  boolean read() {
    return read(null, SocketBuffer.SIZE);
  }

  /**
   * Takes in what TCP has: into {@code first} until that is full, and then until the input holds
   * {@code most} bytes. Tells whether there may be more at once. A reset is an end too.
   */
  boolean read(@Nullable ByteBuffer first, int most) {
    if (inputEnded) {
      return false;
    }
    ByteBuffer bytes = input().bytes.compact();
    bytes.limit(Math.max(most, bytes.position()));
    try {
      if (first == null) {
        inputEnded = channel.read(bytes) < 0;
      } else {
        scatter[0] = first;
        scatter[1] = bytes;
        inputEnded = channel.read(scatter) < 0;
      }
    } catch (IOException _) {
      inputEnded = true;
    } finally {
      scatter[0] = scatter[1] = Output.NOTHING;
    }
    boolean full = !bytes.hasRemaining();
    bytes.flip();
    return full && !inputEnded;
  }

  /**
   * Hands the output to TCP, and tells whether all of it has gone. A failure is left for the input
   * to report, which may still hold the peer's last words.
   */
  boolean write() {
    try {
      if (!outputEnded) {
        return output.writeTo(channel);
      }
    } catch (IOException _) {
      endOutput();
    }
    output.discard();
    return false;
  }

  boolean inputEnded() {
    return inputEnded;
  }

  void endOutput() {
    outputEnded = true;
    try {
      channel.shutdownOutput();
    } catch (IOException _) {
      // The peer has reset the connection, which the input reports.
    }
  }

  /** Chooses what the loop waits for. It waits anyway for room for what is in the output. */
  void watch(boolean arrivals, boolean room) {
    int wanted = 0;
    if (channel.isConnectionPending()) {
      wanted = SelectionKey.OP_CONNECT;
    } else if (channel.isConnected()) {
      wanted =
          (arrivals && !inputEnded ? SelectionKey.OP_READ : 0)
              | ((room || !output.isEmpty()) && !outputEnded ? SelectionKey.OP_WRITE : 0);
    }
    if (key.isValid() && key.interestOps() != wanted) {
      key.interestOps(wanted);
      loop.lookAgain();
    }
  }

  /** For the loop: waits for nothing until the next {@link #watch}. */
  void mute() {
    try {
      key.interestOps(0);
    } catch (CancelledKeyException _) {
      // The socket has just been closed.
    }
  }

  /** Tells whether {@link #connect} has something to do that no event will announce. */
  boolean mayRedial() {
    return portIsFree;
  }

  /** Gives back the buffers that hold nothing. */
  void lighten() {
    if (input != null && !input.bytes.hasRemaining()) {
      loop.giveBack(input);
      input = null;
    }
    if (output.isEmpty()) {
      output.discard();
    }
  }

  /** Frees all but a socket that the peer has not closed yet, which is left to linger. */
  void close() {
    if (input != null) {
      input.bytes.limit(0);
    }
    output.discard();
    lighten();
    if (inputEnded || !channel.isConnected()) {
      loop.leave(channel);
    } else {
      endOutput();
      loop.linger(key);
    }
  }

  private SelectionKey register() throws IOException {
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    return loop.register(channel, handler);
  }
}
