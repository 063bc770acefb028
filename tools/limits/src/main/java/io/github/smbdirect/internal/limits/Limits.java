package io.github.smbdirect.internal.limits;

import static io.github.smbdirect.internal.limits.Input.DESCRIPTORS;
import static io.github.smbdirect.internal.limits.Input.DEVICE_CAP_FLAGS;
import static io.github.smbdirect.internal.limits.Input.FRAGMENTED_SIZE;
import static io.github.smbdirect.internal.limits.Input.IWARP;
import static io.github.smbdirect.internal.limits.Input.MAX_CQE;
import static io.github.smbdirect.internal.limits.Input.MAX_FAST_REG_PAGE_LIST_LEN;
import static io.github.smbdirect.internal.limits.Input.MAX_QP_WR;
import static io.github.smbdirect.internal.limits.Input.MAX_RECV_SGE;
import static io.github.smbdirect.internal.limits.Input.MAX_SEND_SGE;
import static io.github.smbdirect.internal.limits.Input.MAX_SGE_RD;
import static io.github.smbdirect.internal.limits.Input.MAX_SGL_RD;
import static io.github.smbdirect.internal.limits.Input.PAGE_SIZE;
import static io.github.smbdirect.internal.limits.Input.READ_WRITE_SIZE;
import static io.github.smbdirect.internal.limits.Input.RECEIVE_CREDIT_MAX;
import static io.github.smbdirect.internal.limits.Input.RECEIVE_SIZE;
import static io.github.smbdirect.internal.limits.Input.SEND_CREDIT_TARGET;
import static io.github.smbdirect.internal.limits.Input.SEND_SIZE;

import io.github.smbdirect.internal.bugs.KnownBug;
import io.github.smbdirect.internal.diagnosis.ReceivePool;
import io.github.smbdirect.internal.diagnosis.RwCredits;
import io.github.smbdirect.internal.tla.Specification;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The kernel's formulas, applied to one device. docs/reference/limits.md has the main ones. */
public final class Limits {
  /** A result, under its JSON key and its name in text. */
  public record Result(String key, String name, Amount amount) {}

  /** Something that will fail. */
  public record Warning(String kind, @Nullable KnownBug bug, String text) {}

  private static final int MOST_PAGES_REGISTERED = 256;
  private static final long MEM_MGT_EXTENSIONS = 1 << 21;
  private static final int MOST_DESCRIPTORS_SEEN = 31;

  final Generation generation;
  final Inputs inputs;
  final List<Result> figures = new ArrayList<>();
  final List<Warning> warnings = new ArrayList<>();
  final Set<Input> missing = EnumSet.noneOf(Input.class);
  private final Specification spec = Specification.bundled();
  private final long usualCredits = spec.number("LinuxCredits");
  private final long usualSize = spec.number("LinuxMessageSize");
  private final long pageSize;
  private final long receives;

  /** Computes everything, and adds the defaults that it used to {@code inputs}. */
  public Limits(Generation generation, Inputs inputs) {
    this.generation = generation;
    this.inputs = inputs;
    pageSize = inputs.orDefault(PAGE_SIZE, 4096);
    receives = inputs.orDefault(RECEIVE_CREDIT_MAX, usualCredits);
    inputs.fillFromDriver();
    long sges = scatterGather();
    if (lacksFastRegistration()) {
      warn(
          "no-fast-registration",
          null,
          "The device has no fast registration (MEM_MGT_EXTENSIONS, and a %s above 0): the client refuses it, and the server does not use it.",
          MAX_FAST_REG_PAGE_LIST_LEN.key());
    } else if (generation == Generation.EARLY) {
      inputs.notes.add("The rw credits and queues of kernels before 6.1 are not computed.");
    } else {
      queues(generation == Generation.OLD ? oldPool(sges) : newPool());
    }
    reassembly();
  }

  public List<Warning> warnings() {
    return List.copyOf(warnings);
  }

  /** Tells whether every figure was computed and every check made. */
  public boolean complete() {
    return missing.isEmpty() && generation != Generation.EARLY;
  }

