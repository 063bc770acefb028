package io.github.smbdirect.internal.gateway;

import io.github.smbdirect.Connection;
import io.github.smbdirect.internal.gateway.smb2.Delivery;
import io.github.smbdirect.internal.gateway.smb2.Translator;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * Passes a server's responses to its client, in their order. The next is read from the socket while
 * the data of earlier ones is written to the client.
 */
record ResponseFlow(Connection client, Translator translator, ServerLink server, Staging staging) {
  /** A READ's data is passed on in steps of at least this, as it comes. */
  private static final int STEP = Integer.getInteger("step", 128 * 1024);

  void carry() throws IOException, InterruptedException {
    try {
      while (true) {
        pass(server.nextLength());
      }
    } catch (IOException e) {
      // What came before is still owed to the client.
      staging.awaitAll();
      throw e;
    }
  }

  private void pass(int length) throws IOException, InterruptedException {
    while (staging.oldestIsDone()) {
      staging.removeOldest();
    }
    MemorySegment place;
    while ((place = staging.add(length)) == null) {
      staging.removeOldest();
    }
    ByteBuffer arriving = place.asByteBuffer();
    server.fill(arriving, Math.min(length, Translator.READ_HEAD));
    if (!Translator.isLoneRead(place.asByteBuffer())) {
      server.fill(arriving, length);
    }
    Delivery delivery = translator.fromServer(place.asByteBuffer());
    for (Delivery.Push push : delivery.pushes()) {
      MemorySegment data = MemorySegment.ofBuffer(push.data());
      int start = (int) (data.address() - place.address());
      int end = start + (int) data.byteSize();
      for (int done = start; done < end; ) {
        server.fill(arriving, Math.min(end, done + STEP));
        int offset = done - start;
        MemorySegment piece = place.asSlice(done, Math.min(end, arriving.position()) - done);
        staging.start(() -> client.startWrite(piece, push.target(), offset));
        done += (int) piece.byteSize();
      }
    }
    server.fill(arriving, length);
    for (Delivery.Send send : delivery.sends()) {
      if (send.token().isPresent()) {
        client.sendInvalidating(send.message(), send.token().getAsInt());
      } else {
        client.send(send.message());
      }
    }
  }
}
