package io.github.smbdirect;

import static io.github.smbdirect.fabric.Access.REMOTE_READ;
import static io.github.smbdirect.fabric.Access.REMOTE_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class CountersTest extends SimFixture {
  @Test
  void messagesCountWholeAndOnlyOnce() throws Exception {
    connect(settings());
    initiator.send(noise(1, 10_000));
    initiator.send(noise(2, 30));
    initiator.send(noise(3, 5));
    assertThatIllegalArgumentException().isThrownBy(() -> initiator.send(noise(4, 0)));
    initiator.flush(patience());
    next(listener);

    assertThat(await(listener, counters -> counters.messagesUnread() == 2))
        .returns(1L, Counters::messagesReceived)
        .returns(10_000L, Counters::bytesReceived)
        .returns(0L, Counters::messagesSent);
    initiator.close();
    assertThat(initiator.counters())
        .returns(3L, Counters::messagesSent)
        .returns(10_035L, Counters::bytesSent)
        .returns(0L, Counters::messagesUnconfirmed)
        .returns(0L, Counters::bytesReceived);
  }

  @Test
  void creditsAreThoseOfEachDirection() throws Exception {
    connect(smb(settings().receiveCreditMax(40)), smb(settings().receiveCreditMax(90)));

    // The initiator has spent one credit on granting its own.
    assertThat(await(listener, counters -> counters.sendCredits() > 0))
        .returns(40, Counters::sendCredits)
        .returns(89, Counters::receiveCredits);
    assertThat(initiator.counters())
        .returns(89, Counters::sendCredits)
        .returns(40, Counters::receiveCredits);
  }

  @Test
  void aPausedReaderShowsAsMessagesUnconfirmed() throws Exception {
    connect(settings().credits(4).unreadLimit(1));
    for (int i = 0; i < 50; i++) {
      initiator.send(noise(i, 100));
    }
    assertThatThrownBy(() -> initiator.flush(Duration.ofMillis(50)))
        .isInstanceOf(SocketTimeoutException.class);
    assertThat(initiator.counters().messagesUnconfirmed()).isBetween(30L, 50L);

    for (int i = 0; i < 50; i++) {
      next(listener);
    }
    initiator.flush(patience());
    assertThat(initiator.counters().messagesUnconfirmed()).isZero();
  }

  @Test
  void transfersCountAtTheEndThatMadeThem() throws Exception {
    connect(settings());
    List<BufferDescriptor> remote =
        initiator.register(nativeNoise(1, 1000), REMOTE_READ, REMOTE_WRITE).descriptors();
    listener.read(nativeNoise(2, 700), remote, 0);
    listener.write(nativeNoise(3, 200), remote, 0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> listener.write(nativeNoise(4, 200), remote, 900));

    assertThat(listener.counters())
        .returns(700L, Counters::rdmaBytesRead)
        .returns(200L, Counters::rdmaBytesWritten);
    assertThat(initiator.counters())
        .returns(0L, Counters::rdmaBytesRead)
        .returns(0L, Counters::rdmaBytesWritten);
  }

  private Counters await(Connection connection, Predicate<Counters> reached) throws Exception {
    eventually("the counters", () -> reached.test(connection.counters()));
    Counters counters = connection.counters();
    assertThat(counters).matches(reached);
    return counters;
  }
}
