package io.github.smbdirect.internal.gateway.smb2;

import io.github.smbdirect.Parameters;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/**
 * Translates between one client on SMB Direct and its server on TCP. Each direction may have its
 * own thread. Results share memory with the message given, which is never changed.
 */
public final class Translator {
  private final ClientState state = new ClientState();
  private final Requests requests;
  private final Responses responses;

  /**
   * Starts before NEGOTIATE.
   *
   * @param trustEncrypted whether the client is known not to offload an encrypted READ
   * @param refusals is told why, whenever a request is made to fail but the connection goes on
   */
  public Translator(Parameters client, boolean trustEncrypted, Consumer<String> refusals) {
    var encrypted = new EncryptedReads(trustEncrypted);
    requests = new Requests(state, encrypted, client, refusals);
    responses = new Responses(state, encrypted, client.maxFragmentedSendSize(), refusals);
  }

  /** Tells whether the server has accepted a log-on. */
  public boolean loggedOn() {
    return state.loggedOn();
  }

  public Frame fromClient(ByteBuffer message) throws CannotCarryException {
    return requests.translate(message);
  }

  public Delivery fromServer(ByteBuffer message) throws CannotCarryException {
    return responses.translate(message);
  }
}
