package io.github.smbdirect.internal.explore;

import io.github.smbdirect.fabric.Acceptor;
import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.internal.probe.Clock;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Another process or machine, in one role, on a real fabric. */
public final class Remote extends Target {
  private static final Duration LATENESS = Duration.ofMillis(20);
  private static final Duration MOMENT = Duration.ofMillis(30);
  private static final Duration RETRY_PAUSE = Duration.ofMillis(100);

  /** A person may have to start the first initiator. */
  private static final Duration FIRST_CALL = Duration.ofMinutes(10);

  /** How often a wilful far end must fail in a row before it counts. */
  private static final int FAILURES_IN_A_ROW = 3;

  /** How often a connection is tried before the far end counts as gone. */
  private static final int FEWEST_TRIES = 3;

  private static final Set<Symptom.Kind> BY_CHANCE =
      Set.of(Symptom.Kind.STALL, Symptom.Kind.REFUSED, Symptom.Kind.DROPPED);

  /**
   * How the far end is dealt with.
   *
   * @param upperLayer makes that of a connection, from a seed
   * @param patience how long a connection, a credit, an answer or a message may take
   * @param idle the peer's longest pause
   * @param wilful whether it may pause or leave for reasons of its own, as an SMB client does that
   *     has reconnected for a mount which then gives up
   */
  public record Terms(
      Function<Long, UpperLayer> upperLayer, Duration patience, Duration idle, boolean wilful) {}

  private interface Links {
    @Nullable Link next(Duration timeout) throws IOException, InterruptedException;
  }

  private record End(Link link, Clock clock, FarEnd.Times times, UpperLayer upperLayer)
      implements FarEnd {}

  private final Side role;
  private final Links links;
  private final Terms terms;
  private boolean met;
  private long lastSeed;

  private Remote(Side role, Links links, Terms terms) {
    this.role = role;
    this.links = links;
    this.terms = terms;
  }

  /** A listener, to which each run connects. */
  public static Remote listenerAt(Fabric fabric, InetSocketAddress address, Terms terms) {
    return new Remote(Side.INITIATOR, timeout -> fabric.open(address, timeout), terms);
  }

  /** An initiator, which must connect once for each run. The caller closes the acceptor. */
  public static Remote initiatorCalling(Acceptor acceptor, Terms terms) {
    return new Remote(Side.LISTENER, acceptor::nextRequest, terms);
  }

  @Override
  Optional<Side> peerRole() {
    return Optional.of(role);
  }

  @Override
  boolean isOwnEngine() {
    return false;
  }

  /** What a wilful far end may do by chance counts only if it does so again and again. */
  @Override
  Played play(Script script, Rules rules) throws IOException {
    Played played = playOnce(script, rules);
    for (int times = 1; terms.wilful && times < FAILURES_IN_A_ROW && mayBeChance(played); times++) {
      played = playOnce(script, rules);
    }
    return played;
  }

  private Played playOn(Link link, Script script, Rules rules) throws IOException {
    var times = new FarEnd.Times(terms.patience, LATENESS, MOMENT, terms.idle);
    try (UpperLayer upper = terms.upperLayer.apply(script.dice(Script.Part.CONTENTS).seed())) {
      return Run.play(script, new End(link, Clock.REAL, times, upper), rules);
    }
  }

  private static boolean mayBeChance(Played played) {
    return played.symptom().map(Symptom::kind).filter(BY_CHANCE::contains).isPresent();
  }

  /** Tries to meet the far end for as long as the patience lasts, since it may be starting anew. */
  private Played playOnce(Script script, Rules rules) throws IOException {
    Duration wait =
        met || role == Side.INITIATOR
            ? terms.patience.multipliedBy(terms.wilful ? 10 : 1)
            : FIRST_CALL;
    long end = System.nanoTime() + wait.toNanos();
    String cause = "no connection came within " + Text.duration(wait.toNanos());
    try {
      // One try that is ignored uses up the patience, and does not show that the far end is gone.
      for (int tries = 0; System.nanoTime() - end < 0 || (met && tries < FEWEST_TRIES); tries++) {
        try {
          Link link = links.next(terms.patience);
          if (link != null) {
            Played played = playOn(link, script, rules);
            met |= script.opening().compareTo(Script.Opening.ESTABLISHED) >= 0;
            lastSeed = script.seed();
            return played;
          }
        } catch (ConnectException | ProtocolException e) {
          cause = String.valueOf(e.getMessage());
          Thread.sleep(RETRY_PAUSE);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
    if (!met) {
      throw new ConnectException(cause);
    }
    Symptom gone =
        Symptom.Kind.GONE.seen(
                "After the run of seed %d no connection came up: %s.".formatted(lastSeed, cause))
            .symptom;
    return new Played(script, Optional.of(gone), new Transcript(Clock.REAL), Set.of(), new byte[0]);
  }
}
