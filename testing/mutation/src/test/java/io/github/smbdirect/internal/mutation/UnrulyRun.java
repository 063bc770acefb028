package io.github.smbdirect.internal.mutation;

import static io.github.smbdirect.fabric.CompletionStatus.FLUSHED;
import static io.github.smbdirect.fabric.CompletionStatus.SUCCESS;
import static io.github.smbdirect.internal.mutation.CallMonitor.MILLI;
import static io.github.smbdirect.internal.mutation.CallMonitor.REGION_SIZE;

import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.driver.TracedRun;
import io.github.smbdirect.internal.engine.Commands;
import io.github.smbdirect.internal.engine.EndReason;
import io.github.smbdirect.internal.engine.Engine;
import io.github.smbdirect.internal.engine.Policy;
import io.github.smbdirect.internal.engine.Role;
import io.github.smbdirect.internal.engine.Transfer;
import io.github.smbdirect.internal.wire.DescriptorCursor;
import io.github.smbdirect.internal.wire.NegotiateRequest;
import io.github.smbdirect.internal.wire.RemoteBuffer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * One engine in virtual time, between a peer that breaks rules, an adapter that fails and a program
 * that does anything at any time. In the end all three fall silent, and the timers finish the run.
 */
final class UnrulyRun {
  private static final int MOST_TIMERS = 20;
  private static final List<CompletionStatus> FAILURES =
      List.of(
          FLUSHED,
          CompletionStatus.RETRY_EXCEEDED,
          CompletionStatus.RECEIVER_NOT_READY,
          CompletionStatus.LOCAL_LENGTH_ERROR,
          CompletionStatus.OTHER_ERROR);

  /** The trace, which a crash leaves cut, and the first rule of Calls.tla that was broken. */
  record Result(byte[] trace, boolean crashed, Optional<String> objection) {}

  private record NoMemory(long address, int token) implements Region {
    @Override
    public void close() {}
  }

  private final Dice dice;
  private final Role role;
  private final Policy policy;
  private final UnrulyPeer peer;
  private final UnrulyAdapter adapter;
  private final TracedRun trace;
  private final CallMonitor monitor;
  private final Engine engine;
  private final List<Transfer> transfers = new ArrayList<>();
  private final int oddsOfTrouble;
  private final int oddsOfReading;
  private long now;
  private boolean established;
  private boolean broken;
  private boolean closed;
  private boolean crashed;

  private UnrulyRun(long seed) throws IOException {
    dice = new Dice(seed);
    role = dice.oneOf(List.of(Role.values()));
    policy = policy(dice);
    peer = new UnrulyPeer(dice, policy);
    trace = new TracedRun(role, policy);
    boolean completesEarly = dice.oneIn(2);
    monitor = new CallMonitor(role, policy, completesEarly, trace.steps());
    adapter = new UnrulyAdapter(dice, monitor);
    engine = new Engine(role, policy, adapter, monitor);
    if (completesEarly) {
      engine.sendsCompleteEarly();
    }
    oddsOfTrouble = dice.oneOf(2, 30, 30);
    oddsOfReading = dice.oneOf(1, 3, 1000, 1000);
  }

  static Result of(long seed) throws IOException {
    var run = new UnrulyRun(seed);
    run.play();
    return new Result(run.trace.finish(!run.crashed), run.crashed, run.monitor.objection());
  }

  private static Policy policy(Dice dice) {
    // Sends are paced between half the cap and the cap, so a reader must often get there.
    int unreadCap = dice.oneOf(26, 1200, 1200, 100_000);
    return new Policy(
        dice.oneOf(1, 10),
        dice.oneOf(1, 2, 3, 8),
        dice.oneOf(128, 300),
        dice.oneOf(128, 300),
        NegotiateRequest.LEAST_FRAGMENTED_SIZE,
        1 << 20,
        dice.oneOf(1, 2, 8),
        dice.oneOf(1, 3),
        dice.oneOf(1, unreadCap / 2, unreadCap / 2),
        unreadCap,
        dice.oneOf(1, 200, 5000),
        dice.oneOf(100, 4096),
        7000 * MILLI,
        dice.oneOf(2000, 200_000) * MILLI,
        dice.oneOf(30, 1500, 5000, 5000) * MILLI,
        dice.oneOf(900, 30_000) * MILLI,
        dice.oneIn(2));
  }

  private void play() {
    int calmMoves = dice.oneOf(0, 0, 0, 0, 6, 6, 30, 60, 250);
    if (calmMoves == 0) {
      dice.allowMishaps();
    }
    if (role == Role.LISTENER && dice.mishap(15)) {
      engine.reject("the backlog is full");
    } else {
      engine.start(1, dice.oneOf(1, 2));
    }
    moves(calmMoves);
    dice.allowMishaps();
    moves(dice.oneOf(5, 40, 40));
    for (int timers = 0; timers < MOST_TIMERS && !engine.destroyed(); timers++) {
      passTime(Integer.MAX_VALUE);
      carryOn(true);
    }
    read();
  }

