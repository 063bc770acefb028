package io.github.smbdirect.internal.cli.transport;

import io.github.smbdirect.Connection;
import io.github.smbdirect.internal.cli.shared.Terminal;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;

/**
 * Copies standard input to a connection, and the connection to standard output.
 *
 * <p>SMB Direct cannot close one direction alone, so an end marks the end of its input with a fixed
 * message. Input that happens to equal that message is sent in two, which a byte stream cannot
 * tell. The same message a second time says that all of the peer's input has been written out.
 */
final class Pipe {
  static final String END_OF_INPUT = "\0smbdirect: end of input\0";

  private static final ByteBuffer MARK =
      ByteBuffer.wrap(END_OF_INPUT.getBytes(StandardCharsets.US_ASCII)).asReadOnlyBuffer();
  private static final int CHUNK_BYTES = 64 * 1024;

  private final Connection connection;
  private final Terminal terminal;
  private final boolean marking;
  private final CompletionService<Done> results =
      new ExecutorCompletionService<>(Thread.ofPlatform().daemon()::start);
  private volatile boolean received;

  // Guarded by this, so that no input can follow the mark.
  private boolean sent;
  private boolean marked;

  private enum Done {
    INPUT_SENT,
    PEER_FINISHED,
    PEER_CLOSED
  }

  Pipe(Connection connection, Terminal terminal, boolean marking) {
    this.connection = connection;
    this.terminal = terminal;
    this.marking = marking;
  }

  /** Returns when both directions have finished. The caller closes the connection. */
  void run() throws IOException, InterruptedException {
    results.submit(this::sendInput);
    results.submit(this::printMessages);
    Set<Done> done = EnumSet.noneOf(Done.class);
    IOException sendFailure = null;
    while (!finished(done)) {
      Future<Done> result = results.take();
      if (result.state() == Future.State.SUCCESS) {
        done.add(result.resultNow());
      } else if (result.exceptionNow() instanceof SendFailure failure) {
        // What has arrived is still printed, and the reader will meet the same end.
        sendFailure = failure;
      } else {
        throw new IOException(result.exceptionNow().getMessage(), result.exceptionNow());
      }
      if (sendFailure != null
          && (done.contains(Done.PEER_FINISHED) || done.contains(Done.PEER_CLOSED))) {
        throw sendFailure;
      }
    }
    if (!marking) {
      return;
    }
    if (done.contains(Done.PEER_CLOSED)) {
      throw new IOException(
          "the peer closed before the end of its input. If it is not smbdirect, use --raw.");
    }
    confirm();
  }

  /**
   * Waits, however long the peer's reader pauses, until each end knows that its input is written.
   */
  private synchronized void confirm() throws IOException, InterruptedException {
    markEnd();
    try {
      connection.send(MARK.duplicate());
      connection.receive();
    } catch (IOException e) {
      if (sent) {
        throw new IOException(
            "the peer did not confirm that it wrote all of the input: " + e.getMessage(), e);
      }
    }
  }

  private synchronized void markEnd() throws SendFailure, InterruptedException {
    if (marking && !marked) {
      send(MARK.duplicate());
    }
    marked = true;
  }

  private synchronized void sendData(ByteBuffer bytes) throws SendFailure, InterruptedException {
    if (bytes.hasRemaining() && !marked) {
      sent = true;
      send(bytes);
    }
  }

  /** As with netcat, a person who only watches need not end the input. */
  private boolean finished(Set<Done> done) {
    return done.contains(Done.PEER_CLOSED)
        || (done.contains(Done.PEER_FINISHED)
            && (done.contains(Done.INPUT_SENT) || (terminal.typed() && received)));
  }

  private Done sendInput() throws IOException, InterruptedException {
    byte[] chunk = new byte[CHUNK_BYTES];
    for (int count = terminal.in().read(chunk); count >= 0; count = terminal.in().read(chunk)) {
      int split = ByteBuffer.wrap(chunk, 0, count).equals(MARK) ? 1 : count;
      sendData(ByteBuffer.wrap(chunk, 0, split));
      sendData(ByteBuffer.wrap(chunk, split, count - split));
    }
    markEnd();
    return Done.INPUT_SENT;
  }

  private void send(ByteBuffer bytes) throws SendFailure, InterruptedException {
    try {
      connection.send(bytes);
    } catch (IOException e) {
      throw new SendFailure(e);
    }
  }

  private Done printMessages() throws IOException, InterruptedException {
    ByteBuffer payload = ByteBuffer.allocate(connection.parameters().maxFragmentedReceiveSize());
    try {
      while (true) {
        int length = connection.receiveInto(payload.clear());
        if (marking && payload.flip().equals(MARK)) {
          return Done.PEER_FINISHED;
        }
        received = true;
        terminal.out().write(payload.array(), 0, length);
        if (terminal.out().checkError()) {
          throw new IOException("cannot write to standard output");
        }
      }
    } catch (EOFException _) {
      return Done.PEER_CLOSED;
    }
  }

  private static final class SendFailure extends IOException {
    SendFailure(IOException cause) {
      super("not all input was sent: " + cause.getMessage(), cause);
    }
  }
}
