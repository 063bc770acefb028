package io.github.smbdirect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.sim.SimFabric;
import java.io.EOFException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whatever a caller that has handled the link's events does next, the connection goes on. */
class OwnershipTest extends ConnectionFixture {
  @Override
  protected Fabric fabric() {
    return new SimFabric(1);
  }

  /** Leaves this thread as the last to have polled the initiator's link. */
  @BeforeEach
  void converse() throws Exception {
    SmbDirect smb = SmbDirect.on(fabric()).with(settings().credits(2).build());
    connect(smb, smb);
    Future<?> echo =
        inThread(() -> {
          for (int i = 0; i < 200; i++) {
            listener.send(next(listener));
          }
        });
    for (int i = 0; i < 200; i++) {
      initiator.send(noise(i, 100));
      assertThat(next(initiator)).isEqualTo(noise(i, 100));
    }
    join(echo);
  }

  @Test
  void aTrainLeavesThoughItsSenderNeverCallsAgain() throws Exception {
    initiator.send(noise(1, 100_000));

    assertThat(next(listener)).isEqualTo(noise(1, 100_000));
  }

  @Test
  void creditsAreGrantedThoughTheReaderNeverCallsAgain() throws Exception {
    listener.send(noise(1, 100_000));
    listener.flush(patience());

    assertThat(initiator.receive(patience()).payload()).isEqualTo(noise(1, 100_000));
  }

  @Test
  void anInterruptEndsTheWaitAndNotTheConnection() throws Exception {
    Thread self = Thread.currentThread();
    inThread(self::interrupt);

    assertThatThrownBy(
            () -> {
              while (true) {
                next(initiator);
              }
            })
        .isInstanceOf(InterruptedException.class);
    listener.send(noise(2, 10));
    assertThat(next(initiator)).isEqualTo(noise(2, 10));
  }

  @Test
  void anotherThreadCanCloseUnderIt() throws Exception {
    Future<?> closing = inThread(initiator::close);

    assertThatIOException().isThrownBy(() -> next(initiator)).withMessageContaining("closed");
    join(closing);
    assertThatThrownBy(() -> next(listener)).isInstanceOf(EOFException.class);
  }
}