  private boolean lacksFastRegistration() {
    Amount flags = inputs.get(DEVICE_CAP_FLAGS);
    Amount pages = inputs.get(MAX_FAST_REG_PAGE_LIST_LEN);
    return (flags.known() && (flags.value() & MEM_MGT_EXTENSIONS) == 0)
        || (pages.known() && pages.value() == 0);
  }

  /** Returns the entries that the server needs for one Send. */
  private long scatterGather() {
    boolean early = generation == Generation.EARLY;
    long send = early ? 16 : 6;
    long receive = early ? 16 : 1;
    figure("sendSges", "SGEs asked for, for a Send", Amount.of(send));
    figure("receiveSges", "SGEs asked for, for a receive", Amount.of(receive));
    String who =
        early ? "the client asks for %d (the server for 8 to send)" : "both ends ask for %d";
    needsSges(MAX_SEND_SGE, send, who);
    needsSges(MAX_RECV_SGE, receive, who);
    long size = inputs.orDefault(SEND_SIZE, usualSize);
    long used = Math.ceilDiv(size, pageSize) + 3;
    if (!early) {
      figure("sgesPerSend", "SGEs that a Send of the server may use", Amount.of(used));
      if (used > send) {
        warn(
            "send-size",
            null,
            "A Send of %d bytes may use %d SGEs, above %d: the server refuses every connection.",
            size,
            used,
            send);
      }
    }
    return used;
  }

  private void needsSges(Input limit, long wanted, String who) {
    Amount allowed = need(inputs.get(limit));
    if (allowed.known() && allowed.value() < wanted) {
      warn(
          "sge-limit",
          KnownBug.B10,
          "%s is %d, but %s: no queue pair can be created.",
          limit.key(),
          allowed.value(),
          who.formatted(wanted));
    }
  }

  /** Returns the work requests for RDMA Reads and Writes, as does {@link #newPool}. */
  private Amount oldPool(long sgesPerSend) {
    Amount pages = pagesRegistered(2);
    Amount pool = pool(readWriteSize().over(pages.plus(-1).times(Amount.of(pageSize))), pages);
    Amount sges = inputs.get(MAX_SEND_SGE).with(inputs.get(MAX_SGE_RD), Math::min);
    Amount each = pages.over(sges.atLeast(sgesPerSend)).plus(1).atLeast(4);
    return pool.times(figure("workRequestsPerRwCredit", "work requests for each rw credit", each));
  }

  private Amount newPool() {
    Amount iwarp = inputs.get(IWARP);
    Amount threshold = inputs.get(MAX_SGL_RD);
    Amount registers =
        iwarp.value() > 0 || threshold.value() > 0
            ? Amount.of(1)
            : iwarp.with(threshold, Math::max);
    Amount perContext;
    if (registers.known()) {
      perContext = registers.value() > 0 ? pagesRegistered(1) : divisor(MAX_SGE_RD, 1);
    } else {
      // Either may turn out to be needed, so both are named now.
      perContext =
          registers.times(inputs.get(MAX_FAST_REG_PAGE_LIST_LEN)).times(inputs.get(MAX_SGE_RD));
    }
    Amount pages = readWriteSize().over(Amount.of(pageSize));
    Amount contexts = pages.over(perContext);
    Amount pool = pool(contexts.plus(1), pages.over(contexts));
    Amount each = registers.times(Amount.of(2)).plus(1);
    return pool.times(figure("workRequestsPerRwCredit", "work requests for each rw credit", each));
  }

  private Amount pool(Amount computed, Amount pages) {
    Amount pool = computed;
    if (inputs.loggedPool.isPresent()) {
      long logged = inputs.loggedPool.getAsLong();
      if (!computed.known()) {
        pool = Amount.of(logged);
        inputs.notes.add("The number of rw credits is the log's, not computed.");
      } else if (computed.value() != logged) {
        inputs.notes.add(
            "The log shows %d rw credits, not %d: is it from another kernel?"
                .formatted(logged, computed.value()));
      }
    }
    figure("rwCredits", "rw credits of the server", pool);
    figure("pagesPerRwCredit", "pages for each rw credit", pages);
    long descriptors = inputs.orDefault(DESCRIPTORS, MOST_DESCRIPTORS_SEEN);
    if (pool.known() && new RwCredits(spec).areExceeded(descriptors, pool.value())) {
      warn(
          "rw-credits-exceeded",
          KnownBug.B7,
          "A request with %d descriptors needs at least as many rw credits at once, but the server has %d: it waits until the connection ends. Windows clients have sent 17 and, probably, 31.",
          descriptors,
          pool.value());
    }
    return pool;
  }

