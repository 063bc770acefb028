package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.Connection;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaSink;
import io.github.smbdirect.internal.evidence.capture.rdma.Survey;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.timeline.Timeline;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Picks the SMB Direct connections out of a capture's RDMA traffic, and judges each. */
public final class SmbDirectFilter implements RdmaSink {
  private final Specification spec;
  private final String file;
  private final boolean keepMessages;
  private final Timelines timelines;
  private final List<Result> results = new ArrayList<>();
  private final List<Observation> observations = new ArrayList<>();
  private final Set<Candidate> candidates = new LinkedHashSet<>();
  private final long maxHeldBytes;
  private final Attempts attempts = new Attempts();
  private Survey survey = Survey.NOTHING;
  private long heldBytes;
  private long others;
  private long unreadable;
  private boolean crowded;

  /** A connection's report, with its messages if those were asked for. */
  public record Result(
      Frame first, ConnectionReport report, Workload workload, Reconnects.Life life) {
    Result with(Observation cause) {
      return new Result(first, report.with(cause), workload, life);
    }
  }

  public SmbDirectFilter(
      Specification spec, String file, boolean keepMessages, Timelines timelines) {
    this(spec, file, keepMessages, timelines, Runtime.getRuntime().maxMemory() / 4);
  }

  /** {@code maxHeldBytes} bounds what all connections together hold for what is undecided. */
  SmbDirectFilter(
      Specification spec,
      String file,
      boolean keepMessages,
      Timelines timelines,
      long maxHeldBytes) {
    this.maxHeldBytes = maxHeldBytes;
    this.timelines = timelines;
    this.spec = spec;
    this.file = file;
    this.keepMessages = keepMessages;
  }

  @Override
  public Connection open(Route route) {
    var candidate = new Candidate(route);
    candidates.add(candidate);
    return candidate;
  }

  @Override
  public void observe(Observation observation) {
    observations.add(observation);
  }

  @Override
  public void survey(Survey whole) {
    survey = whole;
  }

  /** Returns the connections in the order of their first frames. */
  public List<Result> results() {
    return Reconnects.noted(
        results.stream()
            .sorted(Comparator.comparingLong(result -> result.first().number()))
            .toList());
  }

  /** Returns what concerns no one connection. */
  public List<Observation> observations() {
    List<Observation> all = new ArrayList<>(observations);
    attempts.untold().ifPresent(all::add);
    if (others > 0) {
      all.add(
          ObservationKind.OTHER_TRAFFIC.observed(
              "%s did not look like SMB Direct.", count(others)));
    }
    if (unreadable > 0) {
      all.add(
          Observation.gap(
                  "the snap length cuts the messages of %s too short to read.", count(unreadable))
              .advising("Record with -s 128 on RoCE, or -s 0."));
    }
    if (results.isEmpty() && unreadable == 0) {
      all.addAll(new Absence(file, survey, others > 0, attempts).observations());
    } else if (!survey.tunnels().isEmpty()) {
      all.add(ObservationKind.OTHER_TRAFFIC.observed("%s", survey.tunnels()));
    }
    return all;
  }

  private static Figure count(long connections) {
    return Figure.count("connections", connections, "RDMA connection");
  }

  /**
   * Frees half at once, so that it is seldom needed, starting with the connections that hold most.
   */
  private void makeRoom(Frame now) {
    List<Candidate> heaviestFirst = new ArrayList<>(candidates);
    heaviestFirst.sort(Comparator.comparingLong(candidate -> -candidate.weight));
    for (Candidate candidate : heaviestFirst) {
      if (heldBytes > maxHeldBytes / 2) {
        candidate.shed(now);
      }
    }
  }

  /** An RDMA connection that may turn out to carry SMB Direct. */
  private final class Candidate implements Connection {
    private final Route route;
    private @Nullable ProtocolDetector detector;
    private @Nullable CapturedConnection connection;
    private long weight;

    Candidate(Route route) {
      this.route = route;
      detector = new ProtocolDetector(route);
    }

    @Override
    public void accept(RdmaEvent event) {
      if (connection != null) {
        connection.accept(event);
      } else if (detector != null && detector.add(event)) {
        decide(detector);
      }
      weigh();
      if (heldBytes > maxHeldBytes) {
        makeRoom(event.frame());
      }
    }

    private void weigh() {
      heldBytes -= weight;
      weight =
          connection != null ? connection.heldBytes() : detector != null ? detector.heldBytes() : 0;
      heldBytes += weight;
    }

    private void shed(Frame now) {
      String cause =
          "the open connections needed more than a quarter of the heap (see JAVA_OPTS=-Xmx)";
      if (detector != null) {
        decide(detector);
        if (connection == null && !crowded) {
          crowded = true;
          observations.add(
              Observation.gap(
                  "at %s %s, so some were given up before they showed their protocol.",
                  now, cause));
        }
      }
      if (connection != null) {
        connection.shed(now, cause);
      }
      weigh();
    }

    private void decide(ProtocolDetector start) {
      detector = null;
      if (start.isSmbDirect()) {
        connection =
            new CapturedConnection(
                spec,
                file,
                route,
                start.swapped(),
                keepMessages,
                timelines.start(Timeline.Origin.CAPTURE, ""));
        start.events().forEach(connection::accept);
      } else if (start.unreadable()) {
        unreadable++;
      } else if (start.hasSends()) {
        others++;
      } else {
        attempts.add(route, start.events()).ifPresent(observations::add);
      }
    }

    @Override
    public void end(Frame last) {
      candidates.remove(this);
      heldBytes -= weight;
      if (detector != null) {
        decide(detector);
      }
      if (connection != null) {
        results.add(connection.end(last));
      }
    }
  }
}
