package io.github.smbdirect.internal.evidence.capture.iwarp;

import io.github.smbdirect.internal.evidence.capture.flow.SortedQueue;
import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a TCP connection: the bytes that wait to be delivered, each once and in order,
 * however they were recorded. Where segments overlap, the one recorded first counts.
 */
final class TcpStream {
  /** Less than any position. */
  static final long UNKNOWN = 0;

  private static final int MAX_DISPUTED = 4096;
  private static final long FIRST_LAP = 1L << 40;

  private final SortedQueue<Segment> held = new SortedQueue<>();

  /** The first byte in which each retransmission differs from what was recorded before. */
  private final NavigableSet<Long> disputed = new TreeSet<>();

  private @Nullable Segment ending;
  private boolean ended;
  private long origin = UNKNOWN;
  private long lowest = Long.MAX_VALUE;
  private long highest = UNKNOWN;
  private long next = UNKNOWN;

  /** Unwraps a sequence number. */
  long position(int sequence) {
    return highest == UNKNOWN
        ? FIRST_LAP + Integer.toUnsignedLong(sequence)
        : highest + (long) (sequence - (int) highest);
  }

  /** Returns how far a sequence number is from the latest one, or the maximum if none is known. */
  long distance(int sequence) {
    return highest == UNKNOWN ? Long.MAX_VALUE : Math.abs(position(sequence) - highest);
  }

  /** Notes that everything before {@code position} was sent, whether or not it was recorded. */
  void reached(long position) {
    lowest = Math.min(lowest, position);
    highest = Math.max(highest, position);
  }

  long highest() {
    return highest;
  }

  /** Returns the position of the stream's very first byte, if the handshake showed it. */
  long origin() {
    return origin;
  }

  void originates(long position) {
    origin = position;
    reached(position);
  }

  /** Returns whether what is known of the stream fits a SYN that starts it at this number. */
  boolean mayOriginate(int sequence) {
    long position = position(sequence);
    return origin != UNKNOWN
        ? origin == position
        : highest != UNKNOWN && position <= lowest && lowest - position < 1 << 16;
  }

  /** Returns the first position that has been neither delivered nor given up. */
  long next() {
    return next;
  }

  /** Fixes where delivery starts. */
  void begin() {
    Segment first = held.first();
    moveTo(origin != UNKNOWN ? origin : first == null ? highest : first.start());
  }

  /** Keeps the bytes of a segment that are new, and returns whether there were any. */
  boolean add(Segment segment) {
    boolean added = false;
    long from = Math.max(segment.start(), next);
    while (from < segment.end()) {
      Segment covering = containing(from);
      if (covering != null) {
        noteDifference(covering, segment);
        from = covering.end();
      } else {
        Segment following = held.higher(from);
        long to = following == null ? segment.end() : Math.min(following.start(), segment.end());
        held.add(from, segment.part(from, to));
        added = true;
        from = to;
      }
    }
    return added;
  }

  private void noteDifference(Segment earlier, Segment copy) {
    long from = Math.max(earlier.start(), copy.start());
    // A keep-alive probe of TCP repeats one byte, with any value.
    if (copy.end() - copy.start() > 1) {
      int first = earlier.recorded(from, copy.end()).difference(copy.recorded(from, copy.end()));
      if (first >= 0 && disputed.size() < MAX_DISPUTED) {
        disputed.add(from + first);
      }
    }
  }

  /** Tells whether two copies differ somewhere in a range, and forgets all before its end. */
  boolean takeDispute(long from, long to) {
    if (disputed.isEmpty()) {
      return false;
    }
    boolean differ = !disputed.subSet(from, to).isEmpty();
    disputed.headSet(to).clear();
    return differ;
  }

  /** Adds a range to a checksum, and tells whether all of it was recorded. */
  boolean addTo(Checksum checksum, long from, long to) {
    for (long at = from; at < to; ) {
      Segment segment = containing(at);
      if (segment == null || at >= segment.capturedEnd()) {
        return false;
      }
      Bytes part = segment.recorded(at, to);
      part.addTo(checksum);
      at += part.limit();
    }
    return true;
  }

  /** Keeps the first FIN or RST, and returns whether this is it. */
  boolean end(Segment segment) {
    if (ended) {
      return false;
    }
    ended = true;
    ending = segment;
    return true;
  }

  boolean endingWaits() {
    return ending != null;
  }

  /** Returns what is to be delivered next. A hole may precede it. */
  @Nullable Segment head() {
    Segment first = held.first();
    return ending != null && (first == null || ending.start() <= first.start()) ? ending : first;
  }

  void delivered(Segment segment) {
    if (segment.kind() != Segment.Kind.DATA) {
      ending = null;
    }
    moveTo(segment.end());
  }

  /** Forgets everything before {@code position}. */
  void moveTo(long position) {
    next = Math.max(next, position);
    for (Segment first = held.first();
        first != null && first.start() < next;
        first = held.first()) {
      held.removeFirst();
      if (first.end() > next) {
        held.add(next, first.part(next, first.end()));
      }
    }
  }

  void clear() {
    held.clear();
    ending = null;
  }

  /** Returns the lowest acknowledgement among the next few segments. */
  long lowestAck() {
    return held.stream().limit(256).mapToLong(s -> s.ack()).min().orElse(Long.MAX_VALUE);
  }

  @Nullable Segment containing(long position) {
    Segment floor = held.at(held.floor(position));
    return floor != null && floor.end() > position ? floor : null;
  }

  /** Copies recorded bytes up to the first that is missing, and returns how many. */
  int read(long position, byte[] into, int offset, int count) {
    int done = 0;
    while (done < count) {
      long at = position + done;
      Segment segment = containing(at);
      if (segment == null || at >= segment.capturedEnd()) {
        break;
      }
      Bytes part = segment.recorded(at, position + count);
      part.copyTo(into, offset + done, part.limit());
      done += part.limit();
    }
    return done;
  }
}