  private void moves(int count) {
    for (int i = 0; i < count && !engine.destroyed(); i++) {
      move();
      carryOn(dice.oneIn(2));
    }
  }

  private void carryOn(boolean settling) {
    if (!crashed) {
      engine.advance(now);
      monitor.call("advanced", 0);
      if (settling) {
        engine.settle(now);
      }
    }
    monitor.look(engine, transfers, settling && !crashed);
  }

  private void move() {
    switch (dice.below(12)) {
      case 0, 1, 2 -> arrive();
      case 3, 4, 5 -> complete();
      case 6 -> read();
      case 7, 10 -> write();
      case 8 -> passTime(dice.mishap(4) ? 70_000 : dice.oneOf(1, 20, 300));
      case 9 -> {
        if (dice.mishap(oddsOfTrouble)) {
          trouble();
        } else if (!closed && dice.mishap(2)) {
          closed = true;
          monitor.call("close", 0);
          engine.close(now);
        }
      }
      default -> connectionEvent();
    }
  }

  private void connectionEvent() {
    if (adapter.disconnecting && adapter.connecting) {
      engine.disconnected();
    } else if (adapter.connecting) {
      established = true;
      engine.established(dice.oneOf(1, 16));
    }
  }

  private void trouble() {
    String call = dice.oneOf(List.of("abandon", "fabricBroke", "fail", "crash", "", ""));
    switch (call) {
      case "abandon" -> engine.abandon("the program gives up");
      case "fabricBroke" -> engine.fabricBroke("polling failed");
      case "fail" -> engine.fail(EndReason.Kind.TRANSPORT_ERROR.because("the link is down"));
      case "crash" -> {
        crashed = true;
        engine.crash("an exception");
      }
      default -> {
        if (adapter.connecting) {
          engine.disconnected();
        }
        return;
      }
    }
    monitor.call(call, 0);
  }

  private void arrive() {
    boolean outOfTurn =
        engine.agreement() == null
            ? role == Role.INITIATOR && !established
            : engine.receiveCredits() == 0;
    if (adapter.receives.isEmpty()
        || !adapter.connecting
        || (outOfTurn && !dice.mishap(oddsOfTrouble))) {
      return;
    }
    int slot = adapter.receives.remove();
    MemorySegment buffer = adapter.receiveBuffer(slot);
    int length =
        slot != Commands.NEGOTIATE_SLOT
            ? peer.data(buffer)
            : role == Role.LISTENER ? peer.request(buffer) : peer.response(buffer);
    long token = dice.oneIn(5) ? Integer.toUnsignedLong(dice.oneOf(0, 7, -1)) : Link.NO_TOKEN;
    engine.completions().receive(slot, result(), length, token, now);
  }

  private void complete() {
    if (adapter.work.isEmpty()) {
      return;
    }
    monitor.completing();
    switch (adapter.work.remove()) {
      case UnrulyAdapter.Send send -> engine.completions().send(send.slot(), result(), now);
      case UnrulyAdapter.Rdma rdma -> engine.completions().rdma(rdma.read(), result(), now);
    }
  }

  /** After one failure the queue pair is broken, and flushes all else. */
  private CompletionStatus result() {
    if (broken || adapter.draining) {
      return FLUSHED;
    }
    broken = dice.mishap(3 * oddsOfTrouble);
    return broken ? dice.oneOf(FAILURES) : SUCCESS;
  }

  private void read() {
    if (engine.receiver().hasMessage() && dice.oneIn(oddsOfReading)) {
      engine.receiver().consume(ByteBuffer.allocate(engine.receiver().nextLength()));
    }
  }

  private void write() {
    int length = dice.oneOf(1, 104, 188, 600);
    if (!engine.open()) {
      return;
    }
    if (dice.oneIn(4) && length <= engine.agreement().maxReadWriteSize()) {
      var remote = new DescriptorCursor(List.of(new RemoteBuffer(0, 1, 1000)), 3, length);
      List<Region> local = Collections.nCopies(4, new NoMemory(0, 1));
      transfers.add(new Transfer(dice.oneIn(2), new Transfer.Local(local, REGION_SIZE, 0), remote));
      monitor.call("transfer", 0);
      engine.transfers().queue(transfers.getLast());
    } else if (dice.oneIn(8) && !transfers.isEmpty()) {
      boolean withdrawn = engine.transfers().withdraw(transfers.getLast());
      monitor.call("withdraw", withdrawn ? 1 : 0);
      if (withdrawn) {
        transfers.removeLast();
      }
    } else if (engine.sender().hasRoomFor(length)) {
      monitor.call("queue", length);
      engine.sender().queue(ByteBuffer.allocate(length), dice.oneIn(4) ? 9 : Link.NO_TOKEN);
    }
  }

  /** Like a driver, it sleeps only after settling, and never beyond the deadline. */
  private void passTime(int mostMillis) {
    carryOn(true);
    if (!engine.destroyed()) {
      now += MILLI * Math.clamp(CallMonitor.millis(engine.deadline() - now), 0, mostMillis);
      monitor.call("time", CallMonitor.millis(now));
      trace.at(now);
    }
  }
}
