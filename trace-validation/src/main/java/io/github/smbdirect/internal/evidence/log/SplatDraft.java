package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.diagnosis.Splat;
import io.github.smbdirect.internal.diagnosis.Splat.Frame;
import io.github.smbdirect.internal.diagnosis.Splat.Kind;
import io.github.smbdirect.internal.evidence.log.SplatSign.Role;
import io.github.smbdirect.internal.input.Place;
import java.util.ArrayList;
import java.util.List;

/** A splat that is being read. */
final class SplatDraft {
  private static final int MOST_FRAMES = 200;

  private final SplatSign first;

  /** What the heading and the registers name, before any trace. */
  private final List<Frame> top = new ArrayList<>();

  private final List<Frame> stack = new ArrayList<>();
  private final List<Frame> others = new ArrayList<>();
  private final List<Frame> freers = new ArrayList<>();
  private List<Frame> trace;
  private Place place;
  private Kind kind;
  private String subject = "";
  private boolean awaitsHeading;
  private boolean traced;
  private boolean inlined;
  private boolean panicked;
  private boolean ended;

  /** Whether more than its first sign's words shows that the kernel printed it. */
  private boolean genuine;

  SplatDraft(SplatSign first, Place place) {
    this.first = first;
    this.place = place;
    kind = first.kind;
    awaitsHeading = first.role == Role.REASON || first.role == Role.GENERAL;
    trace = top;
  }

  /** Tells whether a sign belongs to this splat, and not to a new one. */
  boolean goesOnWith(SplatSign sign) {
    boolean bare = top.isEmpty() && !traced && !ended;
    // A decoded splat repeats its heading for each inlined function.
    boolean repeated = inlined && !traced && !ended;
    return switch (sign.role) {
      case HEADING -> (bare && (kind == Kind.FRAGMENT || kind == sign.kind)) || repeated;
      case REASON -> bare && (kind == Kind.FRAGMENT || kind == sign.kind);
      case GENERAL ->
          sign.kind == Kind.TASK_DUMP
              ? bare && (kind == Kind.HUNG_TASK || kind == Kind.RCU_STALL)
              : repeated || (bare && awaitsHeading && kind != Kind.HUNG_TASK) || leakGoesOn(sign);
      case TRACE -> !ended || panicked;
      default -> true;
    };
  }

  /** The allocator names its caller, and then warns. */
  private boolean leakGoesOn(SplatSign sign) {
    return kind == Kind.SLAB_LEAK && !traced && !ended && sign.kind == Kind.WARNING;
  }

  /**
   * {@code named} is the subject that the sign names, or empty. {@code prefixed} tells that its
   * line begins as a log's do.
   */
  void take(SplatSign sign, String named, boolean prefixed, Place at) {
    genuine |= prefixed || !named.isEmpty() || !sign.equals(first);
    subject = subject.isEmpty() ? named : subject;
    switch (sign.role) {
      case HEADING, REASON, GENERAL -> {
        // A reader wants the heading, and not the "cut here" before it.
        if (kind == Kind.FRAGMENT) {
          kind = sign.kind;
          place = at;
        }
        // Lockdep tells where each lock was taken before it shows the stack.
        trace = kind == Kind.LOCKDEP ? others : top;
      }
      case TRACE -> {
        trace = stack.isEmpty() ? stack : others;
        traced = true;
      }
      case ASIDE -> trace = others;
      case FREED -> trace = freers;
      case DETAIL -> kind = kind == Kind.OUT_OF_BOUNDS && named.isEmpty() ? sign.kind : kind;
      case PANIC -> panicked = true;
      case END -> ended = true;
      case BODY -> {}
    }
  }

  /** {@code aside} tells that the frame only says where something else happened. */
  void take(Frame frame, boolean isInlined, boolean aside) {
    if (ended) {
      return;
    }
    List<Frame> frames = aside ? others : trace;
    if (frames.size() < MOST_FRAMES) {
      frames.add(frame);
    }
    inlined = isInlined;
    genuine = true;
  }

  boolean hasEnded() {
    return ended;
  }

  Splat finish() {
    // The trace may name the top again, below the frames that print it and with more inlined ones.
    int again = top.isEmpty() ? -1 : stack.indexOf(top.getFirst());
    if (again >= 0) {
      stack.subList(0, again).clear();
    } else {
      stack.addAll(0, top.stream().distinct().toList());
    }
    // People often paste only the line that reports one of these, and it names no frame.
    if (stack.isEmpty() && kind == Kind.SLAB_LEAK) {
      stack.add(new Frame("__kmem_cache_shutdown", ""));
    } else if (stack.isEmpty() && kind == Kind.DRAIN_FAILED) {
      stack.add(new Frame("ib_drain_qp", ""));
    }
    others.addAll(freers);
    return new Splat(kind, place, subject, stack, others, freers, panicked, !genuine);
  }
}