  private void queues(Amount rdma) {
    figure("rwWorkRequests", "work requests for RDMA Read and Write", rdma);
    // From 6.18 each queue has a place for the drain's marker, and a full send queue is refused.
    int spare = generation == Generation.OLD ? 0 : 1;
    // The shared code adds four for each responder resource, and the server has one of those.
    int registrations = generation == Generation.SHARED ? 4 : 0;
    Amount sends =
        rdma.plus(inputs.orDefault(SEND_CREDIT_TARGET, usualCredits) + spare + registrations);
    fits("send", figure("sendQueue", "send queue of the server", sends), spare);
    fits(
        "receive",
        figure("receiveQueue", "receive queue of the server", Amount.of(receives + spare)),
        0);
  }

  private void fits(String queue, Amount size, int margin) {
    for (Input limit : List.of(MAX_QP_WR, MAX_CQE)) {
      Amount allowed = need(inputs.get(limit));
      if (size.known() && allowed.known() && size.value() + margin > allowed.value()) {
        warn(
            "queue-limit",
            null,
            "The %s queue of %d needs a %s of at least %d, but it is %d: the server refuses every connection.",
            queue,
            size.value(),
            limit.key(),
            size.value() + margin,
            allowed.value());
      }
    }
  }

  private void reassembly() {
    long size = inputs.orDefault(RECEIVE_SIZE, generation == Generation.EARLY ? 8192 : usualSize);
    var pool = new ReceivePool(spec, receives, size);
    long capacity = pool.room();
    long half = spec.number("HalfThePool", receives, size);
    long least = spec.number("LeastFragmentedSize");
    boolean fixed = generation.compareTo(Generation.FIXED) >= 0;
    long usual =
        fixed ? spec.number("HalfThePool", usualCredits, usualSize) : spec.number("FixedOffer");
    boolean assumed = !inputs.get(FRAGMENTED_SIZE).known();
    long offered = inputs.orDefault(FRAGMENTED_SIZE, usual);
    figure("reassemblyCapacity", "largest safe reassembly, in full fragments", Amount.of(capacity));
    figure("serverFragmentedSize", "MaxFragmentedSize of the server", Amount.of(half));
    figure("clientFragmentedSize", "MaxFragmentedSize of the client", Amount.of(offered));
    if (pool.isExceededBy(offered)) {
      String backport =
          assumed && !fixed
              ? " Stable kernels updated since February 2026 may offer 173910: see DebugData."
              : "";
      warn(
          "reassembly-exceeds-receives",
          KnownBug.B4,
          "The client offers to reassemble %d bytes, but its %d receives hold %d: a longer message stalls the connection.%s",
          offered,
          receives,
          capacity,
          backport);
    }
    if (half < least) {
      warn(
          "fragmented-size",
          null,
          "A server with these receives offers a MaxFragmentedSize of %d, below %d: a conforming client refuses it.",
          half,
          least);
    }
  }

  private Amount readWriteSize() {
    return Amount.of(inputs.orDefault(READ_WRITE_SIZE, 8 << 20));
  }

  private Amount pagesRegistered(int least) {
    return divisor(MAX_FAST_REG_PAGE_LIST_LEN, least)
        .with(Amount.of(MOST_PAGES_REGISTERED), Math::min);
  }

  private Amount divisor(Input input, int least) {
    Amount amount = inputs.get(input);
    if (amount.known() && amount.value() < least) {
      throw new IllegalArgumentException(
          "%s is %d, below %d: the kernel's formula would divide by zero"
              .formatted(input.key(), amount.value(), least));
    }
    return amount;
  }

  private Amount figure(String key, String name, Amount amount) {
    figures.add(new Result(key, name, amount));
    return need(amount);
  }

  private Amount need(Amount amount) {
    missing.addAll(amount.missing());
    return amount;
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private void warn(String kind, @Nullable KnownBug bug, String format, Object... values) {
    warnings.add(new Warning(kind, bug, String.format(format, values)));
  }
}
