package io.github.smbdirect.internal.gateway;

import io.github.smbdirect.Connection;
import io.github.smbdirect.internal.gateway.smb2.CannotCarryException;
import io.github.smbdirect.internal.gateway.smb2.Frame;
import io.github.smbdirect.internal.gateway.smb2.Translator;
import io.github.smbdirect.internal.support.NativeMemory;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * Passes a client's requests to its server, in their order. The data of later ones is fetched while
 * an earlier one is sent, but the server sees nothing of a message until all its data is here.
 */
record RequestFlow(Connection client, Translator translator, ServerLink server, Staging staging) {
  void carry() throws IOException, InterruptedException {
    try (var memory = new NativeMemory()) {
      ByteBuffer inbox =
          memory.allocate(client.parameters().maxFragmentedReceiveSize()).asByteBuffer();
      // A peer that never sends an SMB message costs the server nothing.
      Frame first = next(inbox);
      server.connect();
      take(first);
      while (true) {
        if (staging.isEmpty() || client.counters().messagesUnread() > 0) {
          take(next(inbox));
        } else if (staging.oldestIsDone()) {
          sendOldest();
        } else {
          staging.awaitOldest();
        }
      }
    }
  }

  private Frame next(ByteBuffer inbox) throws IOException, InterruptedException {
    try {
      client.receiveInto(inbox.clear());
      return translator.fromClient(inbox.flip());
    } catch (EOFException e) {
      throw new IOException("the client closed the connection", e);
    } catch (CannotCarryException e) {
      while (!staging.isEmpty()) {
        sendOldest();
      }
      throw e;
    }
  }

  private void take(Frame frame) throws IOException, InterruptedException {
    if (staging.isEmpty()
        && frame.pieces().size() == 1
        && frame.pieces().getFirst() instanceof Frame.Bytes(var whole)) {
      server.send(whole);
      return;
    }
    MemorySegment message;
    while ((message = staging.add(frame.length())) == null) {
      sendOldest();
    }
    long position = 0;
    for (Frame.Piece piece : frame.pieces()) {
      MemorySegment place = message.asSlice(position, piece.length());
      switch (piece) {
        case Frame.Bytes(var bytes) -> place.copyFrom(MemorySegment.ofBuffer(bytes));
        case Frame.Pull(var source, _) -> staging.start(() -> client.startRead(place, source, 0));
      }
      position += piece.length();
    }
  }

  private void sendOldest() throws IOException, InterruptedException {
    server.send(staging.removeOldest().asByteBuffer());
  }
}
