package io.github.smbdirect.internal.gateway;

import io.github.smbdirect.Connection;
import io.github.smbdirect.internal.gateway.smb2.Delivery;
import io.github.smbdirect.internal.gateway.smb2.Translator;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * Passes a server's responses to its client, in their order. The next is read from the socket while
 * the data of earlier ones is written to the client.
 */
record ResponseFlow(Connection client, Translator translator, ServerLink server, Staging staging) {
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
    Delivery delivery = translator.fromServer(server.fill(place.asByteBuffer()));
    for (Delivery.Push push : delivery.pushes()) {
      staging.start(() -> client.startWrite(MemorySegment.ofBuffer(push.data()), push.target(), 0));
    }
    for (Delivery.Send send : delivery.sends()) {
      if (send.token().isPresent()) {
        client.sendInvalidating(send.message(), send.token().getAsInt());
      } else {
        client.send(send.message());
      }
    }
  }
}
