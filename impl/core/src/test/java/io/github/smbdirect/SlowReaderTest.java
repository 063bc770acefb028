package io.github.smbdirect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.github.smbdirect.sim.Fault;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A reader that is slow, or pauses, costs neither data nor the connection. */
class SlowReaderTest extends SimFixture {
  private static final int LENGTH = 5000;

  private void connectToASmallReader(Settings.Builder writer) throws Exception {
    connect(smb(writer), smb(settings().credits(4).unreadLimit(LENGTH)));
  }

  private void send(int messages) throws Exception {
    for (int i = 0; i < messages; i++) {
      initiator.send(noise(i, LENGTH));
    }
  }

  @Test
  void closeWaitsAsLongAsTheQueueMoves() throws Exception {
    connectToASmallReader(settings().lingerTimeout(Duration.ofSeconds(1)));
    send(100);
    var closing = inThread(initiator::close);
    for (int i = 0; i < 100; i++) {
      Thread.sleep(20);
      assertThat(next(listener)).isEqualTo(noise(i, LENGTH));
    }
    join(closing);
  }

  @Test
  void keepalivesAloneDoNotKeepCloseWaiting() throws Exception {
    connect(
        smb(settings().lingerTimeout(Duration.ofMillis(300))),
        smb(settings().credits(4).unreadLimit(LENGTH).keepaliveInterval(Duration.ofMillis(100))));
    send(100);
    assertThatIOException().isThrownBy(initiator::close).withMessageContaining("without progress");
  }

  @Test
  void aPausedReaderKeepsAWriterWhoseIntervalIsFarShorter() throws Exception {
    connectToASmallReader(
        settings().keepaliveInterval(Duration.ofMillis(100)).replyTimeout(Duration.ofMillis(700)));
    send(100);
    Thread.sleep(3500);
    for (int i = 0; i < 100; i++) {
      assertThat(next(listener)).isEqualTo(noise(i, LENGTH));
    }
  }

  @Test
  void aPeerThatDiesInFullFlowIsNoticedByTheWritersOwnTimers() throws Exception {
    connectToASmallReader(
        settings().keepaliveInterval(Duration.ofMillis(100)).replyTimeout(Duration.ofMillis(700)));
    send(1);
    next(listener);
    sim.inject(Fault.SILENT_CUT, 0);
    send(100);
    assertThatIOException()
        .isThrownBy(() -> initiator.flush(patience()))
        .withMessageContaining("the peer fell silent");
    assertThatIOException().isThrownBy(initiator::close);

    // Or else the reader would wait out its reply time-out for an answer to its disconnect.
    Thread.currentThread().interrupt();
    listener.close();
    assertThat(Thread.interrupted()).isTrue();
  }
}
