package io.github.smbdirect.internal.evidence.capture.rdma;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.internal.input.Background;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.results.Observation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Passes everything on to a sink that runs on a thread of its own, so that reading a capture and
 * judging it overlap. The order stays as it is. A short capture needs no thread.
 */
public final class ThreadedSink implements RdmaSink, AutoCloseable {
  private static final int BATCH_BYTES = 256 * 1024;

  /** Roughly what the objects of one event take. */
  private static final int EVENT_BYTES = 200;

  private static final int BATCHES = 8;

  private final RdmaSink sink;
  private final Deque<CompletableFuture<Void>> handedOver = new ArrayDeque<>();
  private List<Runnable> batch = new ArrayList<>();
  private int bytes;
  private @Nullable ExecutorService judge;

  public ThreadedSink(RdmaSink sink) {
    this.sink = sink;
  }

  private final class Relay implements Connection {
    private @Nullable Connection target;

    @Override
    public void accept(RdmaEvent event) {
      later(
          () -> requireNonNull(target).accept(event),
          event instanceof RdmaEvent.Send send ? send.captured().limit() : 0);
    }

    @Override
    public void end(Frame last) {
      later(
          () -> {
            requireNonNull(target).end(last);
            target = null;
          },
          0);
    }
  }

  @Override
  public Connection open(Route route) {
    Relay relay = new Relay();
    later(() -> relay.target = sink.open(route), 0);
    return relay;
  }

  @Override
  public void observe(Observation observation) {
    later(() -> sink.observe(observation), 0);
  }

  @Override
  public void survey(Survey survey) {
    later(() -> sink.survey(survey), 0);
  }

  /** Waits until the sink has had everything, and throws whatever it threw. */
  @Override
  public void close() {
    try (var _ = judge) {
      awaitAllBut(0);
      batch.forEach(Runnable::run);
    }
  }

  private void later(Runnable call, int payloadBytes) {
    batch.add(call);
    bytes += EVENT_BYTES + payloadBytes;
    if (bytes >= BATCH_BYTES) {
      if (judge == null) {
        judge =
            Executors.newSingleThreadExecutor(
                Thread.ofPlatform().daemon().name("smbdirect judge").factory());
        handedOver.add(CompletableFuture.completedFuture(null));
      }
      List<Runnable> full = batch;
      batch = new ArrayList<>(full.size());
      bytes = 0;
      // Each batch follows from the one before, so none runs after a failure.
      handedOver.add(handedOver.getLast().thenRunAsync(() -> full.forEach(Runnable::run), judge));
      awaitAllBut(BATCHES);
    }
  }

  private void awaitAllBut(int batches) {
    try {
      while (handedOver.size() > batches) {
        Background.await(handedOver.removeFirst());
      }
    } catch (RuntimeException | Error e) {
      handedOver.clear();
      batch.clear();
      throw e;
    }
  }
}
