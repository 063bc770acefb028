package io.github.smbdirect.verbs;

import static io.github.smbdirect.fabric.Access.REMOTE_INVALIDATE;
import static io.github.smbdirect.fabric.Access.REMOTE_READ;
import static io.github.smbdirect.fabric.Link.NO_TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.Region;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Closes links in every state, and asks the kernel whether anything is left. */
class TeardownInGuest extends GuestFixture {
  enum State {
    FAILED_TO_START,
    WITHOUT_QUEUES,
    WITH_RECEIVES,
    REQUEST_NOT_TAKEN,
    REQUEST_NOT_ANSWERED,
    REJECTED,
    ACCEPTED,
    BUSY,
    BROKEN,
    DRAINED
  }

  @ParameterizedTest
  @EnumSource
  void closingLeavesNothing(State state) throws Exception {
    // The listening address keeps the device's own descriptors open throughout.
    try (var _ = fabric.listen(anyPort())) {
      closeAll();
      List<String> before = holdings();
      listenOn(fabric);
      reach(state);
      assertThat(holdings()).isNotEqualTo(before);

      closeAll();

      // The kernel frees some objects a moment after their owner has.
      var deadline = new Deadline(patience());
      while (!before.containsAll(holdings()) && !deadline.hasPassed()) {
        Thread.sleep(100);
      }
      assertThat(holdings()).isSubsetOf(before);
    }
  }

  private void reach(State state) throws Exception {
    switch (state) {
      case FAILED_TO_START -> {
        var elsewhere = new InetSocketAddress(InetAddress.ofLiteral("198.51.100.1"), 5445);
        assertThatIOException().isThrownBy(() -> fabric.open(elsewhere, patience()));
        assertThatIOException().isThrownBy(() -> fabric.listen(acceptor.localAddress()));
      }
      case WITHOUT_QUEUES -> {
        try (Link link = fabric.open(acceptor.localAddress(), patience())) {
          assertThatIOException().isThrownBy(() -> link.createQueues(Integer.MAX_VALUE, 1));
        }
      }
      case WITH_RECEIVES -> {
        open();
        postReceives(initiator);
      }
      case REQUEST_NOT_TAKEN -> {
        open();
        initiator.link.connect(handshake(1, 1));
      }
      case REQUEST_NOT_ANSWERED -> {
        reach(State.REQUEST_NOT_TAKEN);
        takeRequest();
      }
      case REJECTED -> {
        reach(State.REQUEST_NOT_ANSWERED);
        listener.link.reject();
      }
      case ACCEPTED -> {
        reach(State.REQUEST_NOT_ANSWERED);
        listener.link.accept(handshake(1, 1));
      }
      case BUSY -> startReading();
      case BROKEN -> {
        connect();
        initiator.link.postSend(1, initiator.buffer(20).region(), 0, 20, NO_TOKEN);
        awaitBreak();
      }
      case DRAINED -> {
        startReading();
        initiator.link.disconnect();
        initiator.link.drain();
      }
    }
  }

  private void startReading() throws Exception {
    connect();
    postReceives(listener);
    if (listener.link.device().invalidation()) {
      listener.buffer(100, REMOTE_READ, REMOTE_INVALIDATE);
    }
    Region source = listener.buffer(1 << 20, REMOTE_READ).region();
    Region sink = initiator.sink(1 << 20).region();
    initiator.link.postRead(1, sink, 0, 1 << 20, source.address(), source.token());
  }

  /** Lists this process's RDMA descriptors and mappings, and the device's objects. */
  private static List<String> holdings() throws Exception {
    List<String> held = new ArrayList<>(Holdings.descriptors());
    held.removeIf(line -> !line.contains("infiniband") && !line.contains("eventfd"));
    held.addAll(Holdings.mappings());
    held.add(Holdings.kernelObjects());
    return held;
  }
}
