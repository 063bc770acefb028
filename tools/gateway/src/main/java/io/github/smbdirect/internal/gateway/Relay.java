package io.github.smbdirect.internal.gateway;

import io.github.smbdirect.Connection;
import io.github.smbdirect.internal.gateway.smb2.CannotCarryException;
import io.github.smbdirect.internal.gateway.smb2.Translator;
import io.github.smbdirect.internal.support.Endpoints;
import io.github.smbdirect.internal.support.Joins;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Carries one client, with a thread for each direction. Each holds only a few messages, so a slow
 * reader slows its own writer and nobody else.
 */
final class Relay implements Places.Client {
  private static final int REFUSALS_REPORTED = 10;
  private static final int WATCH_SECONDS = 3;
  private static final Duration LAST_WORDS_WAIT = Duration.ofSeconds(5);

  private interface Direction {
    void carry(Staging staging) throws IOException, InterruptedException;
  }

  private final Connection client;
  private final InetSocketAddress serverAddress;
  private final Consumer<String> log;
  private final Duration logOnDeadline;
  private final Runnable encryptedRead;
  private final Translator translator;
  private final AtomicInteger refusals = new AtomicInteger();

  /** Holds the first reason to end. What fails after that is its consequence. */
  private final BlockingQueue<String> ending = new ArrayBlockingQueue<>(1);

  /** Runs {@code encryptedRead} before it ends the connection over such a request. */
  Relay(
      Connection client,
      InetSocketAddress serverAddress,
      Gateway.Options options,
      Consumer<String> log,
      Runnable encryptedRead) {
    this.client = client;
    this.serverAddress = serverAddress;
    this.log = log;
    this.encryptedRead = encryptedRead;
    logOnDeadline = options.logOnDeadline();
    translator = new Translator(client.parameters(), options.trustEncrypted(), this::refused);
  }

  @Override
  public boolean loggedOn() {
    return translator.loggedOn();
  }

  /** Makes {@link #run} finish. */
  @Override
  public void end(String why) {
    var _ = ending.offer(why);
  }

  /**
   * Carries messages until either side ends, frees everything, and returns why. An interrupt stops
   * the wait for a client that does not take its last messages.
   */
  String run() {
    Thread up = null;
    Thread down = null;
    String why;
    try (var server = new ServerLink(serverAddress)) {
      up =
          start(
              "requests", staging -> new RequestFlow(client, translator, server, staging).carry());
      down =
          start(
              "responses",
              staging -> new ResponseFlow(client, translator, server, staging).carry());
      why = awaitEnding();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      why = Gateway.STOPPING;
    } catch (IOException | OutOfMemoryError e) {
      why = "the gateway is short of resources: " + e.getMessage();
    }
    try {
      client.close();
    } catch (IOException e) {
      why += "; " + e.getMessage();
    }
    Joins.awaitEnd(up);
    Joins.awaitEnd(down);
    return why;
  }

  /**
   * While the server takes no requests, neither direction would notice that the client has gone.
   */
  private String awaitEnding() throws InterruptedException {
    long start = System.nanoTime();
    while (true) {
      boolean wasOpen = client.isOpen();
      String why = ending.poll(WATCH_SECONDS, TimeUnit.SECONDS);
      if (why != null) {
        return why;
      }
      if (!wasOpen) {
        return "the client has gone, and the server has not taken its last requests";
      }
      if (!loggedOn() && System.nanoTime() - start >= logOnDeadline.toNanos()) {
        return "it has not logged on within " + logOnDeadline.toSeconds() + " s";
      }
    }
  }

  private Thread start(String name, Direction direction) {
    return Threads.named(name + " of " + Endpoints.show(client.remoteAddress()))
        .start(() -> {
          var staging = new Staging();
          try {
            direction.carry(staging);
          } catch (CannotCarryException e) {
            if (e instanceof CannotCarryException.EncryptedRead) {
              encryptedRead.run();
            }
            e.lastWords().ifPresent(this::sayLastWords);
            end(String.valueOf(e.getMessage()));
          } catch (IOException e) {
            end(String.valueOf(e.getMessage()));
          } catch (InterruptedException | RuntimeException | Error e) {
            end("internal error: " + e);
          } finally {
            // This may end the connection, which must not be taken for the cause.
            staging.close();
          }
        });
  }

  private void sayLastWords(ByteBuffer response) {
    try {
      client.send(response, LAST_WORDS_WAIT);
    } catch (IOException | InterruptedException _) {
      // The end of the connection, which comes next, must then be error enough.
    }
  }

  /** A client must not be able to fill the log. */
  private void refused(String why) {
    int count = refusals.updateAndGet(n -> Math.min(n, REFUSALS_REPORTED) + 1);
    if (count <= REFUSALS_REPORTED) {
      log.accept(why + (count == REFUSALS_REPORTED ? " (further refusals are not reported)" : ""));
    }
  }
}
