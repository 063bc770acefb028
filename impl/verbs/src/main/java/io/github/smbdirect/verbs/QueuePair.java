package io.github.smbdirect.verbs;

import com.ibm.disni.verbs.IbvMr;
import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.IbvRecvWR;
import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.IbvSge;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.StatefulVerbCall;
import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.LinkEvents;
import io.github.smbdirect.verbs.internal.Constants;
import io.github.smbdirect.verbs.internal.DeviceWatch;
import io.github.smbdirect.verbs.internal.ErrnoException;
import io.github.smbdirect.verbs.internal.VerbsExtension;
import io.github.smbdirect.verbs.internal.VerbsExtension.Window;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A link's data path: posting work and collecting its completions.
 *
 * <p>Devices differ in what they flush from a broken queue pair, and when. So a broken one is
 * retired: it is destroyed, which ends all access to memory, and what is still outstanding or is
 * posted later is flushed here.
 */
final class QueuePair {
  /** The send queue has this many places beyond the owner's, for binding a window. */
  static final int RESERVED_SENDS = 1;

  // A work request's identifier is its position, doubled, plus 1 for a receive.
  private static final long RECEIVE = 1;
  private static final long BIND = -1;

  // Longer than a device retries the Sends that are ahead of a bind.
  private static final Duration BIND_TIMEOUT = Duration.ofSeconds(60);

  private final RdmaCmId id;
  private final DeviceWatch watch;
  private final IbvQP verbs;
  private final CompletionQueue completions;
  private final Queue<WorkQueue> ready = new ArrayDeque<>();
  private final WorkQueue sends;
  private final WorkQueue receives;
  private final Set<Window> windows = new HashSet<>();
  private final Consumer<IbvWC> recorder = this::record;

  private final IbvSge entry = new IbvSge();
  private final IbvSendWR send = new IbvSendWR();
  private final IbvRecvWR receive = new IbvRecvWR();
  private final StatefulVerbCall<?> postSend;
  private final StatefulVerbCall<?> postReceive;

  private @Nullable CompletionStatus bindStatus;
  private boolean broken;
  private volatile boolean retired;

  QueuePair(RdmaCmId id, IbvPd domain, DeviceWatch watch, int sendDepth, int receiveDepth)
      throws IOException {
    this.id = id;
    this.watch = watch;
    sends = new WorkQueue("send", sendDepth, ready);
    receives = new WorkQueue("receive", receiveDepth, ready);
    send.getSg_list().add(entry);
    send.setSend_flags(IbvSendWR.IBV_SEND_SIGNALED);
    receive.setSg_list(send.getSg_list());
    completions = CompletionQueue.create(id.getVerbs(), sendDepth + RESERVED_SENDS + receiveDepth);
    try {
      verbs = id.createQP(domain, attributes(completions, sendDepth, receiveDepth));
      postSend = verbs.postSend(List.of(send), null);
      postReceive = verbs.postRecv(List.of(receive), null);
      watch.watch(verbs, completions.verbs());
    } catch (IOException e) {
      Cleanup.after(e, id::destroyQP);
      Cleanup.after(e, completions::close);
      throw e;
    }
  }

  private static IbvQPInitAttr attributes(CompletionQueue queue, int sendDepth, int receiveDepth) {
    IbvQPInitAttr attributes = new IbvQPInitAttr();
    attributes.setQp_type(IbvQP.IBV_QPT_RC);
    attributes.setSend_cq(queue.verbs());
    attributes.setRecv_cq(queue.verbs());
    attributes.cap().setMax_send_wr(sendDepth + RESERVED_SENDS);
    attributes.cap().setMax_recv_wr(receiveDepth);
    attributes.cap().setMax_send_sge(1);
    attributes.cap().setMax_recv_sge(1);
    return attributes;
  }

  int descriptor() {
    return completions.descriptor();
  }

  boolean isRetired() {
    return retired;
  }

  boolean hasCompletions() {
    return !ready.isEmpty();
  }

  void postReceive(long workId, VerbsRegion region, long offset, int length) throws IOException {
    region.describe(entry, offset, length);
    receive.setWr_id(2 * receives.nextPosition() + RECEIVE);
    post(postReceive, receives, workId);
  }

  /** The token is the one to read or write with, or the one to invalidate. */
  void postSend(
      long workId,
      int opcode,
      VerbsRegion region,
      long offset,
      int length,
      long remoteAddress,
      int token)
      throws IOException {
    region.describe(entry, offset, length);
    send.setWr_id(2 * sends.nextPosition());
    send.setOpcode(opcode);
    send.setImm_data(opcode == Constants.IBV_WR_SEND_WITH_INV ? token : 0);
    send.getRdma().setRemote_addr(remoteAddress);
    send.getRdma().setRkey(token);
    post(postSend, sends, workId);
  }

  private void post(StatefulVerbCall<?> call, WorkQueue queue, long workId) throws IOException {
    try {
      if (!retired) {
        call.execute();
      }
    } catch (ErrnoException e) {
      noteEnd(e);
    }
    queue.add(workId);
    if (retired) {
      queue.flush();
    } else if (broken) {
      retire();
    }
  }

  /** A call can learn before any event tells that the connection (on siw) or the device is gone. */
  private void noteEnd(ErrnoException refusal) throws ErrnoException {
    if (refusal.errno() != Constants.ENOTCONN && refusal.errno() != Constants.EIO) {
      throw refusal;
    }
    broken = true;
  }

  /**
   * Binds a window and waits for that, so that its key works by whatever way the peer learns it.
   */
  void bind(Window window, IbvMr region, int access) throws IOException {
    if (retired) {
      throw new IOException("cannot bind a memory window: the connection is down");
    }
    bindStatus = null;
    window.postBind(verbs, BIND, region, access);
    windows.add(window);
    Deadline deadline = new Deadline(BIND_TIMEOUT);
    completions.reap(recorder);
    while (bindStatus == null && !broken && !deadline.hasPassed()) {
      completions.rearm(deadline.millisLeft(Integer.MAX_VALUE));
      completions.reap(recorder);
    }
    CompletionStatus outcome = bindStatus;
    if (outcome != CompletionStatus.SUCCESS || broken) {
      retire();
      throw new IOException(
          "cannot bind a memory window: " + (broken ? "the connection is down" : "timed out"));
    }
  }

  void release(Window window) throws IOException {
    window.close();
    windows.remove(window);
  }

  /**
   * Collects completions. If there are none, the descriptor will tell of the next. Unless it was
   * {@code signalled}, it is still set to do so.
   */
  void collect(boolean signalled) throws IOException {
    if (retired) {
      return;
    }
    try {
      completions.reap(recorder);
      if (ready.isEmpty() && signalled && completions.rearm(0)) {
        completions.reap(recorder);
      }
    } catch (ErrnoException e) {
      noteEnd(e);
    }
    if (broken) {
      retire();
    }
  }

  /**
   * Hands over the completions collected so far, and returns their number. It stops at a flushed
   * one unless {@code flushedToo}.
   */
  int deliver(LinkEvents events, boolean flushedToo) {
    int limit = ready.size();
    int count = 0;
    for (; count < limit && (flushedToo || !ready.element().nextIsFlushed()); count++) {
      ready.remove().deliver(events);
    }
    return count;
  }

  private void record(IbvWC completion) {
    CompletionStatus status = CompletionQueue.status(completion.getStatus());
    broken |= status != CompletionStatus.SUCCESS;
    long workId = completion.getWr_id();
    if (workId == BIND) {
      bindStatus = status;
    } else if ((workId & RECEIVE) == 0) {
      sends.complete(workId / 2, status, 0, Link.NO_TOKEN);
    } else {
      boolean invalidated = (completion.getWc_flags() & Constants.IBV_WC_WITH_INV) != 0;
      long token = invalidated ? Integer.toUnsignedLong(completion.getImm_data()) : Link.NO_TOKEN;
      receives.complete(workId / 2, status, completion.getByte_len(), token);
    }
  }

  /** Breaks the queue pair if it is whole, and completes all its work. */
  void retire() throws IOException {
    if (retired) {
      return;
    }
    retired = true;
    Cleanup.all(
        () -> VerbsExtension.moveToError(verbs),
        // Hardware drops a queue pair's completions when it is destroyed.
        () -> completions.reap(recorder),
        // A bound window holds on to its queue pair.
        () -> Cleanup.each(windows, Window::close),
        watch::forgetQueues,
        id::destroyQP,
        () -> completions.reap(recorder),
        receives::flush,
        sends::flush);
  }

  void close() throws IOException {
    Cleanup.all(this::retire, completions::close);
  }
}
